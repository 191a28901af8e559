// The picture of one world or two: its colours, its camera, and what it says of a body.
"use strict";

/** In metres: the least that is shown around a body that is followed. */
const FOLLOW_MARGIN = 4;

/** A little more than the wire's rounding, in metres and in radians. */
const VIEW_TOLERANCE = 0.0012;

/** @param {Figure} body */
function kindOf({ look }) {
    return look.player !== undefined ? "player" : look.type;
}

/** @param {Figure} body */
function poseText({ x, y, angle }) {
    return `(${x.toFixed(4)}, ${y.toFixed(4)}), ${(angle * 180 / Math.PI).toFixed(2)}°`;
}

class Stage {
    /** One for each side; null where it has no state of this tick. @type {(World | null)[]} */
    worlds = [];
    /** The body that is highlighted. @type {Look | null} */
    chosen = null;
    /** @type {"fit" | "follow" | "free"} */
    aim = "fit";
    /** @type {{level: string, box: Box} | null} */
    fitted = null;
    /** @type {PointerEvent | null} */
    pointer = null;

    /** @param {{name: string, is_view: boolean}[]} sides */
    constructor(sides) {
        this.sides = sides;
        this.isShown = sides.map(() => true);
        this.tolerance = sides.filter(side => side.is_view).length === 1 ? VIEW_TOLERANCE : 0;
        const canvas = /** @type {HTMLCanvasElement} */ (byId("world"));
        let hasMoved = false;
        this.view = new WorldView(canvas, () => {
            hasMoved = true;
            this.setAim("free");
        });
        canvas.addEventListener("pointerdown", () => hasMoved = false);
        canvas.addEventListener("click", event => {
            if (hasMoved)
                return;
            this.chosen = this.view.bodyAt(event.offsetX, event.offsetY)?.look ?? null;
            this.setAim(this.aim === "follow" ? "free" : this.aim);
        });
        canvas.addEventListener("pointermove", event => this.#hover(event.buttons ? null : event));
        canvas.addEventListener("pointerleave", () => this.#hover(null));
        byId("fit").addEventListener("click", () => this.setAim("fit"));
        byId("follow").addEventListener("click", () => this.setAim(this.aim === "follow" ? "free" : "follow"));
        byId("zoom-in").addEventListener("click", () => this.zoom(1.5));
        byId("zoom-out").addEventListener("click", () => this.zoom(1 / 1.5));
    }

    /** @param {Stage["aim"]} aim */
    setAim(aim) {
        this.fitted = aim === "fit" ? null : this.fitted;
        this.aim = aim;
        this.draw();
    }

    /** @param {number} factor */
    zoom(factor) {
        this.view.zoom(factor);
        this.setAim("free");
    }

    /** Highlights a body of the present tick, and brings it into view. @param {number} id */
    choose(id) {
        this.chosen = this.worlds.map(world => world?.bodies.get(id)).find(Boolean)?.look ?? null;
        this.setAim(this.chosen ? "follow" : this.aim);
    }

    /** @param {Look | null} look @returns {(Figure | undefined)[]} for each side */
    #bodiesOf(look) {
        return this.worlds.map((world, side) => {
            const body = look && this.isShown[side] ? world?.bodies.get(look.id) : undefined;
            return body?.look.generation === look?.generation ? body : undefined;
        });
    }

    /** @param {Figure} body @param {World} other */
    #isSameIn(body, other) {
        const twin = other.bodies.get(body.look.id);
        return twin?.look.generation === body.look.generation && body.look.id !== this.chosen?.id
            && Math.hypot(body.x - twin.x, body.y - twin.y) <= this.tolerance
            && Math.abs(Math.sin((body.angle - twin.angle) / 2)) * 2 <= this.tolerance
            && (this.tolerance > 0 || haveSameForm(body.look, twin.look));
    }

    /** What both worlds have alike is drawn once in grey, so that colour means a difference. @returns {Layer[]} */
    #layers() {
        const worlds = this.worlds.map((world, side) => this.isShown[side] ? world : null);
        /** @type {Record<string, string>} */
        const inks = Object.fromEntries(
            ["static", "kinematic", "dynamic", "player", "same", "side-0", "side-1"].map(name => [name, colour(name)]));
        return worlds.flatMap((world, side) => {
            const other = worlds[1 - side];
            const colourOf = (/** @type {Figure} */ body) => this.sides.length === 1 ? inks[kindOf(body)]
                : !other || !this.#isSameIn(body, other) ? inks[`side-${side}`]
                : side === 1 ? null : inks[body.look.type === "static" ? "static" : "same"];
            return world ? [{ world, colourOf, isOverlay: side === 1 && Boolean(other) }] : [];
        });
    }

    /** @param {Figure[]} chosen */
    #aimCamera(chosen) {
        const world = this.worlds.find(candidate => candidate?.bodies.size);
        if (this.aim === "follow" && chosen.length) {
            const { x, y } = chosen[0], box = boxAround(chosen) ?? { left: x, right: x, bottom: y, top: y };
            this.view.fit({
                left: box.left - FOLLOW_MARGIN, right: box.right + FOLLOW_MARGIN,
                bottom: box.bottom - FOLLOW_MARGIN, top: box.top + FOLLOW_MARGIN,
            });
        } else if (this.aim === "fit" && world) {
            // Fitting every frame would make the picture swim.
            if (this.fitted?.level !== world.level)
                this.fitted = { level: world.level, box: world.bounds() };
            this.view.fit(this.fitted.box);
        }
    }

    draw() {
        const chosen = this.#bodiesOf(this.chosen).flatMap(body => body ?? []);
        this.#aimCamera(chosen);
        this.view.draw(this.#layers(), colour("faint"));
        this.view.highlight(chosen, colour("highlight"));
        this.#describe(byId("chosen"), this.chosen);
        this.#hover(this.pointer);
        byId("absent").hidden = this.worlds.some(Boolean);
        byId("follow").hidden = !this.chosen;
        byId("follow").setAttribute("aria-pressed", String(this.aim === "follow"));
        byId("fit").setAttribute("aria-pressed", String(this.aim === "fit"));
    }

    /** @param {HTMLElement} label @param {Look | null} look */
    #describe(label, look) {
        label.hidden = !look;
        if (!look)
            return;
        const bodies = this.#bodiesOf(look);
        label.replaceChildren(element("b", look.label), element("span.faint", ` ${look.type}`),
            ...bodies.map((body, side) => element("div",
                this.sides.length > 1 ? element(`span.side-${side}`, `${this.sides[side].name} `) : "",
                body ? poseText(body) + (body.asleep ? ", asleep" : "") + (body.look.disabled ? ", disabled" : "")
                    : this.worlds[side] && this.isShown[side] ? "not there" : "not shown")));
    }

    /** @param {PointerEvent | null} pointer */
    #hover(pointer) {
        this.pointer = pointer;
        const label = byId("hovered"), { canvas } = this.view;
        this.#describe(label, pointer && (this.view.bodyAt(pointer.offsetX, pointer.offsetY)?.look ?? null));
        if (!pointer)
            return;
        const left = Math.min(pointer.offsetX + 14, canvas.clientWidth - label.offsetWidth - 4);
        label.style.left = `${Math.max(left, 4)}px`;
        label.style.top = `${Math.min(pointer.offsetY + 14, canvas.clientHeight - label.offsetHeight - 4)}px`;
    }

    /** Call it again when the colours change. */
    writeLegend() {
        const legend = byId("legend"), isDiff = this.sides.length > 1;
        legend.replaceChildren(...(isDiff ? this.sides : []).map(({ name }, side) => {
            const box = document.createElement("input");
            Object.assign(box, { type: "checkbox", checked: this.isShown[side] });
            box.addEventListener("change", () => {
                this.isShown[side] = box.checked;
                this.draw();
            });
            return element(`label.side-${side}`, box, name);
        }), isDiff ? element("span.faint", "Alike in both:") : "");
        for (const name of ["static", "kinematic", "awake", "asleep", "player", "sensor"]) {
            if ((name === "kinematic" && isDiff) || (name === "asleep" && this.sides[0].is_view))
                continue;
            const swatch = document.createElement("canvas");
            legend.append(element("span.faint", swatch, name));
            drawSwatch(swatch, name, isDiff);
        }
    }
}

/** @type {WeakMap<Look, string>} */
const formTexts = new WeakMap();

/** @param {Look} a @param {Look} b */
function haveSameForm(a, b) {
    for (const look of [a, b])
        if (!formTexts.has(look))
            formTexts.set(look, JSON.stringify([look.type, look.disabled, look.shapes, look.joints]));
    return formTexts.get(a) === formTexts.get(b);
}

/** @param {HTMLCanvasElement} canvas @param {string} name @param {boolean} isGrey */
function drawSwatch(canvas, name, isGrey) {
    const type = name === "static" || name === "kinematic" ? name : "dynamic";
    const player = name === "player" ? 0 : undefined;
    /** @type {Figure} */
    const body = {
        look: { id: 0, generation: 1, label: "", type, player }, x: 0, y: 0, angle: 0, asleep: name === "asleep",
    };
    const context = freshContext(canvas), ink = inkFor(body, name === "sensor" ? "sensor" : "solid");
    context.fillStyle = context.strokeStyle = colour(isGrey && type !== "static" ? "same" : kindOf(body));
    context.globalAlpha = ink.fill;
    context.fillRect(2, 2, 12, 12);
    Object.assign(context, { globalAlpha: ink.stroke, lineWidth: ink.width });
    context.setLineDash(ink.dash);
    context.strokeRect(2, 2, 12, 12);
}

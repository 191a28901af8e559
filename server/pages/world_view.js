// Draws worlds on a canvas, from the frames that world_frame.c writes. It knows nothing of the page around it.
// Lengths are in metres and angles in radians, both to four decimals, and y is up.
"use strict";

/**
 * What has changed since the frame before. The first frame changes an empty world.
 * @typedef {object} Frame
 * @property {string} [level] its name
 * @property {number[]} [gone] the ids of bodies
 * @property {Look[]} [looks] of bodies that are new, or whose look has changed
 * @property {number[]} [poses] five numbers for each body that is new or has moved: id, x, y, angle, and 1 if asleep
 */

/**
 * @typedef {object} Look
 * @property {number} id
 * @property {number} generation tells apart the bodies that have had this id
 * @property {string} label anyone's text, and never markup
 * @property {"static" | "kinematic" | "dynamic"} type
 * @property {number} [player] whose body it is
 * @property {boolean} [disabled]
 * @property {Shape[]} [shapes]
 * @property {Joint[]} [joints]
 */

/**
 * Everything within the radius of a point, a segment or a convex polygon.
 * @typedef {object} Shape
 * @property {number[]} points x and y of each, counter-clockwise in the body's frame
 * @property {number} [radius]
 * @property {boolean} [sensor]
 * @property {boolean} [disabled]
 */

/**
 * @typedef {object} Joint
 * @property {number[]} points a line, from a point in this body's frame through any in the world's
 * @property {number} [to] the id of another body, in whose frame the last point is
 */

/** @typedef {{look: Look, x: number, y: number, angle: number, asleep: boolean}} Figure */
/** @typedef {{left: number, bottom: number, right: number, top: number}} Box */

/**
 * @typedef {object} Layer
 * @property {World} world
 * @property {(body: Figure) => string | null} colourOf null leaves the body out
 * @property {boolean} [isOverlay] dashed and barely filled, so that a layer under it shows through
 */

/** What some frames add up to. */
class World {
    /** @type {Map<number, Figure>} */
    bodies = new Map();
    level = "";

    /** @param {Frame} frame */
    apply({ level = this.level, gone = [], looks = [], poses = [] }) {
        this.level = level;
        for (const id of gone)
            this.bodies.delete(id);
        for (const look of looks) {
            const before = this.bodies.get(look.id);
            this.bodies.set(look.id, { x: 0, y: 0, angle: 0, asleep: false, ...before, look });
        }
        for (let i = 0; i < poses.length; i += 5) {
            const body = this.bodies.get(poses[i]);
            if (!body)
                continue;
            body.x = poses[i + 1];
            body.y = poses[i + 2];
            body.angle = poses[i + 3];
            body.asleep = poses[i + 4] === 1;
        }
    }

    /** The part worth looking at: what has fallen far from the level would shrink the rest to a dot. @returns {Box} */
    bounds() {
        const bodies = [...this.bodies.values()].filter(body => !body.look.disabled && body.look.shapes);
        const all = boxAround(bodies), level = boxAround(bodies.filter(body => body.look.type === "static"));
        if (!all || !level)
            return all ?? { left: -10, bottom: -5, right: 10, top: 5 };
        const slack = Math.max(level.right - level.left, level.top - level.bottom, 20);
        return {
            left: Math.max(all.left, level.left - slack), bottom: Math.max(all.bottom, level.bottom - slack),
            right: Math.min(all.right, level.right + slack), top: Math.min(all.top, level.top + slack),
        };
    }
}

/** @param {Figure} body @param {number} x @param {number} y @returns {[number, number]} */
function toWorld(body, x, y) {
    const cos = Math.cos(body.angle), sin = Math.sin(body.angle);
    return [body.x + cos * x - sin * y, body.y + sin * x + cos * y];
}

/** @param {Figure[]} bodies @returns {Box | null} null if they have no shapes */
function boxAround(bodies) {
    const box = { left: Infinity, bottom: Infinity, right: -Infinity, top: -Infinity };
    for (const body of bodies)
        for (const { points, radius = 0 } of body.look.shapes ?? [])
            for (let i = 0; i < points.length; i += 2) {
                const [x, y] = toWorld(body, points[i], points[i + 1]);
                box.left = Math.min(box.left, x - radius);
                box.right = Math.max(box.right, x + radius);
                box.bottom = Math.min(box.bottom, y - radius);
                box.top = Math.max(box.top, y + radius);
            }
    return box.left <= box.right ? box : null;
}

/** Each edge moves out by the radius, and arcs join them. @param {Path2D} path @param {Shape} shape */
function traceShape(path, { points, radius = 0 }) {
    const count = points.length / 2;
    const x = (/** @type {number} */ i) => points[2 * (i % count)];
    const y = (/** @type {number} */ i) => points[2 * (i % count) + 1];
    const normal = (/** @type {number} */ i) => Math.atan2(x(i) - x(i + 1), y(i + 1) - y(i));
    if (count === 1) {
        // The spoke shows it turning.
        path.moveTo(x(0), y(0));
        path.arc(x(0), y(0), radius, 0, 2 * Math.PI);
        return;
    }
    path.moveTo(x(0) + radius * Math.cos(normal(0)), y(0) + radius * Math.sin(normal(0)));
    for (let i = 1; i <= count; i++) {
        // Rounding can bend a flat corner inwards, where an arc would go all the way round.
        if (radius > 0 && (count === 2 || Math.sin(normal(i) - normal(i - 1)) > 0))
            path.arc(x(i), y(i), radius, normal(i - 1), normal(i));
        else
            path.lineTo(x(i) + radius * Math.cos(normal(i)), y(i) + radius * Math.sin(normal(i)));
    }
}

/** @typedef {"solid" | "line" | "sensor" | "disabled"} Material */
/** @typedef {{paths: Map<Material, Path2D>, reach: number}} Outline */

/** @type {WeakMap<Look, Outline>} */
const outlines = new WeakMap();

/** @param {Look} look @returns {Outline} */
function outlineOf(look) {
    let outline = outlines.get(look);
    if (outline)
        return outline;
    outlines.set(look, outline = { paths: new Map(), reach: 0 });
    for (const shape of look.shapes ?? []) {
        const { points, radius = 0 } = shape;
        const material = look.disabled || shape.disabled ? "disabled"
            : shape.sensor ? "sensor" : points.length === 4 && !radius ? "line" : "solid";
        const path = outline.paths.get(material) ?? new Path2D();
        outline.paths.set(material, path);
        traceShape(path, shape);
        for (let i = 0; i < points.length; i += 2)
            outline.reach = Math.max(outline.reach, Math.hypot(points[i], points[i + 1]) + radius);
    }
    return outline;
}

/**
 * Kinds differ by more than colour. Widths and dashes are in pixels.
 * @param {Figure} body
 * @param {Material} material
 */
function inkFor({ look, asleep }, material) {
    if (material === "disabled")
        return { fill: 0, stroke: 0.4, width: 1, dash: [1, 3] };
    if (material === "sensor")
        return { fill: 0.07, stroke: 0.9, width: 1, dash: [3, 3] };
    if (material === "line")
        return { fill: 0, stroke: 1, width: 2, dash: [] };
    if (look.type === "static")
        return { fill: 0.5, stroke: 0.55, width: 1, dash: [] };
    if (look.player !== undefined)
        return { fill: 0.4, stroke: 1, width: 2.5, dash: [] };
    return asleep ? { fill: 0, stroke: 0.8, width: 1, dash: [] } : { fill: 0.22, stroke: 1, width: 1.5, dash: [] };
}

/** Sizes a canvas to its place on the page and clears it, to draw in CSS pixels. @param {HTMLCanvasElement} canvas */
function freshContext(canvas) {
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "11px system-ui, sans-serif";
    context.lineJoin = "round";
    return context;
}

/** A camera on a canvas, which dragging, pinching and the wheel move. */
class WorldView {
    /** The middle of the picture, and pixels to the metre. */
    camera = { x: 0, y: 0, scale: 20 };
    /** @type {Layer[]} */
    layers = [];

    /** @param {HTMLCanvasElement} canvas @param {() => void} onMoved called when the user has moved the camera */
    constructor(canvas, onMoved) {
        this.canvas = canvas;
        this.context = freshContext(canvas);
        /** @type {Map<number, PointerEvent>} */
        const pressed = new Map();
        canvas.addEventListener("pointerdown", event => {
            pressed.set(event.pointerId, event);
            canvas.setPointerCapture(event.pointerId);
        });
        canvas.addEventListener("lostpointercapture", event => pressed.delete(event.pointerId));
        canvas.addEventListener("pointermove", event => {
            const before = pressed.get(event.pointerId);
            if (!before || Math.hypot(event.x - before.x, event.y - before.y) < 2)
                return;
            const other = [...pressed.values()].find(finger => finger !== before);
            const span = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) =>
                Math.hypot(a.x - b.x, a.y - b.y) + 1;
            if (other)
                this.zoom(span(event, other) / span(before, other), other.offsetX, other.offsetY);
            else
                this.pan(before.x - event.x, before.y - event.y);
            pressed.set(event.pointerId, event);
            onMoved();
        });
        canvas.addEventListener("wheel", event => {
            event.preventDefault();
            this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
            onMoved();
        }, { passive: false });
    }

    /** In pixels. @param {number} right @param {number} down */
    pan(right, down) {
        this.camera.x += right / this.camera.scale;
        this.camera.y -= down / this.camera.scale;
    }

    /** About a pixel, which stays where it is. @param {number} factor */
    zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
        const right = x - this.canvas.clientWidth / 2, down = y - this.canvas.clientHeight / 2;
        this.pan(right, down);
        this.camera.scale = Math.min(Math.max(this.camera.scale * factor, 1e-6), 1e5);
        this.pan(-right, -down);
    }

    /** @param {Box} box */
    fit({ left, bottom, right, top }) {
        const across = this.canvas.clientWidth / Math.max(right - left, 1);
        const down = this.canvas.clientHeight / Math.max(top - bottom, 1);
        this.camera = { x: (left + right) / 2, y: (bottom + top) / 2, scale: 0.92 * Math.min(across, down) || 1 };
    }

    /** @param {number} x @param {number} y @returns {[number, number]} */
    toScreen(x, y) {
        const { camera, canvas } = this;
        return [canvas.clientWidth / 2 + (x - camera.x) * camera.scale,
            canvas.clientHeight / 2 - (y - camera.y) * camera.scale];
    }

    /** @param {Layer[]} layers from the bottom up @param {string} textColour */
    draw(layers, textColour) {
        this.layers = layers;
        const context = freshContext(this.canvas);
        const shown = layers.flatMap(layer => [...layer.world.bodies.values()].flatMap(body => {
            const colour = layer.colourOf(body);
            return colour ? [{ layer, body, colour }] : [];
        }));
        const { camera } = this, span = Math.hypot(this.canvas.clientWidth, this.canvas.clientHeight) / 2;
        const [originX, originY] = this.toScreen(0, 0);
        context.save();
        for (const isStatic of [true, false])
            for (const { layer, body, colour } of shown) {
                const distance = Math.hypot(body.x - camera.x, body.y - camera.y) - outlineOf(body.look).reach;
                if ((body.look.type === "static") === isStatic && distance * camera.scale < span)
                    this.#drawShapes(body, colour, layer, originX, originY);
            }
        context.restore();
        for (const { layer, body, colour } of shown) {
            context.strokeStyle = context.fillStyle = colour;
            for (const joint of body.look.joints ?? [])
                this.#drawJoint(layer.world, body, joint);
            if (body.look.player !== undefined)
                this.#drawTag(body);
        }
        this.#drawRuler(textColour);
    }

    /**
     * @param {Figure} body
     * @param {string} colour
     * @param {Layer} layer
     * @param {number} originX
     * @param {number} originY
     */
    #drawShapes(body, colour, layer, originX, originY) {
        const { context } = this, { scale } = this.camera, ratio = devicePixelRatio;
        const cos = Math.cos(body.angle) * scale * ratio, sin = Math.sin(body.angle) * scale * ratio;
        const x = originX + body.x * scale, y = originY - body.y * scale;
        context.setTransform(cos, -sin, -sin, -cos, x * ratio, y * ratio);
        context.strokeStyle = context.fillStyle = colour;
        const { paths, reach } = outlineOf(body.look);
        for (const [material, path] of paths) {
            const ink = inkFor(body, material);
            const dash = layer.isOverlay && !ink.dash.length ? [6, 4] : ink.dash;
            context.globalAlpha = layer.isOverlay ? ink.fill / 3 : ink.fill;
            if (ink.fill)
                context.fill(path);
            context.globalAlpha = ink.stroke;
            context.lineWidth = (layer.isOverlay ? ink.width + 1 : ink.width) / scale;
            // Dashes are slow on a path that is far longer than the screen.
            context.setLineDash(reach * scale < 2e4 ? dash.map(length => length / scale) : []);
            context.stroke(path);
        }
    }

    /** @param {World} world @param {Figure} body @param {Joint} joint */
    #drawJoint(world, body, { points, to = -1 }) {
        const { context } = this, other = world.bodies.get(to);
        /** @type {[number, number][]} */
        const line = [];
        for (let i = 0; i < points.length; i += 2) {
            const owner = i === 0 ? body : i === points.length - 2 ? other : undefined;
            const [x, y] = owner ? toWorld(owner, points[i], points[i + 1]) : [points[i], points[i + 1]];
            line.push(this.toScreen(x, y));
        }
        context.beginPath();
        for (const [x, y] of line)
            context.lineTo(x, y);
        context.stroke();
        for (const [x, y] of line) {
            context.beginPath();
            context.arc(x, y, 2.5, 0, 2 * Math.PI);
            context.fill();
        }
    }

    /** @param {Figure} body */
    #drawTag(body) {
        const box = boxAround([body]), [x, y] = this.toScreen(body.x, box?.top ?? body.y);
        this.context.textAlign = "center";
        this.context.fillText(`P${body.look.player}`, x, y - 5);
    }

    /** @param {string} colour */
    #drawRuler(colour) {
        const { context } = this, metres = 10 ** Math.floor(Math.log10(160 / this.camera.scale));
        const y = this.canvas.clientHeight - 12, length = metres * this.camera.scale;
        context.fillStyle = colour;
        context.textAlign = "left";
        context.fillRect(12, y, length, 2);
        context.fillText(metres >= 1 ? `${metres} m` : `${Math.round(metres * 1000)} mm`, 18 + length, y + 4);
    }

    /**
     * Rings the places that one body has in several worlds, and joins them.
     * @param {Figure[]} bodies
     * @param {string} colour
     */
    highlight(bodies, colour) {
        const { context } = this, link = new Path2D();
        context.strokeStyle = colour;
        context.lineWidth = 2.5;
        for (const body of bodies) {
            const box = boxAround([body]) ?? { left: body.x, right: body.x, bottom: body.y, top: body.y };
            const [x, y] = this.toScreen((box.left + box.right) / 2, (box.bottom + box.top) / 2);
            const radius = Math.hypot(box.right - box.left, box.top - box.bottom) / 2 * this.camera.scale;
            context.beginPath();
            context.arc(x, y, radius + 9, 0, 2 * Math.PI);
            context.stroke();
            link.lineTo(x, y);
        }
        context.lineWidth = 1;
        context.stroke(link);
    }

    /** The smallest that was drawn at a pixel. @param {number} x @param {number} y @returns {Figure | null} */
    bodyAt(x, y) {
        const { context, camera } = this, [originX, originY] = this.toScreen(0, 0);
        const worldX = (x - originX) / camera.scale, worldY = (originY - y) / camera.scale;
        let found = null;
        context.save();
        context.resetTransform();
        context.lineWidth = 8 / camera.scale;
        for (const body of this.layers.flatMap(layer => [...layer.world.bodies.values()])) {
            const { paths, reach } = outlineOf(body.look), dx = worldX - body.x, dy = worldY - body.y;
            if (Math.hypot(dx, dy) > reach + context.lineWidth || (found && outlineOf(found.look).reach <= reach))
                continue;
            const cos = Math.cos(body.angle), sin = Math.sin(body.angle);
            const localX = cos * dx + sin * dy, localY = cos * dy - sin * dx;
            for (const path of paths.values())
                if (context.isPointInPath(path, localX, localY) || context.isPointInStroke(path, localX, localY))
                    found = body;
        }
        context.restore();
        return found;
    }
}

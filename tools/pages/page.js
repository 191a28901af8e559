// Reads the page's data, and moves through its moments.
"use strict";

/**
 * @typedef {object} PageData
 * @property {Side[]} sides two if they diverge, with the odd one out second, and otherwise one
 * @property {number} tick_rate
 * @property {string[]} notes on what is not shown
 * @property {string} [incident]
 * @property {Finding} [finding]
 * @property {string} [why_odd]
 * @property {string[]} [section_names]
 */

/** @typedef {{name: string, about: Record<string, string>, build: Record<string, string>}} Source */
/** @typedef {Source & {is_view: boolean, first_tick: number, last_tick: number}} Side */
/** @typedef {{entity: string, field: string, values: unknown[], body?: number, bits?: string[],
 *     ulps?: number}} Difference */

/**
 * What `retick diff --json` prints.
 * @typedef {{first_tick: number, cause: string | null, last_agreed_tick: number | null, compared_ticks: number,
 *     odd_one_out: string | null, sides: string[][], sections: string[], fields_tick: number | null,
 *     field_count: number, fields: Difference[], build_differences: Record<string, Record<string, string>>,
 *     further: string | null, sources: Source[]}} Finding
 */

/**
 * One tick that is shown. They come in rising order.
 * @typedef {object} Moment
 * @property {number} tick
 * @property {(Frame | null)[]} frames for each side; null if its state cannot be had
 * @property {(Origin | null)[]} [origins] for each side
 * @property {number} [distance] the greatest between a body's two positions, before any rounding
 * @property {number} [apart] how many bodies differ in pose, or are on one side only
 * @property {Hashes} [hashes]
 * @property {boolean} [after_gap] the recording lacks ticks since the moment before
 * @property {boolean} [starts_over] from a new level, or a repair
 */

/** @typedef {"recorded" | "partial" | "continued" | "held"} Origin */
/**
 * Which recorded hashes differ; the sections as bits.
 * @typedef {{state: boolean, inputs: boolean, sections: number}} Hashes
 */

/** Playing waits no longer than this for the next moment, as across a gap or between keyframes. */
const LONGEST_WAIT_SECONDS = 0.6;

class Player {
    place = -1;
    /** The pending animation frame, or 0 while paused. */
    request = 0;

    /** @param {PageData} data @param {Moment[]} moments */
    constructor(data, moments) {
        this.data = data;
        this.moments = moments;
        this.worlds = data.sides.map(() => new World());
        this.stage = new Stage(data.sides);
        this.plot = new Plot(/** @type {HTMLCanvasElement} */ (byId("plot")), data, moments, tick => this.seek(tick));
        this.slider = /** @type {HTMLInputElement} */ (byId("slider"));
        Object.assign(this.slider, { min: moments[0].tick, max: moments[moments.length - 1].tick });
        this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
        byId("play").addEventListener("click", () => this.setPlaying(!this.request));
        addEventListener("keydown", event => this.#press(event));
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const stride = event.shiftKey ? 10 : 1;
        /** @type {Record<string, (() => void) | undefined>} */
        const actions = {
            "ArrowLeft": () => this.stepTo(this.place - stride),
            "ArrowRight": () => this.stepTo(this.place + stride),
            "Home": () => this.stepTo(0),
            "End": () => this.stepTo(Infinity),
            " ": () => this.setPlaying(!this.request),
            "+": () => this.stage.zoom(1.5),
            "=": () => this.stage.zoom(1.5),
            "-": () => this.stage.zoom(1 / 1.5),
            "f": () => this.stage.setAim("fit"),
            "c": () => this.stage.setAim("follow"),
        };
        const action = actions[event.key];
        const isControls = event.key === " " && event.target instanceof Element
            && event.target.matches("button, select, [type=checkbox]");
        if (!action || isControls || event.ctrlKey || event.metaKey || event.altKey)
            return;
        event.preventDefault();
        action();
    }

    /** To the nearest moment. @param {number} tick */
    seek(tick) {
        const { moments } = this;
        this.stepTo(moments.findIndex((moment, place) =>
            place + 1 === moments.length || tick <= (moment.tick + moments[place + 1].tick) / 2));
    }

    /** @param {number} place */
    stepTo(place) {
        this.setPlaying(false);
        this.show(Math.min(Math.max(place, 0), this.moments.length - 1));
    }

    /** @param {boolean} isPlaying */
    setPlaying(isPlaying) {
        const { moments, data } = this, last = moments.length - 1;
        cancelAnimationFrame(this.request);
        this.request = 0;
        byId("play").textContent = isPlaying ? "Pause" : "Play";
        if (!isPlaying)
            return;
        if (this.place === last)
            this.show(0);
        let before = performance.now(), seconds = 0;
        const advance = (/** @type {number} */ now) => {
            const speed = Number(/** @type {HTMLSelectElement} */ (byId("speed")).value);
            seconds += Math.min((now - before) / 1000, LONGEST_WAIT_SECONDS) * speed;
            before = now;
            let { place } = this;
            for (; place < last; place++) {
                const ticks = moments[place + 1].tick - moments[place].tick;
                const wait = Math.min(ticks / data.tick_rate, LONGEST_WAIT_SECONDS);
                if (seconds < wait)
                    break;
                seconds -= wait;
            }
            if (place !== this.place)
                this.show(place);
            if (place === last)
                this.setPlaying(false);
            else
                this.request = requestAnimationFrame(advance);
        };
        this.request = requestAnimationFrame(advance);
    }

    /** @param {number} place */
    show(place) {
        // Frames are changes, so going back means starting again. The limit on a page's size keeps that quick.
        if (place < this.place) {
            this.worlds = this.worlds.map(() => new World());
            this.place = -1;
        }
        while (this.place < place)
            this.moments[++this.place].frames.forEach((frame, side) => frame && this.worlds[side].apply(frame));
        const { tick, frames, origins = [] } = this.moments[place], seconds = Math.floor(tick / this.data.tick_rate);
        this.stage.worlds = this.worlds.map((world, side) => frames[side] && world);
        this.slider.valueAsNumber = tick;
        byId("tick").textContent = `Tick ${tick}`;
        byId("status").textContent = [`${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`,
            this.worlds[0].level, ...origins.flatMap((origin, side) =>
                origin ? `${this.data.sides[side].name}: ${ORIGIN_TEXTS[origin].brief}` : []),
        ].filter(Boolean).join(" · ");
        this.draw();
    }

    draw() {
        this.stage.draw();
        this.plot.draw(this.place);
    }

    /** Goes to the tick of the fields, and highlights a body there. @param {Finding} finding @param {number} [body] */
    showCulprit(finding, body) {
        this.seek(finding.fields_tick ?? finding.first_tick);
        if (body !== undefined)
            this.stage.choose(body);
    }
}

function start() {
    /** @type {PageData} */
    const data = JSON.parse(byId("data").textContent ?? "");
    /** @type {Moment[]} */
    const moments = JSON.parse(byId("moments").textContent ?? "");
    const finding = data.finding?.cause ? data.finding : null;
    byId("picture").hidden = !moments.length;
    byId("stage").hidden = byId("keys").hidden = !moments.some(moment => moment.frames.some(Boolean));
    byId("first-bad").hidden = !finding;
    const player = moments.length ? new Player(data, moments) : null;
    writeWords(data, moments, body => finding && player?.showCulprit(finding, body));
    if (!player)
        return;
    player.stage.writeLegend();
    if (finding) {
        player.showCulprit(finding, finding.fields.find(field => field.body !== undefined)?.body);
        byId("first-bad").addEventListener("click", () => player.seek(finding.first_tick));
    } else {
        player.show(0);
    }
    addEventListener("resize", () => player.draw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
        player.stage.writeLegend();
        player.draw();
    });
}

start();

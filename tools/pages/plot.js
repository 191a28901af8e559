// The plot under the slider: lanes over one axis of ticks.
"use strict";

/**
 * @typedef {object} Curve
 * @property {string} title
 * @property {(number | undefined)[]} values one for each moment
 * @property {(value: number) => string} text
 * @property {boolean} [logarithmic]
 */

/**
 * @typedef {object} Strip
 * @property {string} title
 * @property {{first: number, last: number, colour: string, strength: number, text?: string}[]} spans
 */

/** @typedef {{tick: number, text: string}} Mark */

const PLOT = { left: 72, right: 20, top: 16, axis: 22, heading: 24, curve: 44, strip: 16 };

/** @param {Moment[]} moments @param {string} title @param {(hashes: Hashes) => boolean} differs @returns {Strip} */
function hashStrip(moments, title, differs) {
    /** @type {Strip["spans"]} */
    const spans = [];
    moments.forEach(({ tick, hashes }, place) => {
        if (!hashes)
            return;
        const span = differs(hashes) ? { colour: "highlight", strength: 0.9 } : { colour: "rule", strength: 0.6 };
        if (moments[place - 1]?.hashes && spans[spans.length - 1].colour === span.colour)
            spans[spans.length - 1].last = tick;
        else
            spans.push({ first: tick, last: tick, ...span });
    });
    // What differs goes on top, since a single tick is drawn wider than it is.
    return { title, spans: spans.sort((a, b) => a.strength - b.strength) };
}

/** @param {PageData} data @param {Moment[]} moments @returns {(Curve | Strip | string)[]} */
function lanesOfDivergence(data, moments) {
    /** @type {(Curve | Strip | string)[]} */
    const lanes = [];
    const measured = moments.filter(moment => moment.distance !== undefined);
    const hasSpread = measured.some(moment => moment.apart);
    if (hasSpread)
        lanes.push({
            title: "Greatest distance between a body's two places", values: moments.map(moment => moment.distance),
            text: lengthText, logarithmic: true,
        }, { title: "Bodies that differ in place", values: moments.map(moment => moment.apart), text: String });
    if (moments.some(moment => moment.frames.some(Boolean)))
        lanes.push("", ...data.sides.map(({ name }, side) => ({
            title: name,
            spans: stretchesOf(moments, side).map(({ origin, first, last }) => ({
                first, last, colour: `side-${side}`, text: ORIGIN_TEXTS[origin].brief,
                strength: origin === "recorded" ? 0.45 : origin === "held" ? 0.1 : 0.2,
            })),
        })));
    if (moments.some(moment => moment.hashes) && !(hasSpread && measured.length > moments.length / 2))
        lanes.push("Recorded hashes that differ", hashStrip(moments, "any state", hashes => hashes.state),
            hashStrip(moments, "inputs", hashes => hashes.inputs), ...(data.section_names ?? []).map((name, bit) =>
                hashStrip(moments, name, hashes => (hashes.sections >>> bit & 1) === 1)));
    return lanes;
}

/** @param {Moment[]} moments @returns {Curve[]} */
function lanesOfRecording(moments) {
    const world = new World();
    const bodies = moments.map(({ frames }) => (world.apply(frames[0] ?? {}), world.bodies.size));
    const moved = moments.map(({ frames }, place) => place ? (frames[0]?.poses?.length ?? 0) / 5 : undefined);
    return [{ title: "Bodies", values: bodies, text: String },
        { title: "Bodies that moved", values: moved, text: String }];
}

/** @param {PageData} data @param {Moment[]} moments @returns {Mark[]} */
function marksOf({ finding }, moments) {
    if (finding?.cause)
        return [{ tick: finding.first_tick, text: "first bad tick" }];
    return moments.slice(1).flatMap(({ tick, frames, after_gap, starts_over }) => {
        const text = frames[0]?.level ?? (after_gap ? "after a gap" : starts_over ? "new state" : undefined);
        return text === undefined ? [] : [{ tick, text }];
    });
}

class Plot {
    /**
     * @param {HTMLCanvasElement} canvas
     * @param {PageData} data
     * @param {Moment[]} moments
     * @param {(tick: number) => void} onSeek
     */
    constructor(canvas, data, moments, onSeek) {
        this.canvas = canvas;
        this.context = freshContext(canvas);
        this.moments = moments;
        this.first = moments[0].tick;
        this.span = Math.max(moments[moments.length - 1].tick - this.first, 1);
        this.lanes = data.finding?.cause ? lanesOfDivergence(data, moments) : lanesOfRecording(moments);
        this.marks = marksOf(data, moments);
        this.width = 1;
        this.height = this.lanes.reduce((sum, lane) => sum + Plot.#heightOf(lane), PLOT.top);
        canvas.style.height = `${this.height + PLOT.axis}px`;
        const seek = (/** @type {PointerEvent} */ event) =>
            onSeek(this.first + (event.offsetX - PLOT.left) / this.width * this.span);
        canvas.addEventListener("pointerdown", event => (canvas.setPointerCapture(event.pointerId), seek(event)));
        canvas.addEventListener("pointermove", event => canvas.hasPointerCapture(event.pointerId) && seek(event));
    }

    /** A string is a heading, or if empty a space. @param {Curve | Strip | string} lane */
    static #heightOf(lane) {
        if (typeof lane === "string")
            return lane ? PLOT.heading : 8;
        return "values" in lane ? PLOT.heading + PLOT.curve : PLOT.strip;
    }

    /** @param {number} tick */
    #across(tick) {
        return PLOT.left + Math.min(Math.max((tick - this.first) / this.span, 0), 1) * this.width;
    }

    /** @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} align */
    #write(text, x, y, align, ink = "faint") {
        Object.assign(this.context, { fillStyle: colour(ink), textAlign: align, textBaseline: "middle" });
        this.context.fillText(text, x, y);
    }

    /** Over whatever lines cross it. @param {string} text @param {number} top */
    #head(text, top) {
        const left = this.width > 330 ? PLOT.left : 12;
        this.context.fillStyle = colour("card");
        this.context.fillRect(left, top + 4, this.context.measureText(text).width, PLOT.heading - 8);
        this.#write(text, left, top + PLOT.heading / 2, "left", "text");
    }

    /** In the margin, cut to fit. @param {string} text @param {number} y */
    #label(text, y) {
        const letters = [...text];
        while (this.context.measureText(text).width > PLOT.left - 10 && letters.pop())
            text = `${letters.join("")}…`;
        this.#write(text, PLOT.left - 6, y, "right");
    }

    /** @param {number} place of the moment that is shown */
    draw(place) {
        const context = freshContext(this.canvas);
        this.width = Math.max(this.canvas.clientWidth - PLOT.left - PLOT.right, 1);
        this.#drawAxis();
        context.fillStyle = colour("faint");
        context.fillRect(this.#across(this.moments[place].tick) - 0.5, PLOT.top, 1, this.height - PLOT.top);
        let top = PLOT.top;
        for (const lane of this.lanes) {
            if (typeof lane === "string")
                this.#head(lane, top);
            else if ("values" in lane)
                this.#drawCurve(lane, top, place);
            else
                this.#drawStrip(lane, top);
            top += Plot.#heightOf(lane);
        }
    }

    #drawAxis() {
        const { context } = this, step = roundUp(Math.max(this.span / this.width * 70, 1));
        for (let tick = Math.ceil(this.first / step) * step; tick <= this.first + this.span; tick += step)
            this.#write(String(tick), this.#across(tick), this.height + 12, "center");
        for (const [place, { tick, text }] of this.marks.entries()) {
            const x = this.#across(tick), half = context.measureText(text).width / 2;
            const middle = Math.min(Math.max(x, half), this.canvas.clientWidth - half - 8);
            // A label over several marks would seem to name the wrong one.
            const neighbours = [this.marks[place - 1], this.marks[place + 1]].filter(Boolean);
            if (neighbours.every(other => Math.abs(this.#across(other.tick) - x) > 2 * half + 4))
                this.#write(text, middle, 8, "center", "highlight");
            context.fillStyle = colour("highlight");
            for (let y = PLOT.top; y < this.height; y += 5)
                context.fillRect(x - 0.5, y, 1, 2);
        }
    }

    /** @param {Curve} curve @param {number} top @param {number} place */
    #drawCurve({ title, values, text, logarithmic }, top, place) {
        const { context, moments } = this, bottom = top + PLOT.heading + PLOT.curve;
        const positive = values.flatMap(value => value ? [value] : []);
        const most = positive.length ? Math.max(...positive) : 1, least = Math.min(most, ...positive);
        const high = logarithmic ? Math.ceil(Math.log10(most * 1.2)) : most;
        const low = logarithmic ? Math.floor(Math.log10(least / 2)) : 0;
        const down = (/** @type {number} */ value) =>
            bottom - (value && ((logarithmic ? Math.log10(value) : value) - low) / (high - low) * PLOT.curve);
        context.fillStyle = colour("rule");
        for (const y of [bottom, bottom - PLOT.curve])
            context.fillRect(PLOT.left, y, this.width, 1);
        this.#label(text(logarithmic ? 10 ** high : high), bottom - PLOT.curve + 3);
        this.#label(logarithmic ? `≤ ${text(10 ** low)}` : "0", bottom - 3);
        const line = curveThrough(values, i => this.#across(moments[i].tick), down, i => moments[i].after_gap);
        Object.assign(context, { strokeStyle: colour("text"), lineCap: "round" });
        context.lineWidth = values.length > this.width ? 1 : 2;
        context.stroke(line);
        const now = values[place];
        this.#head(now === undefined ? title : `${title}: ${text(now)}`, top);
    }

    /** @param {Strip} strip @param {number} top */
    #drawStrip({ title, spans }, top) {
        const { context } = this;
        this.#label(title, top + PLOT.strip / 2);
        for (const span of spans) {
            const left = this.#across(span.first - 0.5), width = Math.max(this.#across(span.last + 0.5) - left, 4);
            Object.assign(context, { fillStyle: colour(span.colour), globalAlpha: span.strength });
            context.fillRect(left, top + 1, width, PLOT.strip - 2);
            context.globalAlpha = 1;
            if (span.text && context.measureText(span.text).width + 8 < width)
                this.#write(span.text, left + 4, top + PLOT.strip / 2, "left", "text");
        }
    }
}

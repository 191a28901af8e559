// Plots of the last few minutes, which end at the present.
"use strict";

const CHART = { left: 54, right: 18, top: 6, bottom: 24, leastSeconds: 60, mostSeconds: 300 };

/** @typedef {(number | undefined)[]} Series a value for each second, oldest first */

/**
 * A curve, shaded down to zero.
 * @param {CanvasRenderingContext2D} context
 * @param {Series} values
 * @param {(place: number) => number} across
 * @param {(value: number) => number} down
 * @param {string} ink
 */
function drawSeries(context, values, across, down, ink) {
    context.beginPath();
    values.forEach((value, place) => {
        if (value === undefined)
            return;
        if (values[place - 1] === undefined)
            context.moveTo(across(place), down(0));
        context.lineTo(across(place), down(value));
        if (values[place + 1] === undefined)
            context.lineTo(across(place), down(0));
    });
    Object.assign(context, { fillStyle: colour(ink), globalAlpha: 0.11 });
    context.fill();
    Object.assign(context, { strokeStyle: colour(ink), globalAlpha: 1, lineWidth: 1.5, lineCap: "round" });
    context.stroke(curveThrough(values, across, down));
}

/** With no axes. @param {HTMLCanvasElement} canvas @param {number[]} values */
function drawSparkline(canvas, values) {
    const { clientWidth: width, clientHeight: height } = canvas, most = Math.max(...values) || 1;
    drawSeries(freshContext(canvas), values,
        place => 1 + (width - 2) * place / Math.max(values.length - 1, 1),
        value => height - 1 - (height - 2) * value / most, "dynamic");
}

/** A mean and a worst. Its legend has their values now, or at the pointer. */
class Chart {
    /** @type {Series[]} */
    series = [[], []];
    /** @type {number | null} */
    pointerX = null;
    canvas = document.createElement("canvas");
    readings = [element("span"), element("span")];
    static #INKS = ["dynamic", "player"];

    /**
     * @param {HTMLElement} figure
     * @param {string} title
     * @param {string[]} names
     * @param {(value: number) => string} text
     * @param {number} leastTop so that noise on an idle daemon does not look like trouble
     */
    constructor(figure, title, names, text, leastTop) {
        this.text = text;
        this.leastTop = leastTop;
        const keys = names.map((name, place) => {
            const swatch = element("i");
            swatch.style.background = `var(--${Chart.#INKS[place]})`;
            return element("span", swatch, element("span.faint", `${name} `), this.readings[place]);
        });
        figure.append(element("div.head", element("h2", title), ...keys), this.canvas);
        Object.assign(this.canvas, { role: "img", ariaLabel: title });
        this.canvas.addEventListener("pointermove", event => (this.pointerX = event.offsetX, this.draw()));
        this.canvas.addEventListener("pointerleave", () => (this.pointerX = null, this.draw()));
        new ResizeObserver(() => this.draw()).observe(this.canvas);
    }

    /** @param {Series[]} series of one length */
    show(series) {
        this.series = series;
        this.draw();
    }

    draw() {
        const { canvas, series } = this, context = freshContext(canvas), last = series[0].length - 1;
        const right = canvas.clientWidth - CHART.right, bottom = canvas.clientHeight - CHART.bottom;
        const span = Math.max(last + 1, CHART.leastSeconds), pitch = Math.max(right - CHART.left, 1) / span;
        const most = Math.max(this.leastTop, ...series.flat().map(value => value ?? 0));
        const step = roundUp(most / (bottom > 110 ? 4 : 2)), top = Math.ceil(most / step) * step;
        const across = (/** @type {number} */ place) => right - (last - place) * pitch;
        const down = (/** @type {number} */ value) => bottom - value / top * (bottom - CHART.top);

        Object.assign(context, { textAlign: "right", textBaseline: "middle", font: "10px system-ui, sans-serif" });
        for (let value = 0; value <= top; value += step) {
            context.fillStyle = colour("rule");
            context.fillRect(CHART.left, Math.round(down(value)), right - CHART.left, 1);
            context.fillStyle = colour("faint");
            context.fillText(value ? this.text(value) : "0", CHART.left - 6, down(value));
        }
        context.textAlign = "center";
        const stride = [15, 30, 60, 120].find(seconds => seconds * pitch > 56) ?? CHART.mostSeconds;
        for (let ago = 0; ago <= span; ago += stride)
            context.fillText(!ago ? "now" : stride < 60 ? `−${ago} s` : `−${ago / 60} min`,
                across(last - ago), bottom + 13);

        const ago = this.pointerX === null ? 0 : Math.round((right - this.pointerX) / pitch);
        const place = Math.min(Math.max(last - ago, 0), last);
        if (this.pointerX !== null)
            context.fillRect(across(place) - 0.5, CHART.top, 1, bottom - CHART.top);
        for (const which of [1, 0]) {
            const value = series[which][place];
            drawSeries(context, series[which], across, down, Chart.#INKS[which]);
            setText(this.readings[which], value === undefined ? "–" : this.text(value));
        }
    }
}

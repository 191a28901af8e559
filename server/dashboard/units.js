// Figures as people read them.
"use strict";

/** To three digits. @param {number} value @param {string[]} units each a thousand times the last */
function scaledText(value, units) {
    value = Number(value.toPrecision(3));
    const place = Math.min(Math.max(Math.floor(Math.log10(value) / 3), 0), units.length - 1);
    return `${place ? Number((value / 1000 ** place).toPrecision(3)) : Math.round(value)} ${units[place]}`;
}

/** @param {number} count */
const countText = count => Math.round(count).toLocaleString("en");

/** @param {number} microseconds */
const timeText = microseconds => scaledText(microseconds, ["µs", "ms", "s"]);

/** @param {number} bytes */
const sizeText = bytes => scaledText(bytes, ["B", "kB", "MB", "GB"]);

/** @param {number} percent */
const percentText = percent => `${Number(percent.toFixed(percent < 10 ? 1 : 0))}%`;

/** @param {number} seconds */
function durationText(seconds) {
    const [size, unit] = seconds >= 172800 ? [86400, "d"] : seconds >= 7200 ? [3600, "h"]
        : seconds >= 60 ? [60, "min"] : [1, "s"];
    return `${Math.floor(Math.max(seconds, 0) / size)} ${unit}`;
}

/** The class that colours a figure. @param {number} value @param {number} warn @param {number} bad */
function gradeOf(value, warn, bad) {
    return value >= bad ? "bad" : value >= warn ? "warn" : "";
}

/** @param {number[]} values */
const sumOf = values => values.reduce((sum, value) => sum + value, 0);

/** Only if it differs, so that what a person has selected stays so. @param {Element} node @param {string} text */
function setText(node, text) {
    if (node.textContent !== text)
        node.textContent = text;
}

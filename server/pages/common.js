// What every page needs. Text goes in as text nodes, since names come from strangers.
"use strict";

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} kind a tag, or "tag.class" @param {...(Node | string)} children */
function element(kind, ...children) {
    const [tag, className] = kind.split("."), made = document.createElement(tag);
    if (className)
        made.className = className;
    made.append(...children);
    return made;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} name of one of the style sheet's colours */
function colour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** To 1, 2 or 5 times a power of ten, for an axis. @param {number} least */
function roundUp(least) {
    const power = 10 ** Math.floor(Math.log10(least));
    return [1, 2, 5].map(factor => factor * power).find(size => size >= least) ?? 10 * power;
}

/**
 * It breaks where a value is missing. Stroked with round caps, a value on its own is a dot.
 * @param {(number | undefined)[]} values
 * @param {(place: number) => number} across
 * @param {(value: number) => number} down
 * @param {(place: number) => boolean | undefined} isAfterGap
 */
function curveThrough(values, across, down, isAfterGap = () => false) {
    const line = new Path2D();
    values.forEach((value, place) => {
        if (value === undefined)
            return;
        const x = across(place), y = down(value);
        if (values[place - 1] !== undefined && !isAfterGap(place))
            return line.lineTo(x, y);
        line.moveTo(x, y);
        line.lineTo(x + 0.01, y);
    });
    return line;
}

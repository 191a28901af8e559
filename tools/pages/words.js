// The page's text. All of it goes in as text nodes, since names come from strangers' files.
"use strict";

/** @param {number} metres */
function lengthText(metres) {
    metres = Number(metres.toPrecision(3));
    const [size, unit] = metres >= 1 || metres === 0 ? [1, "m"] : metres >= 1e-3 ? [1e-3, "mm"]
        : metres >= 1e-6 ? [1e-6, "µm"] : [1e-9, "nm"];
    return `${Number((metres / size).toPrecision(3))} ${unit}`;
}

/** @type {Record<string, string>} */
const CAUSE_TEXTS = {
    inputs: "The inputs differed.",
    simulation: "The simulation differed: the same state and inputs gave different states.",
    earlier: "They already differ there, and may have since before it.",
    view: "A thin client's view is not what the other side has.",
};

/** @type {Record<Origin, {brief: string, full: string}>} */
const ORIGIN_TEXTS = {
    recorded: { brief: "as recorded", full: "as recorded" },
    partial: { brief: "in part", full: "as recorded, but incomplete or not final, and so not compared" },
    continued: { brief: "continued", full: "continued on this build with the recorded inputs, and never repaired" },
    held: { brief: "inputs held", full: "continued past the end of the recordings, with the last inputs held" },
};

/** @param {string} title @param {...Node} children */
function addCard(title, ...children) {
    byId("words").append(element("section.card", element("h2", title), ...children));
}

/** @param {[string, string][]} rows */
function factTable(rows) {
    return element("table", ...rows.map(([name, value]) =>
        element("tr", element("td.faint", name), element("td", value))));
}

/** @param {PageData} data @param {Finding} finding */
function addVerdict(data, finding) {
    const lines = [finding.odd_one_out === null
        ? element("p", "The odd one out is unknown. A third machine's log could settle it.")
        : element("p", "The odd one out is ", element("b.side-1", finding.odd_one_out), `, since ${data.why_odd}.`)];
    if (finding.last_agreed_tick !== null)
        lines.push(element("p", `They last agreed at tick ${finding.last_agreed_tick}.`));
    if (finding.sections.length)
        lines.push(element("p", `Sections that differ: ${finding.sections.join(", ")}.`));
    if (finding.sources.length > 2)
        lines.push(...finding.sides.map((names, side) =>
            element("p", side ? "The other: " : "One side: ", element(`b.side-${side}`, names.join(", ")))));
    addCard("Finding", ...lines);
}

/** @param {Difference} difference @param {(body: number) => void} onChoose */
function entityRow({ entity, body }, onChoose) {
    const name = element(body === undefined ? "span" : "button", entity), cell = element("th", name);
    if (body !== undefined)
        name.addEventListener("click", () => onChoose(body));
    cell.setAttribute("colspan", "3");
    return element("tr", cell);
}

/** @param {PageData} data @param {Finding} finding @param {(body: number) => void} onChoose */
function addFields(data, finding, onChoose) {
    const table = element("table", element("tr", element("th"),
        ...data.sides.map((side, place) => element(`th.side-${place}`, side.name))));
    finding.fields.forEach((difference, place) => {
        const { entity, field, values, bits, ulps } = difference;
        if (entity !== finding.fields[place - 1]?.entity)
            table.append(entityRow(difference, onChoose));
        table.append(element("tr",
            element("td", field, element("div.faint", ulps === undefined ? "" : `${counted(ulps, "ulp")} apart`)),
            ...values.map((value, side) =>
                element("td.value", String(value), element("small", bits ? `0x${bits[side]}` : "")))));
    });
    const tick = finding.fields_tick ?? finding.first_tick, unlisted = finding.field_count - finding.fields.length;
    const remarks = [tick === finding.first_tick ? "" : "That is the first tick since then that both sides kept.",
        unlisted > 0 ? `${unlisted} more are not listed.` : ""];
    addCard(`Fields that differ at tick ${tick}`, ...remarks.filter(Boolean).map(text => element("p.faint", text)),
        element("div.scroll", table));
}

/** @param {Finding} finding */
function addBuilds(finding) {
    const differences = Object.entries(finding.build_differences);
    const areKnown = finding.sources.every(source => Object.keys(source.build).length > 0);
    if (!differences.length)
        addCard("Builds", element("p", areKnown ? "The builds and platforms are the same."
            : "Not every build is known: a log's first line names it."));
    else
        addCard("They also differ in", ...differences.flatMap(([fact, values]) =>
            [element("p", element("b", fact)), factTable(Object.entries(values))]));
}

/** @typedef {{origin: Origin, first: number, last: number}} Stretch */

/** @param {Moment[]} moments @param {number} side @returns {Stretch[]} */
function stretchesOf(moments, side) {
    /** @type {Stretch[]} */
    const stretches = [];
    moments.forEach(({ tick, origins }, place) => {
        const origin = origins?.[side];
        if (origin && origin === moments[place - 1]?.origins?.[side])
            stretches[stretches.length - 1].last = tick;
        else if (origin)
            stretches.push({ origin, first: tick, last: tick });
    });
    return stretches;
}

/** @param {PageData} data @param {Moment[]} moments */
function addOrigins(data, moments) {
    const MOST_LISTED = 6;
    const lines = data.sides.flatMap(({ name }, side) => Object.entries(ORIGIN_TEXTS).flatMap(([origin, text]) => {
        const ranges = stretchesOf(moments, side).filter(stretch => stretch.origin === origin)
            .map(({ first, last }) => first === last ? `${first}` : `${first} to ${last}`);
        const list = ranges.slice(0, MOST_LISTED).join(", ") + (ranges.length > MOST_LISTED ? " and others" : "");
        return ranges.length ? [element("p", element(`b.side-${side}`, name), `, ${list}: ${text.full}.`)] : [];
    }));
    if (lines.length)
        addCard("The ticks shown", ...lines);
}

/** @param {PageData} data @param {Moment[]} moments @returns {[string, string]} */
function headlineOf({ finding, sides, incident }, moments) {
    const { name, is_view, first_tick, last_tick } = sides[0];
    if (!finding) {
        const first = moments[0].tick, last = moments[moments.length - 1].tick;
        return [`${name}, ticks ${first} to ${last}`, [incident && `An incident: ${incident}.`,
            is_view && "A thin client's view, which holds only what it was sent.",
            (first > first_tick || last < last_tick) && `The recording runs from ${first_tick} to ${last_tick}.`,
        ].filter(Boolean).join(" ")];
    }
    if (finding.cause === null)
        return [`They agree on all ${counted(finding.compared_ticks, "tick")} compared`,
            `${finding.sources.map(source => source.name).join(", ")}, up to tick ${finding.last_agreed_tick}.`];
    return [`First divergent tick: ${finding.first_tick}`, CAUSE_TEXTS[finding.cause]];
}

/** @param {PageData} data @param {Moment[]} moments @param {(body: number) => void} onChoose */
function writeWords(data, moments, onChoose) {
    const { finding } = data, { about, build } = data.sides[0], [headline, summary] = headlineOf(data, moments);
    const command = finding ? "retick diff" : "retick replay";
    document.title = [headline, about.match, command].filter(Boolean).join(" · ");
    byId("match").textContent =
        [command, build.game, about.match && `match "${about.match}"`, about.started].filter(Boolean).join(" · ");
    byId("headline").textContent = headline;
    byId("summary").textContent = summary;
    if (finding?.cause)
        addVerdict(data, finding);
    if (finding?.fields.length)
        addFields(data, finding, onChoose);
    if (finding?.further)
        addCard("To go further", element("p", `${finding.further[0].toUpperCase()}${finding.further.slice(1)}.`));
    if (data.notes.length)
        addCard("Not everything is shown", ...data.notes.map(note => element("p", note)));
    if (finding)
        addBuilds(finding);
    addOrigins(data, moments);
    if (!finding?.cause)
        addCard("Recording", factTable([...Object.entries(about), ...Object.entries(build)]));
}

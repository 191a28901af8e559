// The daemon as a whole: its totals, tick times and workers.
"use strict";

/** Workers report on a clock of their own, so a rate is steady only over several seconds. */
const RATE_SECONDS = 5, SPARKLINE_SECONDS = 60;

/** Each is the mean of the last few. @param {number[]} values */
function smoothed(values) {
    return values.map((_, place) =>
        sumOf(values.slice(Math.max(place + 1 - RATE_SECONDS, 0), place + 1)) / Math.min(place + 1, RATE_SECONDS));
}

/** @param {number[]} parts @param {number[]} wholes */
function ratios(parts, wholes, scale = 1) {
    const steadyWholes = smoothed(wholes);
    return smoothed(parts).map((part, place) => steadyWholes[place] ? scale * part / steadyWholes[place] : 0);
}

/** @param {number[]} values */
const latest = values => values[values.length - 1] ?? 0;

/** @typedef {{title: string, values: number[], text: string, note: string, grade?: string}} Tile */

/** @param {Past} past @param {Listing[]} matches @returns {Tile[]} */
function tilesOf(past, matches) {
    const rate = (/** @type {string} */ name) => latest(smoothed(past[name]));
    const lost = ratios(past.lost_inputs, past.inputs, 100), late = ratios(past.late_inputs, past.inputs, 100);
    const meanTicks = ratios(past.mean_tick_us.map((mean, place) => mean * past.ticks[place]), past.ticks);
    const desyncs = sumOf(past.desyncs), crashes = sumOf(past.crashes);
    return [{
        title: "Matches", values: past.matches, text: countText(matches.length),
        note: `${countText(rate("ticks"))} ticks/s`,
    }, {
        title: "Players", values: past.clients, text: countText(sumOf(matches.map(match => match.players))),
        note: counted(sumOf(matches.map(match => match.spectators)), "spectator"),
    }, {
        title: "Mean tick", values: meanTicks, text: timeText(latest(meanTicks)),
        note: `worst ${timeText(Math.max(0, ...past.worst_tick_us.slice(-60)))} in a minute`,
    }, {
        title: "Sent", values: smoothed(past.sent_bytes), text: `${sizeText(rate("sent_bytes"))}/s`,
        note: `${sizeText(rate("received_bytes"))}/s received`,
    }, {
        title: "Lost input", values: lost, text: percentText(latest(lost)), grade: gradeOf(latest(lost), 1, 5),
        note: `${percentText(latest(late))} late · ${counted(Math.round(rate("rollbacks")), "rollback")}/s`,
    }, {
        title: "Desyncs", values: past.desyncs, text: countText(desyncs),
        grade: crashes ? "bad" : desyncs ? "warn" : "",
        note: `and ${crashes} ${crashes === 1 ? "crash" : "crashes"} in ${durationText(past.desyncs.length)}`,
    }];
}

class Overview {
    ticks = new Chart(byId("ticks"), "All ticks", ["mean", "worst"], timeText, 100);
    loads = new Chart(byId("loads"), "Worker load", ["mean", "busiest"], percentText, 10);

    /** @param {Status} status @param {Past} past @param {Listing[]} matches */
    show(status, past, matches) {
        byId("tiles").replaceChildren();
        const tiles = tilesOf(past, matches).map(({ title, values, text, note, grade = "" }) => {
            const canvas = document.createElement("canvas");
            byId("tiles").append(element("div.card tile",
                element("h2", title), element(`b.${grade}`, text), canvas, element("p", note)));
            return { canvas, values };
        });
        for (const { canvas, values } of tiles)
            drawSparkline(canvas, values.slice(-SPARKLINE_SECONDS));
        this.ticks.show([past.mean_tick_us, past.worst_tick_us].map(values =>
            values.map((value, place) => past.ticks[place] ? value : undefined)));
        this.loads.show([past.mean_load_permille, past.worst_load_permille].map(values =>
            values.map(value => value / 10)));
        byId("workers").replaceChildren(...status.workers.map(({ pid, is_ready, load }, number) => {
            const bar = element(`div.${is_ready ? gradeOf(load, 0.7, 0.9) || "good" : "bad"}`,
                element("span.faint", `#${number}`), is_ready ? percentText(100 * load) : "starting");
            bar.style.setProperty("--load", `${100 * load}%`);
            const share = matches.filter(match => match.worker === number).length;
            bar.title = `Worker ${number}, process ${pid}, runs ${share} of the matches`;
            return bar;
        }));
    }
}

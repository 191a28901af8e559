// One match: its live view, its players and its tick times.
"use strict";

/** As often as a worker reports, so that no worst tick is missed. */
const INSPECT_INTERVAL_MS = 500, RETRY_MS = 500;

/** Its address is only in the tooltip, since the page may hang where anyone sees it. @param {Seat} seat */
function rowOfSeat({ player, account, state, mode = "", address = "", rtt_ms, loss_percent: loss }) {
    const row = element("tr",
        element("td", player === null ? element("span.faint", "Spectator ") : element("b", `P${player}`),
            account ? element("bdi", account) : element("span.faint", player === null ? "" : "no account")),
        state === "playing" ? element("td.faint", mode) : element("td.warn", state),
        element(`td.number ${gradeOf(rtt_ms ?? 0, 150, 300)}`, rtt_ms === undefined ? "–" : `${Math.round(rtt_ms)} ms`),
        element(`td.number ${gradeOf(loss ?? 0, 2, 10)}`, loss === undefined ? "–" : percentText(loss)));
    row.title = `${account}\n${address}`.trim();
    if (player !== null)
        row.dataset.player = String(player);
    return row;
}

/** What has not changed stays, so that a tooltip, a selection or a click survives. @param {Seat[]} seats */
function showSeats(seats) {
    const order = (/** @type {Seat} */ seat) => seat.player ?? Number.MAX_SAFE_INTEGER;
    const rows = seats.sort((a, b) => order(a) - order(b)).map(rowOfSeat), shown = [...byId("seats").children];
    byId("no-seats").hidden = seats.length > 0;
    if (rows.length !== shown.length
        || rows.some((row, place) => !row.cloneNode().isEqualNode(shown[place].cloneNode())))
        return byId("seats").replaceChildren(...rows);
    rows.forEach((row, place) => [...row.children].forEach((cell, column) =>
        cell.isEqualNode(shown[place].children[column]) || shown[place].children[column].replaceWith(cell)));
}

/** What lasts for as long as one match is watched. */
class Watch {
    playback = new Playback();
    /** @type {Match | null} */
    details = null;
    /** When it was seen to have ended. @type {number | null} */
    endedAt = null;

    /** @param {Listing} listing */
    constructor(listing) {
        this.listing = listing;
        this.path = `matches/${listing.id}`;
    }
}

class MatchPanel {
    /** @type {Watch | null} */
    watch = null;
    stage = new Stage([{ name: "server", is_view: false }]);
    chart = new Chart(byId("match-ticks"), "Its ticks", ["mean", "worst"], timeText, 100);
    /** For every match by id, so that one has a past when it is chosen. @type {Map<string, Map<number, number[]>>} */
    #tickTimes = new Map();
    #paintedAt = 0;

    /** @param {Api} api */
    constructor(api) {
        this.api = api;
        const restyle = () => (this.stage.writeLegend(), this.stage.draw());
        new ResizeObserver(restyle).observe(byId("screen"));
        matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle);
        byId("seats").addEventListener("click", ({ target }) =>
            this.#follow(Number(/** @type {Element} */ (target).closest("tr")?.dataset.player)));
        requestAnimationFrame(now => this.#paint(now));
    }

    /** @param {number} player */
    #follow(player) {
        const body = [...this.stage.worlds[0]?.bodies.values() ?? []].find(({ look }) => look.player === player);
        if (body)
            this.stage.choose(body.look.id);
    }

    /** @param {Listing | null} listing */
    show(listing) {
        const watch = this.watch = listing && new Watch(listing);
        byId("no-match").hidden = Boolean(watch);
        byId("picture").hidden = byId("details").hidden = !watch;
        byId("no-seats").hidden = byId("notice").hidden = true;
        for (const id of ["match-name", "match-facts", "seat-count", "seats", "clock"])
            byId(id).replaceChildren();
        Object.assign(this.stage, { worlds: [null], chosen: null });
        this.stage.setAim("fit");
        if (!watch)
            return;
        setText(byId("match-name"), watch.listing.match);
        this.#plot(watch);
        this.#keep(watch, () => this.#inspect(watch));
        let cursor = "";
        this.#keep(watch, async () => {
            const answer = await this.api.get(`${watch.path}/frames?after=${cursor}`);
            cursor = answer.cursor;
            watch.playback.add(answer.frames, answer.starts_over);
            if (watch === this.watch && watch.endedAt === null)
                byId("notice").hidden = true;
        });
    }

    /** Does it again and again while that match is watched. @param {Watch} watch @param {() => Promise<void>} step */
    async #keep(watch, step) {
        while (watch === this.watch && watch.endedAt === null) {
            try {
                await step();
            } catch (error) {
                await this.#explain(watch, asApiError(error));
                await pause(RETRY_MS);
            }
            if (document.hidden)
                await nextPaint();
        }
    }

    /**
     * A match that is missing and has no result may be about to be taken up.
     * @param {Watch} watch
     * @param {ApiError} error
     */
    async #explain(watch, { status, message }) {
        const result = status === 404 ? await this.api.get(`results/${watch.listing.id}`).catch(() => null) : null;
        if (watch !== this.watch || watch.endedAt !== null)
            return;
        watch.endedAt = result && performance.now();
        byId("notice").hidden = false;
        setText(byId("notice"), result?.moved_to ? `This match has moved to ${result.moved_to}.`
            : result ? `This match has ended: ${result.outcome}.`
            : status === 404 ? "This match is not running." : `No live view: ${message}.`);
        if (result)
            for (const id of ["seat-count", "seats"])
                byId(id).replaceChildren();
    }

    /** @param {Watch} watch */
    async #inspect(watch) {
        /** @type {Match} */
        const match = watch.details = await this.api.get(watch.path);
        if (watch !== this.watch || watch.endedAt !== null)
            return;
        const { leftOut } = watch.playback;
        setText(byId("match-facts"), [`${match.game} v${match.version}`, match.level, `${match.settings.tick_rate} Hz`,
            `${countText(match.bodies)} ${match.bodies === 1 ? "body" : "bodies"}`,
            leftOut && `${countText(leftOut)} not drawn`, `worker ${match.worker}`].filter(Boolean).join(" · "));
        setText(byId("seat-count"), [String(match.players), match.bots && counted(match.bots, "bot"),
            match.spectators && counted(match.spectators, "spectator")].filter(Boolean).join(" + "));
        showSeats(match.seats);
        this.#note(match);
        this.#plot(watch);
        await pause(INSPECT_INTERVAL_MS);
    }

    /** @param {Listing[]} matches all that are running */
    noteAll(matches) {
        const kept = new Set([...matches.map(({ id }) => id), this.watch?.listing.id]);
        for (const id of this.#tickTimes.keys())
            if (!kept.has(id))
                this.#tickTimes.delete(id);
        matches.forEach(match => this.#note(match));
    }

    /** @param {Listing} match */
    #note({ id, mean_tick_us, worst_tick_us }) {
        const second = Math.floor(performance.now() / 1000), times = this.#tickTimes.get(id) ?? new Map();
        this.#tickTimes.set(id, times);
        if (worst_tick_us > 0)
            times.set(second, [mean_tick_us, Math.max(worst_tick_us, times.get(second)?.[1] ?? 0)]);
        for (const old of times.keys()) {
            if (old > second - CHART.leastSeconds)
                break;
            times.delete(old);
        }
    }

    /** Polls drift against the clock, so a single missed second is no gap. @param {Watch} watch */
    #plot({ listing }) {
        const first = Math.floor(performance.now() / 1000) + 1 - CHART.leastSeconds;
        const times = this.#tickTimes.get(listing.id);
        this.chart.show([0, 1].map(which => Array.from({ length: CHART.leastSeconds },
            (_, place) => (times?.get(first + place) ?? times?.get(first + place - 1))?.[which])));
    }

    /** @param {number} now */
    #paint(now) {
        requestAnimationFrame(next => this.#paint(next));
        const seconds = (now - this.#paintedAt) / 1000;
        this.#paintedAt = now;
        if (!this.watch?.details || !this.watch.playback.world)
            return;
        const { playback, details } = this.watch;
        if (playback.advance(seconds, details.settings.tick_rate) || playback.world !== this.stage.worlds[0]) {
            this.stage.worlds = [playback.world];
            this.stage.draw();
        }
        setText(byId("clock"), `tick ${countText(playback.tick)}`);
    }
}

// The recordings of desyncs and crashes.
"use strict";

/** @typedef {{name: string, bytes: number, written: number}} IncidentFile */

const MAX_INCIDENTS_SHOWN = 100;

/** There may be very many, so they are listed seldom unless there has just been one. */
const INCIDENTS_INTERVAL_MS = 30000, INCIDENT_WRITING_SECONDS = 10;

class Incidents {
    /** The files whose rows are on the page, as JSON. */
    #shown = "";
    listedAt = -Infinity;

    /** @param {Api} api */
    constructor(api) {
        this.api = api;
    }

    /** @param {Past} past @param {Listing[]} matches */
    async refresh(past, matches) {
        const hasNews = [past.desyncs, past.crashes].some(counts => sumOf(counts.slice(-INCIDENT_WRITING_SECONDS)));
        if (!hasNews && performance.now() < this.listedAt + INCIDENTS_INTERVAL_MS)
            return;
        /** @type {IncidentFile[]} */
        const files = (await this.api.get("incidents")).incidents, newest = files.slice(-MAX_INCIDENTS_SHOWN).reverse();
        this.listedAt = performance.now();
        byId("no-incidents").hidden = files.length > 0;
        setText(byId("incident-count"), files.length > newest.length
            ? `the latest ${newest.length} of ${countText(files.length)}` : files.length ? String(files.length) : "");
        const key = JSON.stringify([newest, new Date().getDate()]);
        if (key !== this.#shown)
            byId("incident-rows").replaceChildren(...newest.map(file => this.#rowOf(file, matches)));
        this.#shown = key;
    }

    /**
     * A file's name has only the plain letters of its match's.
     * @param {IncidentFile} file
     * @param {Listing[]} matches
     */
    #rowOf({ name, bytes, written }, matches) {
        const [, plainName = name, id = "-", tick] =
            /^\w+-(.*)-([0-9a-f]{8})-(?:incident-\d+-tick-(\d+)|crash-\d+)\.rtk$/.exec(name) ?? [];
        const isCrash = /-crash-\d+\.rtk$/.test(name), time = new Date(written * 1000);
        const button = element("button", `↓ ${sizeText(bytes)}`);
        button.ariaLabel = `Download ${name}`;
        button.addEventListener("click", () => this.#download(name, isCrash));
        const row = element("tr", isCrash ? element("td.bad", "Crash") : element("td.warn", "Desync"),
            element("td", element("bdi", matches.find(match => match.id.startsWith(id))?.match ?? plainName),
                element("span.faint", tick ? ` tick ${tick}` : "")),
            element("td.number faint", time.toDateString() === new Date().toDateString()
                ? time.toLocaleTimeString("en-GB") : time.toLocaleDateString("en-GB", { dateStyle: "medium" })),
            element("td.number", button));
        row.title = name;
        return row;
    }

    /** A link could not carry the token. @param {string} name @param {boolean} isCrash */
    async #download(name, isCrash) {
        try {
            const href = URL.createObjectURL(await this.api.get(`incidents/${name}`, "blob"));
            Object.assign(document.createElement("a"), { href, download: name }).click();
            setTimeout(() => URL.revokeObjectURL(href), PATIENCE_MS);
            byId("incident-hint").replaceChildren("Then run ",
                element("code", isCrash ? "retick verify FILE --game MODULE" : "retick diff FILE --game MODULE --html diff.html"));
        } catch (error) {
            setText(byId("incident-hint"), `It cannot be downloaded: ${asApiError(error).message}.`);
        }
    }
}

// The table of matches. Only the rows that are in sight exist, so it is as quick with thousands.
"use strict";

const ROW_PIXELS = 28, SPARE_ROWS = 4;

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(match: Listing) => string | number} value what it is sorted by
 * @property {(value: number) => string} [text] for a number
 * @property {number} [width]
 */

/** @type {Column[]} */
const COLUMNS = [
    { title: "Name", value: match => match.match },
    { title: "Game", value: match => match.game, width: 66 },
    { title: "Players", value: match => match.players, text: String, width: 54 },
    { title: "Age", value: match => Math.floor(Date.now() / 1000) - Date.parse(match.started) / 1000,
        text: durationText, width: 52 },
    { title: "Mean tick", value: match => match.mean_tick_us, text: timeText, width: 72 },
    { title: "Worst", value: match => match.worst_tick_us, text: timeText, width: 74 },
];

const compareNames = new Intl.Collator("en", { numeric: true }).compare;

class MatchList {
    /** @type {Listing[]} */
    all = [];
    /** Those that pass the filter, in order. @type {Listing[]} */
    listed = [];
    chosenId = "";
    column = COLUMNS[0];
    isDescending = false;
    scroller = byId("match-scroll");
    rows = /** @type {HTMLTableSectionElement} */ (byId("match-rows"));
    filter = /** @type {HTMLInputElement} */ (byId("filter"));

    /** @param {(match: Listing) => void} onChoose */
    constructor(onChoose) {
        this.onChoose = onChoose;
        this.heads = COLUMNS.map(column => {
            const head = element(column.text ? "th.number" : "th", element("button", column.title));
            head.style.width = column.width ? `${column.width}px` : "";
            head.addEventListener("click", () => {
                this.isDescending = column === this.column ? !this.isDescending : Boolean(column.text);
                this.column = column;
                this.#startOver();
            });
            return head;
        });
        byId("match-heads").append(...this.heads);
        this.filter.addEventListener("input", () => this.#startOver());
        this.scroller.addEventListener("scroll", () => this.draw());
        this.scroller.addEventListener("keydown", event => this.#press(event));
        new ResizeObserver(() => requestAnimationFrame(() => this.draw())).observe(this.scroller);
    }

    /** @param {Listing[]} matches */
    show(matches) {
        // Rows hold still under the pointer, or a click would land on another match.
        const places = new Map(this.rows.matches(":hover") ? this.listed.map(({ id }, place) => [id, place]) : []);
        this.all = matches;
        this.#arrange();
        this.listed.sort((a, b) => (places.get(a.id) ?? places.size) - (places.get(b.id) ?? places.size));
        this.draw();
    }

    #startOver() {
        this.#arrange();
        this.scroller.scrollTop = 0;
        this.draw();
    }

    #arrange() {
        const wanted = this.filter.value.trim().toLowerCase(), sign = this.isDescending ? -1 : 1;
        this.listed = this.all
            .filter(it => [it.match, it.game].some(text => text.toLowerCase().includes(wanted))
                || (wanted.length >= 8 && it.id.startsWith(wanted)))
            .map(match => ({ match, value: this.column.value(match) }))
            .sort((a, b) => sign * (this.column.text ? Number(a.value) - Number(b.value)
                : compareNames(String(a.value), String(b.value))) || compareNames(a.match.match, b.match.match))
            .map(({ match }) => match);
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
        const place = this.listed.findIndex(({ id }) => id === this.chosenId) + step;
        if (!step || !this.listed[place])
            return;
        event.preventDefault();
        // The heads take a row's height at the top.
        const { scrollTop, clientHeight } = this.scroller, top = place * ROW_PIXELS;
        this.scroller.scrollTop = Math.min(Math.max(scrollTop, top + 2 * ROW_PIXELS - clientHeight), top);
        this.onChoose(this.listed[place]);
    }

    draw() {
        const { listed, all, rows } = this, room = Math.ceil(Math.max(this.scroller.clientHeight, 300) / ROW_PIXELS);
        const count = Math.min(room + 2 * SPARE_ROWS, listed.length);
        const passed = Math.floor(this.scroller.scrollTop / ROW_PIXELS);
        const first = Math.min(Math.max(passed - SPARE_ROWS, 0), listed.length - count);
        rows.style.setProperty("--above", `${first * ROW_PIXELS}px`);
        rows.style.setProperty("--below", `${(listed.length - first - count) * ROW_PIXELS}px`);
        while (rows.rows.length > count)
            rows.deleteRow(-1);
        while (rows.rows.length < count)
            rows.append(element("tr", ...COLUMNS.map(column => element(column.text ? "td.number" : "td"))));
        [...rows.rows].forEach((row, place) => this.#fill(row, listed[first + place]));
        this.heads.forEach((head, place) =>
            head.ariaSort = COLUMNS[place] !== this.column ? null : this.isDescending ? "descending" : "ascending");
        setText(byId("match-count"),
            (listed.length < all.length ? `${countText(listed.length)} of ` : "") + countText(all.length));
        byId("no-matches").hidden = listed.length > 0;
        setText(byId("no-matches"), all.length ? "No match fits the filter." : "No match is running.");
    }

    /** @param {HTMLTableRowElement} row @param {Listing} match */
    #fill(row, match) {
        row.onclick = () => this.onChoose(match);
        row.title = `${match.match}\n${match.game} version ${match.version}, on worker ${match.worker}`
            + (match.crashes ? "\nIts game has crashed once, and it will be closed if it does again." : "");
        row.ariaCurrent = String(match.id === this.chosenId);
        row.cells[0].className = match.crashes ? "bad" : "";
        COLUMNS.forEach(({ value, text }, place) =>
            setText(row.cells[place], text ? text(Number(value(match))) : String(value(match))));
    }
}

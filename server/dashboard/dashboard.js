// Asks for the token, and then keeps the page's parts up to date for as long as it is open.
"use strict";

const POLL_INTERVAL_MS = 1000;

/** A match that has gone or emptied stays on the screen this long, and longer if a person chose it. */
const LINGER_MS = 4000, CHOSEN_LINGER_MS = 60000;

class Dashboard {
    api = new Api();
    overview = new Overview();
    incidents = new Incidents(this.api);
    panel = new MatchPanel(this.api);
    list = new MatchList(match => this.#choose(match, true));
    #isChosenByHand = false;
    #worthSeeingAt = 0;
    /** @type {Date | null} */
    #heardAt = null;
    /** Counts the tokens that have been tried, so that the polling with the last one stops. */
    #attempt = 0;

    constructor() {
        const input = /** @type {HTMLInputElement} */ (byId("token"));
        byId("gate").addEventListener("submit", event => {
            event.preventDefault();
            this.api.setToken(input.value.trim());
            input.value = "";
            this.open();
        });
        byId("forget").addEventListener("click", () => {
            this.api.setToken("");
            location.reload();
        });
        // A link with a new token does not load the page again.
        addEventListener("hashchange", () => this.open());
    }

    async open() {
        const attempt = ++this.#attempt;
        this.api.takeTokenFromAddress();
        if (!this.api.token)
            return this.#askForToken("");
        while (attempt === this.#attempt) {
            const rest = pause(POLL_INTERVAL_MS);
            try {
                await this.#refresh(attempt);
            } catch (error) {
                if (attempt === this.#attempt)
                    this.#showTrouble(asApiError(error));
            }
            await rest;
            await nextPaint();
        }
    }

    /** @param {string} refusal */
    #askForToken(refusal) {
        this.#attempt++;
        this.#heardAt = null;
        this.api.setToken("");
        this.#choose(null, false);
        for (const id of ["board", "state", "about", "forget", "trouble"])
            byId(id).hidden = true;
        byId("gate").hidden = false;
        document.title = "retick";
        setText(byId("refusal"), refusal);
        byId("token").focus();
    }

    /** @param {ApiError} error */
    #showTrouble({ status, message }) {
        if (status === 401)
            return this.#askForToken(this.#heardAt ? "The token has changed." : "The daemon refused that token.");
        this.#showState(status ? "unavailable" : "offline", "bad");
        this.incidents.listedAt = -Infinity;
        byId("trouble").hidden = false;
        setText(byId("trouble"), `${message[0].toUpperCase()}${message.slice(1)}. This page keeps trying`
            + (this.#heardAt ? `, and shows how things were at ${this.#heardAt.toLocaleTimeString("en-GB")}.` : "."));
    }

    /** @param {string} state @param {string} grade */
    #showState(state, grade) {
        Object.assign(byId("state"), { hidden: false, className: grade });
        setText(byId("state"), state);
        document.title = `retick · ${state}`;
    }

    /** @param {number} attempt */
    async #refresh(attempt) {
        /** @type {[Status, Past, {matches: Listing[]}]} */
        const [status, past, { matches }] =
            await Promise.all([this.api.get("status"), this.api.get("history"), this.api.get("matches")]);
        if (attempt !== this.#attempt)
            return;
        this.#heardAt = new Date();
        byId("gate").hidden = byId("trouble").hidden = true;
        byId("board").hidden = byId("about").hidden = byId("forget").hidden = false;
        this.#showState(status.phase, status.phase === "serving" ? "good" : "warn");
        setText(byId("about"), [status.address,
            status.games.map(({ game, version }) => `${game} v${version}`).join(", "),
            `up ${durationText(status.uptime_seconds)}`,
            status.worker_restarts && counted(status.worker_restarts, "worker restart"),
            `retickd ${status.version}`].filter(Boolean).join(" · "));
        byId("try-bots").hidden = status.needs_token || status.phase !== "serving";
        setText(byId("bots-command"), `retick bots ${status.address} --count 8`);
        this.overview.show(status, past, matches);
        this.panel.noteAll(matches);
        this.list.show(matches);
        this.#keepOneInView(matches);
        await this.incidents.refresh(past, matches);
    }

    /** No one clicks a page that hangs on a wall, so it goes on to the fullest match. @param {Listing[]} matches */
    #keepOneInView(matches) {
        const { watch } = this.panel, now = performance.now(), { listed } = this.list;
        const shown = matches.find(({ id }) => id === watch?.listing.id);
        const [fullest = null] = [...listed.length ? listed : matches].sort((a, b) => b.players - a.players);
        if (shown && (shown.players || !fullest?.players || this.#isChosenByHand))
            this.#worthSeeingAt = now;
        if (!watch || now > this.#worthSeeingAt + (this.#isChosenByHand ? CHOSEN_LINGER_MS : LINGER_MS))
            this.#choose(fullest, false);
        else if (shown && watch.endedAt && now > watch.endedAt + LINGER_MS)
            this.panel.show(shown); // It has moved away and back.
    }

    /** @param {Listing | null} match @param {boolean} isByHand */
    #choose(match, isByHand) {
        this.#isChosenByHand = isByHand;
        this.#worthSeeingAt = performance.now();
        if (!match || match.id !== this.list.chosenId)
            this.panel.show(match);
        this.list.chosenId = match?.id ?? "";
        this.list.draw();
    }
}

const dashboard = new Dashboard();
dashboard.open();

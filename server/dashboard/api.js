// Calls the admin API, and keeps the token for it.
"use strict";

/**
 * @typedef {object} Status
 * @property {string} version
 * @property {"starting" | "serving" | "draining" | "stopping"} phase
 * @property {string} address
 * @property {boolean} needs_token
 * @property {number} uptime_seconds
 * @property {number} worker_restarts
 * @property {{pid: number, is_ready: boolean, load: number}[]} workers
 * @property {{game: string, version: number}[]} games
 */

/**
 * @typedef {{match: string, id: string, started: string, game: string, version: number, worker: number, tick: number,
 *     players: number, spectators: number, mean_tick_us: number, worst_tick_us: number, crashes: number}} Listing
 */

/**
 * One that is away has none of the optional members.
 * @typedef {{player: number | null, account: string, state: "playing" | "loading" | "away", mode?: string,
 *     address?: string, rtt_ms?: number, loss_percent?: number}} Seat
 */

/**
 * @typedef {Listing & {level: string, bodies: number, bots: number, settings: {tick_rate: number},
 *     seats: Seat[]}} Match
 */

/** A value for each second, oldest first; history.h has the names. @typedef {Record<string, number[]>} Past */

/** A daemon that says nothing for this long is taken to be gone. */
const PATIENCE_MS = 5000;

class ApiError extends Error {
    /** @param {number} status HTTP's, or 0 if there was no answer @param {string} message */
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}

/** A browser that blocks storage throws at the mention of it. The token then lasts until the page is loaded again. */
function tokenStore() {
    try {
        return sessionStorage;
    } catch {
        return null;
    }
}

class Api {
    token = tokenStore()?.getItem("token") ?? "";

    /** @param {string} token "" forgets it */
    setToken(token) {
        this.token = token;
        tokenStore()?.setItem("token", token);
    }

    /** No server is sent a fragment, and this takes it off the screen. */
    takeTokenFromAddress() {
        const given = /^#token=(.*)/.exec(location.hash)?.[1];
        if (given === undefined)
            return;
        history.replaceState(null, "", location.pathname + location.search);
        // A plus sign in a token is no space.
        this.setToken(new URLSearchParams(`token=${given.replace(/[+&]/g, encodeURIComponent)}`).get("token") ?? "");
    }

    /**
     * Paths are relative, so that a proxy can serve the page under a prefix.
     * @param {string} path
     * @param {"json" | "blob"} form
     * @returns {Promise<any>}
     */
    async get(path, form = "json") {
        // A header is bytes.
        const token = String.fromCharCode(...new TextEncoder().encode(this.token));
        const signal = form === "json" ? AbortSignal.timeout(PATIENCE_MS) : null;
        try {
            const response = await fetch(`v1/${path}`, { headers: { Authorization: `Bearer ${token}` }, signal });
            if (!response.ok)
                throw new ApiError(response.status, (await response.json()).error);
            return await response[form]();
        } catch (error) {
            throw error instanceof ApiError ? error : new ApiError(0, "the daemon does not answer");
        }
    }
}

/** Any other error is a bug, and is thrown on. @param {unknown} error */
function asApiError(error) {
    if (error instanceof ApiError)
        return error;
    throw error;
}

/** @param {number} milliseconds */
function pause(milliseconds) {
    return new Promise(resolve => setTimeout(resolve, milliseconds));
}

/** It waits for as long as the tab is hidden, so such a tab costs the daemon nothing. */
function nextPaint() {
    return new Promise(resolve => requestAnimationFrame(resolve));
}

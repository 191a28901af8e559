// Turns frames that come twenty times a second or less, and unevenly, into smooth motion a little behind the match.
"use strict";

/** @typedef {Frame & {tick: number, left_out?: number}} LiveFrame */

/** In metres a second. A body that seems to go faster was put in its new place, as when it respawns. */
const TELEPORT_SPEED = 100;

/** In gaps between frames: how far behind the newest it aims to be, and how far it may fall before it skips. */
const AIMED_LAG = 2, MOST_LAG = 12;

class Playback {
    /** @type {World | null} */
    world = null;
    /** Those that the world has yet to reach. @type {LiveFrame[]} */
    #queue = [];
    /** Of the last frame that it did. */
    #reachedTick = 0;
    /** The bodies on their way to the queue's first, with their poses as they set out. */
    #moves = /** @type {{body: Figure, x: number, y: number, angle: number, place: number}[] | null} */ (null);
    /** In ticks, of late. */
    #gap = 4;
    /** What is shown, which is between ticks. */
    tick = 0;
    leftOut = 0;

    /** @param {LiveFrame[]} frames @param {boolean} startsOver */
    add(frames, startsOver) {
        if (startsOver) {
            this.world = new World();
            this.#queue = [];
        }
        for (const [place, frame] of frames.entries()) {
            const gap = frame.tick - (this.#queue.at(-1)?.tick ?? this.#reachedTick);
            this.#queue.push(frame);
            // Time goes back when a match is taken up after a crash.
            if (gap < 0 || (startsOver && place === 0))
                this.#skipToNewest();
            else
                this.#gap += 0.1 * (Math.min(Math.max(gap, 1), 4 * this.#gap) - this.#gap);
        }
    }

    #reachNext() {
        const frame = /** @type {LiveFrame} */ (this.#queue.shift());
        this.world?.apply(frame);
        this.#reachedTick = frame.tick;
        this.#moves = null;
        this.leftOut = frame.left_out ?? 0;
    }

    #skipToNewest() {
        while (this.#queue.length)
            this.#reachNext();
        this.tick = this.#reachedTick;
    }

    /** @param {LiveFrame} frame @param {number} seconds until it */
    #planMoves({ poses = [], looks = [], level }, seconds) {
        const generations = new Map(looks.map(look => [look.id, look.generation])), moves = [];
        for (let place = 0; place < poses.length && level === undefined; place += 5) {
            const body = this.world?.bodies.get(poses[place]);
            if (body && (generations.get(body.look.id) ?? body.look.generation) === body.look.generation
                && Math.hypot(poses[place + 1] - body.x, poses[place + 2] - body.y) <= TELEPORT_SPEED * seconds)
                moves.push({ body, x: body.x, y: body.y, angle: body.angle, place });
        }
        return moves;
    }

    /** Returns whether the world may look different. @param {number} seconds @param {number} tickRate */
    advance(seconds, tickRate) {
        const newest = this.#queue.at(-1)?.tick;
        if (newest === undefined)
            return false;
        // It runs a little fast or slow until it has the lag that it aims for.
        const lag = (newest - this.tick) / this.#gap, speed = Math.min(1 + 0.2 * (lag - AIMED_LAG), 2);
        this.tick = lag > MOST_LAG ? newest - AIMED_LAG * this.#gap
            : Math.min(this.tick + seconds * tickRate * speed, newest);
        let hasChanged = false;
        for (; this.#queue.length && this.#queue[0].tick <= this.tick; this.#reachNext())
            hasChanged ||= Object.keys(this.#queue[0]).some(key => key !== "tick" && key !== "left_out");
        const next = this.#queue[0];
        if (!next?.poses)
            return hasChanged;
        const { poses } = next, ticks = next.tick - this.#reachedTick, share = (this.tick - this.#reachedTick) / ticks;
        for (const { body, x, y, angle, place } of this.#moves ??= this.#planMoves(next, ticks / tickRate)) {
            const turn = poses[place + 3] - angle;
            body.x = x + share * (poses[place + 1] - x);
            body.y = y + share * (poses[place + 2] - y);
            body.angle = angle + share * (turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI)));
        }
        return true;
    }
}

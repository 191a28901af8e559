// Drives a headless Chromium through its debugging pipe, which needs no port and no library.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

export class Chromium {
    /** Console errors, exceptions, and requests for anything outside the page, since it was opened. @type {string[]} */
    complaints = [];
    /** @type {Map<number | string, (message: any) => void>} */
    #waiting = new Map();
    #lastId = 0;
    /** @type {string | undefined} */
    #target;
    #url = "";

    /** @param {string} profile a folder for it to keep its files in */
    constructor(profile) {
        // It cannot use its sandbox as root, as in CI. No name resolves, so it reaches only loopback.
        const options = ["--headless", "--disable-gpu", "--disable-background-networking", "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-pipe",
            `--user-data-dir=${profile}`, ...process.getuid() === 0 ? ["--no-sandbox"] : []];
        this.process = spawn("chromium", options, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
        let unread = "";
        this.process.stdio[4].setEncoding("utf8").on("data", text => {
            const messages = (unread + text).split("\0");
            unread = messages.pop();
            messages.forEach(message => this.#receive(JSON.parse(message)));
        });
    }

    /** @param {any} message */
    #receive(message) {
        const { id, method, params } = message;
        this.#waiting.get(id ?? method)?.(message);
        if (method === "Runtime.exceptionThrown" || (method === "Runtime.consoleAPICalled" && params.type === "error")
            || (method === "Log.entryAdded" && params.entry.level === "error")
            || (method === "Network.requestWillBeSent"
                && !params.request.url.replace(/^blob:/, "").startsWith(this.#url)))
            this.complaints.push(JSON.stringify(params));
    }

    /** @param {string} method @param {object} params @returns {Promise<any>} */
    async send(method, params = {}) {
        const id = ++this.#lastId;
        this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#target })}\0`);
        const { result, error } = await new Promise(resolve => this.#waiting.set(id, resolve));
        if (error)
            throw new Error(`${method}: ${error.message}`);
        return result;
    }

    /** @param {string} path of a file, or an http address */
    async open(path, { width = 1280, height = 860, scheme = "light" } = {}) {
        if (!this.#target) {
            const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
            this.#target = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
            await Promise.all(["Page", "Runtime", "Log", "Network"].map(domain => this.send(`${domain}.enable`)));
        }
        await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
        await this.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
        this.complaints = [];
        const url = path.startsWith("http:") ? path : pathToFileURL(path).href;
        this.#url = url.split("#")[0];
        const loaded = new Promise(resolve => this.#waiting.set("Page.loadEventFired", resolve));
        // Nothing is loaded if only the fragment is new.
        if ((await this.send("Page.navigate", { url })).loaderId)
            await loaded;
    }

    /**
     * Runs a function in the page. Its arguments and result are JSON.
     * @param {Function} code
     * @param {...unknown} values
     */
    async run(code, ...values) {
        const { result, exceptionDetails } = await this.send("Runtime.evaluate",
            { expression: `(${code})(...${JSON.stringify(values)})`, returnByValue: true, awaitPromise: true });
        if (exceptionDetails)
            throw new Error(result.description);
        return result.value;
    }

    /**
     * Runs it until it gives something true, and returns that.
     * @param {Function} code
     * @param {...unknown} values
     */
    async until(code, ...values) {
        for (let tries = 0; tries < 600; tries++) {
            const result = await this.run(code, ...values);
            if (result)
                return result;
            await setTimeout(50);
        }
        throw new Error(`never true: ${code} with ${JSON.stringify(values)}\n${this.complaints.slice(-3).join("\n")}`);
    }

    /** At shares of an element's width and height. @param {string} type @param {string} selector */
    async mouse(type, selector, across = 0.5, down = 0.5, more = {}) {
        const box = await this.run(it => document.querySelector(it).getBoundingClientRect().toJSON(), selector);
        await this.send("Input.dispatchMouseEvent",
            { type, x: box.x + box.width * across, y: box.y + box.height * down, ...more });
        await this.run(() => new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    }

    /** @param {string} selector */
    async click(selector, across = 0.5, down = 0.5) {
        for (const type of ["mousePressed", "mouseReleased"])
            await this.mouse(type, selector, across, down, { button: "left", clickCount: 1 });
    }

    /** @param {string} key */
    async press(key) {
        for (const type of ["keyDown", "keyUp"])
            await this.send("Input.dispatchKeyEvent", { type, key });
    }

    async close() {
        this.#target = undefined;
        this.send("Browser.close");
        await once(this.process, "exit");
    }
}

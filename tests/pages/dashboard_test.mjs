// Uses the dashboard of a real daemon with real bots, as a person would. Its argument is the build folder.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { Chromium } from "./chromium.mjs";

const BUILD = resolve(process.argv[2]), BUGGY = join(BUILD, "tests/games/buggy.so");
const MARKUP = "<img src=x onerror=console.error(1)></script>&amp;/%2F?#";

const folder = mkdtempSync(join(tmpdir(), "retick-dashboard-"));
const browser = new Chromium(join(folder, "profile"));
let children = [];

after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true, maxRetries: 5 });
});

async function eventually(check) {
    for (let tries = 0; !await check(); tries++, await setTimeout(50))
        assert.ok(tries < 600, `never true: ${check}`);
}

/** Words are split at spaces. It is stopped when the test ends. */
function start(command, ...more) {
    const [program, ...words] = command.split(" ");
    const child = spawn(join(BUILD, "bin", program), [...words, ...more],
        { stdio: "ignore", env: { ...process.env, BUG: "clock" }, timeout: 180000, killSignal: "SIGKILL" });
    children.push(child);
    return Object.assign(child, { ended: once(child, "exit") });
}

async function startDaemon(options = "--port 0", data = mkdtempSync(join(folder, "data-"))) {
    rmSync(join(data, "address"), { force: true });
    const child = start(`retickd --workers 2 --empty-timeout 600 ${options} --data`, data);
    await eventually(() => existsSync(join(data, "address")));
    const read = name => existsSync(join(data, name)) ? readFileSync(join(data, name), "utf8").trim() : "";
    const [address, url, token] = ["address", "admin", "admin-token"].map(read);
    const call = async (method, path, body) => {
        const response = await fetch(`${url}/v1/${path}`,
            { method, body: JSON.stringify(body), headers: { Authorization: `Bearer ${token}` } });
        const answer = await response.json();
        assert.ok(response.ok, answer.error);
        return answer;
    };
    return { child, data, address, url, token, call, again: `--port ${address.split(":")[1]} --admin ${url.slice(7)}` };
}

/** The browser logs each request that fails, so a test says which failures it brings about. */
function dashboardTest(name, expected, body) {
    test(name, { timeout: 150000 }, async () => {
        try {
            browser.complaints = [];
            await body();
            const isExpected = text => /"source":"network"/.test(text) && expected?.test(JSON.parse(text).entry.text);
            assert.deepEqual(browser.complaints.filter(text => !isExpected(text)), []);
        } finally {
            await browser.send("Page.navigate", { url: "about:blank" });
            children.forEach(child => child.kill("SIGINT"));
            await Promise.all(children.splice(0).map(child => child.ended));
        }
    });
}

const open = (daemon, screen) => browser.open(`${daemon.url}/#token=${daemon.token}`, screen);

/** Waits until the element is on show with such text. */
const sees = (selector, pattern) => browser.until((selector, source) => {
    const found = document.querySelector(selector);
    return found?.checkVisibility() && new RegExp(source, "s").test(found.innerText);
}, selector, pattern.source);

const textOf = selector => browser.run(it => document.querySelector(it).textContent, selector);
const namesInSight = () => browser.run(() =>
    [...document.querySelectorAll("#match-rows td:first-child")].map(cell => cell.textContent));

async function seesMotion() {
    await browser.until(() => document.querySelector("#absent").hidden && document.querySelector("#notice").hidden);
    for (let i = 0; i < 3; i++) {
        const before = await browser.run(() => document.querySelector("#world").toDataURL());
        await browser.until(it => document.querySelector("#world").toDataURL() !== it, before);
    }
}

async function type(selector, text) {
    await browser.click(selector);
    await browser.send("Input.insertText", { text });
}

const DRIFT = { world: { gravity: [0, 0] }, bodies: [
    { type: "static", shapes: [{ box: [60, 1], offset: [0, -10] }] },
    { name: MARKUP, spin: 2, sleep_speed: 0, shapes: [{ box: [8, 8] }] }] };

dashboardTest("it asks for the token, and keeps it out of the address bar", /401/, async () => {
    const token = "pass+word&=%zz żółć 0123456789";
    writeFileSync(join(folder, "token"), token);
    const daemon = await startDaemon(`--port 0 --admin-token-file ${join(folder, "token")}`);
    await browser.open(`${daemon.url}/`);
    await sees("#gate", /admin-token.*data folder/);
    await type("#token", "a wrong token");
    await browser.click("#gate button");
    await sees("#refusal", /refused/);
    await type("#token", token);
    await browser.click("#gate button");
    await sees("#matches", /No match is running/);
    await sees("#no-match", new RegExp(`retick bots ${daemon.address}`));
    await browser.open(`${daemon.url}/`);
    await sees("#state", /serving/);
    await browser.click("#forget").catch(() => "the page is loaded again");
    await eventually(() => sees("#gate", /admin-token/).catch(() => false));
    await browser.run(it => location.hash = `token=${it}`, token);
    await sees("#state", /serving/);
    assert.equal(await browser.run(() => location.href), `${daemon.url}/`);
});

dashboardTest("it shows a match that starts, with its players, plots and motion, at any width", null, async () => {
    const daemon = await startDaemon();
    await open(daemon);
    await sees("#no-match", /as soon as one starts/);
    start(`retick bots ${daemon.address} --count 3 --spectators 1 --mode mixed --seconds 0`);
    await sees("#seats", /^(P\d[^\n]*(thin|exact)\s+\d+ ms\s+[\d.]+%\s+){3}Spectator/);
    await sees("#tiles", /MATCHES\s+1\s.*PLAYERS\s+3\s+1 spectator/);
    for (const chart of ["#ticks", "#match-ticks"])
        await sees(chart, /mean [\d.]+ [µm]s\s+worst [\d.]+ [µm]s/);
    await sees("#workers", /#0\s+[\d.]+%\s+#1\s+[\d.]+%/);
    await seesMotion();
    await browser.click("#seats tr:nth-child(2)", 0.1);
    await sees("#chosen", /\(player 1\)/);
    for (const width of [360, 700, 1000, 1280, 2560]) {
        await open(daemon, { width, scheme: "dark" });
        await seesMotion();
        assert.ok(await browser.run(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth),
            `it is wider than ${width}`);
    }
    await daemon.call("POST", "drain");
    await sees("#state", /draining/);
});

dashboardTest("motion between frames is even, though they come unevenly", null, async () => {
    await open(await startDaemon());
    // A minute of a body at 6 m/s, which turns through the half turn. Frames are up to 40 ms late.
    const steps = await browser.run(() => {
        const playback = new Playback(), steps = [];
        const frameAt = tick =>
            ({ tick, poses: [0, tick / 10, 0, (tick / 20 + Math.PI) % (2 * Math.PI) - Math.PI, 0] });
        playback.add([{ ...frameAt(0), looks: [{ id: 0, generation: 1 }] }], true);
        for (let paint = 0, sent = 3; paint < 3600; paint++) {
            for (; sent + sent * 7919 % 25 / 10 <= paint; sent += 3)
                playback.add([frameAt(sent)], false);
            const { x, angle } = playback.world.bodies.get(0), body = playback.world.bodies.get(0);
            playback.advance(1 / 60, 60);
            steps.push([(body.x - x) * 10, Math.asin(Math.sin(body.angle - angle)) * 20]);
        }
        return steps.slice(60).flat();
    });
    assert.ok(Math.min(...steps) > 0.8 && Math.max(...steps) < 1.2, `${Math.min(...steps)} to ${Math.max(...steps)}`);
});

dashboardTest("names stay text, and any name can be watched", null, async () => {
    await start("retick keygen", join(folder, "key")).ended;
    const daemon = await startDaemon(`--port 0 --key ${join(folder, "key")}`);
    for (const match of [MARKUP, ".."])
        await daemon.call("POST", "matches", { match, scene: DRIFT });
    await open(daemon);
    await sees("#match-count", /^2$/);
    const names = await namesInSight();
    assert.deepEqual([...names].sort(), ["..", MARKUP]);
    for (const [place, name] of names.entries()) {
        await browser.click(`#match-rows tr:nth-child(${place + 1})`);
        assert.equal(await textOf("#match-name"), name);
        await seesMotion();
    }
    await browser.mouse("mouseMoved", "#world", 0.5, 0.4);
    assert.ok((await textOf("#hovered")).includes(MARKUP));
    const { token } = await daemon.call("POST", "tokens", { match: names[1], account: MARKUP });
    start(`retick bots ${daemon.address} --count 1 --seconds 0 --token ${token}`);
    // No game has such a name, so it is put into the daemon's answers.
    await browser.run(markup => {
        const get = dashboard.api.get.bind(dashboard.api);
        dashboard.api.get = async path => JSON.parse(JSON.stringify(await get(path)),
            (key, value) => key === "game" ? markup : value);
    }, MARKUP);
    for (const selector of ["#seats", "#about", "#match-facts", "#match-rows td:nth-child(2)"])
        await eventually(async () => (await textOf(selector)).includes(MARKUP));
    assert.deepEqual(await browser.run(() => [document.scripts.length, document.images.length]), [1, 0]);
});

dashboardTest("a thousand matches can be sorted, scrolled and filtered", null, async () => {
    const daemon = await startDaemon(
        `--port 0 --game ${BUGGY} --no-record --max-matches 1000 --max-load 100 --tick-rate 20`);
    // New matches are refused for a while if many have just started.
    for (let i = 1; i <= 1000; i++)
        await eventually(() => daemon.call("POST", "matches", { match: `m-${i}` }).catch(() => false));
    start(`retick bots ${daemon.address} --game ${BUGGY} --match m-777 --count 2 --seconds 0`);
    await open(daemon);
    await sees("#tiles", /MATCHES\s+1,000\s.*PLAYERS\s+2\s/);
    assert.deepEqual((await namesInSight()).slice(8, 11), ["m-9", "m-10", "m-11"]);
    assert.ok((await namesInSight()).length < 40);
    await browser.mouse("mouseWheel", "#match-scroll", 0.5, 0.5, { deltaX: 0, deltaY: 1e5 });
    await sees("#match-rows tr:last-child", /^m-1000\s/);
    await browser.click("#match-heads th:nth-child(3) button");
    await sees("#match-rows tr", /^m-777\s/);
    await type("#filter", "M-99");
    await sees("#match-count", /^11 of 1,000$/);
    await browser.click("#match-rows tr");
    await browser.press("ArrowDown");
    assert.equal(await textOf("#match-name"), "m-990");
    await seesMotion();
});

dashboardTest("a desync's incident is listed, and downloads whole", null, async () => {
    const daemon = await startDaemon(`--port 0 --game ${BUGGY}`), downloads = mkdtempSync(join(folder, "downloads-"));
    await open(daemon);
    await browser.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: downloads });
    await sees("#incidents", /No desync or crash/);
    await start(`retick bots ${daemon.address} --game ${BUGGY} --count 1 --mode exact --match lab --seconds 4`).ended;
    await sees("#incident-rows", /^Desync\s+lab tick \d+/);
    await sees("#tiles", /DESYNCS\s+1\s/);
    await browser.click("#incident-rows button");
    const [name] = readdirSync(join(daemon.data, "incidents"));
    await eventually(() => existsSync(join(downloads, name)));
    assert.deepEqual(readFileSync(join(downloads, name)), readFileSync(join(daemon.data, "incidents", name)));
    const diff = spawnSync(join(BUILD, "bin/retick"), ["diff", join(downloads, name)], { encoding: "utf8" });
    assert.match(diff.stdout, /stamp/);
});

dashboardTest("it says how a match ended, and goes on by itself to one with players", /404/, async () => {
    const daemon = await startDaemon();
    for (const match of ["a", "b", "c", "d"])
        await daemon.call("POST", "matches", { match, scene: DRIFT });
    await open(daemon);
    await sees("#match-name", /^a$/);
    await daemon.call("DELETE", "matches/a", { reason: MARKUP });
    await sees("#notice", /has ended: <img/);
    await sees("#match-name", /^b$/);
    start(`retick bots ${daemon.address} --match d --count 1 --seconds 0`);
    await sees("#match-name", /^d$/);
    await browser.click("#match-rows tr:nth-child(2)");
    await daemon.call("DELETE", "matches/c");
    await sees("#notice", /has ended/);
    assert.equal(await textOf("#match-name"), "c");
});

dashboardTest("it rides out a killed worker and daemon, and notices a new token", /ERR_|40[14]|503/, async () => {
    let daemon = await startDaemon();
    const { worker } = await daemon.call("POST", "matches", { match: "hardy", scene: DRIFT });
    await open(daemon);
    await seesMotion();
    process.kill((await daemon.call("GET", "status")).workers[worker].pid, "SIGKILL");
    await sees("#about", /1 worker restart/);
    await seesMotion();
    daemon.child.kill("SIGKILL");
    await sees("#trouble", /does not answer.*shows how things were/);
    daemon = await startDaemon(daemon.again, daemon.data);
    await sees("#state", /serving/);
    await seesMotion();
    assert.equal(await textOf("#match-name"), "hardy");
    daemon.child.kill("SIGINT");
    assert.deepEqual(await daemon.child.ended, [0, null]);
    await startDaemon(daemon.again);
    await sees("#refusal", /token has changed/);
});

dashboardTest("sixteen matches can be watched at once, and those who wait hear of a dead worker", null, async () => {
    const daemon = await startDaemon("--port 0 --workers 1 --hang-timeout 0 --no-record");
    const names = Array.from({ length: 17 }, (_, i) => `m-${i}`);
    for (const match of names)
        await daemon.call("POST", "matches", { match, scene: DRIFT });
    const [{ pid }] = (await daemon.call("GET", "status")).workers;
    process.kill(pid, "SIGSTOP");
    const refusals = names.map(name => daemon.call("GET", `matches/${name}/frames`).catch(error => error.message));
    const first = await Promise.race([...refusals, setTimeout(20000, "none", { ref: false })]);
    process.kill(pid, "SIGKILL");
    assert.match(first, /only 16 matches/);
    assert.equal((await Promise.all(refusals)).filter(text => /restarted|ended|no match/.test(text)).length, 16);
});

// A terminal sends Ctrl-C to the whole process group.
for (const [signal, toGroup] of [["SIGINT", true], ["SIGTERM", false]])
    dashboardTest(`the link that make run prints opens it, and ${signal} ends it all`, /ERR_|404|503/, async () => {
        const script = spawn("tools/run.sh", [join(BUILD, "bin")],
            { env: { ...process.env, PORT: "0" }, detached: true });
        children.push(Object.assign(script, { ended: once(script, "close") }));
        let printed = "";
        for (const stream of [script.stdout, script.stderr])
            stream.on("data", text => printed += text);
        await eventually(() => /Dashboard: \S+\n/.test(printed));
        await browser.open(/Dashboard: (\S+)/.exec(printed)[1]);
        await sees("#seat-count", /^6$/);
        await seesMotion();
        process.kill(toGroup ? -script.pid : script.pid, signal);
        // The pipes close only when the workers and the bots have gone too.
        assert.deepEqual(await script.ended, [0, null]);
        assert.doesNotMatch(printed, /starts no more matches/);
        assert.ok(!existsSync(/keeps its files in (\S+)/.exec(printed)[1]));
    });

// Opens the pages that diff and replay write, and uses them as a person would. Its argument is the retick program.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

import { Chromium } from "./chromium.mjs";

const RETICK = resolve(process.argv[2]), EVERYTHING = resolve("tools/scenes/everything.json");
const BODY_NAME = "</script><img src=x onerror=console.error(1)><!--<script>'\"\u2028";
const MATCH_NAME = "</title></script><!--<script>\"'\u2028&amp;{{script}}";

const folder = mkdtempSync(join(tmpdir(), "retick-pages-"));
const browser = new Chromium(join(folder, "profile"));

after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true, maxRetries: 5 });
});

/** Words are split at spaces. @param {string} command @param {number} status */
function retick(command, status = 0, program = RETICK) {
    const result = spawnSync(program, command.split(" "), { cwd: folder, encoding: "utf8" });
    assert.equal(result.status, status, result.stderr);
    return result.stdout;
}

/** @param {string} name @param {() => Promise<void>} body */
function pageTest(name, body) {
    test(name, { timeout: 60000 }, async () => {
        await body();
        assert.deepEqual(browser.complaints, []);
    });
}

/** @param {string} page @param {object} [screen] */
const open = (page, screen) => browser.open(join(folder, page), screen);

/** @param {string} selector */
const textOf = selector => browser.run(it => document.querySelector(it).textContent, selector);

const picture = () => browser.run(() => document.querySelector("#world").toDataURL());

/** @param {number} tick */
const slideTo = tick => browser.run(value =>
    Object.assign(document.querySelector("#slider"), { value }).dispatchEvent(new Event("input")), tick);

/** The pixels that have one of the style sheet's colours: how many, and their middle as shares of the canvas. */
const pixelsOf = (/** @type {string} */ name, selector = "#world") => browser.run((name, selector) => {
    const canvas = document.querySelector(selector), { width, height } = canvas;
    const wanted = getComputedStyle(canvas).getPropertyValue(`--${name}`).match(/\w\w/g).map(hex => parseInt(hex, 16));
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    let count = 0, across = 0, down = 0;
    for (let i = 0; i < width * height; i++)
        if (data[4 * i + 3] > 128 && wanted.every((value, channel) => Math.abs(data[4 * i + channel] - value) < 40))
            count++, across += i % width / width, down += i / width / height;
    return { count, across: across / count, down: down / count };
}, name, selector);

// One ball bounces on another, and a millimetre decides whether it stays on top.
writeFileSync(join(folder, "balance.json"), JSON.stringify({
    world: { gravity: [0, -10] },
    bodies: [
        { type: "static", shapes: [{ box: [200, 1], offset: [0, -0.5] }] },
        { type: "static", position: [0, 60], shapes: [{ circle: 1 }, { box: [30, 1], offset: [0, -2] }] },
        { name: BODY_NAME, position: [0, 64], shapes: [{ circle: 0.5, restitution: 0.7 }] },
    ],
}));
copyFileSync(EVERYTHING, join(folder, "everything.json"));
retick("sim --scene balance.json --clients 1 --ticks 420 --mode exact --inject-desync 30 --record exact", 1);
retick("sim --scene everything.json --ticks 200 --mode thin --inject-desync 100 --record thin", 1);
retick("diff exact/server.rtk exact/client-0.rtk --html exact.html", 1);

for (const scheme of ["light", "dark"])
    pageTest(`a diff shows both worlds, and rings the culprit in the middle, in the ${scheme} scheme`, async () => {
        await open("exact.html", { scheme });
        assert.equal(await textOf("h1"), "First divergent tick: 30");
        assert.match(await textOf("aside"), /position\.x.*continued on this build/s);
        const ring = await pixelsOf("highlight");
        assert.ok(ring.count > 100 && Math.hypot(ring.across - 0.5, ring.down - 0.5) < 0.02, JSON.stringify(ring));
        await slideTo(330);
        const [server, client] = [await pixelsOf("side-0"), await pixelsOf("side-1")];
        assert.ok(server.count > 20 && client.count > 20, JSON.stringify([server, client]));
        assert.ok(client.across > server.across + 0.1, "only the client's ball has bounced off");
        await browser.click("#legend .side-1");
        assert.equal((await pixelsOf("side-1")).count, 0);
    });

pageTest("the slider, the keys, the plot and playing all move through the ticks", async () => {
    await open("exact.html");
    const first = await picture();
    await slideTo(200);
    assert.notEqual(await picture(), first);
    await browser.press("ArrowLeft");
    assert.equal(await textOf("#tick"), "Tick 199");
    await browser.click("#first-bad");
    assert.ok(await picture() === first, "going back gives the same picture");
    await browser.click("#plot", 0.99);
    assert.equal(await browser.run(() => document.querySelector("#slider").value), "390");
    await browser.press("Home");
    await browser.click("#play");
    await browser.run(() => new Promise(done => setTimeout(done, 300)));
    await browser.click("#play");
    assert.notEqual(await textOf("#tick"), "Tick 0");
    assert.equal(await textOf("#play"), "Play");
});

pageTest("dragging pans, and the wheel zooms", async () => {
    await open("exact.html");
    await browser.mouse("mousePressed", "#world", 0.5, 0.5, { button: "left" });
    await browser.mouse("mouseMoved", "#world", 0.7, 0.5, { button: "left" });
    await browser.mouse("mouseReleased", "#world", 0.7, 0.5, { button: "left" });
    const ring = await pixelsOf("highlight");
    assert.ok(Math.abs(ring.across - 0.7) < 0.02, JSON.stringify(ring));
    await browser.mouse("mouseWheel", "#world", 0.7, 0.5, { deltaX: 0, deltaY: -400 });
    assert.ok((await pixelsOf("highlight")).count > 1.5 * ring.count);
});

pageTest("names stay text", async () => {
    const log = retick("hashes exact/server.rtk").replace(" match=sim", ` match=${encodeURIComponent(MATCH_NAME)}`);
    writeFileSync(join(folder, "named.log"), log);
    retick("diff named.log exact/server.rtk exact/client-0.rtk --html names.html", 1);
    await open("names.html");
    await browser.mouse("mouseMoved", "#world");
    for (const selector of ["#hovered", "#chosen", "aside table"])
        assert.ok((await textOf(selector)).includes(`body 2 "${BODY_NAME}"`), selector);
    for (const selector of ["#match", "title"])
        assert.ok((await textOf(selector)).includes(MATCH_NAME), selector);
    assert.deepEqual(await browser.run(() => [document.scripts.length, document.images.length]), [3, 0]);
});

pageTest("logs give a plot of sections, and no picture", async () => {
    writeFileSync(join(folder, "server.log"), retick("hashes exact/server.rtk"));
    // A long stretch, which the plot's own mark could not be taken for.
    writeFileSync(join(folder, "client-0.log"),
        retick("hashes exact/client-0.rtk").replace(/^(tick=1\d\d .* motion=)\w+/gm, (_, start) => `${start}0000`));
    retick("diff server.log client-0.log --html logs.html", 1);
    await open("logs.html");
    assert.match(await textOf("aside"), /Sections that differ: motion.*To go further/s);
    assert.ok((await pixelsOf("highlight", "#plot")).count > 2000);
    assert.equal(await browser.run(() => document.querySelector("#world").clientWidth), 0);
    retick("diff server.log server.log --html same-logs.html");
    await open("same-logs.html");
    assert.match(await textOf("h1"), /^They agree/);
});

pageTest("without the game, the stored states are shown", async () => {
    mkdirSync(join(folder, "bin"));
    copyFileSync(RETICK, join(folder, "bin/retick"));
    retick("diff exact/server.rtk exact/client-0.rtk --html stored.html", 1, join(folder, "bin/retick"));
    await open("stored.html");
    assert.match(await textOf("aside"), /replaying it takes retick/);
    assert.ok((await pixelsOf("side-1")).count > 20 && (await pixelsOf("highlight")).count > 100);
});

const thinIncident = `thin/incidents/${readdirSync(join(folder, "thin/incidents"))[0]}`;
for (const [command, status, headline, ink] of [
    ["diff thin/server.rtk thin/client-0.rtk", 1, /tick: 100/, "highlight"],
    [`diff ${thinIncident}`, 1, /tick: 100/, "highlight"],
    ["diff thin/server.rtk thin/client-1.rtk", 0, /^They agree/, "player"],
    ["replay thin/server.rtk --from 50 --to 150", 0, /^server, ticks 50 to 150/, "player"],
    ["replay thin/client-1.rtk --from 50", 0, /^player/, "player"],
    [`replay ${thinIncident} --side client`, 0, /^player/, "player"],
])
    pageTest(`${command.replace(thinIncident, "INCIDENT")} fits a narrow window`, async () => {
        retick(`${command} --html narrow.html`, status);
        await open("narrow.html", { width: 380 });
        assert.match(await textOf("h1"), headline);
        assert.ok((await pixelsOf(ink)).count > 10);
        await browser.press("End");
        assert.ok(await browser.run(() =>
            document.documentElement.scrollWidth <= document.documentElement.clientWidth));
    });

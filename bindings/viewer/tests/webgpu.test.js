// A visit with WebGPU, from the first frame to a lost device.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { lakeSheet, lakeTileset } from "./samples.js";
import {
  addressHas, ask, contrast, difference, download, drop, outcome, picture, settled, startBrowser,
} from "./support.js";

const browser = await startBrowser({ hasWebGpu: true });
after(() => browser.stop());

test("a visitor flies, switches preset, edits, reloads the link, drops files and downloads an export", () =>
  browser.visit("#pack=meadow", async (page) => {
    assert.equal(await outcome(page), undefined);
    assert.equal(await page.textContent("#engine"), "WebGPU · WGSL solver");
    const first = await picture(page);
    assert.ok(contrast(first) > 5);

    await page.keyboard.down("KeyD");
    while ((await ask(page, "view")).at[0] < 40);
    await page.keyboard.up("KeyD");
    await settled(page);
    assert.ok(difference(first, await picture(page)) > 5);

    // The flight ends anywhere, and here is land to dig in.
    await ask(page, "setView", { at: [0, 0], zoom: 20 });
    await page.keyboard.press("Digit4");
    await addressHas(page, "preset=plains");
    await settled(page);
    const plains = await picture(page);
    assert.ok(difference(first, plains) > 5);

    await page.keyboard.press("KeyP");
    await page.mouse.move(400, 170);
    await page.mouse.down();
    await page.mouse.move(600, 170);
    await page.mouse.up();
    await page.keyboard.press("KeyP");
    await addressHas(page, "edits=");
    await settled(page);
    const [edited, pins] = [await picture(page), await ask(page, "editCount")];
    assert.ok(pins >= 10 && difference(plains, edited) > 3);

    await page.reload();
    assert.equal(await outcome(page), undefined);
    assert.equal(await ask(page, "editCount"), pins);
    assert.ok(difference(edited, await picture(page)) < 1);

    assert.equal(await drop(page, { "lakes.tsx": lakeTileset("lakes.png"), "lakes.png": await lakeSheet(page) }), undefined);
    await addressHas(page, "file=lakes.tsx");
    assert.equal(await page.textContent("#engine"), "WebGPU · WGSL solver");
    const lakes = await picture(page);
    assert.ok(lakes.every((value, index) => index % 3 < 2 || (value > 30 && value < 80)), "it has the sheet's blue");

    assert.match(await drop(page, { "bad.tmx": "<map><layer" }), /^Cannot open bad\.tmx/);
    assert.ok(difference(lakes, await picture(page)) < 1);
    assert.equal((await download(page, "tmx")).name, "lakes-tmx.zip");
  }));

function keepDevices() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (...args) {
    return (window.device = await requestDevice.apply(this, args));
  };
}

for (const pack of ["meadow", "hexworld", "island"]) {
  test(`after a lost device, the CPU draws the same view of ${pack}`, () =>
    browser.visit(
      `${pack === "meadow" ? "" : "?run=mixed"}#pack=${pack}&at=-5.3,-2.7&zoom=24`,
      async (page) => {
        await settled(page);
        const drawn = await picture(page);
        await page.evaluate(() => window.device.destroy());
        await page.getByText("Canvas 2D · CPU solver").waitFor();
        assert.equal(await outcome(page), undefined);
        // Its reason lies over the world for a while.
        await page.locator("#toast").waitFor({ state: "hidden" });
        const flat = await picture(page);
        // The renderer also shades the ground.
        assert.ok(difference(drawn, flat) < contrast(drawn) / 2, `${difference(drawn, flat)} of ${contrast(drawn)}`);
      },
      { before: keepDevices },
    ));
}

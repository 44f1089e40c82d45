// The controls and links, in a browser without WebGPU.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import {
  addressHas, ask, contrast, difference, outcome, picture, settled, startBrowser, tilesAround,
} from "./support.js";

const browser = await startBrowser({ hasWebGpu: false });
after(() => browser.stop());

const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 0.01, `${actual} is not ${expected}`);

for (const [how, before] of [["an adapter"], ["`navigator.gpu`", () => delete Navigator.prototype.gpu]]) {
  test(`the world shows without ${how}`, () =>
    browser.visit(
      "",
      async (page) => {
        assert.equal(await outcome(page), undefined);
        assert.equal(await page.textContent("#engine"), "Canvas 2D · CPU solver");
        assert.match(await page.textContent("#toast"), /^No WebGPU/);
        assert.ok(contrast(await picture(page)) > 5);
      },
      { before },
    ));
}

test("a link holds every choice and edit, and Back returns from another pack", () =>
  browser.visit("", async (page) => {
    await settled(page);
    await page.getByRole("button", { name: "forest" }).click();
    await page.fill("#seed", "a & b #1 wasd");
    await page.keyboard.press("Enter");
    await page.getByLabel("vegetation").fill("2");
    await settled(page);
    const summer = await picture(page);
    await page.keyboard.press("KeyT");
    await settled(page);
    assert.ok(difference(summer, await picture(page)) > 3);

    await page.keyboard.press("KeyP");
    await page.getByRole("button", { name: "biome" }).click();
    await page.getByRole("button", { name: "desert", exact: true }).click();
    await page.mouse.click(600, 170);
    await page.keyboard.press("KeyL");
    await page.mouse.click(400, 120);
    await page.mouse.click(620, 220);
    await page.keyboard.press("KeyP");
    await settled(page);
    await page.click("#share");
    await page.getByText("The link is copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), page.url());
    const state = async () => [await ask(page, "worldFile", true), await tilesAround(page, 0, 0, 6)];
    const [before, drawn] = [await state(), await picture(page)];
    for (const text of ['seed = "a & b #1 wasd"', "forest", "autumn", "vegetation = 2", "desert", "road"]) {
      assert.ok(before[0].includes(text), text);
    }

    await page.selectOption("#pack", "dungeon");
    await addressHas(page, "pack=dungeon");
    await page.goBack();
    await page.waitForFunction(() => document.title.startsWith("overworld"));
    assert.equal(await outcome(page), undefined);
    assert.deepEqual(await state(), before);
    assert.ok(difference(drawn, await picture(page)) < 1);
  }, { permissions: ["clipboard-read", "clipboard-write"] }));

test("a drag is undone as one, and the right button unpins", () =>
  browser.visit("#pack=meadow&preset=plains", async (page) => {
    await settled(page);
    const tiles = () => tilesAround(page, 0, 0, 15);
    const plain = await tiles();
    await page.click("#edit-tab");
    await page.mouse.move(400, 170);
    await page.mouse.down();
    await page.mouse.move(480, 170);
    await page.mouse.up();
    assert.equal(await ask(page, "editCount"), 5);
    assert.equal((await ask(page, "stack", 5, 0)).terrain, "water");
    const pinned = await tiles();
    await page.keyboard.press("Control+z");
    assert.deepEqual(await tiles(), plain);
    await page.click("#redo");
    assert.deepEqual(await tiles(), pinned);
    await page.mouse.click(400, 170, { button: "right" });
    assert.equal(await ask(page, "editCount"), 4);
  }));

test("3D says that it needs WebGPU, and its link shows the place in 2D", () =>
  browser.visit("#pack=meadow&at=7,8&view=3d&tilt=70", async (page) => {
    assert.equal(await outcome(page), undefined);
    assert.deepEqual(await ask(page, "view"), { at: [7, 8], zoom: 20 });
    await page.locator("#toast").waitFor({ state: "hidden" });
    await page.click("#view-3d");
    assert.match(await page.textContent("#toast"), /^3D needs WebGPU/);
  }));

test("J jumps to a village", () =>
  browser.visit("", async (page) => {
    await settled(page);
    await page.keyboard.press("KeyJ");
    const [, x, y] = /village.* at (-?\d+),(-?\d+)/.exec(await page.textContent("#toast"));
    assert.deepEqual((await ask(page, "view")).at, [Number(x) + 0.5, Number(y) + 0.5]);
  }));

test("the mouse drags the view, and the wheel zooms about it", () =>
  browser.visit("#pack=meadow", async (page) => {
    await settled(page);
    await page.mouse.move(600, 200);
    await page.mouse.down();
    await page.mouse.move(500, 160);
    await page.mouse.up();
    assert.deepEqual(await ask(page, "view"), { at: [5, 2], zoom: 20 });
    await page.mouse.wheel(0, -100);
    await addressHas(page, "zoom=24.62");
    const { at, zoom } = await ask(page, "view");
    near(at[0] + 170 / zoom, 5 + 170 / 20);
  }));

test("on a phone, a finger drags or edits, and two pinch without editing", () =>
  browser.visit(
    "#pack=meadow&preset=plains",
    async (page) => {
      await settled(page);
      const devtools = await page.context().newCDPSession(page);
      const gesture = async (...steps) => {
        for (const [index, points] of [...steps, []].entries()) {
          const type = points.length === 0 ? "touchEnd" : index === 0 ? "touchStart" : "touchMove";
          await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
        }
        await settled(page);
      };
      await gesture([[200, 200]], [[140, 160]]);
      assert.deepEqual(await ask(page, "view"), { at: [3, 2], zoom: 20 });
      // Chromium takes a tap right after so fast a drag as the end of a fling.
      await page.dispatchEvent("#edit-tab", "click");
      await gesture([[150, 200], [210, 200]], [[120, 200], [240, 200]]);
      near((await ask(page, "view")).zoom, 40);
      assert.equal(await ask(page, "editCount"), 0);
      await gesture([[180, 200]]);
      assert.equal(await ask(page, "editCount"), 1);
    },
    { viewport: { width: 360, height: 640 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true },
  ));

test("a bad link shows its error as text, leaves the world, and fetches nothing else", () =>
  browser.visit("#pack=nowhere", async (page) => {
    assert.match(await outcome(page), /no built-in pack `nowhere`/);
    await page.waitForTimeout(1200);
    assert.ok(page.url().endsWith("#pack=nowhere"));
    const world = await ask(page, "worldFile", true);
    const edits = (text) => `edits=${deflateSync(text).toString("base64url")}`;
    const outside = new URL("/outside", browser.url).href;
    for (const [hash, error] of [
      [`pack=${outside}`, /no built-in pack/],
      ["pack=../../../outside", /no built-in pack/],
      ["generator=../1", /`generator` must be a number/],
      ["generator=99", /no generator 99/],
      [`theme=${outside}`, /no theme/],
      [`preset=<img src="${outside}">`, /<img src=/],
      ["at=1,x", /`at` must be 2 numbers/],
      ["view=4d", /`view` must be 2d or 3d/],
      ["set.sea_level=9", /sea_level/],
      ["edits=AAAA", /damaged/],
      [edits("format = ["), /does not open/],
      [edits(" ".repeat(1 << 20)), /past the limit/],
      [edits(`heightmap = { image = "${outside}", at = [0, 0], scale = 1.0, hash = "" }\n${world}`), /height map/],
      [`seed=${"1".repeat(9000)}`, /longer than the limit/],
    ]) {
      await page.evaluate((hash) => (location.hash = hash), hash);
      await page.locator("#error").waitFor();
      assert.match(await outcome(page), error);
      assert.equal(await ask(page, "worldFile", true), world);
    }
    await page.evaluate(() => (location.hash = "pack=meadow&at=1e300,-1e300&zoom=-1"));
    await addressHas(page, "at=1073741824,-1073741824&zoom=4");
    assert.equal(await outcome(page), undefined);
  }));

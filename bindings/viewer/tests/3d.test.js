// The 3D view, with WebGPU.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { slab } from "./samples.js";
import {
  addressHas, ask, contrast, difference, download, drop, outcome, picture, settled, startBrowser,
} from "./support.js";

const browser = await startBrowser({ hasWebGpu: true });
after(() => browser.stop());

test("V stands the world up, where a visitor turns it, pins, walks and follows its link", () =>
  browser.visit("?run=mixed#pack=meadow&preset=plains", async (page) => {
    await settled(page);
    const flat = await picture(page);
    await page.keyboard.press("KeyV");
    await addressHas(page, "at=0,0&view=3d&heading=0&tilt=60&");
    assert.equal(await outcome(page), undefined);
    assert.equal(await page.textContent("#engine"), "WebGPU · CPU solver");
    const standing = await picture(page);
    assert.ok(contrast(standing) > 3 && difference(flat, standing) > 3);

    await page.keyboard.press("KeyP");
    const [x, y] = await ask(page, "cellAt", 150, 40);
    await page.mouse.click(480, 200);
    await settled(page);
    assert.equal((await ask(page, "stack", x, y)).terrain, "water");
    // A right drag turns the view, and only a right click unpins.
    await page.mouse.down({ button: "right" });
    await page.mouse.move(580, 150);
    await page.mouse.up({ button: "right" });
    await addressHas(page, "heading=22&tilt=71&");
    assert.equal(await ask(page, "editCount"), 1);
    await page.keyboard.press("KeyP");

    await page.reload();
    assert.equal(await outcome(page), undefined);
    const { heading, tilt } = await ask(page, "view");
    assert.deepEqual([heading, tilt, await ask(page, "editCount")], [22, 71, 1]);

    await page.keyboard.press("Tab");
    await page.locator("#walk[aria-pressed=true]").waitFor();
    await page.keyboard.down("KeyW");
    while ((await ask(page, "view")).at[1] > -1);
    await page.keyboard.up("KeyW");
    await page.keyboard.press("KeyV");
    await addressHas(page, "zoom=");
    assert.equal(await ask(page, "isWalking"), false);
  }));

test("dropped glTF pieces open as a kit in 3D, and a region of it downloads as GLB", () =>
  browser.visit("?run=mixed#pack=meadow", async (page) => {
    await settled(page);
    assert.equal(await drop(page, { "red.gltf": slab([0.8, 0, 0]), "dark_red.gltf": slab([0.7, 0, 0]) }), undefined);
    await addressHas(page, "file=kit");
    assert.equal(await ask(page, "is3d"), true);
    const [red, green] = (await picture(page)).slice(-3);
    assert.ok(red > 1.5 * green, `${red}, ${green}`);
    const { name, bytes } = await download(page, "glb", { x: 0, y: 0, width: 4, height: 4 });
    assert.deepEqual([name, bytes.toString("latin1", 0, 4)], ["kit.glb", "glTF"]);
  }));

test("two fingers twist, tilt and zoom the view", () =>
  browser.visit(
    "?run=mixed#pack=meadow&view=3d&distance=40",
    async (page) => {
      await settled(page);
      const devtools = await page.context().newCDPSession(page);
      const steps = [["touchStart", [[80, 100], [120, 100]]], ["touchMove", [[70, 90], [130, 150]]], ["touchEnd", []]];
      for (const [type, points] of steps) {
        await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
      }
      await addressHas(page, "heading=315&tilt=55.6&distance=18.86");
    },
    { viewport: { width: 240, height: 320 }, hasTouch: true, isMobile: true },
  ));

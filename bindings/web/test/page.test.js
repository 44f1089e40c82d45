/* global game */

import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "vite";
import { open, serve } from "./browser.js";
import { WEB, cli, firstBundle, frozenLines } from "./support.js";

test("a page with no bundler, and its worker, give the frozen digests", async (context) => {
  const page = await open(context, `${await serve(context)}/test/page.html`);
  const results = await page.evaluate(async (source) => {
    const worker = new Worker("worker.js", { type: "module" });
    const answer = new Promise((resolve, reject) => Object.assign(worker, { onmessage: resolve, onerror: reject }));
    worker.postMessage(source);
    const { digestLines } = await import("/test/digest.js");
    return [await digestLines(await import("tileloom"), source), (await answer).data.lines];
  }, `/${firstBundle("hexworld")}`);
  const lines = frozenLines().filter((line) => line.startsWith("hexworld "));
  assert.deepEqual(results, [lines, lines]);
});

test("the Phaser example, built by Vite, can be played", async (context) => {
  await build({ logLevel: "error" });
  const page = await open(context, await serve(context, "dist"));
  await page.waitForFunction(() => globalThis.game?.scene.scenes[0]?.terrain?.images.length > 300);
  const scene = await page.evaluateHandle(() => game.scene.scenes[0]);
  const until = (condition, value) => page.waitForFunction(condition, [scene, value]);

  // Find four open cells in a column, and stand in the first.
  const cell = await scene.evaluate(({ world, feet }) => {
    const cell = { x: Math.floor(feet.center.x / 64), y: Math.floor(feet.center.y / 64) + 3 };
    while ([0, 1, 2, 3].some((down) => world.isSolid(cell.x, cell.y + down))) cell.x++;
    feet.reset(64 * cell.x + 32, 64 * cell.y + 16);
    return cell;
  });
  const pond = { x: cell.x, y: cell.y + 2 };
  await page.keyboard.press("Space");
  await until(([{ world }, { x, y }]) => world.tile(x, y).terrain === "water", pond);

  await page.keyboard.down("ArrowDown");
  await until(([{ feet }]) => feet.touching.down || feet.blocked.down);
  await page.keyboard.up("ArrowDown");
  const bottom = await scene.evaluate(({ feet }) => feet.bottom / 64);
  assert.ok(bottom >= cell.y + 1 && bottom <= pond.y + 0.1, `the hero stopped at ${bottom}, with the pond at ${pond.y}`);

  const shown = () => scene.evaluate(({ terrain }) => terrain.images.map((image) => image.frame.name).join());
  await until(([{ feet }]) => feet.speed === 0);
  await until(([{ terrain }, old]) => terrain.images.map((image) => image.frame.name).join() !== old, await shown());

  await page.screenshot({ path: `${WEB}/target/example.png` });

  await page.keyboard.press("z");
  await until(([{ world }, { x, y }]) => !world.isSolid(x, y), pond);
  await page.keyboard.down("ArrowDown");
  await until(([{ feet }, { y }]) => feet.top > 64 * y, pond);
  await page.keyboard.up("ArrowDown");

  // The hero is drawn before an oak to the south, and after one to the north.
  for (const down of [1, -1]) {
    const oak = await scene.evaluate(({ world, feet }, down) => {
      const oak = { x: Math.floor(feet.center.x / 64), y: Math.floor(feet.center.y / 64) + down };
      world.set(oak.x, oak.y, "oak");
      return oak;
    }, down);
    const order = await until(([{ terrain }, { x, y }]) => {
      const frames = terrain.atlas.sprites.filter(({ name }) => name.endsWith("/oak")).flatMap((own) => own.frames);
      const isOak = (image) => frames.some(({ rect }) => String(rect) === image.frame.name);
      const at = terrain.images.findIndex((image) => isOak(image) && image.getBounds().contains(64 * x + 32, 64 * y));
      return at >= 0 && Math.sign(at - terrain.images.findIndex((image) => image.texture.key.startsWith("hero")));
    }, oak);
    assert.equal(await order.jsonValue(), down);
  }

  // Far away, new chunks bring their walls, and the old ones go.
  await scene.evaluate(({ feet }) => feet.reset(64 * 400, 64 * 400));
  await until(([{ world }]) => world.tile(400, 400) && world.isSettled);
  const [walls, rects] = await scene.evaluate(({ world, terrain }) => {
    return [terrain.walls.getLength(), world.chunks().flatMap(({ x, y }) => world.collisionRects(x, y)).length];
  });
  assert.equal(walls, rects);
});

test("Phaser draws an exported map as the command line does", async (context) => {
  const words = ["generate", "overworld", "--solver=cpu", "--region=-7,-4,14,9"];
  cli(...words, "--embed-tilesets", "-o", "map.tmj");
  cli(...words, "--flat", "--scale=64", "-o", "flat.png");
  const page = await open(context, `${await serve(context)}/test/page.html`);
  const { objects, differing } = await page.evaluate(async ([width, height]) => {
    const Phaser = await import("phaser");
    const { tilesets } = await (await fetch("/map.tmj")).json();
    const scene = await new Promise((resolve) => {
      function preload() {
        this.load.tilemapTiledJSON("map", "/map.tmj").image("flat", "/flat.png");
        for (const { name, image, tilewidth, tileheight } of tilesets) {
          this.load.spritesheet(name, `/${image}`, { frameWidth: tilewidth, frameHeight: tileheight });
        }
      }
      function create() {
        resolve(this);
      }
      new Phaser.Game({ width, height, audio: { noAudio: true }, scene: { preload, create } });
    });
    const map = scene.make.tilemap({ key: "map" });
    const [tiles] = tilesets.map(({ name }) => map.addTilesetImage(name));
    for (const name of map.getTileLayerNames()) map.createLayer(name, tiles);
    const objects = map.createFromObjects("objects", {}).length;

    const snapshot = await new Promise((resolve) => scene.renderer.snapshot(resolve));
    const [drawn, flat] = [snapshot, scene.textures.get("flat").getSourceImage()].map((image) => {
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      pen.drawImage(image, 0, 0);
      return pen.getImageData(0, 0, width, height).data;
    });
    return { objects, differing: drawn.filter((byte, at) => Math.abs(byte - flat[at]) > 16).length / flat.length };
  }, [14 * 64, 9 * 64]);
  await page.screenshot({ path: `${WEB}/target/exported.png` });
  context.diagnostic(`${objects} objects, and ${(100 * differing).toFixed(2)}% of the bytes differ`);
  // The PNG also has the sprites that reach in from outside the region.
  assert.ok(objects > 0 && differing < 0.02);
});

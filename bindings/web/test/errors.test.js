import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Atlas, Pack, World, init } from "tileloom";
import { serve } from "./browser.js";
import { bundlePath } from "./support.js";

const path = bundlePath("dungeon");
const bytes = readFileSync(path);

test("a start that fails can be tried again", async () => {
  await assert.rejects(init("missing.wasm"), /missing\.wasm/);
  await init(new URL(import.meta.resolve("tileloom/tileloom_web_bg.wasm")));
});

test("a pack loads from any source", async (context) => {
  const url = `${await serve(context)}/node_modules/tileloom-packs/dist/dungeon.tileloom`;
  const padded = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
  const sources = [path, pathToFileURL(path), url, new URL(url), fetch(url), new Response(bytes), new Blob([bytes])];
  for (const source of [...sources, padded, new Uint8Array(bytes).buffer]) {
    assert.equal((await Pack.load(source)).id, "dungeon");
  }
  await assert.rejects(Pack.load(`${url}.gone`), /dungeon\.tileloom\.gone`: the server answered 404/);
});

test("a bad bundle is refused", async () => {
  for (const bad of [new Uint8Array(), Buffer.from("<!doctype html>"), bytes.subarray(0, bytes.length >> 1)]) {
    await assert.rejects(Pack.load(bad), { name: "Error", message: /bundle/ });
  }
  await assert.rejects(Pack.load(new Uint8Array(65 << 20)), /at most 64 MiB/);
  await assert.rejects(Pack.load(7), TypeError);
  assert.throws(() => new Pack(path), /Pack\.load/);
});

test("bad arguments throw, and change nothing", async () => {
  const pack = await Pack.load(bundlePath("overworld"));
  const other = await Pack.load(path);
  const world = new World(pack);
  const focus = world.addFocus(0, 0, 1);
  const atlas = new Atlas(new World(other));
  const saved = world.save();

  const takers = [
    (bad) => world.tile(bad, 0),
    (bad) => world.isSolid(0, bad),
    (bad) => world.biome(bad, 0),
    (bad) => world.set(0, bad, "water"),
    (bad) => world.queuePin(bad, 0, "water"),
    (bad) => world.planes(bad, 0),
    (bad) => world.addFocus(0, 0, bad),
    (bad) => world.paint(0, 0, bad, { biome: "desert" }),
    (bad) => world.addRoute("road", { x: 0, y: 0 }, { x: bad, y: 0 }),
    (bad) => world.generate({ x: 0, y: 0, width: bad, height: 1 }),
    (bad) => focus.move(0, bad),
    (bad) => atlas.frameAt(bad, 0),
  ];
  for (const take of takers) {
    for (const bad of [NaN, 0.5, Infinity, 2 ** 32 + 1, -(2 ** 30) - 1]) assert.throws(() => take(bad), RangeError);
    for (const bad of [undefined, null, "3", 3n]) assert.throws(() => take(bad), TypeError);
  }

  for (const [call, name, message] of [
    [() => new World(pack, { preset: "forrest" }), "Error", /no preset `forrest`.*`forest`/],
    [() => new World(pack, { theme: "noon" }), "Error", /no theme `noon`/],
    [() => new World(pack, { knobs: { age: 99 } }), "Error", /its range is 0 to 5/],
    [() => new World(pack, { knobs: { age: NaN } }), "RangeError", /`age` cannot be NaN/],
    [() => new World(pack, { seed: 0.5 }), "RangeError", /`seed` cannot be 0\.5/],
    [() => new World(pack, { sede: 1 }), "TypeError", /cannot have `sede`/],
    [() => new World(pack, { poolChunks: 1e6 }), "RangeError", /from 1 to 16384/],
    [() => new World(Promise.resolve(pack)), "TypeError", /must be a Pack/],
    [() => World.load(pack, saved.slice(0, 40)), "Error", /<text>/],
    [() => World.load(other, saved), "Error", /needs the pack `overworld`/],
    [() => world.pin(0, 0, "watre"), "Error", /`water`/],
    [() => world.pin(0, 0), "TypeError", /`tile` must be a string/],
    [() => world.paint(0, 0, 5, { biome: "moon" }), "Error", /moon/],
    [() => world.paint(0, 0, 5, { field: "elevation" }), "TypeError", /`by`/],
    [() => world.addRoute("rail", { x: 0, y: 0 }, { x: 9, y: 0 }), "Error", /not a `rail`/],
    [() => world.field("height", 0, 0), "Error", /no field `height`/],
    [() => world.tile(0, 0, "left"), "Error", /`half` cannot be `left`/],
    [() => world.update(NaN), "RangeError", /budgetMs/],
    [() => world.nearestSites("castel", 0, 0), "Error", /no site `castel`/],
    [() => world.sites({ x: 0, y: 0, width: 9000, height: 1 }), "Error", /8192/],
    [() => world.generate({ x: 0, y: 0, width: 5000, height: 5000 }), "RangeError", /in parts/],
    [() => world.generate({ x: 2 ** 30, y: 0, width: 9, height: 9 }), "Error", /world/],
    [() => atlas.drawList(world, 0, 0), "Error", /another Pack/],
    [() => atlas.cellAt(1e300, 0), "RangeError", /outside the world/],
  ]) {
    assert.throws(call, { name, message });
  }
  assert.equal(world.save(), saved);
  assert.equal(world.update(Infinity).length, 4);
  assert.equal(World.load(other, saved, { acceptChanges: true }).preset, other.presets[0]);
});

test("a focus larger than the pool gets the nearest chunks, at the world's edge too", async () => {
  const world = new World(await Pack.load(path), { poolChunks: 9 });
  world.addFocus(2 ** 30, -(2 ** 30), 2 ** 32 - 1);
  assert.equal(world.update(Infinity).length, 9);
  assert.ok(world.tile(2 ** 30, -(2 ** 30)));
});

// The module gives the tiles that the native library does.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import * as tileloom from "tileloom";
import { digestLines } from "./digest.js";
import { bundlePath, cli, firstBundle, frozenLines, frozenPacks, native } from "./support.js";

const { Atlas, Pack, World } = tileloom;

function assertSameTiles(world, region, ...words) {
  const { layers } = native(region, ...words);
  const planes = world.generate(region).planes();
  assert.deepEqual(world.pack.layers, layers.map((layer) => layer.name));
  layers.forEach(({ name, tiles, cells }, at) => {
    const own = Array.from(planes[at], (id) => world.pack.tiles[id].name);
    assert.ok(own.join() === cells.map((index) => tiles[index]).join(), `the layer ${name} differs`);
  });
}

test("generator 1 gives the frozen digests", async () => {
  const lines = [];
  for (const name of frozenPacks()) lines.push(...(await digestLines(tileloom, firstBundle(name))));
  assert.deepEqual(lines, frozenLines());
});

test("a worker gives them too, and can post a draw list", async () => {
  const worker = new Worker(new URL("worker.js", import.meta.url));
  worker.postMessage(firstBundle("island"));
  const [{ lines, list }] = await once(worker, "message").finally(() => worker.terminate());
  assert.deepEqual(lines, frozenLines().filter((line) => line.startsWith("island ")));
  assert.ok(list.length >= 2048 && list.sprite.length === list.length && list.scale[0] === 1);
});

for (const name of frozenPacks()) {
  test(`generator 2 gives the command line's ${name}`, async () => {
    const pack = await Pack.load(bundlePath(name));
    assert.equal(pack.generator, 2);
    assertSameTiles(new World(pack, { seed: 42 }), { x: -100, y: -70, width: 200, height: 140 }, name, "--seed=42");
    const far = { x: 1_073_741_700, y: -999_999_990, width: 70, height: 70 };
    assertSameTiles(new World(pack, { seed: "é", preset: "plain" }), far, name, "--seed=é", "--preset=plain");
  });
}

test("a finite level is the command line's", async () => {
  const region = { x: 0, y: 0, width: 64, height: 48 };
  const world = new World(await Pack.load(bundlePath("dungeon")), { level: { region, edge: "rock" } });
  const { spawn, exit } = native(region, "dungeon", "--edge=rock");
  assertSameTiles(world, region, "dungeon", "--edge=rock");
  assert.deepEqual(world.spawnAndExit(), { spawn, exit });
});

test("a saved world passes to the command line, and back", async () => {
  const pack = await Pack.load(bundlePath("overworld"));
  const world = new World(pack, { seed: 7, preset: "forest", knobs: { vegetation: 2 } });
  const region = { x: -60, y: -60, width: 160, height: 120 };
  world.pin(30, 30, "water");
  world.set(-5, 9, "ground/sand");
  world.paint(60, 20, 16, { biome: "desert" });
  world.paint(-30, -30, 20, { field: "elevation", by: -0.5 });
  world.addRoute("road", { x: 0, y: 0 }, { x: 60, y: 20 });
  writeFileSync("lake.world", world.save());
  assertSameTiles(world, region, "--world=lake.world");

  cli("pin", "lake.world", "--at=40,-30", "--tile=water");
  const again = World.load(pack, readFileSync("lake.world", "utf8"));
  assert.equal(again.generate(region).tile(40, -30).terrain, "water");
  assertSameTiles(again, region, "--world=lake.world");
});

test("an atlas and a draw list are the command line's", async () => {
  const world = new World(await Pack.load(bundlePath("overworld")), { theme: "autumn" });
  const atlas = new Atlas(world);
  cli("atlas", "overworld", "--theme=autumn", "-o", "atlas");
  assert.deepEqual(atlas.sprites, JSON.parse(readFileSync("atlas/atlas.json", "utf8")).sprites);

  world.addFocus(-32, 32, 0);
  world.update(Infinity);
  const list = atlas.drawList(world, -1, 1);
  const { draw } = native({ x: -32, y: 32, width: 32, height: 32 }, "overworld", "--theme=autumn", "--draw");
  assert.deepEqual(list.origin, { x: -32 * atlas.cellWidth, y: 32 * atlas.cellHeight });
  assert.equal(list.length, draw.length);
  draw.forEach(({ sprite, x, y, scale = 1, tint = [1, 1, 1], pass = 0, foot }, at) => {
    const [red, green, blue] = tint;
    for (const [column, value] of Object.entries({ sprite, x, y, scale, red, green, blue, pass, foot })) {
      assert.ok(value === undefined || Math.abs(list[column][at] - value) < 0.01, `${column} of item ${at}`);
    }
    const ids = world.tile(list.cellX[at], list.cellY[at]).ids;
    const { layer, name } = world.pack.tiles[ids[list.layer[at]]];
    if (pass > 0) assert.equal(atlas.sprites[sprite].name, `${layer}/${name}`);
  });
});

test("places are the command line's", async () => {
  const world = new World(await Pack.load(bundlePath("overworld")));
  const find = (...words) => JSON.parse(cli("find", "--near=500,-90", "--json", ...words));
  const villages = find("--site=village");
  const own = world.nearestSites("village", 500, -90, villages.length);
  assert.deepEqual(own.map(({ id, kind, x, y }) => ({ id, kind, x, y })), villages);
  const [{ x, y }] = find("--biome=desert");
  assert.deepEqual(world.nearestBiome("desert", 500, -90), { x, y });
  assert.equal(world.biome(x, y), "desert");
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { Atlas, Pack, World, memoryBytes } from "tileloom";
import { bundlePath } from "./support.js";

const pack = await Pack.load(bundlePath("overworld"));

/** A world with the chunks -1 and 0 on both axes. */
function settled(options) {
  const world = new World(pack, options);
  world.addFocus(0, 0, 16);
  world.update(Infinity);
  return world;
}

const sorted = (chunks) => chunks.map(({ x, y }) => `${x},${y}`).sort();

test("events tell exactly which chunks are resident, with the tiles that generate gives", () => {
  const world = new World(pack);
  const focus = world.addFocus(0, 0, 40);
  const known = new Set();
  const follow = (events) => {
    assert.equal(new Set(sorted(events)).size, events.length);
    for (const { type, x, y } of events) {
      assert.equal(known.has(`${x},${y}`), type !== "ready");
      assert.equal(world.planes(x, y) === undefined, type === "dropped");
      known[type === "dropped" ? "delete" : "add"](`${x},${y}`);
    }
    assert.deepEqual([...known].sort(), sorted(world.chunks()));
  };
  assert.equal(world.tile(0, 0), undefined);
  for (let frame = 0; frame < 200; frame++) {
    focus.move(5 * frame, -3 * frame);
    if (frame % 7 === 0) world.set(5 * frame - 60, -3 * frame, "ground/sand");
    if (frame % 50 === 0) world.seed = frame;
    follow(world.update([0, 2, Infinity][frame % 3]));
  }
  follow(world.update(Infinity));
  assert.ok(world.isSettled && known.size >= 9);
  for (const { x, y } of world.chunks()) {
    assert.deepEqual(world.planes(x, y), world.generate({ x: 32 * x, y: 32 * y, width: 32, height: 32 }).planes());
  }
  focus.free();
  follow(world.update());
  assert.equal(known.size, 0);
});

test("an update stops at its budget", (context) => {
  const world = new World(pack);
  world.addFocus(0, 0, 500);
  // Each look at the clock takes a millisecond.
  let now = 0;
  context.mock.method(performance, "now", () => now++);
  const [few, many] = [20, 100].map((ms) => world.update(ms).length);
  assert.ok(few > 0 && many > 3 * few && !world.isSettled, `${few} and ${many} chunks`);
});

test("a tile, its gameplay and the collision rectangles agree", () => {
  const world = settled();
  const rects = world.collisionRects(-1, 0);
  const planes = world.planes(-1, 0);
  assert.ok(rects.length > 0);
  assert.deepEqual(world.generate({ x: -32, y: 0, width: 32, height: 32 }).collisionRects(), rects);
  for (let at = 0; at < 1024; at++) {
    const [x, y] = [(at % 32) - 32, at >> 5];
    const stack = world.tile(x, y);
    const covering = rects.filter((own) => x >= own.x && x < own.x + own.width && y >= own.y && y < own.y + own.height);
    assert.deepEqual([covering.length, world.isSolid(x, y)], [Number(stack.solid), stack.solid]);
    assert.deepEqual(stack.ids, planes.map((plane) => plane[at]));
    assert.equal(stack.biome, world.biome(x, y));
  }
  assert.ok(Math.abs(world.field("elevation", 5, 5)) < 2);
});

test("roads join the sites that are listed, and rivers have courses", () => {
  const world = new World(pack);
  const ids = world.sites({ x: -1024, y: -1024, width: 2048, height: 2048 }).map((site) => site.id);
  const region = { x: -256, y: -256, width: 512, height: 512 };
  const ends = world.roads(region).flatMap((road) => road.sites);
  assert.ok(ends.length > 0 && ends.every((id) => ids.includes(id)));
  const rivers = world.rivers(region);
  assert.ok(rivers.length > 0 && rivers.every(({ id, points }) => id.startsWith("river:") && points[1].length === 2));
});

for (const [name, edit, takeBack] of [
  ["set", (world) => world.set(20, 20, "ground/sand"), (world) => world.unset(20, 20)],
  ["pin", (world) => world.pin(20, 20, "water"), (world) => world.unpin(20, 20)],
  ["queuePin", (world) => world.queuePin(20, 20, "water"), (world) => world.unpin(20, 20)],
  ["paint", (world) => world.paint(20, 20, 10, { biome: "desert" }), (world) => world.undo()],
  ["addRoute", (world) => world.addRoute("river", { x: 5, y: 5 }, { x: 30, y: 28 }), (world) => world.undo()],
]) {
  test(`${name} changes a chunk, is saved, and can be taken back`, () => {
    const world = settled();
    const planesAfter = (change) => {
      const edition = world.edition;
      assert.notEqual(change(world), false);
      assert.ok(world.update(Infinity).some(({ type, x, y }) => type === "changed" && x === 0 && y === 0));
      assert.ok(world.edition > edition);
      return world.planes(0, 0);
    };
    const before = world.planes(0, 0);
    const after = planesAfter(edit);
    assert.notDeepEqual(after, before);
    assert.deepEqual(World.load(pack, world.save()).generate({ x: 0, y: 0, width: 32, height: 32 }).planes(), after);
    assert.deepEqual(planesAfter(() => world.undo()), before);
    assert.deepEqual(planesAfter(() => world.redo()), after);
    assert.deepEqual(planesAfter(takeBack), before);
  });
}

test("a group of edits is undone as one", () => {
  const world = settled();
  const before = world.planes(0, 0);
  world.groupEdits(true);
  for (const x of [20, 21]) world.pin(x, 20, "water");
  world.groupEdits(false);
  assert.deepEqual([world.undo(), world.undo(), world.planes(0, 0)], [true, false, before]);
});

test("edits that do not fit are reported", () => {
  const world = settled();
  world.queuePin(20, 20, "ground/sand");
  world.queuePin(21, 20, "ground/grass_on_mud_side_l");
  while (!world.isSettled) world.update();
  const [refused, ...others] = world.takeRefusedPins();
  assert.deepEqual([refused.x, refused.y, others, world.takeRefusedPins()], [21, 20, [], []]);
  assert.match(refused.message, /does not fit/);
  world.paint(3, 4, 10, { biome: "desert" });
  world.preset = "plain";
  assert.ok(world.misfits().some(({ x, y }) => x === 3 && y === 4));
});

test("choices can be changed, and are saved", () => {
  const world = new World(pack);
  Object.assign(world, { seed: 2n ** 64n - 1n, preset: "desert", theme: "winter" });
  world.setKnob("age", 2.5);
  const { seed, preset, theme, knobs } = World.load(pack, world.save());
  assert.deepEqual([seed, preset, theme, knobs.age], ["18446744073709551615", "desert", "winter", 2.5]);
});

test("pages hold every frame, and frames show in turn", () => {
  const atlas = new Atlas(new World(pack));
  const pages = atlas.pages();
  for (const { page, rect: [x, y, across, down] } of atlas.sprites.flatMap((sprite) => sprite.frames)) {
    const { width, height, rgba } = pages[page];
    assert.ok(x + across <= width && y + down <= height && rgba.length === 4 * width * height);
    // A picture is cut to what shows in any of its frames.
    const row = (at) => rgba.subarray(4 * ((y + at) * width + x), 4 * ((y + at) * width + x + across));
    assert.ok(Array.from({ length: down }, (_, at) => row(at)).some((bytes) => bytes.some((byte) => byte > 0)));
  }
  const sprite = atlas.sprites.findIndex((own) => own.frames.length > 1);
  const { frames } = atlas.sprites[sprite];
  const shown = [0.9, 1, frames.length].map((count) => atlas.frameAt(sprite, count * frames[0].ms));
  assert.deepEqual(shown, [frames[0], frames[1], frames[0]]);
});

for (const [name, half, sides, down] of [["meadow", "whole", 4, 0.5], ["hexworld", "whole", 6, 0.5], ["island", "down", 3, 0.3]]) {
  test(`pixels and neighbours follow the grid of ${name}`, async () => {
    const own = await Pack.load(bundlePath(name));
    const atlas = new Atlas(new World(own));
    const { x, y } = atlas.pixelOf(-70, 123);
    assert.deepEqual(atlas.cellAt(x + atlas.cellWidth / 2, y + down * atlas.cellHeight), { x: -70, y: 123, half });
    assert.equal(own.neighbours(0, 0, half).length, sides);
  });
}

test("what is freed is used again, and cannot be called", () => {
  const sizes = Array.from({ length: 30 }, () => {
    const world = settled();
    const [map, focus] = [world.generate({ x: 0, y: 0, width: 64, height: 64 }), world.addFocus(0, 0, 1)];
    for (const resource of [world, world, map, focus]) resource[Symbol.dispose]();
    assert.throws(() => world.update(), /this World has been freed/);
    assert.throws(() => map.planes(), /this TileMap has been freed/);
    return memoryBytes();
  });
  assert.equal(sizes.at(-1), sizes[2]);
});

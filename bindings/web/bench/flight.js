// Flies far, reading each chunk as a game does, and prints memory along the way:
// `node --expose-gc bench/flight.js [PACK]`.

import { Atlas, Pack, World, memoryBytes } from "tileloom";

const CELLS_A_FRAME = 16;
const FRAMES_A_READING = 1000;
const READINGS = 10;

const pack = await Pack.load(new URL(`../packs/dist/${process.argv[2] ?? "overworld"}.tileloom`, import.meta.url));

/** The MiB of the module, and of JavaScript's objects. */
async function mebibytes() {
  // Buffers are given back a little after their owners.
  for (let round = 0; round < 2; round++) await new Promise((resolve) => setTimeout(resolve, 20, globalThis.gc?.()));
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return [memoryBytes(), heapUsed + arrayBuffers].map((bytes) => bytes / 2 ** 20);
}

// Making an atlas leaves free memory in the module, which could hide a leak. So the first flight has none.
for (const draws of [false, true]) {
  const world = new World(pack);
  const atlas = draws ? new Atlas(world) : undefined;
  const focus = world.addFocus(0, 0, 64);
  const held = new Map();
  const totals = [];
  let chunks = 0;
  console.log("| Cells flown | Chunks | Module, MiB | JavaScript, MiB |\n|---|---|---|---|");
  for (let frame = 1; frame <= READINGS * FRAMES_A_READING; frame++) {
    focus.move(CELLS_A_FRAME * frame, Math.round(2000 * Math.sin(frame / 500)));
    for (const { type, x, y } of world.update(16)) {
      if (type === "dropped") held.delete(`${x},${y}`);
      else held.set(`${x},${y}`, [world.planes(x, y), world.collisionRects(x, y), atlas?.drawList(world, x, y)]);
      if (type === "ready") chunks++;
    }
    if (frame % FRAMES_A_READING === 0) {
      const [module, script] = await mebibytes();
      totals.push(module + script);
      console.log(`| ${CELLS_A_FRAME * frame} | ${chunks} | ${module.toFixed(1)} | ${script.toFixed(1)} |`);
    }
  }
  const ratio = totals[READINGS - 1] / totals[0];
  console.log(`\n${draws ? "With" : "Without"} draw lists, late against early: ${ratio.toFixed(3)}×\n`);
  world.free();
}

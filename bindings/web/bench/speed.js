// Compares chunks a second in WebAssembly with those of the command line on one thread: `node bench/speed.js [PACK…]`.
// Both are in CPU time, which other programs disturb less. They take turns, and the figures are medians.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Pack, World } from "tileloom";

const TURNS = 5;
/** In chunks. This is the square that `tileloom bench` solves. */
const SIDE = 64;
const REGION = { x: -16 * SIDE, y: -16 * SIDE, width: 32 * SIDE, height: 32 * SIDE };

/** @param {string} path */
const local = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * The CPU seconds of a whole run of the command line.
 * @param {string} name
 * @param {number} chunks
 */
function nativeSeconds(name, chunks) {
  const command = [local("../cli"), "bench", name, "--solver=cpu", "--threads=1", `--chunks=${chunks}`];
  const script = 'TIMEFORMAT="%U %S"; time "$@"';
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], { encoding: "utf8" });
  const times = /([\d.]+) ([\d.]+)\n$/.exec(stderr);
  if (status !== 0 || !times) throw new Error(stderr);
  return Number(times[1]) + Number(times[2]);
}

/**
 * Chunks a CPU-second, in a new world.
 * @param {Pack} pack
 * @param {(world: World) => void} solve
 */
function wasmRate(pack, solve) {
  const world = new World(pack);
  const before = process.cpuUsage();
  solve(world);
  const { user, system } = process.cpuUsage(before);
  world.free();
  return SIDE ** 2 / ((user + system) / 1e6);
}

/** @param {World} world */
function generate(world) {
  world.generate(REGION).free();
}

/** @param {World} world */
function stream(world) {
  world.addFocus(0, 0, 16 * SIDE - 1);
  while (!world.isSettled) world.update();
}

console.log("| Chunks/s | Native | `generate` | `update` |\n|---|---|---|---|");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["meadow", "overworld", "dungeon"]) {
  const pack = await Pack.load(local(`../packs/dist/${name}.tileloom`));
  // The engine optimises the code that has run.
  for (const solve of [generate, stream]) wasmRate(pack, solve);
  const turns = Array.from({ length: TURNS }, () => {
    // Two runs differ by their chunks alone, and not by starting or warming up.
    const native = (SIDE ** 2 - 1) / (nativeSeconds(name, SIDE ** 2) - nativeSeconds(name, 1));
    return [native, wasmRate(pack, generate), wasmRate(pack, stream)];
  });
  const cells = [0, 1, 2].map((at) => {
    const ratio = median(turns.map((rates) => rates[at] / rates[0]));
    return median(turns.map((rates) => rates[at])).toFixed(0) + (at > 0 ? ` (${ratio.toFixed(2)}×)` : "");
  });
  console.log(`| \`${name}\` | ${cells.join(" | ")} |`);
}

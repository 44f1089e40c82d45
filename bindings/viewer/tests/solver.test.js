// The browser's WGSL solver gives the CPU's tiles, and the worlds that are frozen.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, settled, startBrowser } from "./support.js";

const browser = await startBrowser({ hasWebGpu: true });
after(() => browser.stop());

/** As in tests/suite/frozen.rs: a seed, and the corner of a square of 48 cells. */
const SAMPLES = [
  ["1", -24, -24],
  ["18446744073709551615", -999_999_990, 73_010],
  ["far away", 1_073_741_770, -1_073_741_800],
];

/** Runs in the page. For each preset, the digests of the samples. */
async function digests({ pack, generator, presets, samples, solver }) {
  const { Screen, Viewer } = await import("./wasm/tileloom_viewer.js");
  const { fetchBundle } = await import("./js/site.js");
  const viewer = new Viewer({ files: [await fetchBundle(pack, generator)], isBuiltIn: true });
  if (solver === "gpu") viewer.showOn(await Screen.open(document.createElement("canvas")), true);
  if (viewer.solver() !== solver) throw new Error(`the ${viewer.solver()} solves`);

  const digest = async ([seed, left, top]) => {
    viewer.setSeed(seed);
    viewer.watch(left + 24, top + 24, 24);
    while (!viewer.update()) await new Promise((resolve) => setTimeout(resolve, solver === "gpu" ? 10 : 0));
    let hash = 0xcbf29ce484222325n;
    for (let cell = 0; cell < 48 * 48; cell++) {
      const { tiles, biome = "" } = viewer.stack(left + (cell % 48), top + Math.floor(cell / 48));
      const text = `${tiles.map(([id, name]) => `${id} ${name},`).join("")}${biome};`;
      for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
    }
    return hash.toString(16).padStart(16, "0");
  };
  const lines = [];
  for (const preset of presets ?? viewer.choices().presets) {
    viewer.setPreset(preset);
    let line = preset;
    for (const sample of samples) line += ` ${await digest(sample)}`;
    lines.push(line);
  }
  viewer.free();
  return lines;
}

const FROZEN = readFileSync(join(ROOT, "tests/frozen/built_in.txt"), "utf8").trim().split("\n");
const frozenLines = (pack) => FROZEN.filter((line) => line.startsWith(`${pack} `)).map((line) => line.replace(/^\S+ \S+ /, ""));

/** The page's own world takes little of the machine meanwhile. */
function inPage(use) {
  return browser.visit("?run=cpu#pack=meadow&zoom=200", async (page) => {
    await settled(page);
    await use((options) => page.evaluate(digests, { samples: SAMPLES, ...options }));
  });
}

test("the CPU solver gives every frozen digest", () =>
  inPage(async (solve) => {
    for (const pack of new Set(FROZEN.map((line) => line.split(" ")[0]))) {
      assert.deepEqual((await solve({ pack, generator: 1, solver: "cpu" })).sort(), frozenLines(pack).sort(), pack);
    }
  }));

// One pack of each grid.
for (const [pack, preset] of [["meadow", "lakes"], ["hexworld", "continents"], ["island", "isles"]]) {
  test(`the WGSL solver gives the frozen digests of ${pack} ${preset}`, () =>
    inPage(async (solve) => {
      const frozen = frozenLines(pack).filter((line) => line.startsWith(`${preset} `));
      assert.deepEqual(await solve({ pack, generator: 1, presets: [preset], solver: "gpu" }), frozen);
    }));
}

test("the WGSL solver gives the CPU's tiles in the newest overworld", () =>
  inPage(async (solve) => {
    const world = { pack: "overworld", presets: ["continents"], samples: SAMPLES.slice(0, 2) };
    assert.deepEqual(await solve({ ...world, solver: "gpu" }), await solve({ ...world, solver: "cpu" }));
  }));

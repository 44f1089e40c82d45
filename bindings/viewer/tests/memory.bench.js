// Flies for a long way, and prints the memory in use after each part of the flight, with the last part's over the first's.
//
// `node memory.bench.js [CHUNKS]` flies until each way of running has solved that many chunks.

import { ask, settled, startBrowser } from "./support.js";

const CHUNKS = Number(process.argv[2] ?? 1000);
const PARTS = 5;

/** Runs in the page. It counts every buffer and texture that was ever made, so it cannot miss a leak. */
function countAllocations() {
  window.gpuBytes = 0;
  const sizes = { createBuffer: (made) => made.size, createTexture: (made) => 4 * made.width * made.height * made.depthOrArrayLayers };
  for (const [method, size] of Object.entries(sizes)) {
    const create = GPUDevice.prototype[method];
    GPUDevice.prototype[method] = function (descriptor) {
      const made = create.call(this, descriptor);
      window.gpuBytes += size(made);
      return made;
    };
  }
}

async function measure(page, devtools) {
  await devtools.send("HeapProfiler.collectGarbage");
  const inPage = async () => [(await (await import("./js/site.js")).startWasm()).memory.buffer.byteLength, window.gpuBytes];
  const [wasm, gpu] = (await page.evaluate(inPage)).map((bytes) => bytes / 2 ** 20);
  return {
    chunks: await ask(page, "chunksSolved"),
    "wasm MiB": wasm,
    "JS heap MiB": (await devtools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20,
    "GPU MiB": gpu,
    // The fallback's pictures are canvases.
    nodes: (await devtools.send("Memory.getDOMCounters")).nodes,
  };
}

for (const hasWebGpu of [true, false]) {
  const browser = await startBrowser({ hasWebGpu });
  const fly = async (page) => {
    const [devtools, rows] = [await page.context().newCDPSession(page), []];
    await settled(page);
    for (let part = 1; part <= PARTS; part++) {
      // It goes a screen at a time, since a software device solves next to nothing while the view moves.
      while ((await ask(page, "chunksSolved")) < (part * CHUNKS) / PARTS) {
        await ask(page, "drag", page.viewportSize().width, 0, 0, 0);
        await settled(page);
      }
      rows.push(await measure(page, devtools));
      console.error(`${rows.at(-1).chunks} of ${CHUNKS} chunks`);
    }
    const each = (row, change) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, +change(value, name).toFixed(2)]));
    const ratios = each(rows.at(-1), (value, name) => value / rows[0][name] || 1);
    console.log(`${await page.textContent("#engine")}, over ${Math.round((await ask(page, "view")).at[0])} cells of meadow`);
    console.table({ ...rows.map((row) => each(row, Number)), ratio: ratios });
  };
  await browser.visit("#pack=meadow&zoom=4", fly, { before: countAllocations }).finally(() => browser.stop());
}

// Works as a worker of Node and of a page, which has no import map.

import * as tileloom from "../node_modules/tileloom/dist/index.js";
import { digestLines } from "./digest.js";

const port = globalThis.process ? (await import("node:worker_threads")).parentPort : globalThis;
port.onmessage = async ({ data: source }) => {
  const world = new tileloom.World(await tileloom.Pack.load(source));
  world.addFocus(0, 0, 0);
  world.update(Infinity);
  const list = new tileloom.Atlas(world).drawList(world, 0, 0);
  port.postMessage({ lines: await digestLines(tileloom, source), list }, [list.x.buffer]);
};

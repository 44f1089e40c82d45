import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

test("the code is at most 1.5 MB gzipped", (context) => {
  const files = readdirSync("node_modules/tileloom", { recursive: true }).filter((name) => /\.(js|wasm)$/.test(name));
  const bytes = files.reduce((sum, name) => sum + gzipSync(readFileSync(`node_modules/tileloom/${name}`)).length, 0);
  context.diagnostic(`${bytes} bytes in ${files.length} files`);
  assert.ok(files.some((name) => name.endsWith(".wasm")) && bytes <= 1_500_000, `it is ${bytes} bytes`);
});

test("a TypeScript program compiles and runs", async () => {
  const flags = ["--strict", "--target", "es2022", "--module", "nodenext", "--outDir", "compiled", "test/consumer.ts"];
  const { status, stdout } = spawnSync("node_modules/.bin/tsc", flags, { encoding: "utf8" });
  assert.equal(status, 0, stdout);
  const { events, list, terrain, world } = await (await import("../compiled/consumer.js")).play();
  assert.deepEqual([events, terrain, world.isFreed], [[{ type: "ready", x: 0, y: 0 }], "water", true]);
  assert.ok(list.length >= 1024);
});

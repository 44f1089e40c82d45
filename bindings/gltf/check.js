// Has Khronos's validator read each .glb that is named, and three.js draw it. The picture goes beside the file.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import validator from "gltf-validator";
import { chromium } from "playwright-core";

// Nothing listens there. The page's requests are answered from the disk.
const SITE = "http://localhost";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-quic"],
});
try {
  for (const file of process.argv.slice(2)) {
    const bytes = await readFile(file);
    const { issues, info } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 100 });
    assert.deepEqual(issues.messages.filter((message) => message.severity <= 1), [], `${file} has errors or warnings`);

    const { triangles, covered } = await draw(file);
    assert.equal(triangles, trianglesOfNodes(bytes), `three.js drew other triangles than ${file} has`);
    assert.ok(covered > 0.1, `${file} covers only ${covered} of its picture`);
    console.log(`${file}: ${bytes.length} bytes, ${info.materialCount} materials, ${triangles} triangles drawn`);
  }
} finally {
  await browser.close();
}

function trianglesOfNodes(bytes) {
  const { nodes, meshes, accessors } = JSON.parse(bytes.toString("utf8", 20, 20 + bytes.readUInt32LE(12)));
  const primitives = nodes.flatMap((node) => meshes[node.mesh]?.primitives ?? []);
  return primitives.reduce((sum, primitive) => sum + accessors[primitive.indices].count / 3, 0);
}

async function draw(file) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(300_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.route(`${SITE}/**`, (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill({ path: pathname === "/map.glb" ? file : fileURLToPath(new URL(`.${pathname}`, import.meta.url)) });
  });
  await page.goto(`${SITE}/page.html`);
  const drawn = await page.evaluate(async () => (await import("/page.js")).show("/map.glb"));
  await page.screenshot({ path: file.replace(/\.glb$/, ".png") });
  await page.close();
  assert.deepEqual(errors, []);
  return drawn;
}

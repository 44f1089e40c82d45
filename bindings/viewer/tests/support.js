// Serves the built site on the loopback interface, and opens it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const SITE = process.env.SITE ?? join(ROOT, "bindings/viewer/dist");
/** The site has to work below any path. */
const PREFIX = "/some/where/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
/** SwiftShader compiles a solver slowly. */
const PATIENCE_MS = 300_000;
const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
/** Without the last three, a WebGPU canvas is never composited. */
const SWIFTSHADER = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

export async function startBrowser({ hasWebGpu }) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const path = pathname.slice(PREFIX.length) || "index.html";
    const body = pathname.startsWith(PREFIX) && (await readFile(join(SITE, path)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(body || "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}${PREFIX}`;
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [...QUIET, ...(hasWebGpu ? SWIFTSHADER : ["--disable-gpu"])],
  });
  const folder = mkdtempSync(join(tmpdir(), "tileloom-viewer-"));

  return {
    url,
    folder,
    /** Runs `use` on a new page, and then checks that it threw nothing, and only ever got the site's own files. */
    async visit(address, use, { before, ...options } = {}) {
      const context = await browser.newContext({ viewport: { width: 660, height: 320 }, ...options });
      context.setDefaultTimeout(PATIENCE_MS);
      const faults = [];
      await context.route("**", (route) => {
        const request = route.request();
        const isOwn = request.url().startsWith(url) && request.method() === "GET";
        if (!isOwn) faults.push(`${request.method()} ${request.url()}`);
        return isOwn ? route.continue() : route.abort();
      });
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(error.stack));
      // Panics, WebGPU's complaints and what the content security policy blocks all end up here.
      page.on("console", (message) => {
        const isWarning = message.type() === "warning" && /WGSL|While |Invalid /.test(message.text());
        if (message.type() === "error" || isWarning) faults.push(message.text());
      });
      try {
        if (before) await page.addInitScript(before);
        await page.goto(url + address);
        await use(page);
      } finally {
        await context.close();
        assert.deepEqual(faults, []);
      }
    },
    async stop() {
      await browser.close();
      server.close();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Runs the command line, for what the page is compared with. */
export const tileloom = (...args) => execFileSync(process.env.TILELOOM, args, { encoding: "utf8", stdio: "pipe" });

/** Waits until no task runs, and all that is in view is painted. */
export async function settled(page) {
  await page.locator("#task").waitFor({ state: "hidden" });
  await page.evaluate(async () => {
    for (let frames = 0; frames < 5; ) {
      await new Promise(requestAnimationFrame);
      frames = document.getElementById("stage").ariaBusy === "false" ? frames + 1 : 0;
    }
  });
}

/** Calls a method of the page's `Viewer`. */
export function ask(page, method, ...args) {
  const call = async ([method, args]) => (await import("./js/main.js")).session.viewer[method](...args);
  return page.evaluate(call, [method, args]);
}

/** The names of the tiles in a square, once they are solved. */
export function tilesAround(page, x, y, radius) {
  const read = async ([x, y, radius]) => {
    const { viewer } = (await import("./js/main.js")).session;
    const along = Array.from({ length: 2 * radius + 1 }, (_, index) => index - radius);
    return along.flatMap((dy) => along.map((dx) => viewer.stack(x + dx, y + dy).tiles.map(([, name]) => name).join()));
  };
  return page.evaluate(read, [x, y, radius]);
}

/** Waits until the address has some text. */
export const addressHas = (page, text) => page.waitForFunction((text) => location.hash.includes(text), text);

/** Drops files, given as their names and their text or bytes, and waits for the outcome. Returns the error, if any. */
export async function drop(page, files) {
  const send = (files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([bytes], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  };
  await page.evaluate(send, Object.entries(files).map(([name, content]) => [name, new Uint8Array(Buffer.from(content))]));
  return outcome(page);
}

/** The error that shows once the world has settled, if any does. It is then dismissed. */
export async function outcome(page) {
  await settled(page);
  if (!(await page.isVisible("#error"))) return undefined;
  const error = await page.textContent("#error-text");
  await page.click("#dismiss");
  return error;
}

export async function showPanel(page, name) {
  if (!(await page.isVisible(`#${name}-panel`))) await page.click(`#${name}-tab`);
}

/** Downloads an export, of the view unless a region is given. */
export async function download(page, format, region = {}) {
  await showPanel(page, "export");
  await page.selectOption("#format", format);
  for (const [name, cells] of Object.entries(region)) await page.fill(`#region-${name}`, String(cells));
  const [file] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** The mean colours of a grid of patches, in a part of the screen that nothing lies over. */
export async function picture(page) {
  const png = await page.screenshot({ clip: { x: 340, y: 100, width: 300, height: 150 } });
  const shrink = async (png) => {
    const options = { resizeWidth: 20, resizeHeight: 10, resizeQuality: "high" };
    const context = new OffscreenCanvas(20, 10).getContext("2d");
    context.drawImage(await createImageBitmap(new Blob([png]), options), 0, 0);
    return [...context.getImageData(0, 0, 20, 10).data].filter((_, index) => index % 4 < 3);
  };
  return page.evaluate(shrink, new Uint8Array(png));
}

/** The mean difference between two pictures, from 0 to 255. */
export const difference = (a, b) => a.reduce((sum, value, index) => sum + Math.abs(value - b[index]), 0) / a.length;

/** How far a picture is from being of one colour. */
export const contrast = (a) => difference(a, a.map((_, index) => a[index % 3]));

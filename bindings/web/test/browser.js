// Serves a folder on loopback, and opens pages in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { preview } from "vite";

/** Serves files as they are until the test ends, and returns the address. */
export async function serve(context, outDir = ".") {
  const options = { appType: "mpa", logLevel: "error", build: { outDir }, preview: { host: "127.0.0.1", port: 0 } };
  const server = await preview(options);
  context.after(() => server.close());
  return `http://127.0.0.1:${server.httpServer.address().port}`;
}

/** The test fails if the page throws, or logs an error. */
export async function open(context, url) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader", "--disable-quic"],
  });
  const errors = [];
  context.after(async () => {
    await browser.close();
    assert.deepEqual(errors, []);
  });
  const page = await browser.newPage({ viewport: { width: 1120, height: 630 } });
  page.setDefaultTimeout(180_000);
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  return page;
}

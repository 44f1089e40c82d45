// Opening and exporting files. None of that uses the GPU, so this browser has none.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { lakeSheet, lakeTileset } from "./samples.js";
import {
  ROOT, addressHas, ask, download, drop, outcome, settled, showPanel, startBrowser, tileloom, tilesAround,
} from "./support.js";

const browser = await startBrowser({ hasWebGpu: false });
after(() => browser.stop());

const REGION = { x: -6, y: -6, width: 13, height: 13 };

function visit(use) {
  return browser.visit("#pack=meadow", async (page) => {
    await settled(page);
    await use(page);
  });
}

function write(path, content) {
  mkdirSync(dirname(join(browser.folder, path)), { recursive: true });
  writeFileSync(join(browser.folder, path), content);
  return join(browser.folder, path);
}

/** What the command line exports of the region. */
function generated(format, ...args) {
  const path = join(browser.folder, `expected.${format}`);
  tileloom("generate", ...args, "--solver", "cpu", `--region=${Object.values(REGION)}`, "-o", path);
  return readFileSync(path);
}

async function pin(page) {
  await showPanel(page, "edit");
  await page.mouse.click(400, 170);
  assert.equal(await ask(page, "editCount"), 1);
}

test("a missing file is named, and is found without its folder once it is added", () =>
  visit(async (page) => {
    const [tileset, sheet] = [lakeTileset("../../art/Lakes.png"), await lakeSheet(page)];
    assert.match(await drop(page, { "lakes.tsx": tileset }), /needs `Lakes\.png`/);
    assert.deepEqual(await page.locator("#missing-files li").allTextContents(), ["../../art/Lakes.png"]);
    assert.match(await page.title(), /^meadow/);

    const [picker] = await Promise.all([page.waitForEvent("filechooser"), page.click("#add-files")]);
    await picker.setFiles({ name: "lakes.png", mimeType: "image/png", buffer: sheet });
    await addressHas(page, "file=lakes.tsx");
    assert.equal(await outcome(page), undefined);
    assert.match(await page.textContent("#warning-list"), /`lakes\.png` was taken for/);
    write("art/Lakes.png", sheet);
    const expected = generated("png", write("a/b/lakes.tsx", tileset));
    assert.ok((await download(page, "png", REGION)).bytes.equals(expected));
  }));

test("a dropped folder opens its map, and offers its other files", () =>
  visit(async (page) => {
    const devtools = await page.context().newCDPSession(page);
    const data = { items: [], files: [join(ROOT, "examples/hamlet")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 500, y: 200, data });
    }
    await addressHas(page, "file=hamlet.tmx");
    const entries = await page.locator("#entry option").allTextContents();
    assert.deepEqual(entries, ["hamlet/hamlet.tmx", "hamlet/hamlet.tsx", "hamlet/hamlet.png"]);
    const expected = generated("png", join(ROOT, "examples/hamlet/hamlet.tmx"));
    assert.ok((await download(page, "png", REGION)).bytes.equals(expected));
  }));

test("the exports of an edited world are the command line's, and its world file opens again", () =>
  visit(async (page) => {
    await pin(page);
    const [world, tiles] = [await download(page, "world"), await tilesAround(page, 0, 0, 6)];
    assert.equal(world.name, "meadow.world");
    for (const format of ["json", "png"]) {
      const expected = generated(format, "--world", write(world.name, world.bytes));
      assert.ok((await download(page, format, REGION)).bytes.equals(expected), format);
    }
    for (const format of ["tmx", "tmj"]) {
      const { name, bytes } = await download(page, format, REGION);
      assert.equal(name, `meadow-${format}.zip`);
      assert.match(bytes.toString("latin1"), new RegExp(`meadow\\.${format}.*\\.png|\\.png.*meadow\\.${format}`, "s"));
    }
    await page.fill("#region-width", "1000000");
    await page.click("#download");
    assert.match(await outcome(page), /at most 1048576 cells/);

    await page.keyboard.press("KeyR");
    assert.equal(await drop(page, { [world.name]: world.bytes }), undefined);
    assert.deepEqual(await tilesAround(page, 0, 0, 6), tiles);
  }));

test("an imported world comes back from its link, its bundle and its zipped world file", () =>
  visit(async (page) => {
    const files = { "lakes.tsx": lakeTileset("lakes.png", "&lt;b&gt;lake"), "lakes.png": await lakeSheet(page) };
    assert.equal(await drop(page, files), undefined);
    const plain = await tilesAround(page, 0, 0, 6);
    await pin(page);
    const edited = await tilesAround(page, 0, 0, 6);
    assert.notDeepEqual(edited, plain);
    assert.equal(await page.locator("b").count(), 0);
    const [bundle, world] = [await download(page, "tileloom"), await download(page, "world")];
    assert.deepEqual([bundle.name, world.name], ["lakes.tileloom", "lakes-world.zip"]);

    await addressHas(page, "edits=");
    await page.reload();
    assert.match(await outcome(page), /`lakes\.tsx`, which is not uploaded/);
    for (const [dropped, tiles] of [[files, edited], [{ [bundle.name]: bundle.bytes }, plain], [{ [world.name]: world.bytes }, edited]]) {
      assert.equal(await drop(page, dropped), undefined);
      assert.deepEqual(await tilesAround(page, 0, 0, 6), tiles);
    }
  }));

test("a pack finds its art among flat files, and a world file its height map", () =>
  visit(async (page) => {
    const manifest = `format = 1\nid = "pond"\nversion = "1.0.0"\nlicense = "CC0-1.0"\ncell_pixels = 32
      layers = [{ name = "ground", tiles = [{ name = "pond", sprite = "art/lakes.png" }] }]`;
    const sheet = await lakeSheet(page);
    assert.equal(await drop(page, { "pack.toml": manifest, "lakes.png": sheet }), undefined);
    assert.deepEqual(await tilesAround(page, 0, 0, 0), ["pond"]);

    const path = join(browser.folder, "hills.world");
    tileloom("pin", path, "--heightmap", write("maps/hills.png", sheet), "--at", "300,300", "--tile", "water");
    assert.match(await drop(page, { "hills.world": readFileSync(path) }), /needs `hills\.png`/);
    assert.equal(await drop(page, { "hills.png": sheet }), undefined);
    assert.ok((await download(page, "json", REGION)).bytes.equals(generated("json", "--world", path)));
  }));

test("a pack can extend a built-in one", () =>
  visit(async (page) => {
    const manifest = 'format = 1\nid = "cellar"\nversion = "1.0.0"\nextends = "dungeon"';
    assert.equal(await drop(page, { "pack.toml": manifest }), undefined);
    const expected = generated("json", write("cellar/pack.toml", manifest));
    assert.ok((await download(page, "json", REGION)).bytes.equals(expected));
  }));

test("an image is read another way on request", () =>
  visit(async (page) => {
    const sheet = await lakeSheet(page);
    await drop(page, { "lakes.png": sheet });
    await showPanel(page, "open");
    await page.click("#reading summary");
    await page.selectOption("#layout", "tiles");
    await page.fill("#tile-size", "8");
    await page.getByRole("button", { name: "Open again" }).click();
    assert.equal(await outcome(page), undefined);
    const expected = generated("png", write("lakes.png", sheet), "--layout", "tiles", "--tile-size", "8x8");
    assert.ok((await download(page, "png", REGION)).bytes.equals(expected));
  }));

test("a bad file shows its error, and leaves the last world", () =>
  visit(async (page) => {
    const world = await ask(page, "worldFile", true);
    const bundle = (await download(page, "tileloom")).bytes;
    for (const [files, error] of [
      [{ "empty.tmx": "" }, /empty\.tmx/],
      [{ "notes.txt": "hello" }, /notes\.txt/],
      [{ "cut.png": (await lakeSheet(page)).subarray(0, 60) }, /cut\.png/],
      [{ "cut.tileloom": bundle.subarray(0, bundle.length >> 1) }, /no whole bundle/],
      [{ "cut.zip": bundle.subarray(0, 100) }, /cannot unpack `cut\.zip`/],
      [{ "pack.toml": "format = 1\nid = 3" }, /pack\.toml:\d/],
      [{ "new.world": "format = 99" }, /new\.world/],
      [{ "other.world": world.replace('"meadow"', '"../other"') }, /no built-in pack/],
      [{ "far.tsx": lakeTileset(new URL("/outside.png", browser.url).href) }, /outside\.png/],
    ]) {
      assert.match((await drop(page, files)) ?? "", error);
      assert.equal(await ask(page, "worldFile", true), world);
    }
  }));

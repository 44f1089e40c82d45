// The panel that opens a user's own files, and the drops on the page.

import { startOf } from "../address.js";
import { byId, element, make } from "../dom.js";
import { dropped, picked, read } from "../gather.js";
import { runJob } from "../jobs.js";
import { during } from "../notices.js";
import { builtIn, fetchBundle } from "../site.js";
import { isNarrow } from "./tabs.js";

/** @import { Opened, OpenRequest } from "../../wasm/tileloom_viewer.js" */
/** @import { Address } from "../address.js" */
/** @import { Gathered } from "../gather.js" */
/** @import { Session, Start } from "../session.js" */
/** @import { Tabs } from "./tabs.js" */

const MOST_LISTED = 500;

/** @param {string} path */
const nameOf = (path) => path.replace(/^.*[/\\]/, "");

export class OpenPanel {
  /**
   * The latest drop, with what was added to it.
   * @type {Gathered[]}
   */
  #gathered = [];
  /** @type {string[]} */
  #missing = [];
  #entry = element("entry", HTMLSelectElement);
  #form = element("reading-form", HTMLFormElement);

  /**
   * @param {Session} session
   * @param {Tabs} tabs
   * @param {Address} address
   */
  constructor(session, tabs, address) {
    this.session = session;
    this.tabs = tabs;
    this.address = address;
    this.#offerPicker("pick-files", "file-input", false);
    this.#offerPicker("pick-folder", "folder-input", false);
    this.#offerPicker("add-files", "file-input", true);
    this.#entry.onchange = () => {
      this.#form.reset();
      this.#open(this.#entry.value);
    };
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#open(this.#entry.value);
    };

    const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
    addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      byId("drop-veil").hidden = false;
    });
    addEventListener("dragleave", () => (byId("drop-veil").hidden = true));
    addEventListener("drop", (event) => {
      byId("drop-veil").hidden = true;
      if (!event.dataTransfer || !hasFiles(event)) return;
      event.preventDefault();
      const gathering = dropped(event.dataTransfer);
      during("Reading the files", async () => this.#take(await gathering, false));
    });
  }

  /**
   * @param {string} button
   * @param {string} picker
   * @param {boolean} adds
   */
  #offerPicker(button, picker, adds) {
    const input = element(picker, HTMLInputElement);
    byId(button).onclick = () => {
      input.onchange = () => {
        const gathered = picked(input.files ?? []);
        // Otherwise the same files, picked again, would be no change.
        input.value = "";
        if (gathered.length > 0) this.#take(gathered, adds);
      };
      input.click();
    };
  }

  /**
   * @param {Gathered[]} gathered
   * @param {boolean} adds Whether they join the last drop, as they do anyway if it lacks one of them.
   */
  async #take(gathered, adds) {
    const missing = new Set(this.#missing.map((path) => nameOf(path).toLowerCase()));
    const joins = adds || gathered.some(({ path }) => missing.has(nameOf(path).toLowerCase()));
    this.#gathered = joins ? [...this.#gathered, ...gathered] : gathered;
    if (!joins) this.#form.reset();
    await this.#open(joins ? this.#entry.value : undefined);
  }

  /** @param {string | undefined} entry */
  #open(entry) {
    const { session } = this;
    const [first] = this.#gathered;
    const name = entry ? nameOf(entry) : this.#gathered.length === 1 ? nameOf(first.path) : "your files";
    const work = async () => {
      await session.open((signal) => this.#import(entry, signal));
      if (isNarrow()) this.tabs.choose("world", true);
    };
    return during(`Importing ${name}`, work, () => session.cancel());
  }

  /**
   * @param {string | undefined} entry
   * @param {AbortSignal} signal
   * @returns {Promise<Start>}
   */
  async #import(entry, signal) {
    this.#show({});
    const request = { files: await read(this.#gathered), entry, ...readingOptions() };
    let opened = await runJob("openFiles", request, signal);
    const bases = await fetchBases(opened.missing, signal);
    if (bases.length > 0) opened = await runJob("openFiles", { ...request, bases }, signal);
    this.#show(opened);
    if (opened.missing.length > 0) {
      this.tabs.choose("open");
      const others = opened.missing.length > 1 ? ` and ${opened.missing.length - 1} more` : "";
      throw new Error(`Cannot open ${opened.entry} yet: it needs \`${nameOf(opened.missing[0])}\`${others}.`);
    }
    if (opened.error !== undefined) throw new Error(`Cannot open ${opened.entry}:\n${opened.error}`);

    const { builtIn: pack, files, world } = opened;
    if (pack) files.unshift(await fetchBundle(...pack, signal));
    const source = { name: pack?.[0] ?? nameOf(opened.entry), isBuiltIn: pack !== undefined, files };
    const link = this.address.awaited;
    if (link?.file !== source.name) return { source, recipe: { world } };
    this.address.awaited = undefined;
    return startOf(source, link);
  }

  /** @param {Partial<Opened>} opened */
  #show({ entries = [], entry = "", missing = [], warnings = [] }) {
    const items = (/** @type {string[]} */ lines) => lines.slice(0, MOST_LISTED).map((line) => make("li", {}, line));
    this.#missing = missing;
    byId("missing").hidden = missing.length === 0;
    byId("missing-files").replaceChildren(...items(missing));
    byId("warnings").hidden = warnings.length === 0;
    byId("warning-count").textContent = `Notes on this file (${warnings.length})`;
    byId("warning-list").replaceChildren(...items(warnings));
    this.#entry.replaceChildren(...entries.slice(0, MOST_LISTED).map((path) => new Option(path, path)));
    this.#entry.value = entry;
    byId("entry-field").hidden = entries.length < 2;
    byId("reading").hidden = !entry || missing.length > 0 || /\.(world|tileloom|toml)$/i.test(entry);
  }
}

/**
 * The bundles of the built-in packs that a dropped pack extends. The WebAssembly has none, and so reports them missing.
 * @param {string[]} missing
 * @param {AbortSignal} signal
 */
async function fetchBases(missing, signal) {
  const { packs } = await builtIn();
  const bases = [];
  for (const path of missing.map(nameOf)) {
    // Generator 1 runs the first version of each pack.
    const [pack, version] = path.split("@");
    if (packs.includes(pack)) bases.push({ ...(await fetchBundle(pack, version === "1" ? 1 : undefined, signal)), path });
  }
  return bases;
}

/** @returns {OpenRequest} */
function readingOptions() {
  const size = element("tile-size", HTMLInputElement).value;
  const [width, height = width] = size.split("x").map(Number);
  return {
    wangset: element("wangset", HTMLInputElement).value || undefined,
    layout: element("layout", HTMLSelectElement).value || undefined,
    tileSize: size ? [width, height] : undefined,
  };
}

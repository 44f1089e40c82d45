// Holds the world that is shown, and replaces it only with one that has opened.

import { Viewer } from "../wasm/tileloom_viewer.js";
import { clearError, showError, toast } from "./notices.js";
import { Stage, openDisplay } from "./stage.js";

/** @import { NamedFile, Recipe, View } from "../wasm/tileloom_viewer.js" */

/**
 * @typedef {object} Source Where a world's pack is from.
 * @property {string} name That of a built-in pack, or of a dropped file.
 * @property {boolean} isBuiltIn
 * @property {NamedFile[]} files As in a `Recipe`.
 */

/** @typedef {{ source: Source, recipe?: Omit<Recipe, "files" | "isBuiltIn">, view?: Partial<View> }} Start */

/** It sends `world` when another world has opened, and `choices` after that and after each choice. */
export class Session extends EventTarget {
  stage = new Stage();
  /** As `openDisplay` takes it. */
  mode = "gpu";
  /** The edition of the world's edits that the address or a file holds. */
  keptEdition = 0;
  /** @type {{ viewer: Viewer, source: Source } | undefined} */
  #shown;
  #opening = new AbortController();

  get isOpen() {
    return this.#shown !== undefined;
  }

  get #world() {
    if (!this.#shown) throw new Error("no world is open");
    return this.#shown;
  }

  get viewer() {
    return this.#world.viewer;
  }

  get source() {
    return this.#world.source;
  }

  get hasUnkeptEdits() {
    return this.isOpen && this.viewer.editCount() > 0 && this.viewer.edition() !== this.keptEdition;
  }

  /** Stops the opening that is under way. */
  cancel() {
    this.#opening.abort();
  }

  /**
   * Opens a world, unless another is asked for meanwhile.
   * @param {(signal: AbortSignal) => Promise<Start>} prepare
   */
  async open(prepare) {
    this.cancel();
    const { signal } = (this.#opening = new AbortController());
    const { source, recipe, view } = await prepare(signal);
    const display = await openDisplay(this.mode);
    /** @type {Viewer} */
    let viewer;
    try {
      signal.throwIfAborted();
      if (this.hasUnkeptEdits && !confirm("Your edits are in no link and no file. Open another world anyway?")) {
        this.cancel();
        signal.throwIfAborted();
      }
      viewer = new Viewer({ ...recipe, files: source.files, isBuiltIn: source.isBuiltIn });
    } catch (error) {
      display.screen?.free();
      throw error;
    }
    const { at, zoom } = viewer.view();
    this.#shown?.viewer.free();
    this.#shown = { viewer, source };
    this.keptEdition = viewer.edition();
    this.stage.show(viewer, display);
    toast(viewer.setView({ ...view, at: view?.at ?? at, zoom: view?.zoom ?? zoom }));
    clearError();
    toast(viewer.warning());
    this.dispatchEvent(new Event("world"));
    this.dispatchEvent(new Event("choices"));
  }

  /** @param {string} mode The world stays, with its history. */
  async setMode(mode) {
    this.mode = mode;
    const display = await openDisplay(mode);
    if (this.mode !== mode || !this.isOpen) return display.screen?.free();
    const view = this.viewer.view();
    this.viewer.leaveScreen();
    this.stage.show(this.viewer, display);
    toast(this.viewer.setView(view));
  }

  /** @param {(viewer: Viewer) => void} change It sets the seed, the preset, a knob or the theme. */
  choose(change) {
    try {
      change(this.viewer);
    } catch (error) {
      showError(error);
    }
    this.stage.outdate();
    this.dispatchEvent(new Event("choices"));
  }
}

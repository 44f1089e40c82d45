// Keeps the canvas that the world is drawn on: with WebGPU while that works, and else with Canvas 2D.

import { Screen } from "../wasm/tileloom_viewer.js";
import { byId, make } from "./dom.js";
import { FlatPainter } from "./flat.js";
import { messageOf, toast } from "./notices.js";

/** @import { Viewer } from "../wasm/tileloom_viewer.js" */

/** The CPU solver's share of a frame. */
const SOLVE_MS = 6;
/** A phone's finer pixels would cost much, and show nothing more. */
const MOST_DENSITY = 2;
/** WebGPU's default limit on a texture. */
const MOST_SIDE_PIXELS = 8192;

/**
 * @typedef {object} Display
 * @property {HTMLCanvasElement} canvas
 * @property {Screen} [screen]
 * @property {boolean} [solves] Whether the screen's device runs the solver.
 * @property {string} [failure] Why there is no screen, though one was wanted.
 */

/**
 * @param {string} mode `gpu`, `mixed` or `cpu`.
 * @returns {Promise<Display>}
 */
export async function openDisplay(mode) {
  if (mode === "cpu") return { canvas: make("canvas", {}) };
  try {
    if (!("gpu" in navigator)) throw new Error(isSecureContext ? "this browser has none" : "it needs HTTPS");
    const canvas = make("canvas", {});
    return { canvas, screen: await Screen.open(canvas), solves: mode === "gpu" };
  } catch (error) {
    // A canvas that has had one kind of context can have no other.
    return { canvas: make("canvas", {}), failure: messageOf(error) };
  }
}

export class Stage {
  element = byId("stage");
  canvas = make("canvas", {});
  /** The canvas's pixels to a CSS pixel. */
  density = 1;
  #hasScreen = false;
  /** @type {FlatPainter | undefined} */
  #painter;
  /** @type {string | undefined} */
  #failure;

  /**
   * @param {Viewer} viewer It has no screen.
   * @param {Display} display
   */
  show(viewer, { canvas, screen, solves = false, failure }) {
    this.canvas.remove();
    this.element.prepend(canvas);
    this.canvas = canvas;
    // A driver's reset blanks every 2D canvas.
    canvas.addEventListener("contextrestored", () => this.outdate());
    this.#hasScreen = screen !== undefined;
    this.outdate();
    if (failure && failure !== this.#failure) toast(`No WebGPU (${failure}), so the CPU draws a simpler picture.`);
    this.#failure = failure;
    this.#guarded(viewer, () => screen && viewer.showOn(screen, solves));
    this.#fit(viewer);
    const solver = viewer.solver() === "gpu" ? "WGSL solver" : "CPU solver";
    byId("engine").textContent = `${this.#hasScreen ? "WebGPU" : "Canvas 2D"} · ${solver}`;
  }

  /** Call this when the seed, the preset, a knob or the theme has changed. */
  outdate() {
    this.#painter = undefined;
    this.element.setAttribute("aria-busy", "true");
  }

  /**
   * @param {Viewer} viewer
   * @param {number} seconds
   */
  draw(viewer, seconds) {
    this.#guarded(viewer, () => {
      if (this.#hasScreen && !viewer.canRender()) return;
      this.#fit(viewer);
      const deadline = viewer.solver() === "cpu" ? performance.now() + SOLVE_MS : 0;
      while (!viewer.update() && performance.now() < deadline);
      const isComplete = this.#hasScreen ? viewer.render(seconds) : this.#drawFlat(viewer);
      if (this.element.ariaBusy !== String(!isComplete)) this.element.setAttribute("aria-busy", String(!isComplete));
    });
  }

  /** @param {Viewer} viewer */
  #drawFlat(viewer) {
    this.#painter ??= new FlatPainter(viewer, this.canvas);
    return this.#painter.draw();
  }

  /**
   * Goes on without WebGPU if some work with it fails.
   * @param {Viewer} viewer
   * @param {() => void} work
   */
  #guarded(viewer, work) {
    try {
      work();
    } catch (error) {
      if (!this.#hasScreen || error instanceof WebAssembly.RuntimeError) throw error;
      viewer.leaveScreen();
      this.show(viewer, { canvas: make("canvas", {}), failure: messageOf(error) });
    }
  }

  /** @param {Viewer} viewer */
  #fit(viewer) {
    const sides = [this.element.clientWidth, this.element.clientHeight];
    this.density = Math.min(devicePixelRatio, MOST_DENSITY, MOST_SIDE_PIXELS / Math.max(...sides));
    const [width, height] = sides.map((side) => Math.max(Math.round(side * this.density), 1));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    viewer.resize(width, height, this.density);
  }
}

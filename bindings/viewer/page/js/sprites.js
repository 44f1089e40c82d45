// Cuts the sprites out of an atlas, each to a canvas of its own, so that scaling one never mixes in its neighbours.

import { context2d, make } from "./dom.js";

/** Jitter gives every tree its own tint, so tints are rounded to this many steps from 0 to 1. */
const TINT_STEPS = 24;
const MOST_KEPT = 4096;

export class Sprites {
  /** @type {Map<string, HTMLCanvasElement>} */
  #kept = new Map();

  /** @param {import("../wasm/tileloom_viewer.js").Pictures} pictures */
  constructor(pictures) {
    this.pictures = pictures;
  }

  /**
   * @param {number} sprite
   * @param {number[]} tint Factors on its red, green and blue.
   */
  tinted(sprite, tint) {
    const steps = tint.map((factor) => Math.round(factor * TINT_STEPS));
    const key = `${sprite} ${steps}`;
    let canvas = this.#kept.get(key);
    if (!canvas) {
      if (this.#kept.size >= MOST_KEPT) this.#kept.clear();
      canvas = this.cut(sprite, steps.map((step) => step / TINT_STEPS));
      this.#kept.set(key, canvas);
    }
    return canvas;
  }

  /** @param {number} sprite */
  cut(sprite, tint = [1, 1, 1]) {
    const { page, rect: [left, top, width, height] } = this.pictures.sprites[sprite];
    const { size: [pageWidth], rgba } = this.pictures.pages[page];
    const [image, factors] = [new ImageData(width, height), [...tint, 1]];
    for (let y = 0; y < height; y++) {
      const from = 4 * ((top + y) * pageWidth + left);
      for (let at = 0; at < 4 * width; at++) image.data[4 * width * y + at] = rgba[from + at] * factors[at & 3];
    }
    const canvas = make("canvas", { width, height });
    context2d(canvas).putImageData(image, 0, 0);
    return canvas;
  }
}

// Draws the world without WebGPU. Squares of it are painted once from the draw lists, and each frame shows those.

import { context2d, make } from "./dom.js";
import { Sprites } from "./sprites.js";

/** @import { Viewer } from "../wasm/tileloom_viewer.js" */

const SQUARE_PIXELS = 256;
/** The numbers that `Viewer.items` gives for a sprite. */
const ITEM = 7;
const PAINT_MS = 8;

/**
 * Its place and side are in the atlas's pixels.
 * @typedef {{ x: number, y: number, side: number, revision: number, canvas: HTMLCanvasElement }} Square
 */

export class FlatPainter {
  /** @type {Map<string, Square>} */
  #squares = new Map();
  /** What the canvas shows, so that a still view costs nothing. */
  #shown = "";

  /**
   * It serves until the seed, the preset, a knob or the theme changes.
   * @param {Viewer} viewer
   * @param {HTMLCanvasElement} canvas
   */
  constructor(viewer, canvas) {
    this.viewer = viewer;
    this.context = context2d(canvas);
    this.sprites = new Sprites(viewer.pictures());
  }

  /** Returns whether all that is in view is painted. */
  draw() {
    const { width, height } = this.context.canvas;
    const [middleX, middleY, scale] = this.viewer.flatView();
    const [left, top] = [middleX - width / 2 / scale, middleY - height / 2 / scale];
    const side = SQUARE_PIXELS / 2 ** Math.round(Math.log2(scale));
    const [columns, rows] = [span(left, width / scale, side), span(top, height / scale, side)];
    this.viewer.keep(columns[0], rows[0], columns.length * side, rows.length * side);

    const distance = (/** @type {number[]} */ [x, y]) => Math.hypot(x + side / 2 - middleX, y + side / 2 - middleY);
    const wanted = rows.flatMap((y) => columns.map((x) => [x, y])).sort((a, b) => distance(a) - distance(b));
    const isComplete = this.#paintSome(wanted, side);

    // Squares of another zoom fill the holes until then.
    const [right, bottom] = [left + width / scale, top + height / scale];
    for (const [key, { x, y, side: own }] of this.#squares) {
      const isNear = x < right + own && x + 2 * own > left && y < bottom + own && y + 2 * own > top;
      if (!isNear || (isComplete && own !== side)) this.#squares.delete(key);
    }
    const shown = [width, height, left, top, scale, isComplete].join();
    if (shown !== this.#shown) this.#show(left, top, scale, side);
    this.#shown = shown;
    return isComplete;
  }

  /**
   * Returns whether none is left to paint.
   * @param {number[][]} corners
   * @param {number} side
   */
  #paintSome(corners, side) {
    const deadline = performance.now() + PAINT_MS;
    let isComplete = true;
    for (const [x, y] of corners) {
      const [key, revision] = [[x, y, side].join(), this.viewer.revision(x, y, side)];
      const square = this.#squares.get(key);
      if (square && square.revision === revision) continue;
      if (revision === undefined || performance.now() > deadline) {
        isComplete = false;
      } else {
        this.#squares.set(key, { x, y, side, revision, canvas: this.#paint(x, y, side) });
        this.#shown = "";
      }
    }
    return isComplete;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} side
   */
  #paint(x, y, side) {
    const canvas = make("canvas", { width: SQUARE_PIXELS, height: SQUARE_PIXELS });
    const [context, scale, items] = [context2d(canvas), SQUARE_PIXELS / side, this.viewer.items(x, y, side)];
    context.imageSmoothingEnabled = scale < 1 || !this.sprites.pictures.isPixelArt;
    context.imageSmoothingQuality = "medium";
    for (let at = 0; at < items.length; at += ITEM) {
      const [sprite, left, top, size, ...tint] = items.subarray(at, at + ITEM);
      const picture = this.sprites.tinted(sprite, tint);
      drawSnapped(context, picture, [left, top, picture.width * size, picture.height * size], scale);
    }
    // The slanted sides of hexes, triangles and diamonds do not quite meet once they are scaled.
    context.globalCompositeOperation = "destination-over";
    for (const down of [1, -1]) context.drawImage(canvas, 0, down);
    return canvas;
  }

  /**
   * @param {number} left
   * @param {number} top
   * @param {number} scale
   * @param {number} side That of the present zoom's squares, which come last.
   */
  #show(left, top, scale, side) {
    const { context } = this;
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    const squares = [...this.#squares.values()].sort((a, b) => Number(a.side === side) - Number(b.side === side));
    for (const square of squares) {
      drawSnapped(context, square.canvas, [square.x - left, square.y - top, square.side, square.side], scale);
    }
  }
}

/**
 * Where the squares that cover a stretch start.
 * @param {number} start
 * @param {number} length
 * @param {number} side
 */
function span(start, length, side) {
  const first = Math.floor(start / side);
  return Array.from({ length: Math.ceil((start + length) / side) - first }, (_, index) => (first + index) * side);
}

/**
 * Edges fall on whole pixels, so no seam shows between neighbours.
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLCanvasElement} picture
 * @param {number[]} rectangle
 * @param {number} scale
 */
function drawSnapped(context, picture, [x, y, width, height], scale) {
  const [left, top, right, bottom] = [x, y, x + width, y + height].map((edge) => Math.round(edge * scale));
  context.drawImage(picture, left, top, right - left, bottom - top);
}

import type * as wasm from "../wasm/tileloom_web.js";
import * as check from "./checks.js";
import { Resource } from "./resource.js";
import type { Half, Rect, Stack } from "./types.js";
import { parsed, split } from "./values.js";

/** The tiles of a region, from `World.generate`. Later edits do not change it. */
export class TileMap extends Resource {
  readonly region: Rect;
  readonly #layerCount: number;

  /** @internal */
  constructor(raw: wasm.TileMap, region: Rect, layerCount: number) {
    super(raw);
    this.region = region;
    this.#layerCount = layerCount;
  }

  get #raw(): wasm.TileMap {
    return this.handle("TileMap");
  }

  /** A copy of each layer's tile ids, row by row from the top left. */
  planes(): Uint16Array<ArrayBuffer>[] {
    return split(this.#raw.planes(), this.#layerCount);
  }

  /** What stands in a cell of the world, if that is in the region. */
  tile(x: number, y: number, half: Half = "whole"): Stack | undefined {
    return parsed(this.#raw.tile(check.cell("x", x), check.cell("y", y), check.text("half", half)));
  }

  /** Rectangles that cover exactly its solid cells, without overlap. */
  collisionRects(): Rect[] {
    return JSON.parse(this.#raw.collision_rects());
  }
}

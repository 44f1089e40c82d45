import * as wasm from "../wasm/tileloom_web.js";
import * as check from "./checks.js";
import { init, read, type Source } from "./module.js";
import { Resource } from "./resource.js";
import type { Half, Knob, Place, TileInfo } from "./types.js";

/** The library's own limit. Checking it here spares the module, whose memory never shrinks, a copy. */
const MAX_BUNDLE_MIB = 64;

/** Tiles, their rules and their art, from a `.tileloom` bundle. One pack serves any number of worlds. */
export class Pack extends Resource {
  declare readonly id: string;
  declare readonly version: string;
  declare readonly license: string;
  declare readonly description: string;
  /** The version of the algorithms that the bundle was made for. */
  declare readonly generator: number;
  declare readonly topology: "square" | "hex" | "triangle";
  /** The first is the default. */
  declare readonly presets: readonly string[];
  /** The first, if there is any, is the default. */
  declare readonly themes: readonly string[];
  declare readonly biomes: readonly string[];
  declare readonly fields: readonly string[];
  declare readonly knobs: readonly Knob[];
  /** From the bottom up. */
  declare readonly layers: readonly string[];
  /** By id. */
  declare readonly tiles: readonly TileInfo[];

  /** Opens a bundle, and starts the WebAssembly module if this is the first. */
  static async load(source: Source): Promise<Pack> {
    const [bytes] = await Promise.all([read(source), init()]);
    if (bytes.length > MAX_BUNDLE_MIB * 2 ** 20) throw new RangeError(`a bundle has at most ${MAX_BUNDLE_MIB} MiB`);
    return new Pack(new wasm.Pack(bytes));
  }

  private constructor(raw: wasm.Pack) {
    super(check.instance("pack", raw, wasm.Pack, "from `await Pack.load(source)`"));
    Object.assign(this, JSON.parse(raw.describe()));
  }

  /** @internal */
  get raw(): wasm.Pack {
    return this.handle("Pack");
  }

  /** All that share a side with a square, hex or triangle, clockwise. */
  neighbours(x: number, y: number, half: Half = "whole"): Place[] {
    return JSON.parse(this.raw.neighbours(check.cell("x", x), check.cell("y", y), check.text("half", half)));
  }
}

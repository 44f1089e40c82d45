import * as wasm from "../wasm/tileloom_web.js";
import * as check from "./checks.js";
import type { Pack } from "./pack.js";
import { Resource } from "./resource.js";
import type { AtlasPage, DrawList, Frame, Place, Point, Sprite } from "./types.js";
import { World } from "./world.js";

/** In the module's order. */
const WHOLE_COLUMNS = ["sprite", "pass", "layer", "cellX", "cellY"] as const;
const COLUMNS = [...WHOLE_COLUMNS, "x", "y", "scale", "foot", "red", "green", "blue"] as const;

/** The pictures of a pack in one theme. One atlas serves every world of that pack, whatever its seed and edits. */
export class Atlas extends Resource {
  readonly sprites: readonly Sprite[];
  /** The box of a cell, in pixels. */
  readonly cellWidth: number;
  readonly cellHeight: number;
  /** Whether its pixels should stay sharp as they grow. */
  readonly pixelArt: boolean;
  /** The highest `pass` that a draw list can have. A game's own characters belong in it. */
  readonly lastPass: number;
  readonly #pack: Pack;
  readonly #pageSizes: [number, number][];

  /** Decodes the art of a world's present theme. */
  constructor(world: World) {
    const raw = new wasm.Atlas(check.instance("world", world, World, "a World").raw);
    super(raw);
    const description = JSON.parse(raw.describe());
    this.sprites = description.sprites;
    [this.cellWidth, this.cellHeight] = description.cellSize;
    this.pixelArt = description.pixelArt;
    this.lastPass = description.lastPass;
    this.#pack = world.pack;
    this.#pageSizes = description.pageSizes;
  }

  get #raw(): wasm.Atlas {
    return this.handle("Atlas");
  }

  /** A copy of its images. None is larger than 2,048 pixels a side, unless one picture is. */
  pages(): AtlasPage[] {
    return this.#pageSizes.map(([width, height], index) => {
      return { width, height, rgba: new Uint8ClampedArray(this.#raw.page(index).buffer as ArrayBuffer) };
    });
  }

  /** The frame of a sprite that shows at a time, in milliseconds. */
  frameAt(sprite: number, ms: number): Frame {
    const { frames } = this.sprites[check.whole("sprite", sprite, 0, this.sprites.length - 1)];
    const passed = Math.floor(check.real("ms", ms, 0, Number.MAX_SAFE_INTEGER) / (frames[0].ms || Infinity));
    return frames[passed % frames.length];
  }

  /** What a chunk shows, if it is resident. Sprites may reach outside it. */
  drawList(world: World, chunkX: number, chunkY: number): DrawList | undefined {
    if (check.instance("world", world, World, "a World").pack !== this.#pack) {
      throw new Error("this atlas is of another Pack than that world");
    }
    const words = this.#raw.draw_list(world.raw, check.chunk("chunkX", chunkX), check.chunk("chunkY", chunkY));
    if (!words) return undefined;
    const length = words.length / COLUMNS.length;
    const columns = COLUMNS.map((name, at) => {
      const View = at < WHOLE_COLUMNS.length ? Int32Array : Float32Array;
      return [name, new View(words.buffer as ArrayBuffer, 4 * at * length, length)];
    });
    const origin = this.pixelOf(chunkX * check.CHUNK_SIDE, chunkY * check.CHUNK_SIDE);
    return { length, origin, ...Object.fromEntries(columns) };
  }

  /** The top left of a cell's box, in pixels from that of the cell at 0,0. */
  pixelOf(x: number, y: number): Point {
    const [left, top] = this.#raw.pixel_of(check.cell("x", x), check.cell("y", y));
    return { x: left, y: top };
  }

  /** The square, hex or triangle under a point, which is in the pixels of `pixelOf`. */
  cellAt(pixelX: number, pixelY: number): Place {
    const place: Place = JSON.parse(this.#raw.cell_at(check.real("pixelX", pixelX), check.real("pixelY", pixelY)));
    if (Math.max(Math.abs(place.x), Math.abs(place.y)) > check.WORLD_LIMIT) {
      throw new RangeError(`the pixel ${pixelX},${pixelY} lies outside the world`);
    }
    return place;
  }
}

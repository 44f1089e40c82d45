import * as wasm from "../wasm/tileloom_web.js";
import * as check from "./checks.js";
import { Events } from "./events.js";
import { Focus } from "./focus.js";
import { TileMap } from "./map.js";
import { forNew, forSaved } from "./options.js";
import { Pack } from "./pack.js";
import { Resource } from "./resource.js";
import type * as types from "./types.js";
import { parsed, split } from "./values.js";

/** With 16 layers these take 544 MiB, of the 4 GiB that a module can have. */
const MAX_MAP_CELLS = 4096 ** 2;
const MAX_U32 = 2 ** 32 - 1;

/** What `World.load` gives the constructor in place of options. */
class Saved {
  constructor(
    readonly text: string,
    readonly options: types.LoadOptions,
  ) {}
}

/**
 * An endless map. Each cell depends only on the pack, the seed, the preset, the knobs, the edits and its position.
 *
 * `x` and `y` count cells, and `chunkX` and `chunkY` chunks of 32×32 cells. All work is done on the caller's thread.
 */
export class World extends Resource {
  readonly pack: Pack;

  /** Starts a world, and solves nothing yet. */
  constructor(pack: Pack, options: types.WorldOptions = {}) {
    const { raw } = check.instance("pack", pack, Pack, "a Pack");
    super(
      options instanceof Saved
        ? new wasm.World(raw, forSaved(options.options), options.text)
        : new wasm.World(raw, forNew(options)),
    );
    this.pack = pack;
  }

  /** Opens the text of `save`, or of any world file, with the pack that it was made with. */
  static load(pack: Pack, text: string, options: types.LoadOptions = {}): World {
    return new World(pack, new Saved(check.text("text", text), options) as types.WorldOptions);
  }

  /** The text of a world file: its choices and edits, and no tiles. */
  save(): string {
    return this.raw.save();
  }

  /** @internal */
  get raw(): wasm.World {
    return this.handle("World");
  }

  /** Another seed, preset or knob keeps the edits and the foci, and drops every chunk. */
  get seed(): string {
    return JSON.parse(this.raw.choices()).seed;
  }

  set seed(seed: string | number | bigint) {
    this.raw.set_seed(check.seed(seed));
  }

  /** One of `pack.presets`. */
  get preset(): string {
    return JSON.parse(this.raw.choices()).preset;
  }

  set preset(name: string) {
    this.raw.set_preset(check.text("preset", name));
  }

  /** One of `pack.themes`, if it has any. Another changes no tile, and needs a new `Atlas`. */
  get theme(): string | null {
    return JSON.parse(this.raw.choices()).theme;
  }

  set theme(name: string) {
    this.raw.set_theme(check.text("theme", name));
  }

  /** The value of each of `pack.knobs`. */
  get knobs(): Readonly<Record<string, number>> {
    return Object.freeze(JSON.parse(this.raw.choices()).knobs);
  }

  /** Sets a knob, within its range. */
  setKnob(name: string, value: number): void {
    this.raw.set_knob(check.text("name", name), check.real("value", value));
  }

  /** Keeps the chunks within `radius` cells of a cell, on both axes, resident. A world may have several foci. */
  addFocus(x: number, y: number, radius: number): Focus {
    return new Focus(this.raw.add_focus(...cell(x, y), check.whole("radius", radius, 0, MAX_U32)), this);
  }

  /**
   * Solves what the foci want, and queued pins, for about `budgetMs`. Call it in every frame.
   *
   * It returns at most one event for each chunk, and any that is `ready` or `changed` can be read. It always takes
   * one step, and begins none after its budget. `Infinity` finishes all.
   */
  update(budgetMs = 4): types.ChunkEvent[] {
    const deadline = performance.now() + check.real("budgetMs", budgetMs, 0, Infinity);
    const events = new Events();
    if (budgetMs === Infinity) this.raw.settle();
    do events.add(this.raw.step());
    while (!this.raw.is_settled() && performance.now() < deadline);
    return events.list();
  }

  /** Whether all that the foci want is ready, and no pin is queued. */
  get isSettled(): boolean {
    return this.raw.is_settled();
  }

  /** Every resident chunk, in no particular order. */
  chunks(): types.Point[] {
    return JSON.parse(this.raw.chunks());
  }

  /** A copy of each layer's 32×32 tile ids, row by row, if the chunk is resident. All share one buffer. */
  planes(chunkX: number, chunkY: number): Uint16Array<ArrayBuffer>[] | undefined {
    const planes = this.raw.planes(check.chunk("chunkX", chunkX), check.chunk("chunkY", chunkY));
    return planes && split(planes, this.pack.layers.length);
  }

  /** Rectangles of cells that cover exactly a chunk's solid ones, without overlap, if it is resident. */
  collisionRects(chunkX: number, chunkY: number): types.Rect[] | undefined {
    return parsed(this.raw.collision_rects(check.chunk("chunkX", chunkX), check.chunk("chunkY", chunkY)));
  }

  /** What stands in a cell, or in one of its triangles, if its chunk is resident. */
  tile(x: number, y: number, half: types.Half = "whole"): types.Stack | undefined {
    return parsed(this.raw.tile(...cell(x, y), check.text("half", half)));
  }

  /** The same as `tile(x, y)?.solid`, and much faster. */
  isSolid(x: number, y: number): boolean | undefined {
    return this.raw.is_solid(check.cell("x", x), check.cell("y", y));
  }

  /** Solves a region of up to 4,096² cells at once. It needs no focus, and separate regions join exactly. */
  generate(region: types.Rect): TileMap {
    const rect = check.rect(region);
    if (rect.width * rect.height > MAX_MAP_CELLS) {
      throw new RangeError(`a map has at most ${MAX_MAP_CELLS} cells; generate it in parts, which join exactly`);
    }
    return new TileMap(this.raw.generate(JSON.stringify(rect)), rect, this.pack.layers.length);
  }

  /** The biome of any cell, with nothing solved. The preset `plain` has no biomes, fields or landmarks. */
  biome(x: number, y: number): string | undefined {
    return this.raw.biome(...cell(x, y));
  }

  /** One of `pack.fields` at the top left corner of any cell, from about -1 to 1. */
  field(name: string, x: number, y: number): number | undefined {
    if (!this.pack.fields.includes(check.text("name", name))) {
      throw new Error(`the pack has no field \`${name}\`; it has ${this.pack.fields.join(", ") || "none"}`);
    }
    return this.raw.field(name, ...cell(x, y));
  }

  /** The sites whose middles lie in a region of up to 8,192 cells a side. */
  sites(region: types.Rect): types.Site[] {
    return JSON.parse(this.raw.sites(JSON.stringify(check.rect(region))));
  }

  /** The roads that pass through a region of up to 8,192 cells a side, or right beside it. */
  roads(region: types.Rect): types.Way[] {
    return JSON.parse(this.raw.roads(JSON.stringify(check.rect(region))));
  }

  /** The same for rivers. */
  rivers(region: types.Rect): types.Way[] {
    return JSON.parse(this.raw.rivers(JSON.stringify(check.rect(region))));
  }

  /** Up to `count` sites of a kind, the nearest first. It looks as far as 64 times the sites' spacing. */
  nearestSites(kind: string, x: number, y: number, count = 1): types.Site[] {
    check.whole("count", count, 0, MAX_U32);
    return JSON.parse(this.raw.nearest_sites(check.text("kind", kind), ...cell(x, y), count));
  }

  /** The nearest cell of a biome, within 131,072 cells. Far away, it may pass over a small patch. */
  nearestBiome(name: string, x: number, y: number): types.Point | undefined {
    return parsed(this.raw.nearest_biome(check.text("name", name), ...cell(x, y)));
  }

  /** In a finite level of a pack with connected places: where a player starts and leaves. */
  spawnAndExit(): { spawn: types.Point; exit: types.Point } | undefined {
    return parsed(this.raw.spawn_and_exit());
  }

  /** Replaces one tile at once and mends nothing, as for a felled tree. `tile` is `NAME` or `LAYER/NAME`. */
  set(x: number, y: number, tile: string): void {
    this.raw.set(...cell(x, y), check.text("tile", tile));
  }

  /** Takes back the tiles that are set in a cell, and returns whether there were any. */
  unset(x: number, y: number): boolean {
    return this.raw.unset(...cell(x, y));
  }

  /** Fixes a tile or terrain at once, and mends the cells around it, so water grows a shore. It throws if it cannot. */
  pin(x: number, y: number, tile: string): void {
    this.raw.pin(...cell(x, y), check.text("tile", tile));
  }

  /** Removes the pins of a cell, and returns whether it had any. */
  unpin(x: number, y: number): boolean {
    return this.raw.unpin(...cell(x, y));
  }

  /** Like `pin`, but a later `update` does the work. One that does not fit goes to `takeRefusedPins`. */
  queuePin(x: number, y: number, tile: string): void {
    this.raw.queue_pin(...cell(x, y), check.text("tile", tile));
  }

  /** The queued pins that have been refused since the last call, up to the latest 1,024. */
  takeRefusedPins(): types.Misfit[] {
    return JSON.parse(this.raw.take_refused_pins());
  }

  /** Paints a biome, or raises or lowers a field, within `radius` cells. Chunks change over the next updates. */
  paint(x: number, y: number, radius: number, brush: types.Brush): void {
    check.whole("radius", radius, 0, MAX_U32);
    if ("biome" in check.object("brush", brush)) {
      const { biome } = check.object("brush", brush as { biome: string }, ["biome"]);
      this.raw.paint(...cell(x, y), radius, check.text("biome", biome));
    } else {
      const { field, by } = check.object("brush", brush as { field: string; by: number }, ["field", "by"]);
      this.raw.paint(...cell(x, y), radius, check.text("field", field), check.real("by", by));
    }
  }

  /** Lays a road or a river between two cells, up to 2,048 apart. `tile` names what it is made of. */
  addRoute(kind: "road" | "river", from: types.Point, to: types.Point, tile?: string): void {
    const [start, end] = [check.object("from", from), check.object("to", to)].map(({ x, y }) => cell(x, y));
    const surface = check.optional(tile, (name) => check.text("tile", name));
    this.raw.add_route(check.text("kind", kind), ...start, ...end, surface);
  }

  /** Takes back the latest edit or group of edits, and returns whether there was one. */
  undo(): boolean {
    return this.raw.undo();
  }

  /** Makes the latest edit that was undone again, and returns whether there was one. */
  redo(): boolean {
    return this.raw.redo();
  }

  /** With `true`, starts a group of edits that are undone as one, such as a drag. `false` ends it. */
  groupEdits(grouped: boolean): void {
    this.raw.group_edits(check.flag("grouped", grouped));
  }

  /** The edits that have no effect with this seed, preset and pack. They are kept, since they may fit again. */
  misfits(): types.Misfit[] {
    return JSON.parse(this.raw.misfits());
  }

  /** Grows with every edit, undo and redo, so a game can tell whether there is anything to save. */
  get edition(): number {
    return this.raw.edition();
  }
}

function cell(x: number, y: number): [number, number] {
  return [check.cell("x", x), check.cell("y", y)];
}

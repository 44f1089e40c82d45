// The plain objects that the classes take and give. Any of them can be posted to a worker, or from one.

/** A cell, a chunk or a pixel. x grows right and y grows down. */
export interface Point {
  x: number;
  y: number;
}

/** A rectangle of cells. */
export interface Rect extends Point {
  width: number;
  height: number;
}

/** A part of a cell: one of its two triangles on a triangle grid, and else all of it. */
export type Half = "whole" | "down" | "up";

/** A square, a hex or a triangle. */
export interface Place extends Point {
  half: Half;
}

/** A number of a pack that a user can set. */
export interface Knob {
  name: string;
  min: number;
  max: number;
  default: number;
}

/** One of a pack's tiles. */
export interface TileInfo {
  name: string;
  layer: string;
  /** Whether it stands for nothing, as the first tile of a layer of props does. */
  empty: boolean;
}

/** What stands in one cell: a tile in each layer, and what they mean to a game. */
export interface Stack {
  /** Positions in `Pack.tiles`, from the bottom layer up. */
  ids: number[];
  /** The names of those tiles. */
  names: string[];
  /** The ids of those above the bottom layer that are neither empty nor a terrain or border. */
  objects: number[];
  /** The topmost terrain at the cell's top left corner. */
  terrain: string;
  /** The preset `plain` has no biomes. */
  biome: string | null;
  /** The stamp that lies on the cell, such as that of a river or a village. */
  stamp: string | null;
  /** Whether it blocks movement. The topmost tile that says decides, so a bridge overrules its river. */
  solid: boolean;
  /** The time that it takes to cross, where open ground takes 1. */
  cost: number;
  /** The share of sight that passes through, from 0 to 1. */
  visibility: number;
  /** Those of all its tiles, from the top down. */
  tags: string[];
  /** What can be gathered, added up over its tiles. */
  resources: Record<string, number>;
  /** Each from the topmost tile that has it. */
  properties: Record<string, boolean | number | string>;
}

/** What has become of a chunk. It is `ready` once, then `changed` any number of times, then `dropped`. */
export interface ChunkEvent {
  type: "ready" | "changed" | "dropped";
  /** Counts chunks to the right. */
  x: number;
  /** Counts chunks downward. */
  y: number;
}

/** A village, a ruin or any other of a pack's sites. `x` and `y` are its middle cell. */
export interface Site extends Point {
  /** The same in every run, and from every region. */
  id: string;
  kind: string;
  /** In cells. */
  radius: number;
}

/** A whole road or river. */
export interface Way {
  /** The same in every run, and from every region. */
  id: string;
  /** Its middle line, in cells. A river's runs downstream. */
  points: [x: number, y: number][];
  /** The ids of the sites that it joins. */
  sites: string[];
}

/** Sets a biome, or adds from -2 to 2 to a field. */
export type Brush = { biome: string } | { field: string; by: number };

/** An edit that cannot take effect, and its cell. */
export interface Misfit extends Point {
  message: string;
}

/** What decides a new world's tiles and looks. */
export interface WorldOptions {
  /** A whole number or any text. The default is 1. */
  seed?: string | number | bigint;
  /** One of `Pack.presets`. The default is the first. */
  preset?: string;
  /** Values for any of `Pack.knobs`, by name. */
  knobs?: Record<string, number>;
  /** One of `Pack.themes`. The default is the first. */
  theme?: string;
  /** Makes it a finite level, with the terrain or tile `edge` all round its rim. */
  level?: { region: Rect; edge: string };
  /** How many chunks can be resident, up to 16,384. The default is about 4,096. The nearest are kept. */
  poolChunks?: number;
}

/** How to open a saved world. */
export interface LoadOptions extends Pick<WorldOptions, "poolChunks"> {
  /** Opens it even if the pack's rules have changed, which gives other tiles. */
  acceptChanges?: boolean;
}

/** One image of an atlas. `new ImageData(page.rgba, page.width)` takes it. */
export interface AtlasPage {
  width: number;
  height: number;
  /** Four bytes for each pixel, row by row from the top, in sRGB with straight alpha. */
  rgba: Uint8ClampedArray<ArrayBuffer>;
}

/** One picture of a sprite. */
export interface Frame {
  /** Its position in `Atlas.pages`. */
  page: number;
  /** Its place there, in pixels. */
  rect: [x: number, y: number, width: number, height: number];
  /** How long it shows. It is 0 in a sprite that never changes. */
  ms: number;
}

/** One variant of a tile. */
export interface Sprite {
  /** Its tile, as `LAYER/TILE`. Variants share it. */
  name: string;
  /** They show in turn, for ever, and are of one size. */
  frames: Frame[];
}

/**
 * What a chunk shows, in drawing order. Each array has an entry for each item, and all share one buffer.
 *
 * To join several lists, or to put a player among the trees, sort stably by `pass`, then `foot`, then `x`.
 */
export interface DrawList {
  /** The number of items. */
  length: number;
  /** The pixel of the chunk's first cell. `x`, `y` and `foot` count from there, so they are exact far from 0,0 too. */
  origin: Point;
  /** Positions in `Atlas.sprites`. */
  sprite: Int32Array<ArrayBuffer>;
  /** 0 for the ground, in which no cell hides another. All that stands upright comes in later passes. */
  pass: Int32Array<ArrayBuffer>;
  /** Positions in `Pack.layers`. */
  layer: Int32Array<ArrayBuffer>;
  /** The cell of the item's tile. */
  cellX: Int32Array<ArrayBuffer>;
  cellY: Int32Array<ArrayBuffer>;
  /** The top left of the picture, in pixels. */
  x: Float32Array<ArrayBuffer>;
  y: Float32Array<ArrayBuffer>;
  /** A factor on its width and height. */
  scale: Float32Array<ArrayBuffer>;
  /** The bottom of its cell's box, in the pixels of `y`. */
  foot: Float32Array<ArrayBuffer>;
  /** Factors on its colours. They may be above 1. */
  red: Float32Array<ArrayBuffer>;
  green: Float32Array<ArrayBuffer>;
  blue: Float32Array<ArrayBuffer>;
}

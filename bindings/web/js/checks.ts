// Checks arguments. WebAssembly would turn NaN, a fraction or a huge number into some other integer, with no error.

import type { Rect } from "./types.js";

/** The side of a chunk, in cells. */
export const CHUNK_SIDE = 32;
/** How far a world reaches from 0,0 on each axis, in cells. */
export const WORLD_LIMIT = 2 ** 30;

function refuse(name: string, value: unknown, wanted: string): never {
  throw new TypeError(`\`${name}\` must be ${wanted}, not ${value === null ? "null" : typeof value}`);
}

export function real(name: string, value: number, min = -Number.MAX_VALUE, max = Number.MAX_VALUE): number {
  if (typeof value !== "number") refuse(name, value, "a number");
  if (value >= min && value <= max) return value;
  const wanted = min === -Number.MAX_VALUE ? "finite" : `from ${min} to ${max}`;
  throw new RangeError(`\`${name}\` cannot be ${value}; it must be ${wanted}`);
}

export function whole(name: string, value: number, min: number, max: number): number {
  if (Number.isInteger(real(name, value, min, max))) return value;
  throw new RangeError(`\`${name}\` cannot be ${value}; it must be a whole number`);
}

/** A coordinate of a cell. */
export function cell(name: string, value: number): number {
  return whole(name, value, -WORLD_LIMIT, WORLD_LIMIT);
}

/** A coordinate of a chunk. */
export function chunk(name: string, value: number): number {
  return whole(name, value, -WORLD_LIMIT / CHUNK_SIDE, WORLD_LIMIT / CHUNK_SIDE);
}

export function text(name: string, value: string): string {
  return typeof value === "string" ? value : refuse(name, value, "a string");
}

export function flag(name: string, value: boolean): boolean {
  return typeof value === "boolean" ? value : refuse(name, value, "true or false");
}

export function seed(value: string | number | bigint): string {
  if (typeof value === "number") return String(whole("seed", value, -Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER));
  return typeof value === "bigint" ? String(value) : text("seed", value);
}

/** An object which, if `keys` are given, has no others. */
export function object<T extends object>(name: string, value: T, keys?: (keyof T & string)[]): T {
  if (typeof value !== "object" || value === null) refuse(name, value, "an object");
  const unknown = keys && Object.keys(value).find((key) => !(keys as string[]).includes(key));
  if (unknown !== undefined) throw new TypeError(`\`${name}\` cannot have \`${unknown}\`; it takes ${keys?.join(", ")}`);
  return value;
}

export function instance<T>(name: string, value: T, kind: { prototype: T }, kindName: string): T {
  return Object.prototype.isPrototypeOf.call(kind.prototype, value as object) ? value : refuse(name, value, kindName);
}

export function rect(region: Rect): Rect {
  const { x, y, width, height } = object("region", region);
  const side = (name: string, cells: number) => whole(name, cells, 1, 2 * WORLD_LIMIT + 1);
  return { x: cell("x", x), y: cell("y", y), width: side("width", width), height: side("height", height) };
}

export function optional<T, U>(value: T | undefined, check: (value: T) => U): U | undefined {
  return value === undefined ? undefined : check(value);
}

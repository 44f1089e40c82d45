// Reads and writes the part of the address after `#`, which a browser never sends to a server.

/** @import { View } from "../wasm/tileloom_viewer.js" */

/** Some chat programs cut longer links. */
const MOST_EDIT_LETTERS = 4000;
const MOST_LINK_LETTERS = 2 * MOST_EDIT_LETTERS;
const MOST_WORLD_BYTES = 1 << 17;
const KNOB = "set.";

/**
 * @typedef {object} Link
 * @property {string} [pack] A built-in pack.
 * @property {string} [file] Or else the name of a dropped file, which a link cannot hold.
 * @property {number} [generator]
 * @property {string} [preset]
 * @property {string} [seed]
 * @property {string} [theme]
 * @property {[string, number][]} [knobs]
 * @property {Partial<View>} [view]
 * @property {string} [edits] From `packEdits`.
 */

/**
 * Names are not checked here, but by the world that they are given to.
 * @param {string} hash
 * @returns {Link}
 */
export function parseLink(hash) {
  if (hash.length > MOST_LINK_LETTERS) throw new Error(`it is longer than the limit of ${MOST_LINK_LETTERS} letters`);
  const fields = new URLSearchParams(hash.replace(/^#/, ""));
  const text = (/** @type {string} */ key) => fields.get(key) ?? undefined;
  const numbers = (/** @type {string} */ key, count = 1) => {
    const values = text(key)?.split(",").map((part) => (part.trim() ? Number(part) : NaN));
    if (values && (values.length !== count || !values.every(Number.isFinite))) {
      throw new Error(`\`${key}\` must be ${count === 1 ? "a number" : `${count} numbers`}`);
    }
    return values ?? [];
  };
  const knobs = [...fields.keys()].filter((key) => key.startsWith(KNOB));
  const [x, y] = numbers("at", 2);
  const [zoom, heading, tilt, distance] = ["zoom", "heading", "tilt", "distance"].map((key) => numbers(key)[0]);
  const view = text("view");
  if (view !== undefined && !["2d", "3d"].includes(view)) throw new Error("`view` must be 2d or 3d");
  const is3d = view === undefined ? undefined : view === "3d";
  return {
    pack: text("pack"),
    file: text("file"),
    generator: numbers("generator")[0],
    preset: text("preset"),
    seed: text("seed"),
    theme: text("theme"),
    knobs: knobs.map((key) => [key.slice(KNOB.length), numbers(key)[0]]),
    view: { at: x === undefined ? undefined : [x, y], zoom, is3d, heading, tilt, distance },
    edits: text("edits"),
  };
}

/** @param {Link} link */
export function formatLink({ knobs = [], view = {}, edits, ...names }) {
  const rounded = (/** @type {number | undefined} */ exact) => exact && Number(exact.toPrecision(4));
  const fields = [
    ...Object.entries(names),
    ...knobs.map(([name, value]) => [KNOB + name, value]),
    ["at", view.at?.map((cells) => Number(cells.toFixed(2)))],
    ["view", view.is3d === undefined ? undefined : view.is3d ? "3d" : "2d"],
    ["zoom", view.is3d ? undefined : rounded(view.zoom)],
    ["heading", view.heading && Number(view.heading.toFixed(1))],
    ["tilt", view.tilt && Number(view.tilt.toFixed(1))],
    ["distance", rounded(view.distance)],
    ["edits", edits],
  ];
  const given = fields.filter(([, value]) => value !== undefined).map((field) => field.map(String));
  return `#${new URLSearchParams(given).toString().replaceAll("%2C", ",")}`;
}

/**
 * A world file, deflated and in base64url. There is none if that is too long for a link.
 * @param {string} world
 */
export async function packEdits(world) {
  const text = new Blob([world]);
  if (text.size > MOST_WORLD_BYTES) return undefined;
  const bytes = await new Response(text.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  if (bytes.byteLength * 4 > MOST_EDIT_LETTERS * 3) return undefined;
  const base64 = btoa(String.fromCharCode(...new Uint8Array(bytes)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * A link's length bounds what this inflates to, at 6 MB.
 * @param {string} edits
 */
export async function unpackEdits(edits) {
  /** @type {Blob} */
  let world;
  try {
    const bytes = Uint8Array.from(atob(edits.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    world = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).blob();
  } catch (cause) {
    throw new Error("its edits are damaged, or cut short", { cause });
  }
  if (world.size > MOST_WORLD_BYTES) throw new Error(`its edits are past the limit of ${MOST_WORLD_BYTES} bytes`);
  return world.text();
}

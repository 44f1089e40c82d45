// Fetches the site's own files. No other module fetches anything.

import init from "../wasm/tileloom_viewer.js";

/**
 * @param {string} path
 * @param {AbortSignal} [signal]
 */
async function fetchOwn(path, signal) {
  const response = await fetch(new URL(`../${path}`, import.meta.url), { signal }).catch(() => undefined);
  signal?.throwIfAborted();
  if (!response?.ok) throw new Error(`cannot fetch ${path} from this site`);
  return response;
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** It is compiled once, for the page and all its workers. */
export function wasmModule() {
  compiled ??= fetchOwn("wasm/tileloom_viewer_bg.wasm").then(async (response) =>
    // Streaming needs a type that some servers do not give.
    response.headers.get("content-type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer()),
  );
  return compiled;
}

export async function startWasm() {
  return init({ module_or_path: await wasmModule() });
}

/** @type {Promise<{ packs: string[], generators: number[] }> | undefined} */
let index;

/** The built-in packs, and the generators that they are bundled for, from the oldest on. */
export function builtIn() {
  index ??= fetchOwn("packs/index.json").then((response) => response.json());
  return index;
}

/**
 * The arguments may come from a link, so only what the site lists is fetched.
 * @param {string} pack
 * @param {number} [generator] Left out, it is the newest.
 * @param {AbortSignal} [signal]
 * @returns {Promise<import("../wasm/tileloom_viewer.js").NamedFile>}
 */
export async function fetchBundle(pack, generator, signal) {
  const { packs, generators } = await builtIn();
  generator ??= Math.max(...generators);
  if (!packs.includes(pack)) throw new Error(`there is no built-in pack \`${pack}\`; use one of ${packs.join(", ")}`);
  if (!generators.includes(generator)) throw new Error(`this site has no generator ${generator}`);
  const response = await fetchOwn(`packs/${generator}/${pack}.tileloom`, signal);
  return { path: `${pack}.tileloom`, bytes: new Uint8Array(await response.arrayBuffer()) };
}

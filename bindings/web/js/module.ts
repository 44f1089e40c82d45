// Reads files and addresses, and starts the WebAssembly module.

import instantiate from "../wasm/tileloom_web.js";

/** Bytes, or where to get them. In Node, a string that is not a URL is the path of a file. */
export type Source = string | URL | Response | PromiseLike<Response> | Blob | ArrayBuffer | ArrayBufferView;

let starting: Promise<void> | undefined;
let memory: { buffer: ArrayBufferLike } | undefined;

/**
 * Starts the WebAssembly module, once. `Pack.load` does this, so call it first only if you serve
 * `tileloom_web_bg.wasm` from another place than this package's scripts.
 */
export function init(wasm?: Source): Promise<void> {
  // Bundlers know this form of a URL, and copy the file.
  starting ??= read(wasm ?? new URL("../wasm/tileloom_web_bg.wasm", import.meta.url))
    .then(async (bytes) => {
      memory = (await instantiate({ module_or_path: bytes })).memory;
    })
    .catch((error: unknown) => {
      starting = undefined;
      throw error;
    });
  return starting;
}

/** The size of the module's memory. It never shrinks, but what is freed is used again. */
export function memoryBytes(): number {
  return memory?.buffer.byteLength ?? 0;
}

/** @internal */
export async function read(source: Source): Promise<Uint8Array> {
  const given = await source;
  if (ArrayBuffer.isView(given)) return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  if (given instanceof ArrayBuffer) return new Uint8Array(given);
  if (given instanceof Response && !given.ok) {
    throw new Error(`cannot read \`${given.url}\`: the server answered ${given.status}`);
  }
  if (given instanceof Response || given instanceof Blob) return new Uint8Array(await given.arrayBuffer());
  if (typeof given !== "string" && !(given instanceof URL)) {
    throw new TypeError("`source` must be a URL, a Response, a Blob or bytes");
  }
  // A bundler would try to resolve an import of it.
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  const address = String(given);
  if (files && !/^(https?|data|blob):/i.test(address)) {
    return files.readFile(/^file:/i.test(address) ? new URL(address) : address);
  }
  const failed = (cause: unknown) => Promise.reject(new Error(`cannot read \`${address}\`: ${cause}`, { cause }));
  return read(fetch(address).catch(failed));
}

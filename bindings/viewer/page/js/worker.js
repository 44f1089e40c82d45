// Does one job that would stall the page.

import init, { exportFile, openFiles } from "../wasm/tileloom_viewer.js";

export const JOBS = { exportFile, openFiles };

self.onmessage = async ({ data: { module, job, request } }) => {
  try {
    await init({ module_or_path: module });
    self.postMessage({ result: JOBS[/** @type {keyof JOBS} */ (job)](request) });
  } catch (error) {
    const hasCrashed = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    const message = error instanceof Error ? error.message : String(error);
    self.postMessage({ error: hasCrashed ? `this ran out of memory, or met a fault in tileloom (${message})` : message });
  }
};

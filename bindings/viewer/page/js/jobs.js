// Runs each job in a worker of its own, so that it can be cancelled, and its memory goes when it ends.

import { wasmModule } from "./site.js";

/** @typedef {typeof import("./worker.js").JOBS} Jobs */

/**
 * @template {keyof Jobs} Job
 * @param {Job} job
 * @param {Parameters<Jobs[Job]>[0]} request
 * @param {AbortSignal} signal
 * @returns {Promise<ReturnType<Jobs[Job]>>}
 */
export async function runJob(job, request, signal) {
  const module = await wasmModule();
  signal.throwIfAborted();
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    signal.onabort = () => reject(signal.reason);
    worker.onerror = () => reject(new Error("the browser could not run a worker"));
    worker.onmessage = ({ data }) => ("error" in data ? reject(new Error(data.error)) : resolve(data.result));
    worker.postMessage({ module, job, request });
  }).finally(() => worker.terminate());
}

// Tells the user what is going on, and what went wrong.

import { byId } from "./dom.js";

const TOAST_MS = 4000;

/** @type {{ text: string, cancel: (() => void) | undefined }[]} */
const tasks = [];
/** @type {number | undefined} */
let toastTimer;

byId("dismiss").onclick = clearError;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error It stays until it is dismissed, or another world opens. Cancelling is no error. */
export function showError(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  byId("error-text").textContent = messageOf(error);
  byId("error").hidden = false;
}

export function clearError() {
  byId("error").hidden = true;
}

/** @param {string | undefined} text It shows for a few seconds. */
export function toast(text) {
  if (!text) return;
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => (byId("toast").hidden = true), TOAST_MS);
}

/**
 * Shows a spinner while some work goes on, and its error if it fails.
 * @param {string} text
 * @param {() => Promise<void>} work
 * @param {() => void} [cancel]
 */
export async function during(text, work, cancel) {
  const task = { text, cancel };
  tasks.push(task);
  showTask();
  await work().catch(showError);
  tasks.splice(tasks.indexOf(task), 1);
  showTask();
}

function showTask() {
  const task = tasks.at(-1);
  byId("task").hidden = !task;
  byId("task-text").textContent = task?.text ?? "";
  Object.assign(byId("cancel"), { hidden: !task?.cancel, onclick: task?.cancel });
}

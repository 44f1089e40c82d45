// Starts the page, gives the keys their commands, and runs the frames.

import { Address } from "./address.js";
import { Controls, isForForm } from "./controls.js";
import { byId, element, spaced } from "./dom.js";
import { during, messageOf, showError } from "./notices.js";
import { EditPanel } from "./panels/edit.js";
import { ExportPanel } from "./panels/export.js";
import { OpenPanel } from "./panels/open.js";
import { Tabs } from "./panels/tabs.js";
import { WorldPanel } from "./panels/world.js";
import { Session } from "./session.js";
import { startWasm } from "./site.js";
import { Views } from "./views.js";

/** After a longer pause, as in a hidden tab, the camera does not leap. */
const LONGEST_FRAME_SECONDS = 0.1;

export const session = new Session();
const tabs = new Tabs();
const address = new Address(session);
const worldPanel = new WorldPanel(session);
const editPanel = new EditPanel(session, tabs);
const exportPanel = new ExportPanel(session);
const controls = new Controls(session, editPanel);
const views = new Views(session, editPanel);
const showHelp = () => element("help", HTMLDialogElement).showModal();

/**
 * These go by a key's place on a US keyboard.
 * @type {Record<string, (() => void) | undefined>}
 */
const COMMANDS = {
  KeyR: () => worldPanel.randomSeed(),
  KeyT: () => worldPanel.nextTheme(),
  KeyJ: () => worldPanel.jump(),
  KeyV: () => views.switchView(),
  KeyP: () => editPanel.toggle(),
  KeyL: () => editPanel.nextRouteTool(),
  F1: showHelp,
};

/** @param {KeyboardEvent} event */
function commandOf({ code, key, ctrlKey, metaKey, altKey, shiftKey, repeat }) {
  if (ctrlKey || metaKey) {
    // These go by the letter on a key, and by its place only where that is no Latin one.
    const letter = /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace("Key", "");
    if (letter === "Y" || (letter === "Z" && shiftKey)) return () => editPanel.redo();
    if (letter === "Z") return () => editPanel.undo();
    return letter === "S" && !repeat ? () => exportPanel.download("world") : undefined;
  }
  if (repeat || altKey) return undefined;
  if (code === "Tab") return views.takesTab && !shiftKey ? () => views.toggleWalking() : undefined;
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code);
  return digit ? () => worldPanel.presetKey(Number(digit[1]) - 1) : COMMANDS[code];
}

/** Names the cell under the mouse or, while that is away, in the middle of the view. */
function readout() {
  const cell = session.viewer.cellAt(...(controls.pointer ?? [0, 0]));
  if (!cell) return "";
  const [x, y] = cell;
  session.viewer.watch(x, y, 0);
  const stack = session.viewer.stack(x, y);
  const names = new Set(stack ? [stack.biome ?? [], stack.terrain, stack.objects].flat() : []);
  return [`${x}, ${y}`, ...[...names].map(spaced)].join(" · ");
}

let lastSeconds = 0;

/** @param {number} ms */
function frame(ms) {
  const seconds = ms / 1000;
  try {
    if (session.isOpen) {
      controls.steer(Math.min(seconds - lastSeconds, LONGEST_FRAME_SECONDS));
      const text = readout();
      if (byId("readout").textContent !== text) byId("readout").textContent = text;
      views.show();
      session.stage.draw(session.viewer, seconds);
      editPanel.draw(controls.pointer);
      if (tabs.chosen === "export") exportPanel.followView();
    }
  } catch (error) {
    return showError(`The viewer has stopped: ${messageOf(error)}. Reload the page to go on from its address.`);
  }
  lastSeconds = seconds;
  requestAnimationFrame(frame);
}

during("Loading", async () => {
  await startWasm();
  new OpenPanel(session, tabs, address);
  byId("share").onclick = () => address.copy();
  byId("help-button").onclick = showHelp;
  addEventListener("keydown", (event) => {
    const command = session.isOpen && !isForForm(event) && commandOf(event);
    if (!command) return;
    event.preventDefault();
    command();
  });
  requestAnimationFrame(frame);
  await address.follow();
});

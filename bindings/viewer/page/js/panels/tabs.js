// Chooses one of the panels. The chosen one can be folded away, which on a phone frees the screen.

import { byId } from "../dom.js";

const NAMES = ["world", "edit", "open", "export"];

export class Tabs extends EventTarget {
  chosen = "world";
  isFolded = false;

  constructor() {
    super();
    for (const name of NAMES) {
      byId(`${name}-tab`).onclick = () => this.choose(name, name === this.chosen && !this.isFolded);
    }
    this.choose("world", isNarrow());
  }

  /** @param {string} name */
  choose(name, isFolded = false) {
    this.chosen = name;
    this.isFolded = isFolded;
    for (const own of NAMES) {
      const isShown = own === name && !isFolded;
      byId(`${own}-tab`).classList.toggle("chosen", own === name);
      byId(`${own}-tab`).setAttribute("aria-expanded", String(isShown));
      byId(`${own}-panel`).hidden = !isShown;
    }
    this.dispatchEvent(new Event("change"));
  }
}

/** Whether the panel lies across the whole screen, and hides much of the world. */
export const isNarrow = () => byId("panel").offsetWidth >= innerWidth;

// The panel of edit mode, which is on while its tab is the chosen one.

import { byId, chips, slider } from "../dom.js";
import { drawMarks } from "../marks.js";
import { toast } from "../notices.js";
import { Palette } from "./palette.js";

/** @import { Tool } from "../../wasm/tileloom_viewer.js" */
/** @import { Point } from "../controls.js" */
/** @import { Session } from "../session.js" */
/** @import { Tabs } from "./tabs.js" */

/** @type {Record<string, string>} */
const HINTS = {
  pin: "Click or drag to force a piece. The land around it follows.",
  biome: "Drag to paint a biome.",
  raise: "Drag to raise a field.",
  lower: "Drag to lower a field.",
  road: "Click its two ends.",
  river: "Click its two ends, the source first.",
  erase: "Click or drag over pins, or click the end of a road or a river. Paint goes by undoing.",
};

export class EditPanel {
  #tool = "pin";
  /** @type {Palette | undefined} */
  #palette;
  #brush = { biome: "", field: "", radius: 16, strength: 0.1 };

  /**
   * @param {Session} session
   * @param {Tabs} tabs
   */
  constructor(session, tabs) {
    this.session = session;
    this.tabs = tabs;
    session.addEventListener("world", () => {
      const { biomes, fields } = session.viewer.choices();
      Object.assign(this.#brush, { biome: biomes[0], field: fields[0] });
      this.#tool = "pin";
      this.#palette = undefined;
    });
    session.addEventListener("choices", () => this.#show());
    tabs.addEventListener("change", () => this.#show());
    byId("undo").onclick = () => this.undo();
    byId("redo").onclick = () => this.redo();
  }

  get isOn() {
    return this.tabs.chosen === "edit";
  }

  toggle() {
    this.tabs.choose(this.isOn ? "world" : "edit");
  }

  nextRouteTool() {
    this.#tool = this.isOn && this.#tool === "road" ? "river" : "road";
    this.tabs.choose("edit");
  }

  undo() {
    if (!this.session.viewer.undo()) toast("there is nothing to undo");
  }

  redo() {
    if (!this.session.viewer.redo()) toast("there is nothing to redo");
  }

  /**
   * @param {Point} point
   * @param {boolean} erases
   */
  touch(point, erases) {
    toast(this.session.viewer.touch(erases ? { kind: "erase" } : this.#chosenTool(), ...point));
  }

  /** @param {Point | undefined} pointer */
  draw(pointer) {
    const { viewer, stage } = this.session;
    if (this.isOn) drawMarks(viewer.marks(this.#chosenTool(), pointer?.[0], pointer?.[1]), stage);
  }

  #ownPalette() {
    return (this.#palette ??= new Palette(this.session.viewer));
  }

  /** @returns {Tool} */
  #chosenTool() {
    const { biome, field, strength } = this.#brush;
    const radius = Math.round(this.#brush.radius);
    switch (this.#tool) {
      case "biome":
        return { kind: "biome", name: biome, radius };
      case "raise":
      case "lower":
        return { kind: "raise", field, radius, by: this.#tool === "raise" ? strength : -strength };
      case "road":
      case "river":
      case "erase":
        return { kind: this.#tool };
      default:
        return { kind: "pin", layer: this.#ownPalette().chosen.layer, tile: this.#ownPalette().chosen.tile };
    }
  }

  #show() {
    this.session.stage.element.classList.toggle("editing", this.isOn);
    if (!this.isOn || !this.session.isOpen) return;
    const { biomes, fields } = this.session.viewer.choices();
    /** @type {Record<string, string[] | undefined>} */
    const brushes = { biome: biomes, raise: fields, lower: fields };
    chips(byId("tools"), Object.keys(HINTS).filter((tool) => brushes[tool]?.length !== 0), this.#tool, (tool) => {
      this.#tool = tool;
      this.#show();
    });
    byId("tool-hint").textContent = HINTS[this.#tool];
    const names = brushes[this.#tool];
    byId("pin-options").hidden = this.#tool !== "pin";
    byId("brush-options").hidden = !names;
    if (this.#tool === "pin") this.#ownPalette().show();
    if (names) this.#showBrush(names, this.#tool === "biome" ? "biome" : "field");
  }

  /**
   * @param {string[]} names
   * @param {"biome" | "field"} kind
   */
  #showBrush(names, kind) {
    const brush = this.#brush;
    chips(byId("brushes"), names, brush[kind], (name) => {
      brush[kind] = name;
      this.#show();
    });
    const sliderOf = (/** @type {"radius" | "strength"} */ name, /** @type {number[]} */ [min, max]) =>
      slider(name, { min, max, value: brush[name], isLogarithmic: true }, (value) => (brush[name] = value));
    const strength = kind === "field" ? [sliderOf("strength", [0.01, 1])] : [];
    byId("brush-sliders").replaceChildren(sliderOf("radius", [2, 2048]), ...strength);
  }
}

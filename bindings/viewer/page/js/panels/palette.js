// Lists the tiles that can be pinned, with their pictures, and remembers the chosen one.

import { byId, element, make, spaced } from "../dom.js";
import { Sprites } from "../sprites.js";

/** @import { Viewer } from "../../wasm/tileloom_viewer.js" */

export class Palette {
  #layer = element("layer", HTMLSelectElement);
  #showsAll = element("all-tiles", HTMLInputElement);
  /** @type {{ theme: string | undefined, sprites: Sprites } | undefined} */
  #art;

  /**
   * It starts with water, if there is any, or else the second whole tile.
   * @param {Viewer} viewer
   */
  constructor(viewer) {
    this.viewer = viewer;
    this.tiles = viewer.palette();
    const whole = this.tiles.filter(({ label }) => label !== undefined);
    this.chosen = whole.find(({ tile }) => tile.toLowerCase() === "water") ?? whole[1] ?? this.tiles[0];
    const layers = new Set(this.tiles.map(({ layer }) => layer));
    this.#layer.replaceChildren(...[...layers].map((layer) => new Option(spaced(layer), layer)));
    this.#layer.value = this.chosen.layer;
    this.#layer.onchange = this.#showsAll.onchange = () => this.show();
  }

  show() {
    const { theme } = this.viewer.choices();
    if (!this.#art || this.#art.theme !== theme) this.#art = { theme, sprites: new Sprites(this.viewer.pictures()) };
    const { sprites } = this.#art;
    const listed = this.tiles.filter(({ layer, label }) => layer === this.#layer.value && (label || this.#showsAll.checked));
    const press = () => {
      for (const [index, button] of buttons.entries()) {
        button.setAttribute("aria-pressed", String(listed[index] === this.chosen));
      }
    };
    const buttons = listed.map((own) => {
      const sprite = sprites.pictures.sprites.findIndex(({ name }) => name === `${own.layer}/${own.tile}`);
      const title = spaced(own.label ?? own.tile);
      const onclick = () => {
        this.chosen = own;
        press();
      };
      const picture = sprite < 0 ? make("canvas", { className: "empty" }) : sprites.cut(sprite);
      return make("button", { title, onclick }, picture, make("span", {}, title));
    });
    press();
    byId("palette").classList.toggle("pixel-art", sprites.pictures.isPixelArt);
    byId("palette").replaceChildren(...buttons);
  }
}

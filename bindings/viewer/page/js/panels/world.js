// The panel of the pack, the preset, the theme, the seed and the knobs.

import { openBuiltIn } from "../address.js";
import { byId, chips, element, slider, spaced } from "../dom.js";
import { during, showError, toast } from "../notices.js";
import { builtIn } from "../site.js";

/** @import { Session } from "../session.js" */

/** A random seed is short enough to note down. */
const SEEDS = 1_000_000;

export class WorldPanel {
  #pack = element("pack", HTMLSelectElement);
  #seed = element("seed", HTMLInputElement);

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    session.addEventListener("world", () => {
      this.#showKnobs();
      this.#showPacks();
    });
    session.addEventListener("choices", () => this.#showChoices());
    this.#pack.onchange = async () => {
      const pack = this.#pack.value;
      const view = session.isOpen && session.viewer.is3d() ? { is3d: true } : undefined;
      await during(`Opening ${spaced(pack)}`, () => openBuiltIn(session, { pack, view }), () => session.cancel());
      this.#showPacks();
    };
    this.#seed.onchange = () => session.choose((viewer) => viewer.setSeed(this.#seed.value));
    this.#seed.onkeydown = ({ key }) => {
      if (key === "Escape") this.#seed.value = session.viewer.choices().seed;
      if (key === "Escape" || key === "Enter") this.#seed.blur();
    };
    byId("random-seed").onclick = () => this.randomSeed();
    byId("jump").onclick = () => this.jump();

    const mode = element("mode", HTMLSelectElement);
    mode.value = new URLSearchParams(location.search).get("run") ?? "";
    session.mode = mode.value ||= "gpu";
    mode.onchange = () => session.setMode(mode.value).catch(showError);
  }

  randomSeed() {
    this.session.choose((viewer) => viewer.setSeed(String(Math.floor(Math.random() * SEEDS))));
  }

  nextTheme() {
    const { theme = "", themes } = this.session.viewer.choices();
    const next = themes[(themes.indexOf(theme) + 1) % themes.length];
    if (themes.length > 1) this.session.choose((viewer) => viewer.setTheme(next));
  }

  /** @param {number} index The last preset, `plain`, has a key only if it is alone. */
  presetKey(index) {
    const name = this.session.viewer.choices().presets.slice(0, -1)[index];
    if (name !== undefined) this.session.choose((viewer) => viewer.setPreset(name));
  }

  jump() {
    toast(this.session.viewer.jump());
  }

  async #showPacks() {
    const options = (await builtIn()).packs.map((name) => new Option(spaced(name), name));
    const { name, isBuiltIn } = this.session.source;
    this.#pack.replaceChildren(...(isBuiltIn ? [] : [new Option(name, "")]), ...options);
    this.#pack.value = isBuiltIn ? name : "";
  }

  #showKnobs() {
    const sliders = this.session.viewer.choices().knobs.map((knob) => {
      return slider(knob.name, knob, (value) => this.session.choose((viewer) => viewer.setKnob(knob.name, value)));
    });
    byId("knobs").replaceChildren(...sliders);
  }

  #showChoices() {
    const { session } = this;
    const { description, seed, preset, presets, theme, themes } = session.viewer.choices();
    document.title = `${session.source.name}, ${spaced(preset)} · tileloom`;
    Object.assign(byId("description"), { textContent: description, hidden: !description });
    this.#seed.value = seed;
    chips(byId("presets"), presets, preset, (name) => session.choose((viewer) => viewer.setPreset(name)));
    chips(byId("themes"), themes, theme, (name) => session.choose((viewer) => viewer.setTheme(name)));
    byId("themes").closest("fieldset")?.toggleAttribute("hidden", themes.length < 2);
  }
}

// Finds and makes elements. Names come from users' files and links, so they only ever become text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => element(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {HTMLCanvasElement} canvas */
export function context2d(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/** @param {string} name A name from a pack. */
export const spaced = (name) => name.replaceAll("_", " ");

/**
 * Fills an element with buttons, of which one is pressed. It keeps those that it has, and so the keyboard's focus.
 * @param {HTMLElement} group
 * @param {string[]} names
 * @param {string | undefined} chosen
 * @param {(name: string) => void} choose
 */
export function chips(group, names, chosen, choose) {
  let buttons = [...group.querySelectorAll("button")];
  if (buttons.length !== names.length || buttons.some((button, index) => button.value !== names[index])) {
    buttons = names.map((value) => make("button", { value }, spaced(value)));
    group.replaceChildren(...buttons);
  }
  for (const button of buttons) {
    button.setAttribute("aria-pressed", String(button.value === chosen));
    button.onclick = () => choose(button.value);
  }
}

/**
 * @param {string} name
 * @param {{ min: number, max: number, value: number, isLogarithmic?: boolean }} range
 * @param {(value: number) => void} change Called when the slider is let go.
 */
export function slider(name, { min, max, value, isLogarithmic }, change) {
  const [to, from] = isLogarithmic ? [Math.log, Math.exp] : [Number, Number];
  // A round step, of which the range holds between 40 and 400.
  const step = isLogarithmic ? "any" : String(10 ** Math.floor(Math.log10((max - min) / 40 || 1)));
  const input = make("input", { type: "range", min: String(to(min)), max: String(to(max)), step });
  input.value = String(to(value));
  const output = make("output", {}, String(value));
  const rounded = (/** @type {number} */ exact) => Number(exact.toPrecision(isLogarithmic ? 2 : 6));
  const read = () => Math.min(Math.max(rounded(from(input.valueAsNumber)), min), max);
  input.oninput = () => (output.value = String(read()));
  input.onchange = () => change(read());
  return make("label", { className: "slider" }, make("span", { title: name }, spaced(name)), input, output);
}

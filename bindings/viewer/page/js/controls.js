// Turns the mouse, fingers and held keys into moves of the camera, and hands edit mode its touches.

/** @import { Session } from "./session.js" */

/** These are in CSS pixels. */
const PIXELS_PER_SECOND = 800;
const PIXELS_PER_NOTCH = 100;
/** A finger that has moved less may be the first of two. */
const TAP_PIXELS = 10;
const LINES_PER_NOTCH = 3;
const SHIFT_FACTOR = 4;
const DOUBLINGS_PER_SECOND = 2;
const DOUBLINGS_PER_NOTCH = 0.3;
/** A pinch on a touchpad comes as small turns of the wheel, with Ctrl. */
const PINCH_FACTOR = 5;
const MOST_NOTCHES = 3;
/** The wheel's zoom eases in over about this long. */
const EASE_SECONDS = 0.07;
const HELD_KEYS = /^(Key[WASDQE]|Arrow\w+)$/;

/** @typedef {[number, number]} Point The canvas's pixels, from its middle. */

/**
 * @typedef {object} Editing
 * @property {boolean} isOn
 * @property {(point: Point, erases: boolean) => void} touch
 */

/** @param {KeyboardEvent} event Whether it is meant for a field, a slider or a dialog. */
export function isForForm({ target, code }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("[type=range], [type=checkbox], select")) return !/^(Key|Digit|Numpad\d|F1$)/.test(code);
  return target.closest("input, dialog") !== null;
}

export class Controls {
  /**
   * Where the mouse is, unless it is away.
   * @type {Point | undefined}
   */
  pointer;
  /** @type {Map<number, Point>} */
  #pressed = new Map();
  /** @type {"pan" | "edit" | "erase" | "undecided" | undefined} */
  #gesture;
  /** @type {Set<string>} */
  #held = new Set();
  /**
   * Keys pressed since the last frame. They count for it even if they are up again.
   * @type {Set<string>}
   */
  #tapped = new Set();
  #isFast = false;
  #doublingsLeft = 0;

  /**
   * @param {Session} session
   * @param {Editing} editing
   */
  constructor(session, editing) {
    this.session = session;
    this.editing = editing;
    const { element } = session.stage;
    element.onpointerdown = (event) => this.#press(event);
    element.onpointermove = (event) => this.#move(event);
    element.onpointerup = element.onpointercancel = (event) => this.#release(event);
    element.onpointerleave = () => (this.pointer = undefined);
    element.oncontextmenu = (event) => event.preventDefault();
    element.addEventListener("wheel", (event) => this.#turn(event), { passive: false });
    addEventListener("keydown", (event) => this.#key(event));
    addEventListener("keyup", (event) => this.#key(event));
    addEventListener("blur", () => this.#held.clear());
  }

  /** @param {number} seconds Applies the keys and the wheel for so long. */
  steer(seconds) {
    const { viewer, stage } = this.session;
    const down = (/** @type {string[]} */ ...keys) =>
      Number(keys.some((key) => this.#held.has(key) || this.#tapped.has(key)));
    const speed = seconds * (this.#isFast ? SHIFT_FACTOR : 1);
    const x = down("KeyD", "ArrowRight") - down("KeyA", "ArrowLeft");
    const y = down("KeyS", "ArrowDown") - down("KeyW", "ArrowUp");
    const pixels = (PIXELS_PER_SECOND * stage.density * speed) / Math.hypot(x, y);
    if (x || y) viewer.pan(x * pixels, y * pixels);

    const share = Math.abs(this.#doublingsLeft) < 1e-3 ? 1 : 1 - Math.exp(-seconds / EASE_SECONDS);
    const doublings = this.#doublingsLeft * share + (down("KeyE") - down("KeyQ")) * DOUBLINGS_PER_SECOND * speed;
    if (doublings) viewer.zoomBy(2 ** doublings, ...(this.pointer ?? [0, 0]));
    this.#doublingsLeft *= 1 - share;
    this.#tapped.clear();
    // The world has moved under a button that is held.
    if (x || y) this.#touch();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    this.#isFast = event.shiftKey;
    this.#held.delete(event.code);
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    // macOS reports no release of a key while Command is down.
    if (!isPlain) this.#held.clear();
    if (event.type === "keydown" && isPlain && HELD_KEYS.test(event.code) && !isForForm(event)) {
      event.preventDefault();
      this.#held.add(event.code);
      this.#tapped.add(event.code);
    }
  }

  /** @param {WheelEvent} event */
  #turn(event) {
    event.preventDefault();
    const notches = event.deltaY / (event.deltaMode === event.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH : LINES_PER_NOTCH);
    const scaled = notches * (event.ctrlKey ? PINCH_FACTOR : 1);
    this.#doublingsLeft -= DOUBLINGS_PER_NOTCH * Math.min(Math.max(scaled, -MOST_NOTCHES), MOST_NOTCHES);
    this.pointer = this.#pointOf(event);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #pointOf({ clientX, clientY }) {
    const { element, density } = this.session.stage;
    return [(clientX - element.clientWidth / 2) * density, (clientY - element.clientHeight / 2) * density];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (!this.session.isOpen) return;
    this.session.stage.element.setPointerCapture(event.pointerId);
    this.session.viewer.lift();
    this.#pressed.set(event.pointerId, this.#pointOf(event));
    if (!this.editing.isOn || this.#pressed.size > 1 || event.button === 1) this.#gesture = "pan";
    else if (event.pointerType === "touch") this.#gesture = "undecided";
    else this.#gesture = event.button === 2 ? "erase" : "edit";
    this.#touch();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [from, to] = [this.#pressed.get(event.pointerId), this.#pointOf(event)];
    if (event.pointerType !== "touch") this.pointer = to;
    if (!from) return;
    if (this.#gesture === "undecided") {
      if (Math.hypot(to[0] - from[0], to[1] - from[1]) < TAP_PIXELS * this.session.stage.density) return;
      this.#gesture = "edit";
      this.#touch();
    }
    const before = grip([...this.#pressed.values()]);
    this.#pressed.set(event.pointerId, to);
    if (this.#gesture !== "pan") return this.#touch();
    const after = grip([...this.#pressed.values()]);
    this.session.viewer.pan(before.x - after.x, before.y - after.y);
    if (before.spread && after.spread) this.session.viewer.zoomBy(after.spread / before.spread, after.x, after.y);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#pressed.has(event.pointerId)) return;
    if (this.#gesture === "undecided" && event.type === "pointerup") {
      this.#gesture = "edit";
      this.#touch();
    }
    this.#pressed.delete(event.pointerId);
    this.session.viewer.lift();
    if (this.#pressed.size === 0) this.#gesture = undefined;
  }

  #touch() {
    const [point] = this.#pressed.values();
    if (this.#gesture === "edit" || this.#gesture === "erase") this.editing.touch(point, this.#gesture === "erase");
  }
}

/**
 * The middle of some points, and their mean distance from it.
 * @param {Point[]} points
 */
function grip(points) {
  const mean = (/** @type {(point: Point) => number} */ of) =>
    points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [x, y] = [mean((point) => point[0]), mean((point) => point[1])];
  return { x, y, spread: mean((point) => Math.hypot(point[0] - x, point[1] - y)) };
}

// Turns the mouse, fingers and held keys into moves of the camera, and hands edit mode its touches.

import { toast } from "./notices.js";

/** @import { Keys } from "../wasm/tileloom_viewer.js" */
/** @import { Session } from "./session.js" */

/** These are in CSS pixels. */
const PIXELS_PER_NOTCH = 100;
/** A finger that has moved less may be the first of two, and a button that has is making a click. */
const TAP_PIXELS = 10;
const LINES_PER_NOTCH = 3;
/** A pinch on a touchpad comes as small turns of the wheel, with Ctrl. */
const PINCH_FACTOR = 5;
const MOST_NOTCHES = 3;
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
  /** @type {"pan" | "look" | "edit" | "erase" | "undecided" | undefined} */
  #gesture;
  /** @type {Set<string>} */
  #held = new Set();
  /**
   * Keys pressed since the last frame. They count for it even if they are up again.
   * @type {Set<string>}
   */
  #tapped = new Set();
  #isFast = false;
  /** How far the pointers have moved since the last was pressed, in the canvas's pixels. */
  #travel = 0;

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
    const { viewer } = this.session;
    const down = (/** @type {string} */ key) => Number(this.#held.has(key) || this.#tapped.has(key));
    const axis = (/** @type {string} */ less, /** @type {string} */ more) => down(more) - down(less);
    // On foot, a second finger walks forward.
    const forward = viewer.isWalking() && this.#pressed.size > 1 ? -1 : axis("KeyW", "KeyS");
    /** @type {Keys} */
    const keys = {
      wasd: [axis("KeyA", "KeyD"), forward],
      arrows: [axis("ArrowLeft", "ArrowRight"), axis("ArrowUp", "ArrowDown")],
      zoom: axis("KeyQ", "KeyE"),
      isFast: this.#isFast,
    };
    toast(viewer.steer(keys, seconds, this.pointer?.[0], this.pointer?.[1]));
    this.#tapped.clear();
    // The world has moved under a button that is held.
    if ([...keys.wasd, ...keys.arrows].some(Boolean)) this.#touch();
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
    if (this.session.isOpen) this.session.viewer.roll(-Math.min(Math.max(scaled, -MOST_NOTCHES), MOST_NOTCHES));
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
    if (!this.session.isOpen || document.pointerLockElement) return;
    this.session.stage.element.setPointerCapture(event.pointerId);
    this.session.viewer.lift();
    this.#pressed.set(event.pointerId, this.#pointOf(event));
    this.#travel = 0;
    if (event.button === 2 && this.session.viewer.is3d()) this.#gesture = "look";
    else if (!this.editing.isOn || this.#pressed.size > 1 || event.button === 1) this.#gesture = "pan";
    else if (event.pointerType === "touch") this.#gesture = "undecided";
    else this.#gesture = event.button === 2 ? "erase" : "edit";
    this.#touch();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { density } = this.session.stage;
    if (document.pointerLockElement) {
      this.pointer = undefined;
      return this.session.viewer.look(event.movementX * density, event.movementY * density);
    }
    const [from, to] = [this.#pressed.get(event.pointerId), this.#pointOf(event)];
    if (event.pointerType !== "touch") this.pointer = to;
    if (!from) return;
    if (this.#gesture === "undecided") {
      if (Math.hypot(to[0] - from[0], to[1] - from[1]) < TAP_PIXELS * density) return;
      this.#gesture = "edit";
      this.#touch();
    }
    const before = grip([...this.#pressed.values()]);
    this.#pressed.set(event.pointerId, to);
    this.#travel += Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (this.#gesture === "look") this.session.viewer.look(to[0] - from[0], to[1] - from[1]);
    else if (this.#gesture === "pan") this.#pan(before, grip([...this.#pressed.values()]));
    else this.#touch();
  }

  /**
   * In 3D, two fingers also twist the view, and tilt it unless they are the only way to move it.
   * @param {ReturnType<typeof grip>} before
   * @param {ReturnType<typeof grip>} after
   */
  #pan(before, after) {
    const { viewer } = this.session;
    const arePair = before.spread > 0 && after.spread > 0 && !viewer.isWalking();
    if (arePair && viewer.is3d() && !this.editing.isOn) viewer.look(0, after.y - before.y);
    else viewer.drag(before.x, before.y, after.x, after.y);
    if (!arePair) return;
    viewer.zoomBy(after.spread / before.spread, after.x, after.y);
    viewer.turn(before.degrees - after.degrees);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#pressed.has(event.pointerId)) return;
    if (this.#gesture === "undecided" && event.type === "pointerup") {
      this.#gesture = "edit";
      this.#touch();
    }
    if (this.#gesture === "look" && this.editing.isOn && this.#travel < TAP_PIXELS * this.session.stage.density) {
      this.#gesture = "erase";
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
 * The middle of some points, their mean distance from it, and the direction from there to the first.
 * @param {Point[]} points
 */
function grip(points) {
  const mean = (/** @type {(point: Point) => number} */ of) =>
    points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [x, y] = [mean((point) => point[0]), mean((point) => point[1])];
  const degrees = (Math.atan2(points[0][1] - y, points[0][0] - x) * 180) / Math.PI;
  return { x, y, spread: mean((point) => Math.hypot(point[0] - x, point[1] - y)), degrees };
}

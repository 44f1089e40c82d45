// Switches between 2D, 3D and walking, and holds the mouse during a walk.

import { byId } from "./dom.js";
import { toast } from "./notices.js";

/** @import { Editing } from "./controls.js" */
/** @import { Session } from "./session.js" */

export class Views {
  /** Whether the keyboard has put the focus where it is, so that Tab should move that on. */
  #isTabbing = false;

  /**
   * @param {Session} session
   * @param {Editing} editing
   */
  constructor(session, editing) {
    this.session = session;
    this.editing = editing;
    byId("view-3d").onclick = () => session.isOpen && this.switchView();
    byId("walk").onclick = () => this.toggleWalking();
    session.stage.element.addEventListener("click", () => this.#holdMouse());
    addEventListener("focusin", ({ target }) => (this.#isTabbing = target instanceof Element && target.matches(":focus-visible")));
    addEventListener("focusout", () => (this.#isTabbing = false));
  }

  /** Whether Tab is for walking just now. */
  get takesTab() {
    return this.session.viewer.is3d() && !this.#isTabbing;
  }

  switchView() {
    const { viewer } = this.session;
    toast(viewer.switchView());
    if (viewer.is3d()) toast("Right drag or two fingers turn the view. Under Edit, a click forces a piece.");
  }

  toggleWalking() {
    this.session.viewer.toggleWalking();
    this.#holdMouse();
  }

  /** Call it in each frame. */
  show() {
    const { viewer } = this.session;
    for (const [id, isOn] of Object.entries({ "view-3d": viewer.is3d(), walk: viewer.isWalking() })) {
      if (byId(id).ariaPressed !== String(isOn)) byId(id).ariaPressed = String(isOn);
    }
    byId("walk").hidden = !viewer.is3d();
    if (document.pointerLockElement && !this.#wantsMouse) document.exitPointerLock();
  }

  get #wantsMouse() {
    return this.session.isOpen && this.session.viewer.isWalking() && !this.editing.isOn;
  }

  async #holdMouse() {
    if (!this.#wantsMouse || !matchMedia("(pointer: fine)").matches) return;
    try {
      await this.session.stage.element.requestPointerLock();
    } catch {
      toast("Drag to look around.");
    }
  }
}

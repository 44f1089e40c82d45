// Opens the world of the address, and keeps the address at what is shown.

import { formatLink, packEdits, parseLink, unpackEdits } from "./link.js";
import { during, messageOf, showError, toast } from "./notices.js";
import { fetchBundle } from "./site.js";

/** @import { Link } from "./link.js" */
/** @import { Session, Source, Start } from "./session.js" */

const DEFAULT_PACK = "overworld";
/** Safari refuses more than a few changes of the address in a second. */
const UPDATE_MS = 500;

/**
 * @param {Source} source
 * @param {Link} link
 * @returns {Promise<Start>}
 */
export async function startOf(source, { seed, preset, theme, knobs = [], edits, view }) {
  const world = edits === undefined ? undefined : await unpackEdits(edits);
  return { source, recipe: { seed, preset, theme, knobs, world }, view };
}

/**
 * @param {Session} session
 * @param {Link} link
 */
export function openBuiltIn(session, link) {
  const name = link.pack ?? DEFAULT_PACK;
  return session.open(async (signal) => {
    return startOf({ name, isBuiltIn: true, files: [await fetchBundle(name, link.generator, signal)] }, link);
  });
}

export class Address {
  /**
   * The link to a file that has to be dropped again.
   * @type {Link | undefined}
   */
  awaited;
  /** @type {{ edition: number, packed: Promise<string | undefined> } | undefined} */
  #edits;
  /** Whether the world is another than that of the address, to which Back should then lead. */
  #hasLeft = false;
  #following = 0;
  /**
   * A link that did not open stays in the address, to be mended or reloaded, for as long as the world's own is this.
   * @type {{ hash?: string } | undefined}
   */
  #refusal;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    session.addEventListener("world", () => (this.#hasLeft = true));
    session.addEventListener("choices", () => (this.#edits = undefined));
    addEventListener("hashchange", () => this.follow());
    addEventListener("beforeunload", (event) => session.hasUnkeptEdits && event.preventDefault());
    setInterval(() => this.update(), UPDATE_MS);
  }

  /** A bad link leaves the last world, or else gives the default one. */
  follow() {
    return during("Opening the world", async () => {
      this.#following++;
      this.#refusal = undefined;
      try {
        const link = parseLink(location.hash);
        if (link.file !== undefined) {
          this.awaited = link;
          throw new Error(`it shows the file \`${link.file}\`, which is not uploaded. Drop that here to see it`);
        }
        await openBuiltIn(this.session, link);
      } catch (error) {
        if (error instanceof DOMException && error.name === "AbortError") return;
        if (!this.session.isOpen) await openBuiltIn(this.session, {});
        this.#refusal = {};
        showError(`This link does not open: ${messageOf(error)}`);
      } finally {
        this.#following--;
        this.#hasLeft = false;
      }
    });
  }

  /** Returns whether the address holds all the edits. */
  async update() {
    const { session } = this;
    if (!session.isOpen || this.#following > 0) return false;
    const { viewer, source } = session;
    const [edition, hasEdits] = [viewer.edition(), viewer.editCount() > 0];
    if (this.#edits?.edition !== edition) {
      // A height map is a file of its own.
      const fits = hasEdits && source.files.length === 1;
      this.#edits = { edition, packed: fits ? packEdits(viewer.worldFile(false)) : Promise.resolve(undefined) };
    }
    const own = this.#edits;
    const edits = await own.packed;
    if (this.#edits !== own || this.#following > 0) return false;

    const { generator, preset, seed, theme, themes, knobs } = viewer.choices();
    const hash = formatLink({
      ...(source.isBuiltIn ? { pack: source.name, generator } : { file: source.name }),
      preset,
      seed,
      theme: themes.length > 1 ? theme : undefined,
      knobs: knobs.filter((knob) => knob.value !== knob.default).map((knob) => [knob.name, knob.value]),
      view: viewer.view(),
      edits,
    });
    if (this.#refusal && (this.#refusal.hash ??= hash) !== hash) this.#refusal = undefined;
    if (!this.#refusal && hash !== location.hash) history[this.#hasLeft ? "pushState" : "replaceState"](null, "", hash);
    this.#hasLeft = false;
    if (edits !== undefined) session.keptEdition = edition;
    return edits !== undefined || !hasEdits;
  }

  async copy() {
    this.#refusal = undefined;
    const hasAllEdits = await this.update();
    const { isBuiltIn, name } = this.session.source;
    try {
      await navigator.clipboard.writeText(location.origin + location.pathname + location.hash);
    } catch {
      return toast("The browser keeps its clipboard to itself. Copy the link from the address bar.");
    }
    const lacks = hasAllEdits ? "" : " Your edits are too many for it, so export the world file too.";
    toast(`The link is copied.${isBuiltIn ? "" : ` Whoever opens it needs ${name} too.`}${lacks}`);
  }
}

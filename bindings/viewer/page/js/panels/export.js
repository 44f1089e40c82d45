// The panel that downloads a region, the world file or the bundle.

import { element, make } from "../dom.js";
import { runJob } from "../jobs.js";
import { clearError, during, toast } from "../notices.js";

/** @import { Session } from "../session.js" */

/** A far view is cut to this many cells a side. */
const MOST_VIEW_SIDE = 256;
/** A browser may read a download's bytes some time after it has begun. */
const KEEP_MS = 60_000;

export class ExportPanel {
  #region = ["x", "y", "width", "height"].map((name) => element(`region-${name}`, HTMLInputElement));
  #followsView = element("follows-view", HTMLInputElement);

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const format = element("format", HTMLSelectElement);
    const region = element("region", HTMLFieldSetElement);
    format.onchange = () => (region.hidden = region.disabled = ["world", "tileloom"].includes(format.value));
    for (const input of this.#region) input.onfocus = () => (this.#followsView.checked = false);
    element("export-form", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      this.download(format.value);
    };
  }

  followView() {
    if (!this.#followsView.checked) return;
    for (const [index, cells] of this.session.viewer.regionInView(MOST_VIEW_SIDE).entries()) {
      if (this.#region[index].valueAsNumber !== cells) this.#region[index].valueAsNumber = cells;
    }
  }

  /** @param {string} format */
  download(format) {
    const { session } = this;
    const cancel = new AbortController();
    const work = async () => {
      const { viewer, source: { files, isBuiltIn } } = session;
      const [recipe, edition] = [{ files, isBuiltIn, world: viewer.worldFile(true) }, viewer.edition()];
      const [x, y, width, height] = this.#region.map((input) => input.valueAsNumber || 0);
      const { path, bytes } = await runJob("exportFile", { recipe, format, region: [x, y, width, height] }, cancel.signal);
      const href = URL.createObjectURL(new Blob([bytes]));
      make("a", { href, download: path }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
      if (format === "world" && session.viewer === viewer) session.keptEdition = edition;
      toast(`Downloaded ${path}`);
    };
    clearError();
    return during("Exporting", work, () => cancel.abort());
  }
}

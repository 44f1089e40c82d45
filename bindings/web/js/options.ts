// Checks a world's options, and writes them as the module reads them.

import * as check from "./checks.js";
import type { LoadOptions, WorldOptions } from "./types.js";

/** With 16 layers these take 544 MiB, of the 4 GiB that a module can have. */
const MAX_POOL_CHUNKS = 16_384;

function pool(chunks: number | undefined): number | undefined {
  return check.optional(chunks, (given) => check.whole("poolChunks", given, 1, MAX_POOL_CHUNKS));
}

export function forNew(options: WorldOptions): string {
  check.object("options", options, ["seed", "preset", "knobs", "theme", "level", "poolChunks"]);
  const knobs = Object.entries(check.object("knobs", options.knobs ?? {}));
  return JSON.stringify({
    seed: check.optional(options.seed, check.seed),
    preset: check.optional(options.preset, (name) => check.text("preset", name)),
    knobs: Object.fromEntries(knobs.map(([name, value]) => [name, check.real(name, value)])),
    theme: check.optional(options.theme, (name) => check.text("theme", name)),
    level: check.optional(options.level, (level) => {
      const { region, edge } = check.object("level", level, ["region", "edge"]);
      return [check.rect(region), check.text("edge", edge)];
    }),
    poolChunks: pool(options.poolChunks),
  });
}

export function forSaved(options: LoadOptions): string {
  const { acceptChanges = false, poolChunks } = check.object("options", options, ["acceptChanges", "poolChunks"]);
  return JSON.stringify({ acceptChanges: check.flag("acceptChanges", acceptChanges), poolChunks: pool(poolChunks) });
}

// `check` runs the tests in an empty folder, with the packages installed there.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The folder of `check`. */
export const WEB = process.env.TILELOOM_WEB;

/** Runs the command line, and returns what it prints. */
export function cli(...words) {
  return execFileSync(`${WEB}/cli`, words.map(String), { encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}

export function bundlePath(name) {
  return fileURLToPath(import.meta.resolve(`tileloom-packs/${name}.tileloom`));
}

/** What `tileloom generate` makes of a region, as JSON. */
export function native({ x, y, width, height }, ...words) {
  return JSON.parse(cli("generate", ...words, "--solver=cpu", `--region=${x},${y},${width},${height}`, "-o", "-"));
}

/** The lines of `tests/frozen/built_in.txt`. */
export function frozenLines() {
  return readFileSync(`${WEB}/../../tests/frozen/built_in.txt`, "utf8").trim().split("\n");
}

export function frozenPacks() {
  return [...new Set(frozenLines().map((line) => line.split(" ")[0]))];
}

/** Writes a pack's first version for generator 1, and returns the file's name. */
export function firstBundle(name) {
  cli("bundle", `${name}@1`, "--generator=1", "--force", "-o", `${name}-1.tileloom`);
  return `${name}-1.tileloom`;
}

import type { ChunkEvent } from "./types.js";

/** In the module's order. */
const TYPES = ["ready", "changed", "dropped"] as const;

/** Joins the events of several steps into at most one for each chunk, which tells what it has come to. */
export class Events {
  readonly #byChunk = new Map<string, ChunkEvent>();

  add(numbers: Int32Array): void {
    for (let at = 0; at < numbers.length; at += 3) {
      const event = { type: TYPES[numbers[at]], x: numbers[at + 1], y: numbers[at + 2] };
      const key = `${event.x},${event.y}`;
      const earlier = this.#byChunk.get(key);
      if (!earlier) {
        this.#byChunk.set(key, event);
      } else if (earlier.type !== "ready") {
        earlier.type = event.type === "dropped" ? "dropped" : "changed";
      } else if (event.type === "dropped") {
        this.#byChunk.delete(key);
      }
    }
  }

  list(): ChunkEvent[] {
    return [...this.#byChunk.values()];
  }
}

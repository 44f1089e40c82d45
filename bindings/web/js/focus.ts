import type * as wasm from "../wasm/tileloom_web.js";
import * as check from "./checks.js";
import { Resource } from "./resource.js";
import type { World } from "./world.js";

/** Keeps the chunks around a cell resident, until it is freed. It comes from `World.addFocus`. */
export class Focus extends Resource {
  readonly #world: World;

  /** @internal */
  constructor(raw: wasm.Focus, world: World) {
    super(raw);
    this.#world = world;
  }

  /** Moves it to a cell. Chunks ahead of its motion load first. */
  move(x: number, y: number): void {
    this.#world.raw.move_focus(this.handle("Focus"), check.cell("x", x), check.cell("y", y));
  }

  /** Removes it. Its chunks are dropped unless another focus holds them. */
  override free(): void {
    if (!this.isFreed && !this.#world.isFreed) this.#world.raw.remove_focus(this.handle("Focus"));
    super.free();
  }
}

/// <reference lib="esnext.disposable" preserve="true" />

/** Holds memory in the WebAssembly module. The garbage collector frees it too, but maybe much later. */
export abstract class Resource {
  #handle: { free(): void } | undefined;

  protected constructor(handle: { free(): void }) {
    this.#handle = handle;
  }

  /** Whether it has been freed, after which its methods throw. */
  get isFreed(): boolean {
    return !this.#handle;
  }

  /** Gives its memory back. A second call does nothing. */
  free(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  /** Frees it at the end of a block with `using`. */
  [Symbol.dispose](): void {
    this.free();
  }

  /** @internal */
  protected handle<T>(kind: string): T {
    if (!this.#handle) throw new Error(`this ${kind} has been freed`);
    return this.#handle as T;
  }
}

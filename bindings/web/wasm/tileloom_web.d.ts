/* tslint:disable */
/* eslint-disable */

export class Atlas {
    free(): void;
    [Symbol.dispose](): void;
    cell_at(x: number, y: number): string;
    describe(): string;
    /**
     * The items' sprites, passes, layers, the x and y of their cells, and the bits of their x, y, scales, feet, reds,
     * greens and blues: twelve columns, one after the other.
     */
    draw_list(world: World, x: number, y: number): Int32Array | undefined;
    constructor(world: World);
    page(index: number): Uint8Array;
    pixel_of(x: number, y: number): Float64Array;
}

export class Focus {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
}

export class Pack {
    free(): void;
    [Symbol.dispose](): void;
    describe(): string;
    neighbours(x: number, y: number, half: string): string;
    constructor(bundle: Uint8Array | number[]);
}

export class TileMap {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    collision_rects(): string;
    /**
     * The tile ids of each layer in turn.
     */
    planes(): Uint16Array;
    tile(x: number, y: number, half: string): string | undefined;
}

export class World {
    free(): void;
    [Symbol.dispose](): void;
    add_focus(x: number, y: number, radius: number): Focus;
    add_route(kind: string, x: number, y: number, to_x: number, to_y: number, tile?: string | null): void;
    biome(x: number, y: number): string | undefined;
    choices(): string;
    chunks(): string;
    collision_rects(x: number, y: number): string | undefined;
    edition(): number;
    field(name: string, x: number, y: number): number | undefined;
    generate(region: string): TileMap;
    group_edits(grouped: boolean): void;
    is_settled(): boolean;
    is_solid(x: number, y: number): boolean | undefined;
    misfits(): string;
    move_focus(focus: Focus, x: number, y: number): void;
    nearest_biome(name: string, x: number, y: number): string | undefined;
    nearest_sites(kind: string, x: number, y: number, count: number): string;
    constructor(pack: Pack, options: string, saved?: string | null);
    /**
     * Paints the biome of this name or, with `by`, raises that field.
     */
    paint(x: number, y: number, radius: number, name: string, by?: number | null): void;
    pin(x: number, y: number, tile: string): void;
    /**
     * The tile ids of each layer in turn.
     */
    planes(x: number, y: number): Uint16Array | undefined;
    queue_pin(x: number, y: number, tile: string): void;
    redo(): boolean;
    remove_focus(focus: Focus): void;
    rivers(region: string): string;
    roads(region: string): string;
    save(): string;
    set(x: number, y: number, tile: string): void;
    set_knob(name: string, value: number): void;
    set_preset(name: string): void;
    set_seed(seed: string): void;
    set_theme(name: string): void;
    /**
     * Leaves its events for the next step.
     */
    settle(): void;
    sites(region: string): string;
    spawn_and_exit(): string | undefined;
    /**
     * Solves a few blocks. Each event is three numbers: 0 for ready, 1 for changed or 2 for dropped, then its chunk.
     */
    step(): Int32Array;
    take_refused_pins(): string;
    tile(x: number, y: number, half: string): string | undefined;
    undo(): boolean;
    unpin(x: number, y: number): boolean;
    unset(x: number, y: number): boolean;
}

export function start(): void;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbindgen_externrefs: WebAssembly.Table;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;

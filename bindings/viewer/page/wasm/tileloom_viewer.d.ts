/* tslint:disable */
/* eslint-disable */
/**
 * A file in memory.
 */
export interface NamedFile {
    path: string;
    bytes: Uint8Array<ArrayBuffer>;
}

/**
 * A number that a user can set.
 */
export interface Knob {
    name: string;
    value: number;
    default: number;
    min: number;
    max: number;
}

/**
 * A tile that can be pinned.
 */
export interface PaletteTile {
    layer: string;
    tile: string;
    /**
     * What it is listed as. A border has none, and nor have the other parts of a prop.
     */
    label: string | undefined;
}

/**
 * All that a world is built from. The choices override those of the world file, as options do on the command line.
 */
export interface Recipe {
    /**
     * The bundle, and then any height map that the world file names.
     */
    files?: NamedFile[];
    /**
     * A world file names such a pack by its id, and any other by its bundle's path.
     */
    isBuiltIn?: boolean;
    /**
     * The text of a world file.
     */
    world?: string | undefined;
    seed?: string | undefined;
    preset?: string | undefined;
    theme?: string | undefined;
    knobs?: [string, number][];
}

/**
 * Files to open, and how.
 */
export interface OpenRequest {
    files?: NamedFile[];
    /**
     * The bundles of built-in packs, each under the name by which a pack extends it.
     */
    bases?: NamedFile[];
    /**
     * The file to open. Left out, it is the likeliest.
     */
    entry?: string | undefined;
    /**
     * These three are as on the command line.
     */
    wangset?: string | undefined;
    layout?: string | undefined;
    tileSize?: [number, number] | undefined;
}

/**
 * One image of an atlas, with straight alpha.
 */
export interface AtlasPage {
    size: [number, number];
    rgba: Uint8Array<ArrayBuffer>;
}

/**
 * The first frame of one variant of a tile.
 */
export interface Sprite {
    /**
     * `LAYER/TILE`.
     */
    name: string;
    page: number;
    rect: [number, number, number, number];
}

/**
 * The keys that are down, each axis from -1 to 1: right, down and inward.
 */
export type Keys = { wasd: [number, number]; arrows: [number, number]; zoom: number; isFast: boolean };

/**
 * The pictures of a pack in the present theme.
 */
export interface Pictures {
    pages: AtlasPage[];
    sprites: Sprite[];
    isPixelArt: boolean;
}

/**
 * What a click or a drag does.
 */
export type Tool = { kind: "pin"; layer: string; tile: string } | { kind: "erase" | "road" | "river" }
| { kind: "biome"; name: string; radius: number } | { kind: "raise"; field: string; by: number; radius: number };

/**
 * What a pack offers, and what is chosen.
 */
export interface Choices {
    description: string;
    generator: number;
    seed: string;
    preset: string;
    presets: string[];
    theme: string | undefined;
    themes: string[];
    knobs: Knob[];
    biomes: string[];
    fields: string[];
}

/**
 * What came of an `OpenRequest`.
 */
export interface Opened {
    /**
     * The files that could be opened, and the one that was tried.
     */
    entries: string[];
    entry: string;
    /**
     * Why it did not open, and the files that it names but that were not given.
     */
    error: string | undefined;
    missing: string[];
    /**
     * These two are a `Recipe`'s, but the bundle of a built-in pack is not among the files.
     */
    files: NamedFile[];
    world: string | undefined;
    /**
     * The built-in pack that a world file names, with its generator.
     */
    builtIn: [string, number] | undefined;
    warnings: string[];
}

/**
 * What edit mode draws over the world, in pixels from the middle of the view.
 */
export type Marks = Record<"pins" | "misfits" | "ends" | "outline" | "leash", [number, number][]>;

/**
 * What stands in a cell.
 */
export interface Stack {
    biome: string | undefined;
    terrain: string;
    objects: string[];
    /**
     * The id and the name of the tile in each layer, from the bottom up.
     */
    tiles: [number, string][];
}

/**
 * What to download.
 */
export interface ExportRequest {
    /**
     * Its world file holds all choices and edits.
     */
    recipe: Recipe;
    /**
     * The ending of a file: `tmx`, `tmj`, `png`, `json`, `csv`, `glb`, `world` or `tileloom`.
     */
    format: string;
    /**
     * x, y, width and height, in cells.
     */
    region: [number, number, number, number];
}

/**
 * Where the camera looks.
 */
export interface View {
    /**
     * The point in the middle, in cells.
     */
    at: [number, number];
    /**
     * CSS pixels to a cell, so that a link shows as much on any screen.
     */
    zoom: number;
    /**
     * Left out, it is in 3D if its pack is a kit, or if it has any of the next three.
     */
    is3d?: boolean;
    /**
     * These three are as on the command line.
     */
    heading?: number;
    tilt?: number;
    distance?: number;
}


/**
 * A canvas with a WebGPU device of its own.
 */
export class Screen {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Fails if the browser offers no device.
     */
    static open(canvas: HTMLCanvasElement): Promise<Screen>;
}

/**
 * A world and a camera. The CPU solves it until it is shown on a `Screen`.
 *
 * Pixels are those of the canvas, and count right and down from its middle.
 */
export class Viewer {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Whether the screen's device can take another frame. It fails once that is lost.
     */
    canRender(): boolean;
    /**
     * The x and y of the cell at some pixels. There is none in the sky.
     */
    cellAt(x: number, y: number): Int32Array | undefined;
    /**
     * What its pack offers, and what is chosen.
     */
    choices(): Choices;
    /**
     * How many chunks have been solved.
     */
    chunksSolved(): number;
    /**
     * Takes the land under some pixels to others. On foot, it looks around instead.
     */
    drag(from_x: number, from_y: number, to_x: number, to_y: number): void;
    /**
     * How much it has that only a world file can hold.
     */
    editCount(): number;
    /**
     * Grows with every edit, undo and redo.
     */
    edition(): number;
    /**
     * The x and y of the middle of the view in the atlas's pixels, and the canvas's pixels to one of those.
     */
    flatView(): Float64Array;
    /**
     * Whether it is in 3D, and not on its way back.
     */
    is3d(): boolean;
    /**
     * Whether it is on foot.
     */
    isWalking(): boolean;
    /**
     * Seven numbers for each sprite in a square, in drawing order: its position among the sprites, its x and y from
     * the square's corner, its scale, and the factors on its red, green and blue.
     */
    items(x: number, y: number, side: number): Float32Array;
    /**
     * Jumps to the next village or other site, and says what it found.
     */
    jump(): string;
    /**
     * Streams all that shows in a rectangle of the atlas's pixels.
     */
    keep(x: number, y: number, width: number, height: number): void;
    /**
     * Goes on with the CPU alone, in 2D, and keeps the choices and the edits.
     */
    leaveScreen(): void;
    /**
     * Ends a click or a drag, which is undone as one.
     */
    lift(): void;
    /**
     * Turns a 3D view as the mouse does that moves right and down by pixels.
     */
    look(x: number, y: number): void;
    /**
     * What to draw over the world, with the pointer at `x` and `y` unless it is away.
     */
    marks(tool: Tool, x?: number | null, y?: number | null): Marks;
    /**
     * Builds the world, and solves nothing yet.
     */
    constructor(recipe: Recipe);
    /**
     * Every tile, from the bottom layer up.
     */
    palette(): PaletteTile[];
    /**
     * The atlas.
     */
    pictures(): Pictures;
    /**
     * Returns whether there was anything to redo.
     */
    redo(): boolean;
    /**
     * The x, y, width and height of the cells in the 2D view, cut to `most_side` around the middle.
     */
    regionInView(most_side: number): Float64Array;
    /**
     * Draws a frame on the screen. Returns whether all that is in view is solved and painted.
     */
    render(seconds: number): boolean;
    /**
     * Takes the canvas's size, and its pixels to a CSS pixel.
     */
    resize(width: number, height: number, density: number): void;
    /**
     * A number that rises when an edit may have changed a square. There is none until the square is solved.
     */
    revision(x: number, y: number, side: number): number | undefined;
    /**
     * Zooms in by notches of the wheel, as it is steered.
     */
    roll(notches: number): void;
    /**
     * The value must lie in the knob's range.
     */
    setKnob(name: string, value: number): void;
    /**
     * One of its pack's.
     */
    setPreset(name: string): void;
    /**
     * A number or any text.
     */
    setSeed(seed: string): void;
    /**
     * One of its pack's. The atlas is then another.
     */
    setTheme(name: string): void;
    /**
     * Numbers past the camera's limits are kept within them. If a view cannot be shown in 3D, it is shown in 2D, and
     * this returns why.
     */
    setView(view: View): string | undefined;
    /**
     * From now on, `render` draws on this screen. With `solves`, its device runs the solver too.
     */
    showOn(screen: Screen, solves: boolean): void;
    /**
     * `gpu` or `cpu`.
     */
    solver(): string;
    /**
     * What stands in a cell, if it is readable.
     */
    stack(x: number, y: number): Stack | undefined;
    /**
     * Moves on by `seconds`, with the pointer at `x` and `y` unless it is away. Returns what to tell the user.
     */
    steer(keys: Keys, seconds: number, x?: number | null, y?: number | null): string | undefined;
    /**
     * Tilts up into 3D, or back down into 2D. If it cannot, it returns why.
     */
    switchView(): string | undefined;
    /**
     * Starts or ends a walk, in 3D.
     */
    toggleWalking(): void;
    /**
     * Applies one point of a click or a drag. Returns what to tell the user.
     */
    touch(tool: Tool, x: number, y: number): string | undefined;
    /**
     * Turns a 3D view to the right.
     */
    turn(degrees: number): void;
    /**
     * Returns whether there was anything to undo.
     */
    undo(): boolean;
    /**
     * Takes in what the solver has finished, and gives it more. Returns whether it has nothing left to do.
     */
    update(): boolean;
    /**
     * Where the camera looks.
     */
    view(): View;
    /**
     * Why the world may differ from the one in its world file.
     */
    warning(): string | undefined;
    /**
     * Has later updates make the cells around one readable, in place of those that were watched before.
     */
    watch(x: number, y: number, radius: number): void;
    /**
     * The text of its world file.
     */
    worldFile(with_view: boolean): string;
    /**
     * Multiplies the zoom, and keeps the point at `x` and `y` still.
     */
    zoomBy(factor: number, x: number, y: number): void;
}

/**
 * Exports a region, or a whole world as its world file or bundle. Several files come as a zip archive.
 */
export function exportFile(request: ExportRequest): NamedFile;

/**
 * Imports, compiles and bundles one of some files.
 */
export function openFiles(request: OpenRequest): Opened;

export function start(): void;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_screen_free: (a: number, b: number) => void;
    readonly __wbg_viewer_free: (a: number, b: number) => void;
    readonly exportFile: (a: any) => [number, number, number];
    readonly openFiles: (a: any) => [number, number, number];
    readonly screen_open: (a: any) => any;
    readonly start: () => void;
    readonly viewer_canRender: (a: number) => [number, number, number];
    readonly viewer_cellAt: (a: number, b: number, c: number) => [number, number];
    readonly viewer_choices: (a: number) => [number, number, number];
    readonly viewer_chunksSolved: (a: number) => number;
    readonly viewer_drag: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly viewer_editCount: (a: number) => number;
    readonly viewer_edition: (a: number) => number;
    readonly viewer_flatView: (a: number) => [number, number, number, number];
    readonly viewer_is3d: (a: number) => number;
    readonly viewer_isWalking: (a: number) => number;
    readonly viewer_items: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly viewer_jump: (a: number) => [number, number];
    readonly viewer_keep: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly viewer_leaveScreen: (a: number) => [number, number];
    readonly viewer_lift: (a: number) => void;
    readonly viewer_look: (a: number, b: number, c: number) => void;
    readonly viewer_marks: (a: number, b: any, c: number, d: number, e: number, f: number) => [number, number, number];
    readonly viewer_new: (a: any) => [number, number, number];
    readonly viewer_palette: (a: number) => [number, number, number, number];
    readonly viewer_pictures: (a: number) => [number, number, number];
    readonly viewer_redo: (a: number) => [number, number, number];
    readonly viewer_regionInView: (a: number, b: number) => [number, number];
    readonly viewer_render: (a: number, b: number) => [number, number, number];
    readonly viewer_resize: (a: number, b: number, c: number, d: number) => void;
    readonly viewer_revision: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly viewer_roll: (a: number, b: number) => void;
    readonly viewer_setKnob: (a: number, b: number, c: number, d: number) => [number, number];
    readonly viewer_setPreset: (a: number, b: number, c: number) => [number, number];
    readonly viewer_setSeed: (a: number, b: number, c: number) => void;
    readonly viewer_setTheme: (a: number, b: number, c: number) => [number, number];
    readonly viewer_setView: (a: number, b: any) => [number, number, number, number];
    readonly viewer_showOn: (a: number, b: number, c: number) => [number, number];
    readonly viewer_solver: (a: number) => [number, number];
    readonly viewer_stack: (a: number, b: number, c: number) => [number, number, number];
    readonly viewer_steer: (a: number, b: any, c: number, d: number, e: number, f: number, g: number) => [number, number, number, number];
    readonly viewer_switchView: (a: number) => [number, number];
    readonly viewer_toggleWalking: (a: number) => void;
    readonly viewer_touch: (a: number, b: any, c: number, d: number) => [number, number, number, number];
    readonly viewer_turn: (a: number, b: number) => void;
    readonly viewer_undo: (a: number) => [number, number, number];
    readonly viewer_update: (a: number) => [number, number, number];
    readonly viewer_view: (a: number) => [number, number, number];
    readonly viewer_warning: (a: number) => [number, number];
    readonly viewer_watch: (a: number, b: number, c: number, d: number) => void;
    readonly viewer_worldFile: (a: number, b: number) => [number, number, number, number];
    readonly viewer_zoomBy: (a: number, b: number, c: number, d: number) => void;
    readonly wasm_bindgen__convert__closures_____invoke__h0da1306bb848dc0c: (a: number, b: number, c: any) => [number, number];
    readonly wasm_bindgen__convert__closures_____invoke__h2f88dfe88d08b135: (a: number, b: number, c: any) => [number, number];
    readonly wasm_bindgen__convert__closures_____invoke__h6295a213d787afaf: (a: number, b: number, c: any, d: any) => void;
    readonly wasm_bindgen__convert__closures_____invoke__h84193c40950e2ddb: (a: number, b: number, c: any) => [number, number];
    readonly wasm_bindgen__convert__closures_____invoke__h9788f5767a3f7077: (a: number, b: number, c: any) => [number, number];
    readonly wasm_bindgen__convert__closures_____invoke__he39c12a370196ea7: (a: number, b: number, c: any) => [number, number];
    readonly wasm_bindgen__convert__closures_____invoke__h80b92cac1016406b: (a: number, b: number, c: any) => void;
    readonly wasm_bindgen__convert__closures_____invoke__hc90e00b587ca1de0: (a: number, b: number, c: any) => void;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_destroy_closure: (a: number, b: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __externref_drop_slice: (a: number, b: number) => void;
    readonly __wbindgen_start: () => void;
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

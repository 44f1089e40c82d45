export { Atlas } from "./atlas.js";
export { CHUNK_SIDE, WORLD_LIMIT } from "./checks.js";
export type { Focus } from "./focus.js";
export type { TileMap } from "./map.js";
export { init, memoryBytes, type Source } from "./module.js";
export { Pack } from "./pack.js";
export type * from "./types.js";
export { World } from "./world.js";

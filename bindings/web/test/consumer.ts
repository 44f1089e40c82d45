// A user of the package, whom `package.test.js` compiles and runs.

import { Atlas, Pack, World, type ChunkEvent, type DrawList } from "tileloom";
import meadow from "tileloom-packs/meadow";

export async function play(): Promise<{ events: ChunkEvent[]; list?: DrawList; terrain?: string; world: World }> {
  using pack = await Pack.load(meadow);
  using world = new World(pack, { seed: 42n, preset: pack.presets[1] });
  using atlas = new Atlas(world);
  using focus = world.addFocus(0, 0, 0);
  focus.move(3, 3);
  world.seed = 7;
  world.pin(3, 3, "water");
  const events = world.update(Infinity);
  return { events, list: atlas.drawList(world, 0, 0), terrain: world.tile(3, 3)?.terrain, world };
}

export function misuse(world: World): unknown[] {
  return [
    // @ts-expect-error A chunk may not be resident.
    world.tile(0, 0).solid,
    // @ts-expect-error A field needs an amount.
    world.paint(0, 0, 8, { field: "elevation" }),
    // @ts-expect-error The module's own objects are hidden.
    world.raw,
  ];
}

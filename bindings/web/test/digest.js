// The digests of `tests/suite/frozen.rs`. Pages and workers run this too, so it imports nothing.

const SAMPLES = [
  [1, -24, -24],
  [18446744073709551615n, -999_999_990, 73_010],
  ["far away", 1_073_741_770, -1_073_741_800],
];

function digest(map) {
  const { x, y, width, height } = map.region;
  let text = "";
  for (let at = 0; at < width * height; at++) {
    const { ids, names, biome } = map.tile(x + (at % width), y + Math.floor(at / width));
    text += `${ids.map((id, layer) => `${id} ${names[layer]},`).join("")}${biome ?? ""};`;
  }
  const step = (hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return new TextEncoder().encode(text).reduce(step, 0xcbf29ce484222325n).toString(16).padStart(16, "0");
}

/** A bundle's lines of `built_in.txt`. */
export async function digestLines({ Pack, World }, source) {
  const pack = await Pack.load(source);
  const world = new World(pack);
  const lines = pack.presets.map((preset) => {
    world.preset = preset;
    const digests = SAMPLES.map(([seed, x, y]) => {
      world.seed = seed;
      return digest(world.generate({ x, y, width: 48, height: 48 }));
    });
    return [pack.id, pack.version, preset, ...digests].join(" ");
  });
  world.free();
  return lines.sort();
}

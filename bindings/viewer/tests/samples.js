// Makes the files that tests drop.

const TILE = 8;

/** The 16 corner tiles of a red lake on green land, as a PNG. The bits of a tile's number say which corners are lake. */
export async function lakeSheet(page) {
  const paint = async (tile) => {
    const context = new OffscreenCanvas(4 * tile, 4 * tile).getContext("2d");
    for (let number = 0; number < 16; number++) {
      for (let corner = 0; corner < 4; corner++) {
        context.fillStyle = (number >> corner) & 1 ? "#d02030" : "#30a040";
        const [x, y] = [2 * (number % 4) + (corner % 2), 2 * (number >> 2) + (corner >> 1)];
        context.fillRect((x * tile) / 2, (y * tile) / 2, tile / 2, tile / 2);
      }
    }
    return new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer());
  };
  return Buffer.from(await page.evaluate(paint, TILE));
}

/** A Tiled tileset of that sheet, which it names by this path. */
export function lakeTileset(image, lake = "lake") {
  const wangTile = (_, number) => {
    const [topLeft, topRight, bottomLeft, bottomRight] = [0, 1, 2, 3].map((corner) => 1 + ((number >> corner) & 1));
    return `<wangtile tileid="${number}" wangid="0,${topRight},0,${bottomRight},0,${bottomLeft},0,${topLeft}"/>`;
  };
  return `<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="lakes" tilewidth="${TILE}" tileheight="${TILE}" tilecount="16" columns="4">
 <image source="${image}" width="${4 * TILE}" height="${4 * TILE}"/>
 <wangsets><wangset name="Ground" type="corner" tile="-1">
  <wangcolor name="land" color="#30a040" tile="-1" probability="1"/>
  <wangcolor name="${lake}" color="#d02030" tile="-1" probability="1"/>
  ${Array.from({ length: 16 }, wangTile).join("\n")}
 </wangset></wangsets>
</tileset>`;
}

/** A `.gltf` of a slab that fills a square cell, in one colour. */
export function slab(color) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => [(corner & 1) - 0.5, (corner >> 1) & 1 ? 0.25 : 0, (corner >> 2) - 0.5]);
  const faces = [[2, 6, 7, 3], [0, 1, 5, 4], [0, 2, 3, 1], [4, 5, 7, 6], [0, 4, 6, 2], [1, 3, 7, 5]];
  const vertices = faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]).flatMap((at) => corners.slice(3 * at, 3 * at + 3));
  const bytes = Buffer.from(new Float32Array(vertices).buffer);
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [...color, 1] } }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 36, type: "VEC3", min: [-0.5, 0, -0.5], max: [0.5, 0.25, 0.5] }],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }],
  });
}

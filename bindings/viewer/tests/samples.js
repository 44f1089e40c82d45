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

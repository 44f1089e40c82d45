// Gives Phaser a world's pictures and walls.

import Phaser from "phaser";
import type { Atlas, ChunkEvent, DrawList, World } from "tileloom";

/** One thing to draw, in pixels of the world. */
export interface Picture {
  texture: string;
  frame?: string;
  x: number;
  y: number;
  scale: number;
  tint: number;
  pass: number;
  foot: number;
}

export class Terrain {
  readonly walls: Phaser.Physics.Arcade.StaticGroup;
  /** In drawing order. Each frame fills them with what the camera sees, so their number does not grow with the world. */
  readonly images: Phaser.GameObjects.Image[] = [];
  private readonly chunks = new Map<string, { list: DrawList; walls: Phaser.GameObjects.Zone[] }>();

  constructor(
    private readonly scene: Phaser.Scene,
    private readonly world: World,
    private readonly atlas: Atlas,
  ) {
    this.walls = scene.physics.add.staticGroup();
    const textures = atlas.pages().map(({ width, height, rgba }, page) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      canvas.getContext("2d")?.putImageData(new ImageData(rgba, width), 0, 0);
      return scene.textures.addCanvas(`page ${page}`, canvas);
    });
    for (const { page, rect } of atlas.sprites.flatMap((sprite) => sprite.frames)) {
      textures[page]?.add(String(rect), 0, ...rect);
    }
  }

  /** Follows the events of `World.update`. */
  apply(events: ChunkEvent[]): void {
    const { world, atlas } = this;
    for (const { x, y } of events) {
      const key = `${x},${y}`;
      for (const wall of this.chunks.get(key)?.walls ?? []) wall.destroy();
      this.chunks.delete(key);
      const list = atlas.drawList(world, x, y);
      if (!list) continue;
      const walls = (world.collisionRects(x, y) ?? []).map((rect) => {
        const corner = atlas.pixelOf(rect.x, rect.y);
        const [width, height] = [rect.width * atlas.cellWidth, rect.height * atlas.cellHeight];
        return this.scene.add.zone(corner.x, corner.y, width, height).setOrigin(0);
      });
      this.walls.addMultiple(walls);
      this.chunks.set(key, { list, walls });
    }
  }

  /** Shows the world at a time, with `actors` among its trees. */
  draw(ms: number, actors: Picture[]): void {
    // Items of one cell keep their order, since the sort is stable.
    const pictures = [...this.visible(ms), ...actors].sort((a, b) => a.pass - b.pass || a.foot - b.foot);
    pictures.forEach(({ texture, frame, x, y, scale, tint }, at) => {
      this.images[at] ??= this.scene.add.image(0, 0, texture);
      this.images[at].setTexture(texture, frame).setOrigin(0).setPosition(x, y).setScale(scale).setTint(tint);
    });
    this.images.forEach((image, at) => image.setVisible(at < pictures.length));
  }

  private *visible(ms: number): Generator<Picture> {
    // The camera's view is of the last frame.
    const margin = 2 * this.atlas.cellWidth;
    const view = Phaser.Geom.Rectangle.Clone(this.scene.cameras.main.worldView);
    Phaser.Geom.Rectangle.Inflate(view, margin, margin);
    const shown = this.atlas.sprites.map((_, sprite) => this.atlas.frameAt(sprite, ms));
    for (const { list } of this.chunks.values()) {
      for (let at = 0; at < list.length; at++) {
        const { page, rect } = shown[list.sprite[at]];
        const x = list.origin.x + list.x[at];
        const y = list.origin.y + list.y[at];
        const scale = list.scale[at];
        if (x > view.right || y > view.bottom || x + scale * rect[2] < view.x || y + scale * rect[3] < view.y) continue;
        const tint = (byte(list.red[at]) << 16) | (byte(list.green[at]) << 8) | byte(list.blue[at]);
        const foot = list.origin.y + list.foot[at];
        yield { texture: `page ${page}`, frame: String(rect), x, y, scale, tint, pass: list.pass[at], foot };
      }
    }
  }
}

/** Phaser's tints can only darken. */
function byte(factor: number): number {
  return Math.round(255 * Math.min(factor, 1));
}

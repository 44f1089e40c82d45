// Paints the hero, and chooses each frame of the walk.

import type Phaser from "phaser";
import type { Atlas, Point } from "tileloom";
import type { Picture } from "./terrain.js";

/** How far each frame of the walk lifts the left foot, or else the right one. */
const STRIDES = [0, 5, 0, -5];
const FRAME_MS = 110;
const SIDES = ["down", "up", "left", "right"] as const;
/** The size of a frame, and the point between its feet, where 48 pixels are a cell. */
const [WIDTH, HEIGHT, FEET_Y, CELL] = [48, 68, 62, 48];

export function addHeroFrames(scene: Phaser.Scene): void {
  for (const side of SIDES) {
    STRIDES.forEach((stride, frame) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
      paint(canvas.getContext("2d") as CanvasRenderingContext2D, side, stride);
      scene.textures.addCanvas(`hero ${side} ${frame}`, canvas);
    });
  }
}

/** `x` and `y` are between the feet. */
export function heroPicture(x: number, y: number, facing: Point, ms: number, atlas: Atlas): Picture {
  const side = facing.x === 0 ? (facing.y < 0 ? "up" : "down") : facing.x < 0 ? "left" : "right";
  const scale = atlas.cellWidth / CELL;
  return {
    texture: `hero ${side} ${Math.floor(ms / FRAME_MS) % STRIDES.length}`,
    x: x - (scale * WIDTH) / 2,
    y: y - scale * FEET_Y,
    scale,
    tint: 0xffffff,
    pass: atlas.lastPass,
    foot: y,
  };
}

function paint(pen: CanvasRenderingContext2D, side: (typeof SIDES)[number], stride: number): void {
  const oval = (colour: string, x: number, y: number, across: number, down: number, isOutlined = true) => {
    pen.beginPath();
    pen.ellipse(WIDTH / 2 + x, y, across, down, 0, 0, 2 * Math.PI);
    pen.fillStyle = colour;
    pen.fill();
    if (isOutlined) pen.stroke();
  };
  pen.strokeStyle = "#2c2230";
  pen.lineWidth = 1.5;
  const turn = side === "left" ? -4 : side === "right" ? 4 : 0;
  const bob = stride === 0 ? 0 : -1.5;
  oval("#0004", 0, FEET_Y - 1, 14, 5, false);
  for (const sign of [-1, 1]) {
    oval("#5a3b2a", 5 * sign, 56 - Math.max(sign * stride, 0), 4, 6);
    oval("#f2c9a0", 12 * sign, 43 + (sign * stride) / 2, 3.5, 4);
  }
  oval("#c8443c", 0, 41 + bob, 11, 13);
  oval(side === "up" ? "#6b4226" : "#f2c9a0", 0, 23 + bob, 11, 10);
  if (side !== "up") for (const eye of [-4, 4]) oval("#2c2230", turn + eye, 25 + bob, 1.4, 2, false);
  oval("#e3be62", turn / 2, 15 + bob, 17, 5.5);
  oval("#edcf7e", turn / 2, 10.5 + bob, 9, 6.5);
}

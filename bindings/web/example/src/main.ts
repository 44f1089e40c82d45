// Walk through an endless world, and dig ponds in it.

import Phaser from "phaser";
import { Atlas, Pack, World, type Focus, type Point } from "tileloom";
import overworld from "tileloom-packs/overworld";
import { addHeroFrames, heroPicture } from "./hero.js";
import { Terrain } from "./terrain.js";

const CELLS_A_SECOND = 6;
/** Pixels of the screen to a cell. */
const ZOOM = 48;
const HELP = "Arrows or WASD walk. Space or a click digs a pond. Z undoes.";

const status = document.getElementById("status") as HTMLElement;
const world = new World(await Pack.load(overworld), { seed: new URLSearchParams(location.search).get("seed") ?? 7 });
const atlas = new Atlas(world);

class Walk extends Phaser.Scene {
  world = world;
  terrain!: Terrain;
  /** The hero's feet, which are all that collides. */
  feet!: Phaser.Physics.Arcade.Body;
  focus!: Focus;
  keys!: Record<string, Phaser.Input.Keyboard.Key>;
  facing = new Phaser.Math.Vector2(0, 1);
  /** Why the last pond could not be dug. */
  refusal = "";

  create(): void {
    addHeroFrames(this);
    this.terrain = new Terrain(this, world, atlas);
    const [village = { x: 0, y: 0 }] = world.nearestSites("village", 0, 0);
    this.focus = world.addFocus(village.x, village.y, 48);
    this.terrain.apply(world.update(Infinity));

    let x = village.x;
    while (world.isSolid(x, village.y)) x++;
    const [start, side] = [atlas.pixelOf(x, village.y), atlas.cellWidth];
    const zone = this.add.zone(start.x + side / 2, start.y + side / 2, 0.5 * side, 0.3 * side);
    this.feet = this.physics.add.existing(zone).body as Phaser.Physics.Arcade.Body;
    this.physics.add.collider(zone, this.terrain.walls);
    this.cameras.main.startFollow(zone).setZoom(ZOOM / side);

    const keyboard = this.input.keyboard as Phaser.Input.Keyboard.KeyboardPlugin;
    this.keys = keyboard.addKeys("W,A,S,D,UP,LEFT,DOWN,RIGHT") as typeof this.keys;
    keyboard.on("keydown-SPACE", () => this.dig(this.facing.clone().scale(2.5 * side).add(this.feet.center)));
    keyboard.on("keydown-Z", () => world.undo());
    this.input.on("pointerdown", (pointer: Phaser.Input.Pointer) => this.dig({ x: pointer.worldX, y: pointer.worldY }));
  }

  dig(pixel: Point): void {
    const cell = atlas.cellAt(pixel.x, pixel.y);
    world.queuePin(cell.x, cell.y, "water");
    this.refusal = "";
  }

  override update(ms: number): void {
    const held = (...names: string[]) => Number(names.some((name) => this.keys[name].isDown));
    const step = new Phaser.Math.Vector2(held("D", "RIGHT") - held("A", "LEFT"), held("S", "DOWN") - held("W", "UP"));
    const isWalking = step.length() > 0;
    if (isWalking) this.facing.copy(step.normalize());
    this.feet.velocity.copy(step.scale(CELLS_A_SECOND * atlas.cellWidth));

    const cell = atlas.cellAt(this.feet.center.x, this.feet.center.y);
    this.focus.move(cell.x, cell.y);
    this.terrain.apply(world.update());
    this.refusal = world.takeRefusedPins().at(-1)?.message ?? this.refusal;

    const hero = heroPicture(this.feet.center.x, this.feet.bottom, this.facing, isWalking ? ms : 0, atlas);
    this.terrain.draw(ms, [hero]);
    const text = `${cell.x}, ${cell.y}: ${world.biome(cell.x, cell.y)}\n${this.refusal || HELP}`;
    if (status.textContent !== text) status.textContent = text;
  }
}

const game = new Phaser.Game({
  scene: Walk,
  physics: { default: "arcade" },
  scale: { mode: Phaser.Scale.RESIZE },
  pixelArt: atlas.pixelArt,
  audio: { noAudio: true },
});
// For the browser's console, and for tests.
Object.assign(globalThis, { game });

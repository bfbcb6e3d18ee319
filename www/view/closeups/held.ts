// The closeups that a view holds, and how much of each it draws.

import type { Closeup, Region } from "../../library/index.js";
import { OBJECT_FIELDS } from "../batches.js";
import { DIRECTORY, MOST_LEVELS } from "../shaders/closeup.js";
import { Atlas, pictureCount, SLOTS } from "./atlas.js";
import type { Pyramid, Tile } from "./pyramid.js";
import { Sharpness } from "./sharpness.js";

export interface HeldTile {
  tile: Tile;
  slot: number;
  /** Its texels are on the GPU alone. */
  closeup: Omit<Closeup, "texels" | "objects" | "sets">;
  /** Those of each set, by its id, until an edit may have changed them. */
  objects: Map<number, Float32Array>;
  /** Its lowest and highest ground. */
  range: readonly [number, number];
}

export class Held {
  /** By their keys. The one that was wanted longest ago is first. */
  readonly tiles = new Map<number, HeldTile>();
  /** The time of each tile by its key, and 0 for one that is not held. */
  readonly builtAt: Uint32Array;
  /** Paint and a new look leave the heights as sharp as they were. */
  readonly sharpness: Record<"heights" | "materials", Sharpness>;
  readonly #pyramid: Pyramid;
  readonly #atlas: Atlas;
  readonly #freeSlots = Array.from({ length: SLOTS }, (_, slot) => slot);

  constructor(gl: WebGL2RenderingContext, pyramid: Pyramid) {
    this.#pyramid = pyramid;
    this.builtAt = new Uint32Array(pyramid.tileCount);
    this.sharpness = { heights: new Sharpness(pyramid, this.builtAt), materials: new Sharpness(pyramid, this.builtAt) };
    this.#atlas = new Atlas(gl, this.sharpness.heights);
  }

  get uniforms(): object {
    const { levels } = this.#pyramid;
    const lastOfLevel = new Float32Array(2 * MOST_LEVELS);
    lastOfLevel.set(levels.flatMap(({ width, height }) => [width - 1, height - 1]));
    return { ...this.#atlas.uniforms, levelCount: levels.length, lastOfLevel };
  }

  get hasWork(): boolean {
    return this.#maps.some((map) => map.hasWork);
  }

  get isFading(): boolean {
    return this.#maps.some((map) => map.isFading);
  }

  get #maps(): Sharpness[] {
    return Object.values(this.sharpness);
  }

  at(level: number, x: number, y: number): HeldTile | undefined {
    return this.tiles.get(this.#pyramid.tileAt(level, x, y).key);
  }

  regionOf(tile: Tile): Region {
    const { cellSize } = this.#pyramid.level(tile.level);
    const { column, row, width, height } = this.#pyramid.windowOf(tile);
    return { x: column * cellSize, y: row * cellSize, width: (width - 1) * cellSize, height: (height - 1) * cellSize };
  }

  /** Puts these last in line to be dropped. As each comes after the one above it, none will outlast that. */
  keep(wanted: Tile[]): void {
    for (const { key } of [...wanted].reverse()) {
      const held = this.tiles.get(key);
      if (held && this.tiles.delete(key)) this.tiles.set(key, held);
    }
  }

  /** Drops what must go before `closeup` can be added, and gives those tiles. Until `hasWork` ends, they are still drawn. */
  makeRoom(tile: Tile, closeup: Closeup): Tile[] {
    const hasOtherMaterials = pictureCount(closeup) !== this.#atlas.pictures;
    const isFull = this.#freeSlots.length === 0 && !this.tiles.has(tile.key);
    const dropped = [...this.tiles.values()].slice(0, hasOtherMaterials ? SLOTS : Number(isFull));
    for (const { tile, slot } of dropped) {
      this.tiles.delete(tile.key);
      this.#freeSlots.push(slot);
      this.#date(tile, 0);
    }
    return dropped.map(({ tile }) => tile);
  }

  add(tile: Tile, whole: Closeup, time: number): void {
    const { texels: _, objects, sets, ...closeup } = whole;
    const slot = this.tiles.get(tile.key)?.slot ?? (this.#freeSlots.pop() as number);
    if (pictureCount(whole) !== this.#atlas.pictures) this.#atlas.allocate(pictureCount(whole));
    this.#atlas.upload(tile, slot, whole);
    this.tiles.set(tile.key, { tile, slot, closeup, objects: bySet(objects, sets), range: rangeOf(closeup.heights) });
    this.#date(tile, time);
  }

  step(): void {
    this.#maps.find((map) => map.hasWork)?.step(performance.now());
  }

  /** With `isSudden`, new tiles are shown in full at once. */
  fade(isSudden: boolean): void {
    for (const map of this.#maps) map.fade(isSudden ? Infinity : performance.now());
  }

  /** Call before drawing. */
  send(): void {
    this.#atlas.send(this.sharpness.heights, DIRECTORY.heights);
    this.#atlas.send(this.sharpness.materials, DIRECTORY.materials);
  }

  dispose(): void {
    this.#atlas.dispose();
  }

  #date(tile: Tile, time: number): void {
    this.builtAt[tile.key] = time;
    for (const map of this.#maps) map.follow(tile);
  }
}

function bySet(objects: Float32Array, sets: Closeup["sets"]): Map<number, Float32Array> {
  let end = 0;
  return new Map(
    sets.map(([id, count]) => {
      end += OBJECT_FIELDS * count;
      return [id, objects.subarray(end - OBJECT_FIELDS * count, end)];
    }),
  );
}

function rangeOf(heights: Float32Array): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (const height of heights) {
    if (height < low) low = height;
    if (height > high) high = height;
  }
  return [low, high];
}

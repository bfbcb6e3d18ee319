// A large map's ground as it is drawn, for a walker's feet, the cursor and the objects.

import type { Region, Surface, Vector } from "../../library/index.js";
import { OBJECT_FIELDS } from "../batches.js";
import { along } from "../box.js";
import type { Held, HeldTile } from "./held.js";
import type { Pyramid } from "./pyramid.js";
import { between } from "./sharpness.js";

/** A ray steps by this share of its height above the ground, which is safe on slopes of up to 70°. */
const STEP_OF_CLEARANCE = 0.35;
/** It steps by at least this share of the way that it has come. */
const LEAST_STEP_OF_DISTANCE = 0.001;
const BISECTIONS = 16;

export class SharpGround {
  readonly #surface: Surface;
  readonly #pyramid: Pyramid;
  readonly #held: Held;

  constructor(surface: Surface, pyramid: Pyramid, held: Held) {
    this.#surface = surface;
    this.#pyramid = pyramid;
    this.#held = held;
  }

  /** As `heightBetween` in shaders/closeup.ts, at metres east and south. */
  heightAt(x: number, y: number): number {
    return this.#blendedHeight(this.#held.sharpness.heights.at(x, y), x, y);
  }

  /** In degrees, over the cells that are drawn there. None where only the overview is. */
  slopeAt(x: number, y: number): number | undefined {
    const reach = this.#sharpestAt(x, y)?.closeup.cellSize;
    if (!reach) return undefined;
    const east = this.heightAt(x + reach, y) - this.heightAt(x - reach, y);
    const south = this.heightAt(x, y + reach) - this.heightAt(x, y - reach);
    return (Math.atan(Math.hypot(east, south) / (2 * reach)) * 180) / Math.PI;
  }

  /** Far below any ground where it is dry. None where only the overview is drawn. */
  waterLevelAt(x: number, y: number): number | undefined {
    const closeup = this.#sharpestAt(x, y)?.closeup;
    if (!closeup) return undefined;
    const column = Math.round((x - closeup.x) / closeup.cellSize);
    const row = Math.round((y - closeup.y) / closeup.cellSize);
    const level = closeup.waterLevels[row * closeup.width + column] ?? Number.NaN;
    return Number.isNaN(level) ? -Infinity : level;
  }

  /** As the surface's, through no holes. A stroke under way has no closeups, and there the surface leaves it out. */
  castRay(origin: Vector, ray: Vector, [low, high]: readonly [number, number]): Vector | undefined {
    const rough = this.#surface.castRay(origin, ray, { solid: true });
    const isSharp = ([x, , z]: Vector) => this.#sharpestAt(x, z) !== undefined;
    const { width, height, cellSize } = this.#pyramid.level(0);
    const direction = along([0, 0, 0], ray, 1 / Math.hypot(...ray));
    const corner: Vector = [(width - 1) * cellSize, high, (height - 1) * cellSize];
    const [entry, exit] = crossing(origin, direction, [0, low - cellSize, 0], corner);
    const clearanceAt = (away: number) => {
      const [x, y, z] = along(origin, direction, away);
      return y - this.heightAt(x, z);
    };
    let above = entry;
    let away = entry;
    while (away <= exit) {
      const clearance = clearanceAt(away);
      if (clearance <= 0) break;
      if (away === exit) return undefined;
      above = away;
      const least = Math.max(cellSize / 2, LEAST_STEP_OF_DISTANCE * (away - entry));
      away = Math.min(exit, away + Math.max(least, STEP_OF_CLEARANCE * clearance));
    }
    // It misses the map, or meets a wall.
    if (away === entry) return rough;
    for (let round = 0; round < BISECTIONS; round++) {
      const middle = (above + away) / 2;
      if (clearanceAt(middle) > 0) above = middle;
      else away = middle;
    }
    const hit = along(origin, direction, away);
    return !isSharp(hit) && rough && !isSharp(rough) ? rough : hit;
  }

  /** As `Overview.objects`. Where no closeup has that set, they are those that `rough` gives. All stand on sharp ground. */
  objects(id: number, region: Region, rough: (region: Region) => Float32Array): Float32Array {
    const pieces = this.#pyramid.split(region).map((piece) => ({ piece, own: this.#ownObjects(id, piece) }));
    const hasOwn = pieces.some(({ own }) => own);
    const objects = hasOwn ? joined(pieces.map(({ piece, own }) => own ?? rough(piece))) : rough(region);
    for (let at = 0; at < objects.length; at += OBJECT_FIELDS) {
      const x = objects[at] ?? 0;
      const y = objects[at + 1] ?? 0;
      const sharpness = this.#held.sharpness.heights.comingAt(x, y);
      if (sharpness > 0) objects[at + 2] = this.#blendedHeight(sharpness, x, y);
    }
    return objects;
  }

  /** Those of the finest tile that has them. `piece` lies within one tile. */
  #ownObjects(id: number, { x, y, width, height }: Region): Float32Array | undefined {
    const tiles = this.#pyramid.levels.map((_, level) => this.#held.at(level, x + width / 2, y + height / 2));
    const all = tiles.map((tile) => tile?.objects.get(id)).find(Boolean);
    if (!all) return undefined;
    const within: Float32Array[] = [];
    for (let at = 0; at < all.length; at += OBJECT_FIELDS) {
      const east = (all[at] ?? 0) - x;
      const south = (all[at + 1] ?? 0) - y;
      if (east >= 0 && east < width && south >= 0 && south < height) within.push(all.subarray(at, at + OBJECT_FIELDS));
    }
    return joined(within);
  }

  #blendedHeight(sharpness: number, x: number, y: number): number {
    const coarser = Math.floor(sharpness);
    const height = this.#heightIn(coarser, x, y);
    if (sharpness === coarser) return height;
    return height + (this.#heightIn(coarser + 1, x, y) - height) * (sharpness - coarser);
  }

  #sharpestAt(x: number, y: number): HeldTile | undefined {
    const sharpness = Math.floor(this.#held.sharpness.heights.at(x, y));
    return sharpness > 0 ? this.#held.at(this.#pyramid.levels.length - sharpness, x, y) : undefined;
  }

  #heightIn(sharpness: number, x: number, y: number): number {
    if (sharpness === 0) return this.#surface.heightAt(x, y);
    const closeup = this.#held.at(this.#pyramid.levels.length - sharpness, x, y)?.closeup;
    if (!closeup) return this.#heightIn(sharpness - 1, x, y);
    return between(closeup.heights, closeup, (x - closeup.x) / closeup.cellSize, (y - closeup.y) / closeup.cellSize);
  }
}

/** How far along a ray it enters a box, and how far it leaves. It misses if that is less. */
function crossing(origin: Vector, direction: Vector, low: Vector, high: Vector): [number, number] {
  let entry = 0;
  let exit = Infinity;
  for (const axis of [0, 1, 2] as const) {
    const ends = [low[axis], high[axis]].map((side) => (side - origin[axis]) / (direction[axis] || Number.EPSILON));
    entry = Math.max(entry, Math.min(...ends));
    exit = Math.min(exit, Math.max(...ends));
  }
  return [entry, exit];
}

function joined(parts: Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

// Sorts a tile's objects into batches of neighbors, each of which is drawn as one instance.

import { clamp } from "../core/frame.js";
import type { Box } from "./box.js";
import { BATCH } from "./shaders/objects.js";

/** The numbers that `Overview.objects` gives for each. They go to the GPU as they are. */
export const OBJECT_FIELDS = 8;
const SCALE = 3;
const ROTATION = 4;
const KIND = 7;
/** A tile is sorted by so many cells each way. */
const CELLS = 8;
/** A prime above the size of a batch. Taken in steps of this, any first few of a batch are spread over it. */
const SHUFFLE = 37;
/** However it leans, no object reaches farther from its foot than so many of its heights. */
export const WIDEST = 1.3;

export interface Batch extends Box {
  /** Its place in its set's texture. */
  slot: number;
  count: number;
  /** In metres. */
  tallest: number;
  /** The square metres among its objects' feet. */
  area: number;
  /** From 0 to 1, by chance. */
  luck: number;
}

export interface Square {
  x: number;
  y: number;
  side: number;
}

/** The objects' indices, along a path that winds through the tile's cells. */
function windingOrder(objects: Float32Array, { x, y, side }: Square): number[] {
  const cells = Array.from({ length: CELLS ** 2 }, (): number[] => []);
  const cellAt = (metres: number) => clamp(Math.floor((metres / side) * CELLS), 0, CELLS - 1);
  for (let at = 0; at < objects.length; at += OBJECT_FIELDS) {
    const column = cellAt((objects[at] ?? 0) - x);
    const row = cellAt((objects[at + 1] ?? 0) - y);
    cells[row * CELLS + (row % 2 === 0 ? column : CELLS - 1 - column)]?.push(at / OBJECT_FIELDS);
  }
  return ([] as number[]).concat(...cells);
}

/** Makes a batch for each of `slots`. `heights` has each kind's, and in the texels an object's scale is its height. */
export function toBatches(objects: Float32Array, tile: Square, heights: readonly number[], slots: number[]) {
  const order = windingOrder(objects, tile);
  const texels = new Float32Array(slots.length * BATCH * OBJECT_FIELDS);
  const batches = slots.map((slot, index): Batch => {
    const first = index * BATCH;
    const count = Math.min(BATCH, order.length - first);
    const least = [Infinity, Infinity, Infinity, 0];
    const most = [-Infinity, -Infinity, -Infinity, 0];
    for (let member = 0; member < count; member++) {
      const from = OBJECT_FIELDS * (order[first + ((member * SHUFFLE) % count)] ?? 0);
      const to = OBJECT_FIELDS * (first + member);
      for (let field = 0; field < OBJECT_FIELDS; field++) texels[to + field] = objects[from + field] ?? 0;
      texels[to + SCALE] = (objects[from + SCALE] ?? 0) * (heights[objects[from + KIND] ?? 0] ?? 0);
      for (let field = 0; field <= SCALE; field++) {
        least[field] = Math.min(least[field] ?? 0, texels[to + field] ?? 0);
        most[field] = Math.max(most[field] ?? 0, texels[to + field] ?? 0);
      }
    }
    const [west = 0, north = 0, bottom = 0] = least;
    const [east = 0, south = 0, top = 0, tallest = 0] = most;
    const reach = WIDEST * tallest;
    return {
      low: [west - reach, bottom, north - reach],
      high: [east + reach, top + tallest, south + reach],
      slot,
      count,
      tallest,
      area: (east - west) * (south - north),
      luck: (texels[OBJECT_FIELDS * first + ROTATION] ?? 0) / 360,
    };
  });
  return { batches, texels };
}

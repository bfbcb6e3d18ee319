// Small sums on a map's frame.

import type { Frame } from "./types.js";

/** Samples along the longer side. */
export function sizeOf({ width, height }: Frame): number {
  return Math.max(width, height);
}

/** Metres from west to east, and from north to south. */
export function sidesOf({ width, height, cellSize }: Frame): [east: number, south: number] {
  return [(width - 1) * cellSize, (height - 1) * cellSize];
}

/** The longer side in metres. */
export function extentOf(frame: Frame): number {
  return Math.max(...sidesOf(frame));
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

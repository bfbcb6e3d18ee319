// Reads heightmap files.

import { engine, steady } from "./engine.js";

/** A file's own grid. `Terrain.from` makes a terrain of it. */
export interface Heightmap {
  width: number;
  height: number;
  /** Row by row, north row first. Voids are NaN. */
  heights: Float32Array;
  /** Fractions run from 0 to 1, and have no size in metres yet. */
  unit: "meter" | "fraction";
  /** Metres between samples, east and south. */
  cellSize?: [number, number];
  /** What the reader had to decide, in words for the user. */
  notes: string[];
}

/** Reads a PNG file at its full depth. `name` is used in messages. */
export function readHeightmap(
  bytes: Uint8Array | ArrayBuffer,
  { name = "the file" }: { name?: string } = {},
): Heightmap {
  const file = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (!(file instanceof Uint8Array)) {
    throw new Error(`bytes must be a Uint8Array or an ArrayBuffer, but is ${Object.prototype.toString.call(bytes)}`);
  }
  const [description, heights] = engine().read_heightmap(steady(file), String(name));
  return { ...JSON.parse(description), heights };
}

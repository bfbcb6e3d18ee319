// Turns the user's files into a terrain, in a worker.

import { encode } from "../../core/encode.js";
import { engine } from "../../core/engine.js";
import { describe, withQuestion } from "../../core/heightmap.js";
import {
  type Heightmap,
  type Placement,
  type Purpose,
  type ReadOptions,
  type TaskOptions,
  Terrain,
} from "../../library/index.js";
import { callAlone } from "../../worker/client.js";
import { pause } from "../../worker/pause.js";

const MOST_BYTES = 2 ** 30;
/** A picture gives no heights, so its white is set this many times lower than it is wide. */
export const EXTENT_OVER_RELIEF = 6;

/** What a heightmap becomes. */
export type Use = "project" | "layer" | "stamp" | "example" | "mask";

/** A control that wants a heightmap for itself. It must copy what it keeps. */
export interface Taker {
  use: Use;
  take(terrain: Terrain): void;
}

export interface Reading {
  terrain: Terrain;
  /** What the files said of themselves. */
  map: Omit<Heightmap, "heights">;
  /** Between the file's own samples. */
  cellSize: number;
  range: [number, number];
  /** Whether the file has its sea as level ground at 0 m. */
  hasFlatSea: boolean;
  notes: string[];
  preview: ImageData;
}

export interface ReadChoices {
  options: ReadOptions;
  placement: Placement;
  purpose: Purpose;
}

export async function bytesOfFiles(files: File[]): Promise<Uint8Array[]> {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    throw new Error(
      files.length > 1
        ? "cannot read the files: together they are larger than 1 GiB"
        : `cannot read ${files[0]?.name}: it is larger than 1 GiB`,
    );
  }
  return Promise.all(files.map(async (file) => new Uint8Array(await file.arrayBuffer())));
}

export async function readFiles(files: File[], choices: ReadChoices, task?: TaskOptions): Promise<Reading> {
  const { options, placement, purpose } = choices;
  const names = files.map(({ name }) => name);
  const contents = await bytesOfFiles(files);
  const read = callAlone("read_terrain", [contents, names, encode(options), encode(placement), encode(purpose)], task);
  return readingOf(await read.catch((error) => Promise.reject(withQuestion(error))));
}

export async function readFetched(map: Heightmap, task?: TaskOptions): Promise<Reading> {
  return readingOf(
    await callAlone("import_heightmap", [describe(map, map.notes), map.heights, encode({ deepenSea: true })], task),
  );
}

/** Each copy of a large map gets a task of its own. */
async function readingOf(read: ReturnType<ReturnType<typeof engine>["read_terrain"]>): Promise<Reading> {
  const { map, cellSize, range, hasFlatSea, preview, pixels } = read;
  const terrain = new Terrain(engine().TerrainHandle.unpack(read.terrain));
  const notes = [...map.notes];
  if (terrain.width < map.width) notes.push(`It was reduced to ${terrain.width} × ${terrain.height} to fit.`);
  const picture = new ImageData(new Uint8ClampedArray(pixels.buffer), preview.width);
  await pause();
  return { terrain, map, cellSize, range, hasFlatSea, notes, preview: picture };
}

// Turns the user's files into a terrain, in a worker.

import { encode } from "../../core/encode.js";
import { engine } from "../../core/engine.js";
import { withQuestion } from "../../core/heightmap.js";
import { type Heightmap, type Placement, type ReadOptions, type TaskOptions, Terrain } from "../../library/index.js";
import { callAlone } from "../../worker/client.js";

const MOST_BYTES = 2 ** 30;
/** A picture gives no heights, so its white is set this many times lower than it is wide. */
export const EXTENT_OVER_RELIEF = 6;

export interface Reading {
  terrain: Terrain;
  /** What the files said of themselves. */
  map: Omit<Heightmap, "heights">;
  range: [number, number];
  notes: string[];
  preview: ImageData;
}

export async function readFiles(
  files: File[],
  options: ReadOptions,
  placement?: Placement,
  task?: TaskOptions,
): Promise<Reading> {
  const names = files.map(({ name }) => name);
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    throw new Error(
      files.length > 1
        ? "cannot read the files: together they are larger than 1 GiB"
        : `cannot read ${names[0]}: it is larger than 1 GiB`,
    );
  }
  const contents = await Promise.all(files.map(async (file) => new Uint8Array(await file.arrayBuffer())));
  const reading = callAlone("read_terrain", [contents, names, encode(options), encode(placement)], task);
  const { map, range, preview, pixels, ...read } = await reading.catch((error) => Promise.reject(withQuestion(error)));
  const terrain = new Terrain(engine().TerrainHandle.unpack(read.terrain));
  const notes = [...map.notes];
  if (terrain.width < map.width) notes.push(`It was reduced to ${terrain.width} × ${terrain.height} to fit.`);
  if (map.unit === "meter" && !map.cellSize && !placement?.cellSize) {
    notes.push(`It does not say how wide it is, so its samples were set ${terrain.cellSize} m apart.`);
  }
  return { terrain, map, range, notes, preview: new ImageData(new Uint8ClampedArray(pixels.buffer), preview.width) };
}

export function readTerrain(file: File, placement?: Placement): Promise<Reading> {
  return readFiles([file], {}, placement);
}

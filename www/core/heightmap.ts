// Reads heightmap files.

import { bytesOf, encode } from "./encode.js";
import { engine } from "./engine.js";
import type { ReadParameters } from "./generated/declared.js";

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
  /** The gap between the levels of an 8-bit source. `Terrain.from` can remove the terraces that it leaves. */
  step?: number;
  /** What the reader had to decide, in words for the user. */
  notes: string[];
}

export interface ReadOptions extends ReadParameters {
  /** The file to take from a zip that holds several maps. */
  entry?: string | null;
}

export interface NamedFile {
  name: string;
  bytes: Uint8Array | ArrayBuffer;
}

/** The file can be read in more than one way. The message names the options that settle it. */
export class AmbiguousFileError extends Error {
  override readonly name = "AmbiguousFileError";

  constructor(
    message: string,
    /** The likeliest values of those options. */
    readonly guess: ReadOptions,
    /** For a zip, the files to choose from. */
    readonly entries: string[],
  ) {
    super(message);
  }
}

/**
 * Reads PNG, JPEG, BMP, Terrain-RGB, Terrarium, RAW, SRTM, ESRI ASCII, GeoTIFF or OpenEXR, bare or in a zip or gzip
 * file. The content decides the format; `name` matters only where there is no header.
 */
export function readHeightmap(
  bytes: NamedFile["bytes"],
  { name = "the file", ...options }: ReadOptions & { name?: string } = {},
): Heightmap {
  return readTiles([{ name, bytes }], options);
}

/** Joins files into one map, placed by their coordinates or by a column and row in their names. Gaps are voids. */
export function readTiles(files: readonly NamedFile[], options?: ReadOptions): Heightmap {
  if (!Array.isArray(files)) throw new Error(`files must be a list of { name, bytes }, but is ${typeof files}`);
  const contents = files.map((file) => bytesOf("bytes", file?.bytes));
  const names = files.map(({ name }) => String(name));
  try {
    const [description, heights] = engine().read_heightmap(contents, names, encode(options));
    return { ...JSON.parse(description), heights };
  } catch (error) {
    const { message, question } = error as Error & { question?: string };
    if (!question) throw error;
    const { guess, entries } = JSON.parse(question);
    throw new AmbiguousFileError(message, guess, entries);
  }
}

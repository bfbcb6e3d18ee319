// Reads heightmap files.

import { bytesOf, encode } from "./encode.js";
import { engine } from "./engine.js";
import type { ReadParameters } from "./generated/declared.js";
import type { Description } from "./generated/terrasketch.js";

/** A file's own grid. `Terrain.from` makes a terrain of it. */
export interface Heightmap extends Description {
  /** Row by row, north row first. Voids are NaN. */
  heights: Float32Array;
}

export interface ReadOptions extends ReadParameters {
  /** The file to take from an archive that holds several maps. */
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
    /** For an archive, the files to choose from. */
    readonly entries: string[],
  ) {
    super(message);
  }
}

/**
 * Reads a picture, a survey's grid or a RAW file, bare or in an archive. The content decides the format; `name` matters
 * only where there is no header.
 */
export function readHeightmap(
  bytes: NamedFile["bytes"],
  { name = "the file", ...options }: ReadOptions & { name?: string } = {},
): Heightmap {
  return readTiles([{ name, bytes }], options);
}

/**
 * Joins files into one map, placed by their coordinates or by a column and row in their names. Gaps are voids. Files
 * that describe the others, such as .hdr, .tfw, .prj and settings.json, go in the same list.
 */
export function readTiles(files: readonly NamedFile[], options?: ReadOptions): Heightmap {
  if (!Array.isArray(files)) throw new Error(`files must be a list of { name, bytes }, but is ${typeof files}`);
  const contents = files.map((file) => bytesOf("bytes", file?.bytes));
  const names = files.map(({ name }) => String(name));
  try {
    return engine().read_heightmap(contents, names, encode(options));
  } catch (error) {
    throw withQuestion(error);
  }
}

/** @internal The engine's error, as an `AmbiguousFileError` if it asks something. */
export function withQuestion(error: unknown): unknown {
  const { message, question } = error as Error & { question?: Pick<AmbiguousFileError, "guess" | "entries"> };
  return question ? new AmbiguousFileError(message, question.guess, question.entries) : error;
}

/** @internal All of a heightmap but its heights, for the engine. */
export function describe(map: Omit<Heightmap, "notes">, notes: string[] = []): string {
  const { width, height, unit, cellSize, step, regridded, georeference, seaLevel, credits } = map;
  return encode({ width, height, unit, cellSize, step, regridded, georeference, seaLevel, credits, notes });
}

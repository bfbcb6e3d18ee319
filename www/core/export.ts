// What an export takes and gives.

import type { ExportParameters, FormatChoice } from "./generated/declared.js";
import type { Frame } from "./types.js";

export type ExportFormat = NonNullable<FormatChoice["format"]>;

/** Each format takes `size`, `zip`, and those that `exportFormats()` lists for it. */
export type ExportOptions = ExportParameters & {
  /** The `steps` of the last export to this engine. `settings.changed` then lists every number that differs. */
  previous?: ImportStep[];
};

export type ProjectExportOptions = ExportOptions;

export interface FormatInfo {
  name: ExportFormat;
  title: string;
  group: "engine" | "heights" | "mesh" | "map";
  help: string;
  /** Those that it takes besides `size` and `zip`. */
  options: (keyof ExportOptions)[];
  /** The sides of the squares that it takes. With none, it takes any shape up to `largest` samples a side. */
  sizes: number[];
  largest: number;
}

/** One step of importing the files, with what to type under the engine's own names. */
export interface ImportStep<Value = number | string> {
  text: string;
  figures: { label: string; value: Value }[];
}

/** `width` and `height` are those of one file. An engine's own numbers stand beside these. */
export interface ExportSettings extends Frame {
  /** The metres that the lowest storable value stands for. In a file of floats, the lowest height. */
  min: number;
  max: number;
  /** Counted from the north-west, in the order of their files. */
  tiles?: { x: number; y: number; column: number; row: number; width: number; height: number }[];
  /** The numbers that differ from the project's last export to this engine. */
  changed?: { label: string; from: number | string; to: number | string }[];
  [name: string]: unknown;
}

export interface Export {
  /** The first holds the heights. */
  files: { name: string; bytes: Uint8Array<ArrayBuffer> }[];
  settings: ExportSettings;
  steps: ImportStep[];
  /** What the user should know, in words. */
  notes: string[];
}

export type ProjectExport = Export & { settings: { seaLevel: number } };

/** What a project's export will hold. `width` and `height` are those of one file. */
export interface ExportPlan extends Frame {
  /** Across and down. */
  tiles: [number, number];
  files: string[];
  /** An engine's `min` and `max`, if the land was given and they are sure to hold it at the export's size. */
  range: [number, number] | null;
  /** A number that is not known until the map is built is null. */
  steps: ImportStep<number | string | null>[];
  notes: string[];
}

export interface Mesh {
  /** x east, y up and z south, in metres from the north-west corner. */
  positions: Float32Array;
  normals: Float32Array;
  /** From 0 at the north-west corner to 1 at the south-east. */
  uvs: Float32Array;
  /** Three for each triangle, counter-clockwise seen from above. */
  indices: Uint32Array;
  /** The farthest that a sample lies above or below the mesh, in metres. */
  maxError: number;
}

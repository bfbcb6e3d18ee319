// The npm package's entry.

/// <reference lib="dom" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

export type { EngineSource } from "../core/engine.js";
export type * from "../core/export.js";
export { exportFormats, planExport } from "../core/formats.js";
export { cubicInterpolate, loessFit, palette, randomSeed } from "../core/functions.js";
export type * from "../core/generated/declared.js";
export {
  brushParameters,
  mapParameters,
  maskRules,
  mixingParameters,
  operations,
  optionParameters,
  presets,
  styleParameters,
  walkerParameters,
} from "../core/generated/declared.js";
export type * from "../core/heightmap.js";
export { AmbiguousFileError, readHeightmap, readTiles } from "../core/heightmap.js";
export type { ChangeEvent, ChangeSource, SurfaceEvent } from "../core/project-events.js";
export type * from "../core/project-types.js";
export type { Findings, Overview as Survey, Rules, Surface, Vector } from "../core/surface.js";
export { Terrain, type TerrainOptions } from "../core/terrain.js";
export type * from "../core/types.js";
export { init } from "./init.js";
export { Project } from "./project.js";

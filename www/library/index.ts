// The npm package's entry.

/// <reference lib="dom" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

export type {
  ParameterDeclaration,
  ParameterDeclarations,
  ParameterFields,
  ParameterValues,
} from "../core/declaring.js";
export { defineOperation, type OperationDefinition } from "../core/define.js";
export type { EngineSource } from "../core/engine.js";
export type * from "../core/export.js";
export * from "../core/functions.js";
export * from "../core/generated/declared.js";
export type { Closeup, CoordinateSystem, Georeference, ImportedLines } from "../core/generated/terrasketch.js";
export type { Heightmap, NamedFile, ReadOptions } from "../core/heightmap.js";
export { AmbiguousFileError, readHeightmap, readTiles } from "../core/heightmap.js";
export type { ChangeEvent, ChangeSource, SurfaceEvent } from "../core/project-events.js";
export type * from "../core/project-types.js";
export type { Findings, Overview as Survey, Rules, Surface, Vector } from "../core/surface.js";
export { Terrain } from "../core/terrain.js";
export type * from "../core/types.js";
export type { ExportedFile, StreamOptions } from "./export-stream.js";
export { init } from "./init.js";
export * from "./landmarks.js";
export { Project } from "./project.js";
export * from "./tiles.js";
export * from "./world.js";

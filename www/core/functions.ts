// Calls that belong to no terrain or project.

import { bytesOf, encode } from "./encode.js";
import { engine } from "./engine.js";
import type { ExportFormat, ExportOptions, ExportPlan, FormatInfo } from "./export.js";
import type { ModelOptions, Place } from "./generated/declared.js";
import type { ObjectModel } from "./generated/terrasketch.js";
import { inner } from "./handle.js";
import { ProjectState } from "./project-state.js";
import type { Frame } from "./types.js";

export type { ObjectModel };

const functions = () => engine().Functions;

/** A fresh seed. Operations never pick one themselves, so the same call always gives the same land. */
export function randomSeed(): number {
  return functions().random_seed();
}

/** The y values of a cubic curve through the points, every `step` from the first x to the last. */
export function cubicInterpolate(xs: ArrayLike<number>, ys: ArrayLike<number>, step: number): Float64Array {
  return functions().cubic_interpolate(Float64Array.from(xs), Float64Array.from(ys), step);
}

/** A weighted quadratic through the nearest `span` of the points, at each position in `at`. */
export function loessFit(
  xs: ArrayLike<number>,
  ys: ArrayLike<number>,
  at: ArrayLike<number>,
  options?: { span?: number },
): Float64Array {
  return functions().loess_fit(Float64Array.from(xs), Float64Array.from(ys), Float64Array.from(at), encode(options));
}

/** `count` colors for an elevation map, from the lowest to the highest, as RGBA bytes. */
export function palette(name: "terrain" | "topo", count = 256): Uint8Array {
  return functions().palette(String(name), encode({ count }));
}

/** A small model of a tree, a bush, a rock or a stand-in, as the `scene` export has them. */
export function objectModel(options: ModelOptions): ObjectModel {
  return functions().object_model(encode(options));
}

/** How many materials `importPaint` finds in a splat map: 1, 3 or 4. `name` is used in messages. */
export function splatChannels(bytes: Uint8Array | ArrayBuffer, { name = "the splat map" } = {}): number {
  return functions().splat_channels(bytesOf("bytes", bytes), String(name));
}

/** Every format that a terrain or a project can be exported as. */
export function exportFormats(): FormatInfo[] {
  return functions().export_formats();
}

/**
 * The sizes, files and steps that exporting a project will give. It builds nothing. A bare frame stands for a project
 * with a theme's materials and no holes. Given the `land` as built at that frame, with the project's `exportRanges`
 * entry as `keptRange`, it also gives an engine's numbers; export with `keep: plan.range` to get the same ones.
 */
export function planExport(
  map: ProjectState | Frame,
  format: ExportFormat,
  options?: ExportOptions,
  land?: { min: number; max: number; seaLevel?: number; origin?: Place; keptRange?: readonly [number, number] },
): ExportPlan {
  if (map instanceof ProjectState) return map[inner].plan_export(String(format), encode(options), encode(land));
  const { width, height, cellSize } = map ?? {};
  return functions().plan_export(encode({ width, height, cellSize }), String(format), encode(options), encode(land));
}

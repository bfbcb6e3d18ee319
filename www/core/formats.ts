// The export formats as data, and what an export will hold.

import { encode } from "./encode.js";
import { engine } from "./engine.js";
import type { ExportFormat, ExportOptions, ExportPlan, FormatInfo } from "./export.js";
import type { Place } from "./project-types.js";
import type { Frame } from "./types.js";

/** Every format that a terrain or a project can be exported as. */
export function exportFormats(): FormatInfo[] {
  return engine().export_formats();
}

/**
 * The sizes, files and steps that exporting a project of this frame will give. It builds nothing. Given the `land`
 * as built at that frame, with the project's `exportRanges` entry as `keptRange`, it also gives an engine's numbers;
 * export with `keep: plan.range` to get the same ones.
 */
export function planExport(
  frame: Frame,
  format: ExportFormat,
  options?: ExportOptions,
  land?: { min: number; max: number; seaLevel?: number; origin?: Place; keptRange?: readonly [number, number] },
): ExportPlan {
  const { width, height, cellSize } = frame ?? {};
  return engine().plan_export(encode({ width, height, cellSize }), String(format), encode(options), encode(land));
}

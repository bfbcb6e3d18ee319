// What an export takes and gives.

import type { ExportParameters, FormatChoice } from "./generated/declared.js";
import type { Export, Frame, ImportStep } from "./generated/terrasketch.js";

export type {
  Export,
  Forecast as ExportPlan,
  Format as FormatInfo,
  ImportStep,
  Mesh,
} from "./generated/terrasketch.js";
export type ExportFormat = NonNullable<FormatChoice["format"]>;

/** Each format takes `size`, `zip`, and those that `exportFormats()` lists for it. */
export type ExportOptions = ExportParameters & {
  /** The `steps` of the last export to this engine. `settings.changed` then lists every number that differs. */
  previous?: ImportStep[];
};

export type ProjectExportOptions = ExportOptions;
export type ProjectExport = Export & { settings: { seaLevel: number } };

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

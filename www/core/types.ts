// The plain data that calls take and give.

import type { OperationName, PresetName } from "./generated/declared.js";

export type { ChannelName as ErosionMapName } from "./generated/declared.js";
export type { Frame, Rectangle } from "./generated/terrasketch.js";

/** A grid that a project holds, as it appears in a layer's parameters. */
export interface StoredAsset {
  asset: string;
}

/** A number, or a multiple of the map's longer side, shorter side or cell size. */
export type Amount = number | { extent: number } | { shortSide: number } | { cells: number };

export interface NumberInfo {
  unit: string;
  /** The hard range. Anything outside is refused. */
  min: number;
  max: number;
  integer: boolean;
  /** The range that is usually wanted. */
  slider: [Amount, Amount];
}

export type ParameterInfo = {
  name: string;
  title: string;
  help: string;
  advanced: boolean;
  default?: unknown;
  defaultScaled?: Amount;
  /** Shares of the way east and south. */
  defaultPlace?: [number | null, number | null];
  defaultPlaces?: [number, number][];
  /** What leaving it out means, where that is not one value. */
  automatic?: string;
} & (
  | ({ kind: "number" } & NumberInfo)
  | ({ kind: "numbers"; count: [number, number] } & NumberInfo)
  | { kind: "flag" }
  | { kind: "choice"; options: (string | number)[] }
  | { kind: "point"; fields: ParameterInfo[] }
  | { kind: "points"; fields: ParameterInfo[]; count: [number, number] }
  | { kind: "curve"; fields: ParameterInfo[]; count: [number, number] }
  | { kind: "asset" }
  | { kind: "mask" }
);

export interface OperationInfo {
  name: OperationName;
  title: string;
  category: "generate" | "filter" | "shape" | "erode";
  help: string;
  /** Where the method was published. */
  source?: string;
  /** Whether its result depends on the cell size. */
  countsCells: boolean;
  parameters: ParameterInfo[];
}

export interface MaskInfo {
  name: string;
  help: string;
  parameters: ParameterInfo[];
}

export interface PresetInfo {
  name: PresetName;
  title: string;
  help: string;
}

export interface TaskOptions {
  signal?: AbortSignal;
  /** Called with shares that rise to 1. */
  onProgress?: (share: number) => void;
}

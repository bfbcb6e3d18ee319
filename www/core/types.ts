// The plain data that calls take and give.

import type { OperationName, ParametersByOperation } from "./generated/declared.js";

export type { ChannelName, ChannelName as ErosionMapName } from "./generated/declared.js";
export type {
  Amount,
  AssetId as StoredAsset,
  Entry as OperationInfo,
  Frame,
  Heightfield,
  LandscapeInfo,
  MaskRule as MaskInfo,
  Number as NumberInfo,
  Parameter as ParameterInfo,
  PresetInfo,
  Rectangle,
  RegionInfo,
} from "./generated/terrasketch.js";

/** A host's own operation takes any, unless the host has added it to `ParametersByOperation`. */
export type ParametersOf<Name> = Name extends OperationName ? ParametersByOperation[Name] : Record<string, unknown>;

export interface TaskOptions {
  signal?: AbortSignal;
  /** Called with shares that rise to 1. */
  onProgress?: (share: number) => void;
}

// The plain data that calls take and give.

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

export interface TaskOptions {
  signal?: AbortSignal;
  /** Called with shares that rise to 1. */
  onProgress?: (share: number) => void;
}

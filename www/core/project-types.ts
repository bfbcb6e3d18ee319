// The plain data that a project's calls take and give.

import type {
  LineOptions,
  MapSettings,
  MixingSettings,
  OperationName,
  ParametersByOperation,
  Place,
  StyleSettings,
} from "./generated/declared.js";
import type * as Engine from "./generated/terrasketch.js";
import type { Terrain } from "./terrain.js";

export type { EditOptions, Measurement, Region, Stroke as StrokeData, Warning } from "./generated/terrasketch.js";
export type Layer = Readonly<Engine.Layer>;
export type Marker = Readonly<Engine.Marker>;
/** For each sample: 0 is too steep or under water, 1 is walkable but cut off, and 2 is reachable. */
export type Walkability = ReturnType<Engine.ProjectHandle["walkable"]>;
export type Style = { readonly [Name in keyof StyleSettings]: NonNullable<StyleSettings[Name]> } & {
  readonly theme: Theme;
};
export type SymmetryMode = NonNullable<MapSettings["symmetry"]>;
export type Theme = NonNullable<MapSettings["theme"]>;

export interface MapChanges extends MapSettings {
  /** Replaces those that came with real land. Only `update` takes it. */
  credits?: readonly string[];
  name?: string;
}

/** By default 1025 samples and 8000 m along the longer side, with the sea at 0. */
export interface ProjectOptions extends MapChanges {
  /** Width over height. Default: 1. */
  aspect?: number;
}

interface LayerFields extends MixingSettings {
  name?: string;
  visible?: boolean;
}

export type NewLayer = LayerFields &
  (
    | { [Name in OperationName]: { operation: Name; parameters?: ParametersByOperation[Name] } }[OperationName]
    | {
        /** Is copied, stretched over the map, and replaces what lies beneath. */
        terrain: Terrain;
      }
  );

/** A layer of one of the host's own operations. */
export interface HostedLayer<Name extends string> extends LayerFields {
  operation: Exclude<Name, OperationName>;
  parameters?: Record<string, unknown>;
}

export interface LayerChanges extends LayerFields {
  /** Those not named keep their values, and null gives one its default. */
  parameters?: Record<string, unknown>;
}

export interface Stroke {
  /** `time` is milliseconds, and `pressure` is 0 to 1. */
  moveTo(sample: Place & { time?: number; pressure?: number }): void;
  /** Keeps the stroke, as one undo step. */
  end(): void;
  /** Puts the ground back. Harmless once the stroke has ended. */
  cancel(): void;
}

export interface SaveOptions {
  /** False leaves out the built heights, for a small file that is built again when it opens. Default: true. */
  heights?: boolean;
}

/** One change as plain JSON, which `project.apply` takes. */
export interface ProjectCommand {
  version: number;
  command: Record<string, unknown>;
  /** The heightmaps that it brings in, in base64. */
  assets?: Record<string, string>;
}

export interface LinesOptions extends LineOptions {
  /** The file's, for messages. */
  name?: string;
}

// What a tool on the rail is.

import type { IconNode } from "lucide";
import type { Place, Project } from "../../library/index.js";
import type { Activity } from "../state/activity.js";
import type { DraftLine } from "../state/draft-line.js";
import type { Editor } from "../state/editor.js";
import type { GroundSelection } from "../state/ground-selection.js";
import type { MaskEditing } from "../state/mask-editing.js";
import type { Overlays, Tint } from "../state/overlays.js";
import type { Projection } from "../state/projection.js";
import type { Selection } from "../state/selection.js";
import type { Tab } from "../state/side-panel.js";
import type { Modifiers } from "./modifiers.js";
import type { DeclaredSettings, Scope, ToolSettings } from "./settings.js";

/** A press that moves less than this is a click. */
export const CLICK_PIXELS = 3;

/** A road's end attaches to what lies this near. */
export const SNAP_PIXELS = 7;

/** No tool starts smaller than this. */
const LEAST_CELLS = 3;

export type RampEnd = Place & { elevation: number };

export interface Touch extends Place {
  pressure: number;
  /** Whether it has snapped to a marker. */
  isOnMarker?: boolean;
}

/** What Ctrl and Shift ask for. */
export interface Keys {
  isInverted: boolean;
  isSmoothing: boolean;
}

/** A press of the pointer, until it is let go. */
export interface Drag {
  /** Also called every few milliseconds while the pointer is held still. */
  move(touch: Touch): void;
  end(): void;
  cancel(): void;
}

/** All that a tool can read and change. */
export interface ToolContext {
  activity: Activity;
  draft: DraftLine;
  editor: Editor;
  ground: GroundSelection;
  maskEditing: MaskEditing;
  modifiers: Modifiers;
  overlays: Overlays;
  projection: Projection;
  selection: Selection;
  settings: ToolSettings;
}

export interface Tool extends DeclaredSettings {
  /** The name that the host gave it, if it is a host's. */
  hostName?: string;
  title: string;
  icon: IconNode | string;
  hint: string;
  /** Whether a press near a marker is a press at it. Otherwise it drags the marker. */
  snapsToMarkers?: boolean;
  /** Whether a press near a marker is the tool's own, just where it fell. */
  passesMarkers?: boolean;
  /** The tab that the side panel turns to when it is chosen. */
  tab?: Tab;
  /** Its controls, beside the rail. */
  panel(context: ToolContext): unknown;
  /** With none, a drag moves the camera. */
  press?(context: ToolContext, touch: Touch, keys: Keys): Drag;
  /** Makes what it can of the draft, which is then an outline. */
  finish?(context: ToolContext): void;
  /** What it colors the ground by. */
  tint?(context: ToolContext): Tint | undefined;
  /** A point of the selected layer has been clicked, and not dragged. */
  clickPoint?(context: ToolContext, point: Place): void;
  /** Clears what it has put on the map, other than the draft. */
  escape?(context: ToolContext): void;
}

export const distance = (from: Place, to: Place) => Math.hypot(to.x - from.x, to.y - from.y);

export function middleOf(places: readonly Place[]): Place {
  const mean = (axis: "x" | "y") => places.reduce((sum, place) => sum + place[axis], 0) / places.length;
  return { x: mean("x"), y: mean("y") };
}

/** On its marker, or else on the grid. */
export function snapped(project: Project, { x, y, isOnMarker }: Touch): Place {
  return isOnMarker ? { x, y } : project.snap({ x, y });
}

/** A line's two ends, from one drag or from two clicks. After a first click it has only one. */
export function lineFrom({ draft, editor, projection }: ToolContext, press: Touch): (touch: Touch) => Place[] {
  const { project } = editor;
  const clicked = draft.points.length === 1 ? draft.points[0] : undefined;
  const pressed = snapped(project, press);
  const slack = projection.metresAcross(CLICK_PIXELS, pressed);
  return (touch) => {
    const end = snapped(project, touch);
    const start = [pressed, clicked].find((place) => place && distance(place, end) > slack);
    return start ? [start, end] : [pressed];
  };
}

/** A round number near a share of the extent, and no less than so many cells. */
export function sized({ extent, frame }: Scope, share: number, cells = LEAST_CELLS): number {
  return Number(Math.max(share * extent, cells * frame.cellSize).toPrecision(2));
}

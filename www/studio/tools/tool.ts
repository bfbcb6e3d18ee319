// What a tool on the rail is.

import type { IconNode } from "lucide";
import { clamp } from "../../core/frame.js";
import type { ParameterInfo, Place, Project } from "../../library/index.js";
import type { Values } from "../controls/control.js";
import type { Reframe } from "../reframing.js";
import type { Session } from "../session.js";

/** A press that moves less than this is a click. */
export const CLICK_PIXELS = 3;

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

export interface Tool {
  title: string;
  icon: IconNode;
  hint: string;
  /** What its settings are declared as. */
  parameters: readonly ParameterInfo[];
  /** Whether a press near a marker is a press at it. Otherwise it drags the marker. */
  snapsToMarkers?: boolean;
  /** Its settings in a new project. */
  defaults(project: Project): Values;
  /** Its controls, beside the rail. */
  panel(session: Session): unknown;
  /** With none, a drag moves the camera. */
  press?(session: Session, touch: Touch, keys: Keys): Drag;
  /** Clears what it has put on the map, other than the draft. */
  escape?(session: Session): void;
}

export const distance = (from: Place, to: Place) => Math.hypot(to.x - from.x, to.y - from.y);

/** On its marker, or else on the grid. */
export function snapped(project: Project, { x, y, isOnMarker }: Touch): Place {
  return isOnMarker ? { x, y } : project.snap({ x, y });
}

/** A line's two ends, from one drag or from two clicks. After a first click it has only one. */
export function lineFrom(session: Session, press: Touch): (touch: Touch) => Place[] {
  const { project, draft } = session;
  const clicked = draft.points.length === 1 ? draft.points[0] : undefined;
  const pressed = snapped(project, press);
  const slack = session.reach(pressed, CLICK_PIXELS);
  return (touch) => {
    const end = snapped(project, touch);
    const start = [pressed, clicked].find((place) => place && distance(place, end) > slack);
    return start ? [start, end] : [pressed];
  };
}

/** A tool's settings, with their lengths and places in the map's new metres. */
export function reframed({ parameters }: Tool, settings: Values, { scale, move }: Reframe): Values {
  const changed = { ...settings };
  for (const parameter of parameters) {
    const value = settings[parameter.name];
    if (value === undefined) continue;
    if (parameter.kind === "point") changed[parameter.name] = move(value as Place);
    if (parameter.kind === "number" && parameter.unit === "m")
      changed[parameter.name] = clamp(Number(value) * scale, parameter.min, parameter.max);
  }
  return changed;
}

/** A round number near a share of the extent, and no less than so many cells. */
export function sized(project: Project, share: number, cells = 0): number {
  return Number(Math.max(share * project.extent, cells * project.frame.cellSize).toPrecision(2));
}

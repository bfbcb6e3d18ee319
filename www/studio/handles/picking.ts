// Which handles are on show, and which one a pointer means.

import type { Pixel } from "../../view/view.js";
import type { DraftLine } from "../state/draft-line.js";
import type { Editor } from "../state/editor.js";
import type { MaskEditing } from "../state/mask-editing.js";
import type { Projection } from "../state/projection.js";
import type { Selection } from "../state/selection.js";
import type { Tool } from "../tools/tool.js";
import type { Toolbox } from "../tools/toolbox.js";
import { type Handle, layerHandles, markerHandles, outlineHandles } from "./handles.js";

/** How far above its point a handle for height floats, and a marker's head. */
export const STALK_PIXELS = 34;
export const HEAD_PIXELS = 15;
/** How near a pointer must come. */
export const REACH_PIXELS = 12;
/** A layer with more handles than this shows only those that lie so many pixels apart. */
export const MOST_HANDLES = 24;
const ROOM_PIXELS = 26;

export interface PickingParts {
  draft: DraftLine;
  editor: Editor;
  maskEditing: MaskEditing;
  projection: Projection;
  selection: Selection;
  toolbox: Toolbox;
}

/** An open outline's or the selected layer's come first, as they win a tie. */
export function shownHandles({
  draft,
  editor: { project },
  maskEditing,
  projection,
  selection,
}: PickingParts): Handle[] {
  const { layer, showsHandles } = selection;
  const outline = maskEditing.shown?.outline;
  if (maskEditing.isOutlining) return markerHandles(project);
  if (outline) return [...outlineHandles(outline), ...markerHandles(project)];
  const own = layer?.visible && showsHandles && draft.isEmpty ? layerHandles(project, layer) : [];
  return [...(own.length > MOST_HANDLES ? spacedOut(projection, own) : own), ...markerHandles(project)];
}

/** A line's ends, and those of its other handles that have room. Zooming in shows the rest. */
function spacedOut(projection: Projection, handles: Handle[]): Handle[] {
  const ends = [handles[0], handles.at(-1)];
  const ranked = [...ends, ...handles.filter(({ kind }) => kind === "point"), ...handles] as Handle[];
  const taken = new Map<Handle, Pixel>();
  for (const handle of new Set(ranked)) {
    const pixel = pixelOf(projection, handle);
    const isCrowding = ({ x, y }: Pixel) => pixel && Math.hypot(pixel.x - x, pixel.y - y) < ROOM_PIXELS;
    const isOnScreen = pixel && projection.isInView(pixel);
    if (pixel && (ends.includes(handle) || (isOnScreen && ![...taken.values()].some(isCrowding))))
      taken.set(handle, pixel);
  }
  return handles.filter((handle) => taken.has(handle));
}

/** Where it is drawn. */
export function pixelOf(projection: Projection, handle: Handle): Pixel | undefined {
  const pixel = projection.locate(handle);
  return pixel && { x: pixel.x, y: pixel.y - (handle.kind === "height" ? STALK_PIXELS : 0) };
}

function nearest(projection: Projection, handles: Handle[], { x, y }: Pixel): Handle | undefined {
  let best: Handle | undefined;
  let least = REACH_PIXELS;
  for (const handle of handles) {
    const pixel = pixelOf(projection, handle);
    if (!pixel) continue;
    const rises = handle.kind === "marker" ? [0, HEAD_PIXELS] : [0];
    const apart = Math.min(...rises.map((rise) => Math.hypot(pixel.x - x, pixel.y - rise - y)));
    if (apart >= least) continue;
    best = handle;
    least = apart;
  }
  return best;
}

/** Under a tool that snaps to markers, they are targets and not handles. */
export function isTarget(tool: Tool, handle: Handle): boolean {
  return handle.kind === "marker" && tool.snapsToMarkers === true;
}

/** The handle that a press at a pixel would take hold of. */
export function handleAt(parts: PickingParts, pixel: Pixel): Handle | undefined {
  const { tool } = parts.toolbox;
  const isPassed = (handle: Handle) => isTarget(tool, handle) || (handle.kind === "marker" && tool.passesMarkers);
  const handles = shownHandles(parts).filter((handle) => !isPassed(handle));
  return nearest(parts.projection, handles, pixel);
}

/** The marker that the tool snaps to at a pixel. */
export function markerAt(parts: PickingParts, pixel: Pixel): Handle | undefined {
  return parts.toolbox.tool.snapsToMarkers
    ? nearest(parts.projection, markerHandles(parts.editor.project), pixel)
    : undefined;
}

// Which handles are on show, and which one a pointer means.

import type { Place } from "../../library/index.js";
import type { Session } from "../session.js";
import { type Handle, layerHandles, markerHandles } from "./handles.js";

/** How far above its point a handle for height floats, and a marker's head. */
export const STALK_PIXELS = 34;
export const HEAD_PIXELS = 15;
/** How near a pointer must come. */
export const REACH_PIXELS = 12;

/** The selected layer's come first, as they win a tie. */
export function shownHandles({ project, layer, draft, showsHandles }: Session): Handle[] {
  const own = layer?.visible && showsHandles && draft.points.length === 0 ? layerHandles(project, layer) : [];
  return [...own, ...markerHandles(project)];
}

/** Where it is drawn. */
export function pixelOf(session: Session, handle: Handle): Place | undefined {
  const pixel = session.locate(handle);
  return pixel && { x: pixel.x, y: pixel.y - (handle.kind === "height" ? STALK_PIXELS : 0) };
}

function nearest(session: Session, handles: Handle[], { x, y }: Place): Handle | undefined {
  let best: Handle | undefined;
  let least = REACH_PIXELS;
  for (const handle of handles) {
    const pixel = pixelOf(session, handle);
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
export function isTarget({ tool }: Session, handle: Handle): boolean {
  return handle.kind === "marker" && tool.snapsToMarkers === true;
}

/** The handle that a press at a pixel would take hold of. */
export function handleAt(session: Session, pixel: Place): Handle | undefined {
  const handles = shownHandles(session).filter((handle) => !isTarget(session, handle));
  return nearest(session, handles, pixel);
}

/** The marker that the tool snaps to at a pixel. */
export function markerAt(session: Session, pixel: Place): Handle | undefined {
  return session.tool.snapsToMarkers ? nearest(session, markerHandles(session.project), pixel) : undefined;
}

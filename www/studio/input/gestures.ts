// What a press on the map does until it is let go: it uses the tool, or drags a handle.

import { extentOf } from "../../core/frame.js";
import type { Project } from "../../library/index.js";
import type { Pixel, View } from "../../view/view.js";
import type { Handle } from "../handles/handles.js";
import { markerAt, type PickingParts } from "../handles/picking.js";
import type { Activity } from "../state/activity.js";
import type { Overlays } from "../state/overlays.js";
import { toolGroups } from "../tools/index.js";
import { CLICK_PIXELS, distance, type Keys, SNAP_PIXELS, type Touch } from "../tools/tool.js";

export interface GestureParts extends PickingParts {
  activity: Activity;
  overlays: Overlays;
  view: View;
}

export interface Gesture {
  move(pixel: Pixel, pressure: number): void;
  /** Time has passed. */
  hold?(): void;
  end(): void;
  cancel(): void;
}

/** The ground under a pixel, or the marker there if the tool snaps to it. */
export function touchAt(parts: GestureParts, pixel: Pixel, pressure = 1, level?: number): Touch | undefined {
  const marker = markerAt(parts, pixel);
  if (marker) return { x: marker.x, y: marker.y, pressure, isOnMarker: true };
  const hit = parts.view.pick(pixel.x, pixel.y, level);
  return hit && { x: hit[0], y: hit[2], pressure };
}

/** After a new Extent, the old map is on show until the build, and its metres mean other ground. */
function isInOldMetres(project: Project): boolean {
  const shown = project.surface?.frame ?? project.frame;
  return Math.abs(extentOf(shown) - project.extent) > shown.cellSize;
}

/** Gives whether the tool was kept from the ground at a place, and the user has been told why. */
function tellOfLock({ activity, editor: { project }, toolbox }: GestureParts, { x, y }: Touch): boolean {
  const movesGround = [...toolGroups.Sculpt, ...toolGroups.Build].includes(toolbox.tool);
  const id = movesGround ? project.lockAt({ x, y }) : undefined;
  const lock = project.layers.find((layer) => layer.id === id);
  if (lock) activity.say(`This ground is locked. To change it, hide or delete the layer “${lock.name}”.`);
  return lock !== undefined;
}

export function useTool(parts: GestureParts, start: Touch, keys: Keys): Gesture | undefined {
  const { activity, editor, maskEditing, overlays, projection, toolbox } = parts;
  if (isInOldMetres(editor.project)) {
    activity.say("The tools wait until the map is built at its new extent.");
    return undefined;
  }
  if (toolbox.modifiers.isPickingHeight) {
    toolbox.settings.adjust({ elevation: projection.heightAt(start) });
    toolbox.modifiers.setPickingHeight(false);
    return undefined;
  }
  if (!maskEditing.isOutlining) maskEditing.leave();
  const drag = toolbox.tool.press?.(toolbox.context, start, keys);
  if (!drag) return undefined;
  const level = projection.heightAt(start);
  let touch = start;
  let isTold = false;
  const advance = () => {
    drag.move(touch);
    overlays.followStroke();
    if (!isTold) isTold = tellOfLock(parts, touch);
  };
  return {
    move(pixel, pressure) {
      touch = touchAt(parts, pixel, pressure, level) ?? touch;
      advance();
    },
    hold: advance,
    end: () => drag.end(),
    cancel() {
      drag.cancel();
      overlays.followStroke();
    },
  };
}

/** The handle keeps the parameters as they were at the press, so each move is made from those. */
export function dragHandle(parts: GestureParts, handle: Handle, press: Pixel): Gesture {
  const { editor, projection, toolbox, view } = parts;
  const { project } = editor;
  const start = projection.locate(handle) ?? press;
  const level = projection.heightAt(handle);
  const metresAPixel = projection.metresAcross(1, handle);
  let hasMoved = false;
  return {
    move(pixel) {
      const right = pixel.x - press.x;
      const down = pixel.y - press.y;
      const hit = view.pick(start.x + right, start.y + down, level);
      if (!hit || (!hasMoved && Math.hypot(right, down) < CLICK_PIXELS)) return;
      const free = project.snap({ x: hit[0], y: hit[2] });
      const reach = SNAP_PIXELS * metresAPixel;
      const marker = handle.attach && project.markers.find((marker) => distance(marker, free) < reach);
      const place = marker ? { x: marker.x, y: marker.y } : (handle.attach?.(free, reach) ?? free);
      editor.editByDrag(hasMoved, (options) => handle.move(place, options, -down * metresAPixel));
      hasMoved = true;
    },
    end() {
      if (!hasMoved && handle.kind === "point") toolbox.tool.clickPoint?.(toolbox.context, handle);
    },
    cancel: () => hasMoved && editor.takeDragBack(),
  };
}

// What a press on the map does until it is let go: it uses the tool, or drags a handle.

import { extentOf } from "../core/frame.js";
import type { Place } from "../library/index.js";
import type { Handle } from "./handles/handles.js";
import { markerAt } from "./handles/picking.js";
import type { Session } from "./session.js";
import { CLICK_PIXELS, type Keys, type Touch } from "./tools/tool.js";

/** Places are CSS pixels of the view. */
export interface Gesture {
  move(pixel: Place, pressure: number): void;
  /** Time has passed. */
  hold?(): void;
  end(): void;
  cancel(): void;
}

/** The ground under a pixel, or the marker there if the tool snaps to it. */
export function touchAt(session: Session, pixel: Place, pressure = 1, level?: number): Touch | undefined {
  const marker = markerAt(session, pixel);
  if (marker) return { x: marker.x, y: marker.y, pressure, isOnMarker: true };
  const hit = session.view.pick(pixel.x, pixel.y, level);
  return hit && { x: hit[0], y: hit[2], pressure };
}

/** After a new Extent, the old map is on show until the build, and its metres mean other ground. */
function isInOldMetres({ project }: Session): boolean {
  const shown = project.surface?.frame ?? project.frame;
  return Math.abs(extentOf(shown) - project.extent) > shown.cellSize;
}

export function useTool(session: Session, start: Touch, keys: Keys): Gesture | undefined {
  if (isInOldMetres(session)) return void session.say("The tools wait until the map is built at its new extent.");
  const heightAt = ({ x, y }: Place) => session.project.surface?.probe(x, y).height;
  if (session.picks) {
    session.adjust({ [session.picks]: heightAt(start) });
    return void session.set({ picks: undefined });
  }
  const drag = session.tool.press?.(session, start, keys);
  if (!drag) return undefined;
  const level = heightAt(start);
  let touch = start;
  return {
    move(pixel, pressure) {
      touch = touchAt(session, pixel, pressure, level) ?? touch;
      drag.move(touch);
    },
    hold: () => drag.move(touch),
    end: () => drag.end(),
    cancel: () => drag.cancel(),
  };
}

/** The handle keeps the parameters as they were at the press, so each move is made from those. */
export function dragHandle(session: Session, handle: Handle, press: Place): Gesture {
  const { project, view } = session;
  const start = session.locate(handle) ?? press;
  const level = project.surface?.probe(handle.x, handle.y).height;
  const metresAPixel = session.reach(handle, 1);
  let hasMoved = false;
  return {
    move(pixel) {
      const right = pixel.x - press.x;
      const down = pixel.y - press.y;
      const hit = view.pick(start.x + right, start.y + down, level);
      if (!hit || (!hasMoved && Math.hypot(right, down) < CLICK_PIXELS)) return;
      const place = project.snap({ x: hit[0], y: hit[2] });
      session.editByDrag(hasMoved, (options) => handle.move(place, options, -down * metresAPixel));
      hasMoved = true;
    },
    end: () => {},
    cancel: () => hasMoved && session.takeDragBack(),
  };
}

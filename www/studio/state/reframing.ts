// How the metres that the studio holds must change when the map is scaled or cropped, or that is undone.

import { extentOf, sidesOf } from "../../core/frame.js";
import type { Frame, Place, Project } from "../../library/index.js";

export interface Reframe {
  scale: number;
  /** Where a place now lies, or nothing if it was cropped away. */
  move(place: Place): Place | undefined;
}

/** Extents that differ by less than this share differ only by rounding. */
const ROUNDING = 1e-9;

export class Reframing {
  readonly #project: Project;
  #frame: Frame;
  #origin: Place;

  constructor(project: Project) {
    this.#project = project;
    this.#frame = project.frame;
    this.#origin = project.origin;
  }

  /** Call after every change to the project. */
  follow(): Reframe | undefined {
    const old = { frame: this.#frame, origin: this.#origin };
    const { frame, origin } = this.#project;
    this.#frame = frame;
    this.#origin = origin;
    if (frame.cellSize !== old.frame.cellSize) {
      const scale = extentOf(frame) / extentOf(old.frame);
      return Math.abs(scale - 1) < ROUNDING
        ? undefined
        : { scale, move: ({ x, y }) => ({ x: x * scale, y: y * scale }) };
    }
    if (JSON.stringify({ frame, origin }) === JSON.stringify(old)) return undefined;
    const [east, south] = sidesOf(frame);
    const move = (place: Place) => {
      const x = place.x + old.origin.x - origin.x;
      const y = place.y + old.origin.y - origin.y;
      return x >= 0 && y >= 0 && x <= east && y <= south ? { x, y } : undefined;
    };
    return { scale: 1, move };
  }
}

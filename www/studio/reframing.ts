// How the metres that the studio holds must change when the map is scaled or cropped, or that is undone.

import { extentOf, sidesOf } from "../core/frame.js";
import { inner } from "../core/handle.js";
import type { ChangeSource, Frame, Place, Project, Region } from "../library/index.js";

export interface Reframe {
  scale: number;
  /** Where a place now lies, or nothing if it was cropped away, or that is not known. */
  move(place: Place): Place | undefined;
}

/** Extents that differ by less than this share differ only by rounding. */
const ROUNDING = 1e-9;

function shifting(corner: Place, sign: number, frame: Frame): Reframe {
  const [east, south] = sidesOf(frame);
  const move = (place: Place) => {
    const x = place.x - sign * corner.x;
    const y = place.y - sign * corner.y;
    return x >= 0 && y >= 0 && x <= east && y <= south ? { x, y } : undefined;
  };
  return { scale: 1, move };
}

export class Reframing {
  readonly #project: Project;
  /** The new corner of each crop, by its step in the history. A frame does not say where it lies. */
  readonly #corners = new Map<number, Place>();
  #cropping: Place | undefined;
  #frame: Frame;
  #depth: number;

  constructor(project: Project) {
    this.#project = project;
    this.#frame = project.frame;
    this.#depth = project[inner].history_depth();
  }

  crop(region: Region): void {
    const { cellSize } = this.#frame;
    const onCell = (metres: number) => Math.round(metres / cellSize) * cellSize;
    const corner = { x: onCell(region.x), y: onCell(region.y) };
    this.#cropping = corner;
    try {
      this.#project.crop({ ...region, ...corner });
    } finally {
      this.#cropping = undefined;
    }
  }

  /** Call after every change to the project. */
  follow(source: ChangeSource): Reframe | undefined {
    const old = this.#frame;
    const { frame } = this.#project;
    this.#frame = frame;
    const shift = this.#knownShift(source);
    if (shift) return shift;
    if (frame.cellSize === old.cellSize) {
      const isCroppedByHost = frame.width !== old.width || frame.height !== old.height;
      return isCroppedByHost ? { scale: 1, move: () => undefined } : undefined;
    }
    const scale = extentOf(frame) / extentOf(old);
    if (Math.abs(scale - 1) < ROUNDING) return undefined;
    return { scale, move: ({ x, y }) => ({ x: x * scale, y: y * scale }) };
  }

  #knownShift(source: ChangeSource): Reframe | undefined {
    const before = this.#depth;
    this.#depth = this.#project[inner].history_depth();
    if (this.#depth === before) return undefined;
    if (source !== "undo" && source !== "redo") {
      this.#corners.delete(this.#depth);
      if (this.#cropping) this.#corners.set(this.#depth, this.#cropping);
    }
    const corner = this.#corners.get(source === "undo" ? before : this.#depth);
    return corner && shifting(corner, source === "undo" ? -1 : 1, this.#frame);
  }
}

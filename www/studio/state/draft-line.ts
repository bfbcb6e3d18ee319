// The line that a tool is drawing.

import type { Place } from "../../library/index.js";
import type { Redraw } from "../common/widgets.js";
import type { Reframe } from "./reframing.js";

export class DraftLine {
  points: Place[] = [];
  /** The layer that it has become. */
  layer: number | undefined;
  readonly #redraw: Redraw;

  constructor(redraw: Redraw) {
    this.#redraw = redraw;
  }

  get isEmpty(): boolean {
    return this.points.length === 0;
  }

  set(points: Place[], layer?: number): void {
    this.points = points;
    this.layer = layer;
    this.#redraw();
  }

  clear(): void {
    this.set([]);
  }

  /** A line that has lost a point to a crop is given up. */
  reframe({ move }: Reframe): void {
    const points = this.points.flatMap((point) => move(point) ?? []);
    if (points.length === this.points.length) this.set(points, this.layer);
    else this.clear();
  }
}

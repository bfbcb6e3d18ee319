// The line that a tool is drawing.

import type { Place, Project } from "../../library/index.js";
import { pointsOf } from "../common/layer-tree.js";
import type { Redraw } from "../common/widgets.js";
import type { Reframe } from "./reframing.js";

export class DraftLine {
  points: Place[] = [];
  /** The layer that it has become. */
  layer: number | undefined;
  /** Whether it is to become a layer, as the ruler's is not. */
  isLaying = false;
  /** It is another object for each line, so that work which ends late can tell whether its line is still in hand. */
  identity = {};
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
    this.identity = {};
    this.isLaying = false;
    this.set([]);
  }

  /** Call after each edit. When its layer is undone, its first point is left. */
  follow(project: Project, isUndone: boolean): void {
    if (this.layer === undefined) return;
    const points = pointsOf(project, this.layer);
    if (points) this.set(points, this.layer);
    else if (isUndone) this.set(this.points.slice(0, 1));
    else this.clear();
  }

  /** Gives whether it had a point that is in no layer. */
  takeBack(): boolean {
    if (!this.isLaying || this.isEmpty || this.layer !== undefined) return false;
    if (this.points.length === 1) this.clear();
    else this.set(this.points.slice(0, -1));
    return true;
  }

  /** A line that has lost a point to a crop is given up. */
  reframe({ move }: Reframe): void {
    const points = this.points.flatMap((point) => move(point) ?? []);
    if (points.length === this.points.length) this.set(points, this.layer);
    else this.clear();
  }
}

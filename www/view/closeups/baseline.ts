// The overview that the closeups were built on, to find where an edit has left them behind.

import type { Frame, Rectangle, Region, Surface } from "../../library/index.js";

/** A closeup may stand in for its successor until the ground has moved by this share of the overview's cell. */
const TOLERANCE = 0.01;

export class Baseline {
  readonly #frame: Frame;
  /** As they were last seen, and as they were when each last moved too far. */
  readonly #seen: Float32Array;
  readonly #settled: Float32Array;

  constructor(surface: Surface) {
    this.#frame = surface.frame;
    this.#seen = surface.heights.slice();
    this.#settled = surface.heights.slice();
  }

  regionOf({ column, row, width, height }: Rectangle): Region {
    const { cellSize } = this.#frame;
    // A sample has a share in the cells on both of its sides.
    const [x, y] = [(column - 1) * cellSize, (row - 1) * cellSize];
    return { x, y, width: (width + 1) * cellSize, height: (height + 1) * cellSize };
  }

  /** Takes in `area` of new heights. Calls `outdate` for each run that has moved too far, and gives whether any moved at all. */
  follow(heights: Float32Array, area: Rectangle, outdate: (region: Region) => void): boolean {
    const { width, cellSize } = this.#frame;
    const seen = this.#seen;
    const settled = this.#settled;
    const end = area.column + area.width;
    let hasMoved = false;
    for (let row = area.row; row < area.row + area.height; row++) {
      let run = 0;
      for (let column = area.column; column <= end; column++) {
        const sample = row * width + column;
        const height = heights[sample] ?? 0;
        const isNew = column < end && height !== seen[sample];
        if (isNew) {
          seen[sample] = height;
          hasMoved = true;
        }
        if (isNew && Math.abs(height - (settled[sample] ?? 0)) > TOLERANCE * cellSize) {
          settled[sample] = height;
          run++;
        } else if (run > 0) {
          outdate(this.regionOf({ column: column - run, row, width: run, height: 1 }));
          run = 0;
        }
      }
    }
    return hasMoved;
  }
}

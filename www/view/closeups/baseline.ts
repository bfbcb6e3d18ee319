// The overview that the closeups were built on, to find where an edit has left them behind.

import type { Frame, Rectangle, Region, Surface } from "../../library/index.js";

/** A closeup may stand in for its successor until the ground has moved by this share of the overview's cell. */
const TOLERANCE = 0.01;
/** A run goes on over so many samples that have stayed. Erosion would otherwise leave specks of old ground, by the thousand. */
const WIDEST_GAP = 16;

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
    let hasMoved = false;
    for (let row = area.row; row < area.row + area.height; row++) {
      const first = row * this.#frame.width + area.column;
      const line = heights.subarray(first, first + area.width);
      const seen = this.#seen.subarray(first, first + area.width);
      if (isSame(line, seen)) continue;
      hasMoved = true;
      seen.set(line);
      const settled = this.#settled.subarray(first, first + area.width);
      for (const [start, end] of runsApart(line, settled, TOLERANCE * this.#frame.cellSize)) {
        settled.set(line.subarray(start, end), start);
        outdate(this.regionOf({ column: area.column + start, row, width: end - start, height: 1 }));
      }
    }
    return hasMoved;
  }
}

function isSame(first: Float32Array, second: Float32Array): boolean {
  for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
  return true;
}

/** Where two lines of heights differ by more than `tolerance`. */
function runsApart(first: Float32Array, second: Float32Array, tolerance: number): [start: number, end: number][] {
  const runs: [number, number][] = [];
  let run: [number, number] | undefined;
  for (let index = 0; index < first.length; index++) {
    if (Math.abs((first[index] ?? 0) - (second[index] ?? 0)) <= tolerance) continue;
    if (!run || index - run[1] > WIDEST_GAP) {
      run = [index, index];
      runs.push(run);
    }
    run[1] = index + 1;
  }
  return runs;
}

// Rectangles that wait to be uploaded, handed out in strips.

import type { Rectangle } from "../library/index.js";

const areaOf = ({ width, height }: Rectangle) => width * height;

export function union(a: Rectangle, b: Rectangle): Rectangle {
  const column = Math.min(a.column, b.column);
  const row = Math.min(a.row, b.row);
  const east = Math.max(a.column + a.width, b.column + b.width);
  const south = Math.max(a.row + a.height, b.row + b.height);
  return { column, row, width: east - column, height: south - row };
}

export class Queue {
  /** One that has been begun is finished first, or a slider's drag would never let its last rows have a turn. */
  #begun: Rectangle | undefined;
  readonly #waiting: Rectangle[] = [];

  get isBegun(): boolean {
    return this.#begun !== undefined;
  }

  get isEmpty(): boolean {
    return !this.#begun && this.#waiting.length === 0;
  }

  /** Overlapping rectangles are joined, so that a stroke's dabs do not pile up. */
  add(area: Rectangle): void {
    const index = this.#waiting.findIndex((other) => areaOf(union(area, other)) <= areaOf(area) + areaOf(other));
    const [other] = index < 0 ? [] : this.#waiting.splice(index, 1);
    if (other) this.add(union(area, other));
    else this.#waiting.push(area);
  }

  /** The next rows, of about `cells` in all. */
  take(cells: number): Rectangle | undefined {
    const area = this.#begun ?? this.#waiting.shift();
    if (!area) return undefined;
    const height = Math.min(area.height, Math.ceil(cells / area.width));
    this.#begun = height < area.height ? { ...area, row: area.row + height, height: area.height - height } : undefined;
    return { ...area, height };
  }
}

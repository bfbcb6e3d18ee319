// Rectangles that wait to be uploaded, handed out in pieces.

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
  /** What is left of the one that has been begun. It is finished first, or a stream of edits could starve its last rows. */
  readonly #begun: Rectangle[] = [];
  readonly #waiting: Rectangle[] = [];

  get isEmpty(): boolean {
    return this.#begun.length === 0 && this.#waiting.length === 0;
  }

  /** Overlapping rectangles are joined, so that a stroke's dabs do not pile up. */
  add(area: Rectangle): void {
    const index = this.#waiting.findIndex((other) => areaOf(union(area, other)) <= areaOf(area) + areaOf(other));
    const [other] = index < 0 ? [] : this.#waiting.splice(index, 1);
    if (other) this.add(union(area, other));
    else this.#waiting.push(area);
  }

  clear(): void {
    this.#begun.length = 0;
    this.#waiting.length = 0;
  }

  /** The next piece, of at most so many columns and rows. */
  take(columns: number, rows: number): Rectangle | undefined {
    const area = this.#begun.pop() ?? this.#waiting.shift();
    if (!area) return undefined;
    const width = Math.min(area.width, columns);
    const height = Math.min(area.height, rows);
    if (height < area.height) this.#begun.push({ ...area, row: area.row + height, height: area.height - height });
    if (width < area.width)
      this.#begun.push({ ...area, column: area.column + width, width: area.width - width, height });
    return { ...area, width, height };
  }
}

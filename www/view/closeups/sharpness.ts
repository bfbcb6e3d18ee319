// How many levels of closeups can be drawn at each place. It never jumps, so neither does the ground.

import { clamp } from "../../core/frame.js";
import type { Rectangle, Region } from "../../library/index.js";
import { Queue, union } from "../queue.js";
import { STEPS_A_LEVEL, TILE_CELLS } from "../shaders/closeup.js";
import type { Pyramid, Tile } from "./pyramid.js";

/** Beside a missing neighbor, a tile fades out over this share of its side. */
export const RIM = 0.25;
/** A new level fades in over this long. */
const FADE_MILLISECONDS = 220;
/** Nodes each way in one step. */
const PIECE = 128;
/** The directory has room for a tile's slot at each level only with so many. */
const FEWEST_NODES_A_TILE = 4;

/** A grid of nodes about as fine as the overview. Times count the project's edits, from 1. */
export class Sharpness {
  /** Along a tile of the finest level. */
  readonly nodesATile: number;
  readonly width: number;
  readonly height: number;
  /** As it is drawn. It falls at once, and rises gradually. */
  readonly shown: Uint8Array;
  /** What the GPU does not have yet. */
  unsent: Rectangle | undefined;
  readonly #pyramid: Pyramid;
  readonly #builtAt: Uint32Array;
  readonly #nodeSize: number;
  readonly #target: Uint8Array;
  /** A tile that was built before this is not drawn at that node. */
  readonly #editedAt: Uint32Array;
  readonly #waiting = new Queue();
  /** What may be shown beneath its target, and when that was last raised. */
  #rising: { area: Rectangle; at: number } | undefined;

  /** `builtAt` has the time of each tile by its key, and 0 for one that is not held. */
  constructor(pyramid: Pyramid, builtAt: Uint32Array) {
    const { across, down, cellSize } = pyramid.level(0);
    this.#pyramid = pyramid;
    this.#builtAt = builtAt;
    this.nodesATile = Math.max(FEWEST_NODES_A_TILE, TILE_CELLS >> pyramid.levels.length);
    this.#nodeSize = (cellSize * TILE_CELLS) / this.nodesATile;
    this.width = across * this.nodesATile + 1;
    this.height = down * this.nodesATile + 1;
    this.shown = new Uint8Array(this.width * this.height);
    this.#target = new Uint8Array(this.shown.length);
    this.#editedAt = new Uint32Array(this.shown.length).fill(1);
  }

  get hasWork(): boolean {
    return !this.#waiting.isEmpty;
  }

  get isFading(): boolean {
    return this.#rising !== undefined;
  }

  /** In levels, at metres east and south. */
  at(x: number, y: number): number {
    return between(this.shown, this, x / this.#nodeSize, y / this.#nodeSize) / STEPS_A_LEVEL;
  }

  /** The same, once it has risen. */
  comingAt(x: number, y: number): number {
    return between(this.#target, this, x / this.#nodeSize, y / this.#nodeSize) / STEPS_A_LEVEL;
  }

  /** Call when a tile has come or gone. */
  follow(tile: Tile): void {
    const side = this.nodesATile << tile.level;
    const rim = RIM * side;
    const [west, north] = [tile.column * side, tile.row * side];
    this.#waiting.add(this.#nodes(west - rim, north - rim, west + side + rim, north + side + rim));
  }

  /** From now on, only tiles of that time or later are drawn in `region`. */
  outdate({ x, y, width, height }: Region, time: number): void {
    const size = this.#nodeSize;
    const area = this.#nodes(x / size, y / size, (x + width) / size, (y + height) / size);
    for (let row = area.row; row < area.row + area.height; row++) {
      const first = row * this.width + area.column;
      this.#editedAt.fill(time, first, first + area.width);
      this.#target.fill(0, first, first + area.width);
      this.shown.fill(0, first, first + area.width);
    }
    this.#noteUnsent(area);
  }

  /** Whether an edit has hidden any of a tile that is held. */
  hides(tile: Tile): boolean {
    const side = this.nodesATile << tile.level;
    const area = this.#nodes(tile.column * side, tile.row * side, (tile.column + 1) * side, (tile.row + 1) * side);
    const builtAt = this.#builtAt[tile.key] ?? 0;
    for (let row = area.row; row < area.row + area.height; row++) {
      const first = row * this.width + area.column;
      for (let node = first; node < first + area.width; node++) if ((this.#editedAt[node] ?? 0) > builtAt) return true;
    }
    return false;
  }

  /** Works out the next piece. */
  step(now: number): void {
    const area = this.#waiting.take(PIECE, PIECE);
    if (!area) return;
    for (let row = area.row; row < area.row + area.height; row++) {
      for (let column = area.column; column < area.column + area.width; column++) {
        const node = row * this.width + column;
        const target = Math.floor(STEPS_A_LEVEL * this.#levelsAt(column, row, this.#editedAt[node] ?? 0));
        this.#target[node] = target;
        this.shown[node] = Math.min(target, this.shown[node] ?? 0);
      }
    }
    this.#rising = { area: union(area, this.#rising?.area ?? area), at: this.#rising?.at ?? now };
    this.#noteUnsent(area);
  }

  /** Raises what is shown for the time that has passed, or with endless time all the way. */
  fade(now: number): void {
    if (!this.#rising) return;
    const { area, at } = this.#rising;
    const rise = Math.ceil((STEPS_A_LEVEL * (now - at)) / FADE_MILLISECONDS);
    let left: Rectangle | undefined;
    for (let row = area.row; row < area.row + area.height; row++) {
      const first = row * this.width + area.column;
      const line = (values: Uint8Array) => values.subarray(first, first + area.width);
      const [start, end] = raise(line(this.shown), line(this.#target), rise);
      const own = { column: area.column + start, row, width: end - start, height: 1 };
      if (start < end) left = union(own, left ?? own);
    }
    this.#noteUnsent(area);
    this.#rising = left && { area: left, at: now };
  }

  #noteUnsent(area: Rectangle): void {
    this.unsent = union(area, this.unsent ?? area);
  }

  #levelsAt(column: number, row: number, time: number): number {
    let sum = 0;
    for (let level = this.#pyramid.levels.length - 1; level >= 0; level--) {
      const share = this.#shareOf(level, column, row, time);
      if (share === 0) break;
      sum += share;
    }
    return sum;
  }

  /** From 0 on the border of a tile that cannot be drawn, to 1 a rim away from any. */
  #shareOf(level: number, column: number, row: number, time: number): number {
    const { across, down, firstKey } = this.#pyramid.level(level);
    const side = this.nodesATile << level;
    const rim = RIM * side;
    const lastAcross = Math.min(across - 1, Math.floor((column + rim) / side));
    const lastDown = Math.min(down - 1, Math.floor((row + rim) / side));
    let nearest = rim;
    for (let tileRow = clamp(Math.floor((row - rim) / side), 0, lastDown); tileRow <= lastDown; tileRow++) {
      for (let tile = clamp(Math.floor((column - rim) / side), 0, lastAcross); tile <= lastAcross; tile++) {
        if ((this.#builtAt[firstKey + tileRow * across + tile] ?? 0) >= time) continue;
        const east = Math.max(0, tile * side - column, tile === across - 1 ? 0 : column - (tile + 1) * side);
        const south = Math.max(0, tileRow * side - row, tileRow === down - 1 ? 0 : row - (tileRow + 1) * side);
        nearest = Math.min(nearest, Math.sqrt(east * east + south * south));
      }
    }
    return nearest / rim;
  }

  /** Those that hold the ground between these borders, which count nodes. */
  #nodes(west: number, north: number, east: number, south: number): Rectangle {
    const column = clamp(Math.floor(west), 0, this.width - 1);
    const row = clamp(Math.floor(north), 0, this.height - 1);
    const width = clamp(Math.ceil(east), column, this.width - 1) - column + 1;
    const height = clamp(Math.ceil(south), row, this.height - 1) - row + 1;
    return { column, row, width, height };
  }
}

/** Raises a line toward its targets by at most `rise`, and gives the stretch that is still beneath them. */
function raise(values: Uint8Array, targets: Uint8Array, rise: number): [start: number, end: number] {
  let start = values.length;
  let end = 0;
  for (let index = 0; index < values.length; index++) {
    const target = targets[index] ?? 0;
    if (values[index] === target) continue;
    values[index] = Math.min(target, (values[index] ?? 0) + rise);
    if (values[index] === target) continue;
    start = Math.min(start, index);
    end = index + 1;
  }
  return [start, end];
}

/** A grid's value at a column and a row with fractions. Beyond the grid it is that of the border. */
export function between(
  values: ArrayLike<number>,
  { width, height }: { width: number; height: number },
  column: number,
  row: number,
): number {
  const left = clamp(Math.floor(column), 0, width - 2);
  const top = clamp(Math.floor(row), 0, height - 2);
  const east = clamp(column - left, 0, 1);
  const south = clamp(row - top, 0, 1);
  const along = (first: number) => (values[first] ?? 0) * (1 - east) + (values[first + 1] ?? 0) * east;
  return along(top * width + left) * (1 - south) + along((top + 1) * width + left) * south;
}

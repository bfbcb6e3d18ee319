// The square tiles of a large map's levels of detail, and which of them a camera wants.

import type { Frame, Rectangle, Region } from "../../library/index.js";
import { type Box, distanceTo, sightTest } from "../box.js";
import type { Viewer } from "../camera.js";
import { TILE_CELLS } from "../shaders/closeup.js";

/** A tile out of sight is wanted as if it were this many times as far away, so that a turn of the head finds it there. */
const UNSEEN_DISTANCE = 4;

export interface Tile {
  /** Each tile of each level has its own. */
  key: number;
  level: number;
  /** These count tiles. */
  column: number;
  row: number;
}

export interface Level extends Frame {
  /** These count tiles. */
  across: number;
  down: number;
  firstKey: number;
}

export class Pyramid {
  /** The finest is first. */
  readonly levels: Level[];
  readonly tileCount: number;

  constructor(frames: Frame[]) {
    let keys = 0;
    this.levels = frames.map((frame) => {
      const across = Math.ceil((frame.width - 1) / TILE_CELLS);
      const down = Math.ceil((frame.height - 1) / TILE_CELLS);
      const firstKey = keys;
      keys += across * down;
      return { ...frame, across, down, firstKey };
    });
    this.tileCount = keys;
  }

  level(index: number): Level {
    return this.levels[index] as Level;
  }

  /** Beyond the map, it is the nearest tile. */
  tileAt(level: number, x: number, y: number): Tile {
    const { across, down, cellSize } = this.level(level);
    const index = (metres: number, tiles: number) =>
      Math.max(0, Math.min(tiles - 1, Math.floor(metres / cellSize / TILE_CELLS)));
    return this.#tile(level, index(x, across), index(y, down));
  }

  /** Cuts a region along the borders of the finest tiles. */
  split({ x, y, width, height }: Region): Region[] {
    const side = TILE_CELLS * this.level(0).cellSize;
    const runs = (from: number, to: number) => {
      const first = Math.floor(from / side);
      return Array.from({ length: Math.ceil(to / side) - first }, (_, index) => {
        const start = Math.max(from, (first + index) * side);
        return [start, Math.min(to, (first + index + 1) * side) - start] as const;
      });
    };
    return runs(y, y + height).flatMap(([y, height]) =>
      runs(x, x + width).map(([x, width]) => ({ x, y, width, height })),
    );
  }

  /** Its samples, of which it shares the outermost with its neighbors. */
  windowOf({ level, column, row }: Tile): Rectangle {
    const { width, height } = this.level(level);
    const samples = (tile: number, all: number) => Math.min(TILE_CELLS + 1, all - tile * TILE_CELLS);
    return {
      column: column * TILE_CELLS,
      row: row * TILE_CELLS,
      width: samples(column, width),
      height: samples(row, height),
    };
  }

  /**
   * The tiles without which a cell would span more than `cellPixels`, up to `most` of them. Those that would look
   * coarsest come first, so each comes after the one above it. `rangeOf` gives a tile's lowest and highest ground.
   */
  choose(camera: Viewer, cellPixels: number, most: number, rangeOf: (tile: Tile) => readonly [number, number]): Tile[] {
    const { eye, focalLength } = camera;
    const isSeen = sightTest(camera.viewProjection, eye);
    const wanted: { tile: Tile; pixels: number }[] = [];

    const visit = (tile: Tile, pixelsAbove: number): void => {
      const { across, down, cellSize } = this.level(tile.level);
      if (tile.column >= across || tile.row >= down) return;
      const side = TILE_CELLS * cellSize;
      const [low, high] = rangeOf(tile);
      const box: Box = {
        low: [tile.column * side, low, tile.row * side],
        high: [(tile.column + 1) * side, high, (tile.row + 1) * side],
      };
      const isInSight = isSeen(box);
      if (!isInSight && camera.mode !== "walk") return;
      const away = Math.max(distanceTo(box, eye), cellSize) * (isInSight ? 1 : UNSEEN_DISTANCE);
      const pixels = Math.min(pixelsAbove, (2 * cellSize * focalLength) / away);
      if (pixels < cellPixels) return;
      wanted.push({ tile, pixels });
      if (tile.level === 0) return;
      for (const quarter of [0, 1, 2, 3])
        visit(this.#tile(tile.level - 1, 2 * tile.column + (quarter & 1), 2 * tile.row + (quarter >> 1)), pixels);
    };
    const top = this.levels.length - 1;
    const { across, down } = this.level(top);
    for (let index = 0; index < across * down; index++)
      visit(this.#tile(top, index % across, Math.floor(index / across)), Infinity);

    // The sort is stable, which keeps a tile after the one above it where they tie.
    wanted.sort((a, b) => b.pixels - a.pixels);
    return wanted.slice(0, most).map(({ tile }) => tile);
  }

  #tile(level: number, column: number, row: number): Tile {
    const { across, firstKey } = this.level(level);
    return { key: firstKey + row * across + column, level, column, row };
  }
}

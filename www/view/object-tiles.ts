// Which square tiles of a set of objects are worth placing, seen from a camera.

import { clamp, sidesOf } from "../core/frame.js";
import type { Findings, Frame, Rectangle, Vector } from "../library/index.js";
import { type Square, WIDEST } from "./batches.js";
import { type Box, distanceTo, sightTest } from "./box.js";
import type { Viewer } from "./camera.js";
import { BATCH } from "./shaders/objects.js";

export type SetLook = Findings["scatters"][number];

/** What the camera can make out. */
export interface Sight {
  eye: Vector;
  focalLength: number;
  /** An object of fewer CSS pixels is not drawn, unless as a speck. */
  leastPixels: number;
  isSeen(box: Box): boolean;
  /** A range that holds every height. */
  bounds: readonly [number, number];
  /** Changes with any of the rest. */
  key: string;
}

export interface Candidate {
  tile: number;
  /** Metres along the ground. */
  away: number;
  isSeen: boolean;
}

/** The objects in each square of a set's spacing, where nothing thins them. */
const FULL_DENSITY = 0.75;
/** A tile's side is at most so many spacings, and so many texels, so that placing one takes little time. */
const TILE_SPACINGS = 64;
const TILE_TEXELS = 128;
/** Objects out of sight still cast their shadows into it, from this many of their heights away. */
const SHADOW_HEIGHTS = 2;
/** The painted canopy fades as the tallest trees grow to so many CSS pixels. With none it stays until it would blur. */
const CANOPY = { treePixels: [6.25, 20], withNoTrees: [0.35, 1] };

export function sightFrom(viewer: Viewer, bounds: readonly [number, number], leastPixels: number): Sight {
  const { eye, focalLength, viewProjection } = viewer;
  const key = [eye, focalLength, viewProjection, bounds, leastPixels].join();
  return { eye, focalLength, leastPixels, isSeen: sightTest(viewProjection, eye), bounds, key };
}

/** The CSS pixels a metre over which the painted canopy fades, where these sets are drawn. */
export function canopyFading(looks: SetLook[]): number[] {
  const trees = looks.filter(({ kind }) => kind === "tree");
  const tallest = Math.max(...trees.map((look) => look.tallest));
  return trees.length > 0 ? CANOPY.treePixels.map((pixels) => pixels / tallest) : CANOPY.withNoTrees;
}

export function isInSight(sight: Sight, box: Box, tallest: number): boolean {
  return sight.isSeen(box) || distanceTo(box, sight.eye) < SHADOW_HEIGHTS * tallest;
}

export class Tiles {
  readonly side: number;
  readonly count: number;
  /** Of the whole set, before its mask thins them. */
  readonly places: number;
  /** What a tile is expected to fill until it has been placed. */
  readonly batchesEach: number;
  readonly #across: number;
  readonly #down: number;
  readonly #cellSize: number;

  constructor(frame: Frame, texelSize: number, spacing: number) {
    const [east, south] = sidesOf(frame);
    this.side = Math.min(TILE_SPACINGS * spacing, TILE_TEXELS * texelSize);
    this.#across = Math.ceil(east / this.side);
    this.#down = Math.ceil(south / this.side);
    this.#cellSize = frame.cellSize;
    this.count = this.#across * this.#down;
    this.places = (FULL_DENSITY * east * south) / spacing ** 2;
    this.batchesEach = Math.ceil((FULL_DENSITY * (this.side / spacing + 2) ** 2) / BATCH);
  }

  squareOf(tile: number): Square {
    return { x: (tile % this.#across) * this.side, y: Math.floor(tile / this.#across) * this.side, side: this.side };
  }

  /** Those that meet `area` or the `margin` around it, which count samples. */
  meeting({ column, row, width, height }: Rectangle, margin: number): number[] {
    const metres = (samples: number) => samples * this.#cellSize;
    const from = [column - margin, row - margin].map(metres);
    return this.#between(from, [column + width + margin, row + height + margin].map(metres));
  }

  /** Those within `range` of the eye. The ones in sight come first, and then the nearer ones. */
  candidates(sight: Sight, range: number, tallest: number): Candidate[] {
    const { eye, bounds } = sight;
    const around = (metres: number) => [eye[0] + metres, eye[2] + metres];
    const reach = WIDEST * tallest;
    const candidates: Candidate[] = [];
    for (const tile of this.#between(around(-range - reach), around(range + reach))) {
      const { x, y, side } = this.squareOf(tile);
      const box: Box = {
        low: [x - reach, bounds[0], y - reach],
        high: [x + side + reach, bounds[1] + tallest, y + side + reach],
      };
      if (distanceTo(box, eye) > range) continue;
      const away = distanceTo({ low: [x, 0, y], high: [x + side, 0, y + side] }, [eye[0], 0, eye[2]]);
      candidates.push({ tile, away, isSeen: isInSight(sight, box, tallest) });
    }
    return candidates.sort((a, b) => Number(b.isSeen) - Number(a.isSeen) || a.away - b.away);
  }

  #between([west = 0, north = 0]: number[], [east = 0, south = 0]: number[]): number[] {
    const index = (metres: number, tiles: number) => clamp(Math.floor(metres / this.side), 0, tiles - 1);
    const tiles = [];
    for (let row = index(north, this.#down); row <= index(south, this.#down); row++) {
      for (let column = index(west, this.#across); column <= index(east, this.#across); column++)
        tiles.push(row * this.#across + column);
    }
    return tiles;
  }
}

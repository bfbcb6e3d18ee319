// The trees on the GPU, one row of a texture for each tile, and the choice of which to draw in what detail.

import { clamp, extentOf, sidesOf } from "../core/frame.js";
import type { Overview } from "../core/surface.js";
import type { Frame, Rectangle, Vector } from "../library/index.js";
import { type Box, distanceTo } from "./box.js";
import { createTexture } from "./gl.js";
import { BATCH } from "./shaders/trees.js";

/** No tree is taller, or reaches farther from its trunk. */
export const TALLEST_TREE = 25;
const CAPACITY = 4096;
const WIDEST_CROWN = 10;
/** The numbers that `Overview.objects` gives for each. */
const TREE_FIELDS = 8;

/** Neighboring trees that are drawn as one instance. */
interface Batch extends Box {
  placement: [tile: number, first: number, count: number, 0];
  tallest: number;
}

export class Forest {
  texture: WebGLTexture | undefined;
  readonly #gl: WebGL2RenderingContext;
  readonly #stale = new Set<number>();
  #lattice: { across: number; down: number; tileSize: number } | undefined;
  #tiles: Batch[][] = [];

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  get isStale(): boolean {
    return this.#stale.size > 0;
  }

  plan(frame: Frame): void {
    const tileSize = extentOf(frame) / 16;
    const [across = 1, down = 1] = sidesOf(frame).map((side) => Math.ceil(side / tileSize));
    const lattice = { across, down, tileSize };
    this.#lattice = lattice;
    this.#tiles = Array.from({ length: lattice.across * lattice.down }, () => []);
    for (const tile of this.#tiles.keys()) this.#stale.add(tile);
  }

  /** `area` counts cells of `cellSize` metres. */
  invalidate({ column, row, width, height }: Rectangle, cellSize: number): void {
    if (!this.#lattice) return;
    const { across, down, tileSize } = this.#lattice;
    const tile = (cells: number, tiles: number) => clamp(Math.floor((cells * cellSize) / tileSize), 0, tiles - 1);
    for (let south = tile(row - 1, down); south <= tile(row + height, down); south++) {
      for (let east = tile(column - 1, across); east <= tile(column + width, across); east++)
        this.#stale.add(south * across + east);
    }
  }

  /** Plants one stale tile again. */
  step(overview: Overview): void {
    const gl = this.#gl;
    const [tile] = this.#stale;
    if (tile === undefined) return;
    this.#stale.delete(tile);
    const { across = 1, tileSize = 1 } = this.#lattice ?? {};
    const [set] = overview.findings.scatters;
    const west = (tile % across) * tileSize;
    const north = Math.floor(tile / across) * tileSize;
    const region = { x: west, y: north, width: tileSize, height: tileSize };
    const trees = set ? overview.objects(set.id, region) : new Float32Array();
    const count = Math.min(CAPACITY, trees.length / TREE_FIELDS);
    for (let at = 0; at < trees.length; at += TREE_FIELDS) {
      const kind = Math.min(2, trees[at + 7] ?? 0);
      trees[at + 3] = Math.min(63, (trees[at + 3] ?? 0) * (overview.findings.heights[kind] ?? 0));
      trees[at + 4] = Math.floor(trees[at + 4] ?? 0);
      trees[at + 5] = kind;
    }
    const batches: Batch[] = [];
    const texels = new Float32Array(4 * count);
    const field = (index: number, offset: number) => trees[TREE_FIELDS * index + offset] ?? 0;
    for (let first = 0; first < count; first += BATCH) {
      const end = Math.min(count, first + BATCH);
      const least = [Infinity, Infinity, Infinity, 0];
      const most = [-Infinity, -Infinity, -Infinity, 0];
      for (let index = first; index < end; index++) {
        for (let offset = 0; offset < 4; offset++) {
          texels[4 * index + offset] = field(index, offset);
          least[offset] = Math.min(least[offset] ?? 0, field(index, offset));
          most[offset] = Math.max(most[offset] ?? 0, field(index, offset));
        }
        // The kind, the rotation and the height share one number.
        texels[4 * index + 3] = (field(index, 5) * 360 + field(index, 4)) * 64 + field(index, 3);
      }
      const [west = 0, north = 0, bottom = 0] = least;
      const [east = 0, south = 0, top = 0, tallest = 0] = most;
      batches.push({
        low: [west - WIDEST_CROWN, bottom, north - WIDEST_CROWN],
        high: [east + WIDEST_CROWN, top + tallest, south + WIDEST_CROWN],
        tallest,
        placement: [tile, first, end - first, 0],
      });
    }
    this.#tiles[tile] = batches;
    if (count === 0) return;
    if (!this.texture) {
      this.texture = createTexture(gl, gl.TEXTURE_2D, gl.NEAREST);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, CAPACITY, this.#tiles.length);
    }
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, tile, count, 1, gl.RGBA, gl.FLOAT, texels);
  }

  /**
   * The batches to draw, nearest first, by the quads in each of their trees.
   * `quadsFor` takes the size of a batch's trees: their height over their distance.
   */
  choose(eye: Vector, isSeen: (box: Box) => boolean, quadsFor: (size: number) => number): Map<number, number[]> {
    const chosen: { away: number; quads: number; batch: Batch }[] = [];
    for (const batches of this.#tiles) {
      for (const batch of batches) {
        const away = distanceTo(batch, eye);
        const quads = quadsFor(batch.tallest / Math.max(away, 1));
        // Trees just out of sight still cast their shadows into it.
        if (quads > 0 && (away < 2 * TALLEST_TREE || isSeen(batch))) chosen.push({ away, quads, batch });
      }
    }
    const groups = new Map<number, number[]>();
    for (const { quads, batch } of chosen.sort((a, b) => a.away - b.away)) {
      if (!groups.has(quads)) groups.set(quads, []);
      groups.get(quads)?.push(...batch.placement);
    }
    return groups;
  }

  dispose(): void {
    this.#gl.deleteTexture(this.texture ?? null);
  }
}

// One set of objects on the GPU. It holds the nearest tiles, in a texture of a fixed size.

import type { Findings } from "../library/index.js";
import { type Batch, OBJECT_FIELDS, toBatches } from "./batches.js";
import { createTexture } from "./gl.js";
import { BATCH, BATCHES_A_ROW } from "./shaders/objects.js";
import { type SetLayout, TiledSet } from "./tiled-set.js";

const BATCH_TEXELS = (BATCH * OBJECT_FIELDS) / 4;

export class ObjectSet extends TiledSet {
  texture: WebGLTexture | null = null;
  readonly #gl: WebGL2RenderingContext;
  readonly #freeSlots: number[];
  readonly #placed = new Map<number, Batch[]>();

  constructor(gl: WebGL2RenderingContext, layout: SetLayout) {
    super(layout);
    this.#gl = gl;
    // A tile may turn out fuller than was expected.
    const slots = this.capacity + this.tiles.batchesEach;
    this.#freeSlots = Array.from({ length: slots }, (_, index) => slots - 1 - index);
  }

  /** The batches of each tile in sight, nearest first. */
  get tilesInSight(): Batch[][] {
    return this.wanted.filter(({ isSeen }) => isSeen).map(({ tile }) => this.#placed.get(tile) ?? []);
  }

  dispose(): void {
    this.#gl.deleteTexture(this.texture);
  }

  protected place(tile: number, objects: Float32Array, { heights }: Findings, count: number): void {
    const slots = this.#takeSlots(count);
    const { batches, texels } = toBatches(objects, this.tiles.squareOf(tile), heights, slots);
    this.#upload(slots, texels);
    this.#placed.set(tile, batches);
  }

  protected override drop(tile: number): void {
    super.drop(tile);
    this.#freeSlots.push(...(this.#placed.get(tile) ?? []).map(({ slot }) => slot).reverse());
    this.#placed.delete(tile);
  }

  /** Makes room by dropping the tiles that are not wanted, and then the stale ones, farthest first. */
  #takeSlots(count: number): number[] {
    const free = this.#freeSlots;
    if (free.length < count) {
      const wanted = new Set(this.wanted.map(({ tile }) => tile));
      for (const tile of this.#placed.keys()) if (!wanted.has(tile)) this.drop(tile);
      for (const tile of this.pending) if (free.length < count) this.drop(tile);
    }
    return free.splice(Math.max(0, free.length - count)).reverse();
  }

  /** Sends each run of slots in a row of the texture at once. */
  #upload(slots: number[], texels: Float32Array): void {
    const gl = this.#gl;
    if (slots.length === 0) return;
    if (!this.texture) {
      const rows = Math.ceil((this.capacity + this.tiles.batchesEach) / BATCHES_A_ROW);
      this.texture = createTexture(gl, gl.TEXTURE_2D, gl.NEAREST);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, BATCHES_A_ROW * BATCH_TEXELS, rows);
    }
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    let run = 0;
    for (const [index, slot] of slots.entries()) {
      run++;
      if (slots[index + 1] === slot + 1 && (slot + 1) % BATCHES_A_ROW !== 0) continue;
      const column = ((slot + 1 - run) % BATCHES_A_ROW) * BATCH_TEXELS;
      const row = Math.floor(slot / BATCHES_A_ROW);
      const first = 4 * BATCH_TEXELS * (index + 1 - run);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, column, row, run * BATCH_TEXELS, 1, gl.RGBA, gl.FLOAT, texels, first);
      run = 0;
    }
  }
}

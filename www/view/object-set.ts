// One set of objects on the GPU. It holds the nearest tiles, in a texture of a fixed size.

import type { Overview } from "../core/surface.js";
import type { Frame, Rectangle } from "../library/index.js";
import { type Batch, OBJECT_FIELDS, toBatches } from "./batches.js";
import { createTexture } from "./gl.js";
import { type Candidate, type SetLook, type Sight, Tiles } from "./object-tiles.js";
import { BATCH, BATCHES_A_ROW, VANISHED } from "./shaders/objects.js";

const BATCH_TEXELS = (BATCH * OBJECT_FIELDS) / 4;
/** Looking through more places than this for specks would take seconds. */
const MOST_SPECKED_PLACES = 4e6;
/** Where room runs out, objects shrink away over this share of the ground that has them. */
const FADING = 0.25;

/** Where objects come from. */
export type ObjectSource = Pick<Overview, "objects" | "findings">;

export class ObjectSet {
  texture: WebGLTexture | null = null;
  /** The metres along the ground from the eye, between which its objects shrink away for lack of room. */
  fading: [from: number, to: number] | undefined;
  readonly #gl: WebGL2RenderingContext;
  readonly #tiles: Tiles;
  /** These count batches. */
  readonly #capacity: number;
  readonly #counts = new Map<number, number>();
  readonly #freeSlots: number[];
  readonly #placed = new Map<number, Batch[]>();
  /** A stale tile is still drawn until it is placed again. */
  readonly #fresh = new Set<number>();
  #wanted: Candidate[] = [];
  /** The most urgent is last. */
  #pending: number[] = [];
  #sight: Sight | undefined;
  #isCrowded = false;

  /** It holds at most `room` objects. */
  constructor(
    gl: WebGL2RenderingContext,
    frame: Frame,
    texelSize: number,
    public look: SetLook,
    readonly room: number,
  ) {
    this.#gl = gl;
    this.#tiles = new Tiles(frame, texelSize, look.spacing);
    const { count, batchesEach } = this.#tiles;
    this.#capacity = Math.min(Math.floor(room / BATCH), 2 * count * batchesEach);
    // A tile may turn out fuller than was expected.
    const slots = this.#capacity + batchesEach;
    this.#freeSlots = Array.from({ length: slots }, (_, index) => slots - 1 - index);
  }

  /** Whether objects that are too small to see are marked. The theme's woods have a painted canopy instead. */
  get hasSpecks(): boolean {
    return this.look.kind !== "tree" && !this.#isCrowded && this.#tiles.places <= MOST_SPECKED_PLACES;
  }

  get hasWork(): boolean {
    return this.#pending.length > 0;
  }

  /** The batches of each tile in sight, nearest first. */
  get tilesInSight(): Batch[][] {
    return this.#wanted.filter(({ isSeen }) => isSeen).map(({ tile }) => this.#placed.get(tile) ?? []);
  }

  /** With no `sight`, it places nothing. */
  aim(sight: Sight | undefined): void {
    if (sight?.key === this.#sight?.key) return;
    this.#sight = sight;
    this.#plan();
  }

  /** `area` and the `margin` around it count samples. */
  invalidate(area: Rectangle, margin: number): void {
    for (const tile of this.#tiles.meeting(area, margin)) this.#fresh.delete(tile);
    this.#listPending();
  }

  invalidateAll(): void {
    this.#fresh.clear();
    this.#counts.clear();
    this.#isCrowded = false;
    this.#plan();
  }

  /** Places one tile. */
  step(source: ObjectSource): void {
    const tile = this.#pending.pop();
    if (tile === undefined) return;
    const square = this.#tiles.squareOf(tile);
    const objects = source.objects(this.look.id, {
      x: square.x,
      y: square.y,
      width: square.side,
      height: square.side,
    });
    const count = Math.ceil(objects.length / OBJECT_FIELDS / BATCH);
    this.#drop(tile);
    const slots = this.#takeSlots(count);
    const { batches, texels } = toBatches(objects, square, source.findings.heights, slots);
    this.#upload(slots, texels);
    this.#placed.set(tile, batches);
    this.#counts.set(tile, count);
    this.#fresh.add(tile);
    // Tiles that were emptier than expected leave room for more.
    if (!this.hasWork) this.#plan();
  }

  dispose(): void {
    this.#gl.deleteTexture(this.texture);
  }

  #plan(): void {
    const sight = this.#sight;
    const { tallest } = this.look;
    const rangeOf = ({ focalLength, leastPixels }: Sight) =>
      this.hasSpecks ? Infinity : (tallest * focalLength) / (VANISHED * leastPixels);
    const candidates = sight ? this.#tiles.candidates(sight, rangeOf(sight), tallest) : [];
    let filled = 0;
    const beyond = candidates.find(({ tile }) => {
      filled += this.#counts.get(tile) ?? this.#tiles.batchesEach;
      return filled > this.#capacity;
    });
    this.#wanted = beyond ? candidates.slice(0, candidates.indexOf(beyond)) : candidates;
    const nearest = candidates[0]?.away ?? 0;
    this.fading = beyond?.isSeen ? [beyond.away - FADING * (beyond.away - nearest) - 1e-3, beyond.away] : undefined;
    this.#listPending();
    // Specks on only the nearest part of the map would mislead, and so many objects need no hunting for.
    if (this.fading && this.hasSpecks && !this.hasWork) {
      this.#isCrowded = true;
      this.#plan();
    }
  }

  #listPending(): void {
    const tiles = this.#wanted.map(({ tile }) => tile);
    this.#pending = tiles.filter((tile) => !this.#fresh.has(tile)).reverse();
  }

  /** Makes room by dropping the tiles that are not wanted, and then the stale ones, farthest first. */
  #takeSlots(count: number): number[] {
    const free = this.#freeSlots;
    if (free.length < count) {
      const wanted = new Set(this.#wanted.map(({ tile }) => tile));
      for (const tile of this.#placed.keys()) if (!wanted.has(tile)) this.#drop(tile);
      for (const tile of this.#pending) if (free.length < count) this.#drop(tile);
    }
    return free.splice(Math.max(0, free.length - count)).reverse();
  }

  #drop(tile: number): void {
    this.#freeSlots.push(...(this.#placed.get(tile) ?? []).map(({ slot }) => slot).reverse());
    this.#placed.delete(tile);
    this.#fresh.delete(tile);
  }

  /** Sends each run of slots in a row of the texture at once. */
  #upload(slots: number[], texels: Float32Array): void {
    const gl = this.#gl;
    if (slots.length === 0) return;
    if (!this.texture) {
      const rows = Math.ceil((this.#capacity + this.#tiles.batchesEach) / BATCHES_A_ROW);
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

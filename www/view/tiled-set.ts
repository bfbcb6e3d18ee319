// Keeps the nearest tiles of one set of objects placed, as far as there is room. A renderer says how they are held.

import type { Overview } from "../core/surface.js";
import type { Findings, Frame, Rectangle } from "../library/index.js";
import { OBJECT_FIELDS } from "./batches.js";
import { type Candidate, type SetLook, type Sight, Tiles } from "./object-tiles.js";
import { BATCH, VANISHED } from "./shaders/objects.js";

/** Looking through more places than this for specks would take seconds. */
const MOST_SPECKED_PLACES = 4e6;
/** Where room runs out, objects shrink away over this share of the ground that has them. */
const FADING = 0.25;

/** Where objects come from. */
export type ObjectSource = Pick<Overview, "objects" | "findings">;

export interface SetLayout {
  frame: Frame;
  /** The metres from one texel of the materials to the next. */
  texelSize: number;
  look: SetLook;
  /** The most objects that it holds. */
  room: number;
}

export abstract class TiledSet {
  look: SetLook;
  readonly room: number;
  /** The metres along the ground from the eye, between which its objects shrink away for lack of room. */
  fading: [from: number, to: number] | undefined;
  protected readonly tiles: Tiles;
  protected wanted: Candidate[] = [];
  /** The most urgent is last. */
  protected pending: number[] = [];
  /** These count batches. */
  protected readonly capacity: number;
  readonly #counts = new Map<number, number>();
  /** A stale tile is still drawn until it is placed again. */
  readonly #fresh = new Set<number>();
  #sight: Sight | undefined;
  #isCrowded = false;

  /** A renderer may afford fewer objects than there is room for. */
  constructor({ frame, texelSize, look, room }: SetLayout, afforded = Infinity) {
    this.look = look;
    this.room = room;
    this.tiles = new Tiles(frame, texelSize, look.spacing);
    this.capacity = Math.min(
      Math.floor(Math.min(room, afforded) / BATCH),
      2 * this.tiles.count * this.tiles.batchesEach,
    );
  }

  /** Whether objects that are too small to see are marked. The theme's woods have a painted canopy instead. */
  get hasSpecks(): boolean {
    return this.look.kind !== "tree" && !this.#isCrowded && this.tiles.places <= MOST_SPECKED_PLACES;
  }

  get hasWork(): boolean {
    return this.pending.length > 0;
  }

  /** With no `sight`, it places nothing. */
  aim(sight: Sight | undefined): void {
    if (sight?.key === this.#sight?.key) return;
    this.#sight = sight;
    this.#plan();
  }

  /** `area` and the `margin` around it count samples. */
  invalidate(area: Rectangle, margin: number): void {
    for (const tile of this.tiles.meeting(area, margin)) this.#fresh.delete(tile);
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
    const tile = this.pending.pop();
    if (tile === undefined) return;
    const { x, y, side } = this.tiles.squareOf(tile);
    const objects = source.objects(this.look.id, { x, y, width: side, height: side });
    const batches = Math.ceil(objects.length / OBJECT_FIELDS / BATCH);
    this.drop(tile);
    this.place(tile, objects, source.findings, batches);
    this.#counts.set(tile, batches);
    this.#fresh.add(tile);
    // Tiles that were emptier than expected leave room for more.
    if (!this.hasWork) this.#plan();
  }

  abstract dispose(): void;

  protected abstract place(tile: number, objects: Float32Array, findings: Findings, batches: number): void;

  /** Lets go of a tile, if it is held. */
  protected drop(tile: number): void {
    this.#fresh.delete(tile);
  }

  #plan(): void {
    const sight = this.#sight;
    const { tallest } = this.look;
    const rangeOf = ({ focalLength, leastPixels }: Sight) =>
      this.hasSpecks ? Infinity : (tallest * focalLength) / (VANISHED * leastPixels);
    const candidates = sight ? this.tiles.candidates(sight, rangeOf(sight), tallest) : [];
    let filled = 0;
    const beyond = candidates.find(({ tile }) => {
      filled += this.#counts.get(tile) ?? this.tiles.batchesEach;
      return filled > this.capacity;
    });
    this.wanted = beyond ? candidates.slice(0, candidates.indexOf(beyond)) : candidates;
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
    const tiles = this.wanted.map(({ tile }) => tile);
    this.pending = tiles.filter((tile) => !this.#fresh.has(tile)).reverse();
  }
}

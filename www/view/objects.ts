// All of a terrain's sets of objects on the GPU, kept in step with the project's list.

import type { Frame, Rectangle } from "../library/index.js";
import type { SetLook, Sight } from "./object-tiles.js";
import type { ObjectSource, SetLayout, TiledSet } from "./tiled-set.js";

/** Of all sets together. Each takes 32 bytes. */
const MOST_OBJECTS = 3_000_000;
/** They are shared out among at least so many sets, and then among twice as many, so that a new set seldom moves the rest. */
const FEWEST_SHARES = 4;

export type SetMaker<Set> = (layout: SetLayout) => Set;

export class Objects<Set extends TiledSet> {
  sets: Set[] = [];
  readonly #makeSet: SetMaker<Set>;
  readonly #frame: Frame;
  readonly #texelSize: number;
  #sight: Sight | undefined;
  #turn = 0;

  constructor(makeSet: SetMaker<Set>, frame: Frame, texelSize: number) {
    this.#makeSet = makeSet;
    this.#frame = frame;
    this.#texelSize = texelSize;
  }

  get hasWork(): boolean {
    return this.sets.some((set) => set.hasWork);
  }

  /** Only a set whose own settings have changed is placed again. */
  follow(looks: SetLook[]): void {
    const room = MOST_OBJECTS / Math.max(FEWEST_SHARES, 2 ** Math.ceil(Math.log2(looks.length)));
    const earlier = this.sets;
    this.sets = looks.map((look) => {
      const fits = ({ look: { id, kind, spacing }, room: own }: Set) =>
        id === look.id && kind === look.kind && spacing === look.spacing && own === room;
      const set = earlier.find(fits) ?? this.#makeSet({ frame: this.#frame, texelSize: this.#texelSize, look, room });
      const hasChanged = set.look.key !== look.key;
      set.look = look;
      if (hasChanged) set.invalidateAll();
      set.aim(this.#sight);
      return set;
    });
    for (const set of earlier) if (!this.sets.includes(set)) set.dispose();
  }

  aim(sight: Sight | undefined): void {
    this.#sight = sight;
    for (const set of this.sets) set.aim(sight);
  }

  /** `area` and the `margin` around it count samples. */
  invalidate(area: Rectangle, margin: number): void {
    for (const set of this.sets) set.invalidate(area, margin);
  }

  invalidateAll(): void {
    for (const set of this.sets) set.invalidateAll();
  }

  /** Places one tile. The sets take turns. */
  step(source: ObjectSource): void {
    const waiting = this.sets.filter((set) => set.hasWork);
    waiting[this.#turn++ % waiting.length]?.step(source);
  }

  dispose(): void {
    for (const set of this.sets) set.dispose();
  }
}

// The selected material and set of objects, which the Ground tab shows and the brushes lay.

import type { Project } from "../../library/index.js";
import type { Redraw } from "../common/widgets.js";
import type { Preferences } from "../storage/preferences.js";
import type { Editor } from "./editor.js";

export type ListedMaterial = Project["materials"][number];
export type ListedScatter = Project["scatters"][number];

export const GROUND_PARTS = ["Materials", "Objects", "Holes", "Look"] as const;
export type GroundPart = (typeof GROUND_PARTS)[number];

/** A splat map that waits to be imported, with the material of each channel. */
export interface Splat {
  name: string;
  bytes: Uint8Array;
  materials: readonly (string | null)[];
}

type Form = "starters" | readonly Splat[];

/** The preference that brings the selection back after a reload. */
const REMEMBERED = "ground";

interface Parts {
  editor: Editor;
  preferences: Preferences;
  redraw: Redraw;
}

/**
 * An item is known by its key. If that has gone, by a new name or a deletion, the item in its place takes over until an
 * undo brings it back.
 */
class Chosen<Item> {
  readonly #list: () => readonly Item[];
  readonly #keyOf: (item: Item) => string | number;
  #key: string | number | undefined;
  #index = 0;
  /** The keys that went while they were chosen, the latest last. */
  #lost: (string | number)[] = [];

  constructor(list: () => readonly Item[], keyOf: (item: Item) => string | number) {
    this.#list = list;
    this.#keyOf = keyOf;
  }

  get item(): Item | undefined {
    const list = this.#list();
    return list.find((item) => this.#keyOf(item) === this.#key) ?? list[this.#index] ?? list.at(-1);
  }

  choose(key: string | number | undefined): void {
    this.#key = key;
    this.#settle();
  }

  reset(key: string | number | undefined): void {
    this.#lost = [];
    this.choose(key);
  }

  follow(): void {
    const keys = this.#list().map(this.#keyOf);
    const returned = this.#lost.findLast((key) => keys.includes(key));
    if (this.#key !== undefined) this.#lost.push(this.#key);
    this.#lost = this.#lost.filter((key) => !keys.includes(key));
    this.choose(returned ?? this.#key);
  }

  #settle(): void {
    const { item } = this;
    this.#key = item && this.#keyOf(item);
    this.#index = item ? this.#list().indexOf(item) : 0;
  }
}

export class GroundSelection {
  /** The part of the Ground tab that is on show. */
  part: GroundPart = "Materials";
  /** What is on show there instead of the selected item. */
  form: Form | undefined;
  readonly #parts: Parts;
  readonly #material = new Chosen(
    () => this.#parts.editor.project.materials,
    ({ name }) => name,
  );
  readonly #scatter = new Chosen(
    () => this.#parts.editor.project.scatters,
    ({ id }) => id,
  );

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A project always has one. */
  get material(): ListedMaterial {
    return this.#material.item as ListedMaterial;
  }

  get scatter(): ListedScatter | undefined {
    return this.#scatter.item;
  }

  show(part: GroundPart): void {
    this.part = part;
    this.open(undefined);
  }

  open(form: Form | undefined): void {
    this.form = form;
    this.#parts.redraw();
  }

  selectMaterial(name: string): void {
    this.#material.choose(name);
    this.#remember();
    this.show("Materials");
  }

  selectScatter(id: number): void {
    this.#scatter.choose(id);
    this.#remember();
    this.show("Objects");
  }

  /** Call after every change to the project. */
  follow(): void {
    this.#material.follow();
    this.#scatter.follow();
    this.#remember();
  }

  /** A project opens on what was last selected if it has that, and otherwise on a material whose paint shows. */
  reset(): void {
    const { editor, preferences } = this.#parts;
    const { materials, scatters } = editor.project;
    const last = Object(preferences.getForTab(REMEMBERED));
    const showy = materials.find(({ detail }) => detail === "forest") ?? materials.at(-1);
    this.#material.reset((materials.find(({ name }) => name === last.material) ?? showy)?.name);
    this.#scatter.reset((scatters.find(({ name }) => name === last.scatter) ?? scatters[0])?.id);
    this.form = undefined;
  }

  #remember(): void {
    this.#parts.preferences.setForTab(REMEMBERED, { material: this.material.name, scatter: this.scatter?.name });
  }
}

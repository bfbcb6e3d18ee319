// The selected material and set of objects, which the Ground tab shows and the brushes lay.

import type { Project } from "../../library/index.js";
import type { Redraw } from "../common/widgets.js";
import type { Editor } from "./editor.js";

export type ListedMaterial = Project["materials"][number];
export type ListedScatter = Project["scatters"][number];
export type GroundPart = "materials" | "objects" | "holes" | "look";

interface Parts {
  editor: Editor;
  redraw: Redraw;
}

/** An item is known by its key. If that has gone, by a new name or a deletion, the item in its place takes over. */
class Chosen<Item> {
  readonly #list: () => readonly Item[];
  readonly #keyOf: (item: Item) => string | number;
  #key: string | number | undefined;
  #index = 0;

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
    this.follow();
  }

  follow(): void {
    const { item } = this;
    this.#key = item && this.#keyOf(item);
    this.#index = item ? this.#list().indexOf(item) : 0;
  }
}

export class GroundSelection {
  /** The part of the Ground tab that is on show. */
  part: GroundPart = "materials";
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
    this.#parts.redraw();
  }

  selectMaterial(name: string): void {
    this.#material.choose(name);
    this.show("materials");
  }

  selectScatter(id: number): void {
    this.#scatter.choose(id);
    this.show("objects");
  }

  /** Call after every change to the project. */
  follow(): void {
    this.#material.follow();
    this.#scatter.follow();
  }

  /** A project opens on a material whose paint shows: its forest, or else its top one. */
  reset(): void {
    const { materials, scatters } = this.#parts.editor.project;
    this.#material.choose((materials.find(({ detail }) => detail === "forest") ?? materials.at(-1))?.name);
    this.#scatter.choose(scatters[0]?.id);
  }
}

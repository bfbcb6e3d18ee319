// The selected layer, whether its handles are on show, and which groups are folded.

import type { Layer } from "../../library/index.js";
import { allLayers, regionBeneath, regionOf } from "../common/layer-tree.js";
import type { Redraw } from "../common/widgets.js";
import type { DraftLine } from "./draft-line.js";
import type { Editor } from "./editor.js";

interface Parts {
  draft: DraftLine;
  editor: Editor;
  redraw: Redraw;
}

export class Selection {
  id: number | undefined;
  showsHandles = false;
  /** Whether each group is folded, once that has been said. */
  readonly #folds = new Map<number, boolean>();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get layer(): Layer | undefined {
    return allLayers(this.#parts.editor.project).find(({ id }) => id === this.id);
  }

  /** The selected group, or the one that the selected layer is in. */
  get group(): Layer | undefined {
    const { layer } = this;
    const { project } = this.#parts.editor;
    if (!layer) return undefined;
    const isOneThing = regionOf(project, layer.id) && this.isFolded(layer.id);
    if (layer.kind === "group" && !isOneThing) return layer;
    return allLayers(project).find(({ layers }) => layers?.includes(layer));
  }

  /** A region starts folded. */
  isFolded(id: number): boolean {
    return this.#folds.get(id) ?? regionOf(this.#parts.editor.project, id) !== undefined;
  }

  /** Ends any line that is being drawn. */
  select(id: number): void {
    this.#parts.draft.clear();
    this.selectWhileDrawing(id);
  }

  selectWhileDrawing(id: number): void {
    this.id = id;
    this.showsHandles = true;
    this.unfoldTo(id);
  }

  /** Opens the groups that hold a layer. */
  unfoldTo(id: number): void {
    const { project } = this.#parts.editor;
    for (const layer of allLayers(project)) {
      const holds = allLayers(layer).some((member) => member.id === id);
      const region = (holds || layer.id === id) && regionBeneath(project, layer.id);
      if (holds) this.#folds.set(layer.id, false);
      if (region) this.#folds.set(region.id, false);
    }
    this.#parts.redraw();
  }

  toggleFold(id: number): void {
    this.#folds.set(id, !this.isFolded(id));
    this.#parts.redraw();
  }

  hideHandles(): void {
    this.showsHandles = false;
    this.#parts.redraw();
  }

  /** A project opens on its erosion, which has the most to adjust. */
  reset(): void {
    const layers = allLayers(this.#parts.editor.project);
    this.id = (layers.find(({ operation }) => operation === "rivers") ?? layers[0])?.id;
    this.#folds.clear();
    this.hideHandles();
  }
}

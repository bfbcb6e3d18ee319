// The selected layer, whether its handles are on show, and which groups are folded.

import type { Layer } from "../../library/index.js";
import { allLayers } from "../common/layer-tree.js";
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
  /** The ids of groups. */
  readonly folded = new Set<number>();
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
    if (!layer || layer.kind === "group") return layer;
    return allLayers(this.#parts.editor.project).find(({ layers }) => layers?.includes(layer));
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
    for (const group of allLayers(this.#parts.editor.project)) {
      if (allLayers(group).some((member) => member.id === id)) this.folded.delete(group.id);
    }
    this.#parts.redraw();
  }

  toggleFold(id: number): void {
    if (!this.folded.delete(id)) this.folded.add(id);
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
    this.folded.clear();
    this.hideHandles();
  }
}

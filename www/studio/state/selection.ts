// The selected layer, and whether its handles are on show.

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
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get layer(): Layer | undefined {
    return allLayers(this.#parts.editor.project).find(({ id }) => id === this.id);
  }

  /** Ends any line that is being drawn. */
  select(id: number): void {
    this.#parts.draft.clear();
    this.selectWhileDrawing(id);
  }

  selectWhileDrawing(id: number): void {
    this.id = id;
    this.showsHandles = true;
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
    this.hideHandles();
  }
}

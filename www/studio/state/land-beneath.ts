// Keeps the land beneath a layer built while its mask is worked on, as that is the land that the mask looks at.

import { isShown } from "../common/layer-tree.js";
import type { Editor } from "./editor.js";

export class LandBeneath {
  readonly #editor: Editor;
  /** The last that was asked for, until the project changes. */
  #request: { layer: number; built: Promise<void> } | undefined;
  #keptFor: number | undefined;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  /** Whether the last land that was built is this layer's. Most edits, such as those of its mask, leave it true. */
  isKeptFor(layer: number): boolean {
    return layer === this.#keptFor;
  }

  isAskedFor(layer: number): boolean {
    return layer === this.#request?.layer;
  }

  /** With no layer there is nothing to build, as any other mask looks at the finished land. */
  async build(layer: number | undefined): Promise<void> {
    if (layer === undefined) return;
    if (this.#request?.layer !== layer) this.#request = { layer, built: this.#refresh(layer) };
    await this.#request.built;
  }

  /** Call after every change to the project. */
  follow(): void {
    this.#request = undefined;
  }

  /** Call when another project has been opened. */
  reset(): void {
    this.follow();
    this.#keptFor = undefined;
  }

  async #refresh(layer: number): Promise<void> {
    const { project, closing } = this.#editor;
    try {
      if (isShown(project, layer)) await project.refreshBeneath(layer, { signal: closing });
    } catch (error) {
      // The layer may have been hidden or deleted meanwhile.
      if (closing.aborted || isShown(project, layer)) throw error;
    }
    this.#keptFor = layer;
  }
}

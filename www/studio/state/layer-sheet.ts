// Whether the layers are on show on a narrow screen, where they are a sheet.

import type { Redraw } from "../common/widgets.js";

export class LayerSheet {
  isOpen = false;
  readonly #redraw: Redraw;

  constructor(redraw: Redraw) {
    this.#redraw = redraw;
  }

  toggle(): void {
    this.isOpen = !this.isOpen;
    this.#redraw();
  }

  close(): void {
    if (this.isOpen) this.toggle();
  }
}

// Switches that change what a press does, until another tool is chosen.

import type { Redraw } from "../common/widgets.js";

export class Modifiers {
  /** As if Shift were held. */
  isSmoothing = false;
  /** Whether the next click on the ground gives its height to the tool. */
  isPickingHeight = false;
  readonly #redraw: Redraw;

  constructor(redraw: Redraw) {
    this.#redraw = redraw;
  }

  setSmoothing(isSmoothing: boolean): void {
    this.isSmoothing = isSmoothing;
    this.#redraw();
  }

  setPickingHeight(isPickingHeight: boolean): void {
    this.isPickingHeight = isPickingHeight;
    this.#redraw();
  }

  reset(): void {
    this.setSmoothing(false);
    this.setPickingHeight(false);
  }
}

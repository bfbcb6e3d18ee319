// The side panel's open tab, and whether the panel is on show on a narrow screen, where it is a sheet.

import type { Redraw } from "../common/widgets.js";

export const TABS = ["Land", "Ground", "Map"] as const;
export type Tab = (typeof TABS)[number];

export class SidePanel {
  tab: Tab = "Land";
  isOpen = false;
  readonly #redraw: Redraw;

  constructor(redraw: Redraw) {
    this.#redraw = redraw;
  }

  /** Leaves a closed sheet closed, so that a tool can turn to its tab without covering the map. */
  turnTo(tab: Tab): void {
    this.tab = tab;
    this.#redraw();
  }

  open(tab: Tab): void {
    this.isOpen = true;
    this.turnTo(tab);
  }

  close(): void {
    this.isOpen = false;
    this.#redraw();
  }
}

// What the user is pointing at.

import type { Place } from "../../library/index.js";
import type { Redraw } from "../common/widgets.js";

/** The height is in metres, and the slope in degrees. */
export interface ProbedPlace extends Place {
  height: number;
  slope: number;
}

export class Cursor {
  place: ProbedPlace | undefined;
  /** The key of the handle that the pointer means. */
  nearHandle: string | undefined;
  /** Whether the keyboard is in use, so that the map shows its focus and where Enter acts. */
  isAiming = false;
  readonly #redraw: Redraw;

  constructor(redraw: Redraw) {
    this.#redraw = redraw;
  }

  moveTo(place: ProbedPlace | undefined, nearHandle: string | undefined): void {
    this.place = place;
    this.nearHandle = nearHandle;
    this.#redraw();
  }

  /** For when its metres no longer mean the same ground. */
  forgetPlace(): void {
    this.moveTo(undefined, this.nearHandle);
  }

  setAiming(isAiming: boolean): void {
    if (isAiming === this.isAiming) return;
    this.isAiming = isAiming;
    this.#redraw();
  }
}

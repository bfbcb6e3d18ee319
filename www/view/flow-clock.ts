// The time that rivers flow by. It runs only while the camera moves, so a view at rest draws nothing.

import type { Camera } from "./camera.js";

/** A longer gap between frames was a rest. */
const LONGEST_STEP_SECONDS = 0.1;

export class FlowClock {
  #seconds = 0;
  #lastRead = 0;
  #sight = "";

  read({ eye, viewProjection }: Camera): number {
    const now = performance.now() / 1000;
    const sight = [eye, viewProjection].join();
    if (this.#sight && sight !== this.#sight) this.#seconds += Math.min(now - this.#lastRead, LONGEST_STEP_SECONDS);
    this.#lastRead = now;
    this.#sight = sight;
    return this.#seconds;
  }
}

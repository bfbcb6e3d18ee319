// Moves the camera from the keyboard.

import type { Camera } from "./camera.js";

const PIXELS_A_PRESS = 24;
/** A brisk run: at a walk, crossing a map would take an hour. */
const METRES_A_SECOND = 9;
const TURN_A_SECOND = 1.3;
const HURRY = 8;
/** Even the briefest press makes a step. */
const LEAST_STEP_SECONDS = 0.05;
/** A slow frame must not make a leap. */
const MOST_STEP_SECONDS = 0.25;
const ZOOM_A_PRESS = 1.25;

/** By `code`, so that W, A, S and D lie in the same place on every keyboard. */
const WALKING: Record<string, (camera: Camera, seconds: number, metres: number) => void> = {
  ArrowUp: (camera, _, metres) => camera.step(0, metres),
  ArrowDown: (camera, _, metres) => camera.step(0, -metres),
  ArrowLeft: (camera, seconds) => camera.turn(TURN_A_SECOND * seconds),
  ArrowRight: (camera, seconds) => camera.turn(-TURN_A_SECOND * seconds),
  PageUp: (camera, seconds) => camera.orbit(0, seconds * camera.focalLength),
  PageDown: (camera, seconds) => camera.orbit(0, -seconds * camera.focalLength),
  KeyW: (camera, _, metres) => camera.step(0, metres),
  KeyS: (camera, _, metres) => camera.step(0, -metres),
  KeyA: (camera, _, metres) => camera.step(-metres, 0),
  KeyD: (camera, _, metres) => camera.step(metres, 0),
};
/** The way that each key points on the screen: right, and down. */
export const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Steering {
  readonly #held = new Set<string>();
  #isHurrying = false;
  #time = 0;

  get isActive(): boolean {
    return this.#held.size > 0;
  }

  /** Gives whether the key was one of the camera's. */
  handle(event: KeyboardEvent, camera: Camera): boolean {
    const { code, shiftKey } = event;
    this.#isHurrying = shiftKey;
    if (event.type === "keyup") return this.#held.delete(code);
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    if (camera.mode === "walk") {
      if (!WALKING[code]) return false;
      if (!event.repeat) WALKING[code](camera, LEAST_STEP_SECONDS, LEAST_STEP_SECONDS * METRES_A_SECOND);
      if (!this.isActive) this.#time = performance.now();
      this.#held.add(code);
    } else if (ARROWS[code]) {
      const [right, down] = ARROWS[code];
      camera[shiftKey || camera.mode === "top" ? "pan" : "orbit"](-right * PIXELS_A_PRESS, -down * PIXELS_A_PRESS);
    } else if (code === "PageUp" || code === "PageDown") {
      camera.zoom(code === "PageUp" ? 1 / ZOOM_A_PRESS : ZOOM_A_PRESS);
    } else {
      return false;
    }
    return true;
  }

  /** Walks on for the time since the last call. */
  advance(camera: Camera): void {
    const seconds = Math.min(MOST_STEP_SECONDS, (performance.now() - this.#time) / 1000);
    this.#time = performance.now();
    for (const code of this.#held)
      WALKING[code]?.(camera, seconds, seconds * METRES_A_SECOND * (this.#isHurrying ? HURRY : 1));
  }

  release(): void {
    this.#held.clear();
  }
}

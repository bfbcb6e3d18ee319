// Mouse, pen and touch on the canvas: one pointer uses the tool, and the other buttons or two fingers move the camera.

import { clamp } from "../core/frame.js";
import type { Vector } from "../library/index.js";
import type { Session } from "./session.js";
import type { Drag } from "./tools/tool.js";

/** How often a pointer held still tells the stroke that time has passed. */
const HOLD_MILLISECONDS = 40;

interface Pixel {
  x: number;
  y: number;
}

interface Sculpting {
  stroke: Drag;
  place: Vector;
  pressure: number;
  timer: ReturnType<typeof setInterval>;
}

export class Pointer {
  isSpaceHeld = false;
  readonly #canvas: HTMLCanvasElement;
  readonly #session: Session;
  readonly #pressed = new Map<number, Pixel>();
  #drag: "orbit" | "pan" | undefined;
  #sculpting: Sculpting | undefined;

  constructor(canvas: HTMLCanvasElement, session: Session, signal: AbortSignal) {
    this.#canvas = canvas;
    this.#session = session;
    canvas.addEventListener("pointerdown", (event) => this.#press(event), { signal });
    canvas.addEventListener("pointermove", (event) => this.#move(event), { signal });
    canvas.addEventListener("lostpointercapture", (event) => this.#release(event), { signal });
    canvas.addEventListener("pointerleave", () => session.set({ cursor: undefined }), { signal });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    canvas.addEventListener("wheel", (event) => this.#zoom(event), { signal, passive: false });
    signal.addEventListener("abort", () => this.abandon());
  }

  get isSculpting(): boolean {
    return this.#sculpting !== undefined;
  }

  abandon(): void {
    this.#finish((stroke) => stroke.cancel());
  }

  /** A click in the middle of the view, for the keyboard. */
  click(): void {
    const place = this.#session.view.pick(this.#canvas.clientWidth / 2, this.#canvas.clientHeight / 2);
    if (place) this.#begin(new PointerEvent("pointerdown"), place);
    this.#finish((stroke) => stroke.end());
  }

  #finish(ending: (stroke: Drag) => void): void {
    const sculpting = this.#sculpting;
    this.#sculpting = undefined;
    clearInterval(sculpting?.timer);
    if (sculpting) this.#session.attempt(() => ending(sculpting.stroke));
  }

  #pixel({ clientX, clientY }: MouseEvent): Pixel {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #press(event: PointerEvent): void {
    const pixel = this.#pixel(event);
    this.#canvas.setPointerCapture(event.pointerId);
    this.#pressed.set(event.pointerId, pixel);
    const place = this.#session.view.pick(pixel.x, pixel.y);
    if (this.#pressed.size > 1) {
      // The first finger was the start of a gesture, not a stroke.
      this.abandon();
    } else if (event.button === 1 || this.isSpaceHeld) {
      event.preventDefault();
      this.#drag = "pan";
    } else if (event.button === 2 || event.altKey || !place || !this.#session.tool.press) {
      this.#drag = "orbit";
    } else if (event.button === 0) {
      this.#begin(event, place);
    }
  }

  #begin(event: PointerEvent, place: Vector): void {
    const [session, pressure] = [this.#session, pressureOf(event)];
    const keys = { isInverted: event.ctrlKey || event.metaKey, isSmoothing: event.shiftKey || session.isSmoothing };
    session.view.moveCamera();
    if (session.picks) {
      session.adjust({ [session.picks]: place[1] });
      session.set({ picks: undefined });
      return;
    }
    session.edit(() => {
      const stroke = session.tool.press?.(session, { x: place[0], y: place[2], pressure }, keys);
      if (!stroke) return;
      const timer = setInterval(() => this.#dab(), HOLD_MILLISECONDS);
      this.#sculpting = { stroke, place, pressure, timer };
      this.#dab();
    });
  }

  #dab(): void {
    if (!this.#sculpting) return;
    const { stroke, place, pressure } = this.#sculpting;
    try {
      stroke.move({ x: place[0], y: place[2], pressure });
    } catch (error) {
      this.#finish(() => {
        stroke.end();
        throw error;
      });
    }
  }

  #move(event: PointerEvent): void {
    const [pixel, before, { view }] = [this.#pixel(event), this.#pressed.get(event.pointerId), this.#session];
    const other = [...this.#pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (before) this.#pressed.set(event.pointerId, pixel);
    if (before && other) {
      this.#moveTwoFingers(before, pixel, other);
    } else if (before && this.#drag) {
      const drag = this.#drag;
      view.moveCamera((camera) => camera[drag](pixel.x - before.x, pixel.y - before.y));
    } else {
      const place = view.pick(pixel.x, pixel.y, this.#sculpting?.place[1]);
      if (place && this.#sculpting) Object.assign(this.#sculpting, { place, pressure: pressureOf(event) });
      this.#dab();
      this.#hover(place);
    }
  }

  #hover(place: Vector | undefined): void {
    const ground = place && this.#session.project.surface?.probe(place[0], place[2]);
    this.#session.set({ cursor: place && ground && { x: place[0], y: place[2], ...ground } });
  }

  /** Pinching zooms, twisting turns, and moving together pans. */
  #moveTwoFingers(from: Pixel, to: Pixel, other: Pixel): void {
    const spread = ({ x, y }: Pixel) => Math.max(1, Math.hypot(x - other.x, y - other.y));
    const angle = ({ x, y }: Pixel) => Math.atan2(y - other.y, x - other.x);
    this.#drag = "orbit";
    this.#session.view.moveCamera((camera) => {
      camera.zoom(spread(from) / spread(to));
      camera.turn(angle(to) - angle(from));
      camera.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
    });
  }

  #release(event: PointerEvent): void {
    this.#pressed.delete(event.pointerId);
    if (this.#pressed.size === 0) this.#drag = undefined;
    this.#finish((stroke) => stroke.end());
  }

  #zoom(event: WheelEvent): void {
    event.preventDefault();
    const [{ x, y }, { view }] = [this.#pixel(event), this.#session];
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    view.moveCamera((camera) => camera.zoom(Math.exp(clamp(pixels, -300, 300) * 0.0015), view.pick(x, y)));
  }
}

/** A mouse reports half pressure whenever a button is down. */
function pressureOf(event: PointerEvent): number {
  return event.pointerType === "pen" ? event.pressure : 1;
}

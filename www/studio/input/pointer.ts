// Mouse, pen and touch on the map: one pointer uses the tool or a handle, and the other buttons or two fingers move the camera.

import { clamp } from "../../core/frame.js";
import type { Pixel } from "../../view/view.js";
import type { Handle } from "../handles/handles.js";
import { handleAt, markerAt } from "../handles/picking.js";
import type { Cursor } from "../state/cursor.js";
import type { Touch } from "../tools/tool.js";
import { dragHandle, type Gesture, type GestureParts, touchAt, useTool } from "./gestures.js";

/** How often a pointer held still tells the stroke that time has passed. */
const HOLD_MILLISECONDS = 40;
const WHEEL = { pixelsALine: 30, mostPixels: 300, zoomAPixel: 0.0015 };

export interface PointerParts extends GestureParts {
  cursor: Cursor;
}

export class Pointer {
  isSpaceHeld = false;
  readonly #canvas: HTMLCanvasElement;
  readonly #gizmos: SVGElement;
  readonly #parts: PointerParts;
  readonly #pressed = new Map<number, Pixel>();
  #drag: "orbit" | "pan" | undefined;
  #active: { gesture: Gesture; over: AbortController } | undefined;
  /** What the last press took hold of, and whether the one before did too. */
  #held: { handle: Handle; isAgain: boolean } | undefined;
  #wasByKeyboard = false;

  constructor(canvas: HTMLCanvasElement, gizmos: SVGElement, parts: PointerParts, signal: AbortSignal) {
    this.#canvas = canvas;
    this.#gizmos = gizmos;
    this.#parts = parts;
    // What is drawn over the map is part of it. Which handle is meant goes by distance, not by which lies on top.
    for (const part of [canvas, gizmos] as GlobalEventHandlers[]) {
      part.addEventListener("pointerdown", (event) => this.#press(event), { signal });
      part.addEventListener("pointermove", (event) => this.#move(event), { signal });
      part.addEventListener("pointerleave", () => this.#hover(undefined), { signal });
      part.addEventListener("dblclick", () => this.#removeHeld(), { signal });
      part.addEventListener("wheel", (event) => this.#zoom(event), { signal, passive: false });
      part.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
      // The press has already placed the focus.
      part.addEventListener("mousedown", (event) => event.preventDefault(), { signal });
    }
    canvas.addEventListener("lostpointercapture", (event) => this.#release(event), { signal });
    signal.addEventListener("abort", () => this.abandon());
  }

  /** Whether a stroke or a handle's drag is under way. */
  get isBusy(): boolean {
    return this.#active !== undefined;
  }

  get isOverMap(): boolean {
    return this.#canvas.matches(":hover") || this.#gizmos.matches(":hover");
  }

  abandon(): void {
    this.#finish((gesture) => gesture.cancel());
  }

  /** Puts the cursor in the middle of the view, for the keyboard. */
  aim(): void {
    if (!this.isBusy) this.#hover(this.#middle);
  }

  /** Clicks the middle of the view, or finishes a line or an outline that the pointer was laying. */
  enter(event: KeyboardEvent): void {
    const { draft, editor, toolbox } = this.#parts;
    if (toolbox.tool.finish && !draft.isEmpty && !this.#wasByKeyboard) {
      editor.edit(() => toolbox.tool.finish?.(toolbox.context));
      return;
    }
    if (draft.layer !== undefined && !this.#wasByKeyboard) {
      draft.clear();
      return;
    }
    this.#wasByKeyboard = true;
    const touch = touchAt(this.#parts, this.#middle);
    if (touch) this.#useTool(event, touch);
    this.#finish((gesture) => gesture.end());
  }

  get #middle(): Pixel {
    return { x: this.#canvas.clientWidth / 2, y: this.#canvas.clientHeight / 2 };
  }

  #pixel({ clientX, clientY }: MouseEvent): Pixel {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #press(event: PointerEvent): void {
    const pixel = this.#pixel(event);
    const isPlain = event.button === 0 && !event.altKey && !this.isSpaceHeld && this.#pressed.size === 0;
    const handle = isPlain ? handleAt(this.#parts, pixel) : undefined;
    this.#held = handle && { handle, isAgain: handle.key === this.#held?.handle.key };
    this.#wasByKeyboard = false;
    this.#focus(handle);
    // A layer's name takes its own click.
    if (isPlain && !handle && (event.target as Element).matches(".other")) return;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#pressed.set(event.pointerId, pixel);
    const touch =
      isPlain && this.#parts.toolbox.tool.press ? touchAt(this.#parts, pixel, pressureOf(event)) : undefined;
    // A second finger shows that the first was the start of a gesture, not a stroke.
    if (this.#pressed.size > 1) this.abandon();
    else if (handle) this.#begin(() => dragHandle(this.#parts, handle, pixel));
    else if (touch) this.#useTool(event, touch);
    else this.#drag = event.button === 1 || this.isSpaceHeld ? "pan" : "orbit";
  }

  #focus(handle: Handle | undefined): void {
    const drawn = handle && this.#gizmos.querySelector<SVGElement>(`[data-key="${handle.key}"]`);
    (drawn ?? this.#canvas).focus({ preventScroll: true });
  }

  #useTool({ ctrlKey, metaKey, shiftKey }: PointerEvent | KeyboardEvent, touch: Touch): void {
    const keys = { isInverted: ctrlKey || metaKey, isSmoothing: shiftKey || this.#parts.toolbox.modifiers.isSmoothing };
    this.#begin(() => useTool(this.#parts, touch, keys));
  }

  #begin(start: () => Gesture | undefined): void {
    const { editor, view } = this.#parts;
    view.moveCamera();
    editor.edit(() => {
      const gesture = start();
      if (!gesture) return;
      const over = new AbortController();
      const hold = () => this.#advance(() => gesture.hold?.());
      const timer = setInterval(hold, HOLD_MILLISECONDS);
      over.signal.addEventListener("abort", () => clearInterval(timer));
      editor.closing.addEventListener("abort", () => this.abandon(), { signal: over.signal });
      this.#active = { gesture, over };
      hold();
    });
  }

  /** A stroke that can go no further is kept as far as it went. */
  #advance(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.#finish((gesture) => {
        gesture.end();
        throw error;
      });
    }
  }

  #finish(ending: (gesture: Gesture) => void): void {
    const active = this.#active;
    this.#active = undefined;
    active?.over.abort();
    if (active) this.#parts.activity.attempt(() => ending(active.gesture));
  }

  #move(event: PointerEvent): void {
    const pixel = this.#pixel(event);
    const before = this.#pressed.get(event.pointerId);
    const other = [...this.#pressed].find(([id]) => id !== event.pointerId)?.[1];
    const drag = this.#drag;
    if (before) this.#pressed.set(event.pointerId, pixel);
    if (before && other) {
      this.#moveTwoFingers(before, pixel, other);
    } else if (before && drag) {
      this.#parts.view.moveCamera((camera) => camera[drag](pixel.x - before.x, pixel.y - before.y));
    } else {
      if (before) this.#advance(() => this.#active?.gesture.move(pixel, pressureOf(event)));
      this.#hover(pixel, before ? this.#held?.handle : handleAt(this.#parts, pixel));
    }
  }

  /** Over a handle there is no brush. */
  #hover(pixel: Pixel | undefined, handle?: Handle): void {
    const { cursor, view } = this.#parts;
    const place = pixel && !handle ? touchAt(this.#parts, pixel) : undefined;
    const probe = place && view.probe(place.x, place.y);
    const near = handle ?? (pixel && markerAt(this.#parts, pixel));
    cursor.moveTo(place && probe && { x: place.x, y: place.y, ...probe }, near?.key);
  }

  /** The first click of the two may have placed the handle, and then it stays. */
  #removeHeld(): void {
    const held = this.#held;
    this.#held = undefined;
    if (held?.isAgain) this.#parts.editor.edit(() => held.handle.remove?.());
  }

  /** Pinching zooms, twisting turns, and moving together pans. */
  #moveTwoFingers(from: Pixel, to: Pixel, other: Pixel): void {
    const spread = ({ x, y }: Pixel) => Math.max(1, Math.hypot(x - other.x, y - other.y));
    const angle = ({ x, y }: Pixel) => Math.atan2(y - other.y, x - other.x);
    this.#drag = "orbit";
    this.#parts.view.moveCamera((camera) => {
      camera.zoom(spread(from) / spread(to));
      camera.turn(angle(to) - angle(from));
      camera.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
    });
  }

  #release(event: PointerEvent): void {
    this.#pressed.delete(event.pointerId);
    if (this.#pressed.size === 0) this.#drag = undefined;
    this.#finish((gesture) => gesture.end());
  }

  #zoom(event: WheelEvent): void {
    event.preventDefault();
    const { view } = this.#parts;
    const { x, y } = this.#pixel(event);
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL.pixelsALine);
    const factor = Math.exp(clamp(pixels, -WHEEL.mostPixels, WHEEL.mostPixels) * WHEEL.zoomAPixel);
    view.moveCamera((camera) => camera.zoom(factor, view.pick(x, y)));
  }
}

/** A mouse reports half pressure whenever a button is down. */
function pressureOf(event: PointerEvent): number {
  return event.pointerType === "pen" ? event.pressure : 1;
}

// What the studio lays over the ground: the grid, the traced picture, and the colors for masks and walkability.

import type { Mask, Project, WalkerSettings } from "../../library/index.js";
import type { View } from "../../view/view.js";
import type { Activity } from "./activity.js";
import type { Editor } from "./editor.js";
import type { LandBeneath } from "./land-beneath.js";

/** Too steep, cut off and reachable, as RGBA in a little-endian word. */
const WALKING_COLORS = [0x803c3cd8, 0x8030b8f0, 0x5860e050];
const MASK_COLOR = 0xd0409a;
/** Out of 255, where a mask takes nothing. */
const MASK_OPACITY = 140;
const TRACE_SIZE = 2048;
/** A stroke changes the ground many times a second, and the colors need not keep up. */
const PAUSE_MILLISECONDS = 60;

/** The mask of a layer, or any other. */
export type MaskTint = { maskOf: number } | { mask: Mask };
/** What to color the ground by: a mask, or where a walker can go. */
export type Tint = MaskTint | { walker: WalkerSettings };

interface Parts {
  activity: Activity;
  editor: Editor;
  landBeneath: LandBeneath;
  view: View;
}

function image(width: number, height: number, colorAt: (index: number) => number): ImageData {
  const pixels = new ImageData(width, height);
  const words = new Uint32Array(pixels.data.buffer);
  for (let index = 0; index < words.length; index++) words[index] = colorAt(index);
  return pixels;
}

async function tracing({ trace, frame, size }: Project): Promise<ImageBitmap | undefined> {
  if (!trace) return undefined;
  const picture = await createImageBitmap(new Blob([trace.picture as BlobPart]));
  const pixels = TRACE_SIZE / (size - 1);
  const { x, y, width, height } = trace.region;
  const canvas = new OffscreenCanvas(Math.ceil((frame.width - 1) * pixels), Math.ceil((frame.height - 1) * pixels));
  const context = canvas.getContext("2d");
  context?.scale(pixels / frame.cellSize, pixels / frame.cellSize);
  context?.drawImage(picture, x, y, width, height);
  picture.close();
  return canvas.transferToImageBitmap();
}

function maskColors(project: Project, tint: MaskTint, coarse: boolean): ImageData {
  const { width, height, weights } =
    "mask" in tint ? project.previewMask(tint.mask, { coarse }) : project.maskOf(tint.maskOf);
  return image(width, height, (index) => ((MASK_OPACITY * (1 - (weights[index] ?? 0))) << 24) | MASK_COLOR);
}

function walkingColors(project: Project, walker: WalkerSettings): ImageData | undefined {
  const { width, height, states } = project.walkable(walker);
  const { surface, seaLevel } = project;
  if (!surface) return undefined;
  const { heights, frame } = surface;
  const step = (frame.width - 1) / (width - 1);
  const isDry = (index: number) => {
    const row = Math.round(Math.floor(index / width) * step);
    const column = Math.round((index % width) * step);
    return (heights[row * frame.width + column] ?? 0) >= seaLevel;
  };
  return image(width, height, (index) =>
    states[index] || isDry(index) ? (WALKING_COLORS[states[index] ?? 0] ?? 0) : 0,
  );
}

export class Overlays {
  readonly #parts: Parts;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #tint: Tint | undefined;
  #traced: { source?: Project["trace"]; image?: ImageBitmap } = {};

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get isIdle(): boolean {
    return this.#timer === undefined;
  }

  /** Call when the ground or a mask has changed. */
  invalidate(): void {
    if (this.#tint) this.#timer ??= setTimeout(() => this.#color(), PAUSE_MILLISECONDS);
  }

  /** Call as a stroke goes on. One that changes heights is heard of anyway, and one on a mask is not. */
  followStroke(): void {
    if (this.#tint && !("walker" in this.#tint)) this.invalidate();
  }

  /** Call when a setting may have changed. */
  update(tint: Tint | undefined, traceOpacity: number): void {
    const { activity, editor, view } = this.#parts;
    const { project } = editor;
    if (JSON.stringify(tint) !== JSON.stringify(this.#tint)) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#color({ coarse: true }));
    }
    this.#tint = tint;
    view.gridSpacing = project.grid || undefined;
    if (project.trace !== this.#traced.source) {
      this.#traced = { source: project.trace };
      const traced = this.#traced;
      activity.attempt(async () => {
        traced.image = await tracing(project);
      });
    }
    const { image } = this.#traced;
    view.trace = image && { image, opacity: traceOpacity };
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  /** The colors come again when that land has been built anew, which waits while a slider keeps the map building. */
  #hasLandBeneath(layer: number): boolean {
    const { activity, editor, landBeneath } = this.#parts;
    const isKept = landBeneath.isKeptFor(layer);
    if (!isKept || (editor.project.isCurrent && !landBeneath.isAskedFor(layer))) {
      activity.attempt(() => landBeneath.build(layer).then(() => this.invalidate()));
    }
    return isKept;
  }

  /** A `coarse` mask keeps up with a slider, and is followed by a fine one once that rests. */
  #color({ coarse = false } = {}): void {
    const { activity, editor, view } = this.#parts;
    const { project } = editor;
    const tint = this.#tint;
    this.#timer = undefined;
    activity.attempt(() => {
      view.tint = undefined;
      if (!tint || !project.surface || ("maskOf" in tint && !this.#hasLandBeneath(tint.maskOf))) return;
      view.tint = "walker" in tint ? walkingColors(project, tint.walker) : maskColors(project, tint, coarse);
      if (coarse && "mask" in tint) this.invalidate();
    });
  }
}

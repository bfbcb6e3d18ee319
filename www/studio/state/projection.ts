// Goes from places on the terrain on show to pixels of the view.

import type { Place } from "../../library/index.js";
import type { Pixel, View } from "../../view/view.js";
import type { Editor } from "./editor.js";

/** Keeps ground that is seen edge on from spanning endless metres. */
const LEAST_CELL_PIXELS = 1e-3;

interface Parts {
  editor: Editor;
  view: View;
}

export class Projection {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get isOnFoot(): boolean {
    return this.#parts.view.camera.mode === "walk";
  }

  heightAt({ x, y }: Place): number | undefined {
    return this.#parts.view.heightAt(x, y);
  }

  locate(place: Place): Pixel | undefined {
    const height = this.heightAt(place);
    return height === undefined ? undefined : this.#parts.view.locate([place.x, height, place.y]);
  }

  isInView({ x, y }: Pixel): boolean {
    const { width, height } = this.#parts.view.camera;
    return x >= 0 && y >= 0 && x <= width && y <= height;
  }

  /** About how many metres so many pixels span at a place. */
  metresAcross(pixels: number, { x, y }: Place): number {
    const { editor, view } = this.#parts;
    const height = this.heightAt({ x, y }) ?? 0;
    const step = editor.project.frame.cellSize;
    const here = view.locate([x, height, y]);
    const others = [view.locate([x + step, height, y]), view.locate([x, height, y + step])];
    const spans = others.map((there) => (here && there ? Math.hypot(there.x - here.x, there.y - here.y) : 1));
    return (pixels * step) / Math.max(LEAST_CELL_PIXELS, ...spans);
  }
}

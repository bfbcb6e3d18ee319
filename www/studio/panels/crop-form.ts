// Crops or extends the map, side by side.

import { html, type TemplateResult } from "lit";
import { sidesOf } from "../../core/frame.js";
import type { Region } from "../../library/index.js";
import { button, metres, type Redraw } from "../common/widgets.js";
import { row } from "../controls/fields.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Editor } from "../state/editor.js";

const SIDES = { north: "North", south: "South", west: "West", east: "East" } as const;

const NO_MARGINS = { west: 0, east: 0, north: 0, south: 0 };

interface Parts {
  dialogs: Dialogs;
  editor: Editor;
  redraw: Redraw;
}

export class CropForm {
  readonly #parts: Parts;
  #margins = NO_MARGINS;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  open(): void {
    this.#margins = NO_MARGINS;
    this.#parts.dialogs.open("crop");
  }

  render(): TemplateResult {
    const { frame, extent } = this.#parts.editor.project;
    const { west, east, north, south } = this.#margins;
    const [width, height] = sidesOf(frame);
    const region = { x: -west, y: -north, width: width + west + east, height: height + north + south };
    return html`<p class="hint">
        Add ground to a side, or take it away with a negative number.
        Cropping leaves the land as it is. Extending runs the erosion again, which redraws valleys and
        bays: to keep them, first lock that ground or bake the erosion.
      </p>
      <div class="crop">
        ${diagram(width, height, region)}
        <div>${Object.entries(SIDES).map(([side, title]) => this.#field(side, title))}</div>
      </div>
      <div class="actions">
        <p class="hint">${metres(region.width, extent)} × ${metres(region.height, extent)}</p>
        ${button("Apply", () => this.#apply(region), { isPrimary: true })}
      </div>`;
  }

  #field(side: string, title: string): TemplateResult {
    const type = ({ target }: Event) => {
      this.#margins = { ...this.#margins, [side]: (target as HTMLInputElement).valueAsNumber || 0 };
      this.#parts.redraw();
    };
    const input = html`<input type="number" step="any" aria-label=${title} placeholder="0" @input=${type} />`;
    return row({ title }, html`<span class="field">${input}m</span>`);
  }

  #apply(region: Region): void {
    const { dialogs, editor } = this.#parts;
    editor.edit((project) => {
      if (region.width <= 0 || region.height <= 0) throw new Error("that would take away the whole map");
      project.crop(region);
      dialogs.close();
    });
  }
}

/** The map as it is, and the region that it will cover. */
function diagram(width: number, height: number, region: Region): TemplateResult {
  const left = Math.min(0, region.x);
  const top = Math.min(0, region.y);
  const right = Math.max(width, region.x + region.width);
  const bottom = Math.max(height, region.y + region.height);
  return html`<svg viewBox="${left} ${top} ${right - left} ${bottom - top}" aria-hidden="true">
    <rect class="old" width=${width} height=${height} />
    <rect x=${region.x} y=${region.y} width=${Math.max(0, region.width)} height=${Math.max(0, region.height)} />
  </svg>`;
}

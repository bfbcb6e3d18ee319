// Pieces that the file dialogs share.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";

export interface Card<Value> {
  value: Value;
  title: string;
  help?: string;
  isDisabled?: boolean;
}

/** One choice among a few, all in view. They are radio buttons, so the arrow keys move among them. */
export function cards<Value>(
  name: string,
  options: Card<Value>[],
  chosen: Value,
  choose: (value: Value) => void,
): TemplateResult {
  const card = ({ value, title, help, isDisabled }: Card<Value>) =>
    html`<label title=${help ?? nothing}>
      <input type="radio" name=${name} .checked=${live(value === chosen)} ?disabled=${isDisabled}
        @change=${() => choose(value)} />${title}
    </label>`;
  return html`<div class="file-cards" role="radiogroup" aria-label=${name}>${options.map(card)}</div>`;
}

export function notesOf(notes: readonly string[]): unknown {
  return notes.map((note) => html`<p class="file-note">${note}</p>`);
}

/** Four figures, which is all that a summary needs. */
export function roughly(metres: number): string {
  return metres.toLocaleString("en", { maximumSignificantDigits: 4 });
}

export function painted(picture: ImageData): unknown {
  const paint = (canvas?: Element) =>
    (canvas as HTMLCanvasElement | undefined)?.getContext("2d")?.putImageData(picture, 0, 0);
  const canvas = html`<canvas role="img" aria-label="The map, with north up"
    width=${picture.width} height=${picture.height} ${ref(paint)}></canvas>`;
  return keyed(picture, canvas);
}

/** Its first line, which unfolds to the rest. */
export function creditOf(credit: string): TemplateResult {
  const [first, ...rest] = credit.split("\n");
  if (rest.length === 0) return html`<p class="credit">${first}</p>`;
  return html`<details class="credit"><summary>${first}</summary>${rest.map((line) => html`<p>${line}</p>`)}</details>`;
}

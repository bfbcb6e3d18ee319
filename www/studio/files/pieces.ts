// Pieces that both file dialogs use.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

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

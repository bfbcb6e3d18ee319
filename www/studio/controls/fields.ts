// Plain fields, each in a row with its title.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { optionTitle, plainText } from "../common/wording.js";
import { type NumberBox, numberBox } from "./typing.js";

interface Field extends NumberBox {
  help?: string;
}

export function row({ title, help }: Field, input: unknown): TemplateResult {
  return html`<label class="row" title=${help ? plainText(help) : nothing}><span>${title}</span>${input}</label>`;
}

export function numberField(
  field: Field,
  value: number | null | undefined,
  change: (value: number | undefined) => void,
): TemplateResult {
  return row(field, html`<span class="field">${numberBox(field, String(value ?? ""), change)}${field.unit}</span>`);
}

export function flagField(field: Field, value: boolean, change: (value: boolean) => void): TemplateResult {
  const toggle = ({ target }: Event) => change((target as HTMLInputElement).checked);
  return row(field, html`<input type="checkbox" .checked=${live(value)} @change=${toggle} />`);
}

export function select<Option>(
  name: string,
  options: readonly Option[],
  value: unknown,
  choose: (option: Option) => void,
  label: (option: Option) => string = optionTitle,
): TemplateResult {
  const pick = (event: Event) => choose(options[(event.target as HTMLSelectElement).selectedIndex] as Option);
  return html`<select aria-label=${name} @change=${pick}>
    ${options.map((option) => html`<option .selected=${live(option === value)}>${label(option)}</option>`)}
  </select>`;
}

/** Folded away, and absent if it would be empty. */
export function advancedSection(fields: unknown[]): unknown {
  return fields.length > 0 ? html`<details><summary>Advanced</summary>${fields}</details>` : nothing;
}

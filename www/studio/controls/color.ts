// A color well, and a row of them for a ramp.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { styleMap } from "lit/directives/style-map.js";
import { Minus, Plus, X } from "lucide";
import type { ParameterInfo } from "../../library/index.js";
import { iconButton } from "../common/widgets.js";
import { plainText } from "../common/wording.js";
import type { Change } from "./parts.js";

/** Where a picker opens if it has no color yet. */
const GREY = "#808080";

/** The wells whose picker is open, and whose next move joins the same undo step. */
const picking = new WeakSet<EventTarget>();

/** As CSS, from west to east. */
export function gradient(colors: readonly string[]): string {
  return `linear-gradient(to right, ${colors.join(", ")})`;
}

export function colorWell(title: string, color: string, change: Change<string>): TemplateResult {
  const pick = ({ target }: Event) => {
    const well = target as HTMLInputElement;
    change(well.value, picking.has(well));
    picking.add(well);
  };
  // A picker that closes on the color that it opened with fires no "change", so opening starts afresh too.
  const finish = ({ target }: Event) => picking.delete(target as EventTarget);
  return html`<input type="color" aria-label=${title} .value=${live(color)}
    @input=${pick} @change=${finish} @click=${finish} />`;
}

export function colorControl(
  parameter: ParameterInfo,
  value: string | undefined,
  change: Change<string | null>,
): TemplateResult {
  const { title, help } = parameter;
  const reset = iconButton(`Reset ${title.toLowerCase()}`, X, () => change(null, false), { hint: parameter.automatic });
  return html`<div class="row" title=${plainText(help)}>
    <span>${title}</span>
    <span class="pair ${value ? "" : "no-color"}">${value ? reset : "Automatic"}${colorWell(title, value ?? GREY, change)}</span>
  </div>`;
}

/** `more` lies beside its buttons. */
export function colorsControl(
  { title, help, count: [fewest, most] }: ParameterInfo & { count: [number, number] },
  colors: readonly string[] | undefined,
  change: Change<string[]>,
  more: unknown = nothing,
): TemplateResult {
  const shown = colors ?? [];
  const well = (color: string, index: number) =>
    colorWell(`Color ${index + 1}`, color, (picked, isContinued) => change(shown.with(index, picked), isContinued));
  const add = () => change(colors ? [...colors, colors.at(-1) ?? GREY] : Array(fewest).fill(GREY), false);
  const remove = () => change(shown.slice(0, -1), false);
  const strip = html`<div class="ramp" style=${styleMap({ backgroundImage: gradient(shown) })}>${shown.map(well)}</div>`;
  return html`<div class="row" title=${plainText(help)}>
      <span>${title}</span>
      <span class="pair">
        ${iconButton("Remove the last color", Minus, remove, { isDisabled: shown.length <= fewest })}
        ${iconButton("Add a color", Plus, add, { isDisabled: shown.length >= most })}
        ${more}
      </span>
    </div>
    ${colors ? strip : nothing}`;
}

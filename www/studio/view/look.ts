// The settings of the project's look, for the side panel.

import { html, type TemplateResult } from "lit";
import { RotateCcw } from "lucide";
import { type ParameterInfo, styleParameters } from "../../library/index.js";
import type { View } from "../../view/view.js";
import { iconButton } from "../common/widgets.js";
import { type Change, type ControlParts, controls, type Values } from "../controls/control.js";

/** A flat map's sliders span this share of its extent. */
const LEAST_RELIEF = 0.1;
/** How far the sliders reach from the lowest ground, as shares of the relief. */
const SLIDERS = { below: 0.1, above: 1.3 };

export interface LookParts extends ControlParts {
  view: View;
}

/** A number that is automatic says so, and shows what it came to, so that a drag starts from there. */
export function automaticControls(
  parts: ControlParts,
  parameters: readonly ParameterInfo[],
  values: Values,
  found: Values,
  change: Change<Values>,
): TemplateResult[] {
  return parameters.map((parameter) => {
    const { name, kind } = parameter;
    const isAutomatic = kind === "number" && values[name] === undefined && found[name] !== undefined;
    const value = isAutomatic ? Number(Number(found[name]).toPrecision(3)) : values[name];
    const control = controls(parts, [{ ...parameter, advanced: false }], { [name]: value }, change);
    return html`<div class=${isAutomatic ? "automatic" : ""}>${control}</div>`;
  });
}

/** The controls of those with these names. */
export function lookSettings(parts: LookParts, names: readonly string[]): TemplateResult[] {
  const { editor, view } = parts;
  const { project } = editor;
  const { shown } = view;
  const change: Change<Values> = (changes, isContinued) =>
    editor.editByDrag(isContinued, (options) => project.update(changes, options));
  // The two lines slide over this map's own heights, and a little beyond.
  const [low, high] = shown?.bounds ?? [0, 0];
  const relief = Math.max(high - low, LEAST_RELIEF * project.extent);
  const fitted = (parameter: ParameterInfo): ParameterInfo =>
    parameter.kind === "number" && parameter.unit === "m"
      ? { ...parameter, slider: [low - SLIDERS.below * relief, low + SLIDERS.above * relief] }
      : parameter;
  const parameters = names.flatMap((name) => styleParameters.filter((parameter) => parameter.name === name));
  return automaticControls(parts, parameters.map(fitted), project.style, { ...shown?.rules }, change);
}

export function lookControls(parts: LookParts): TemplateResult {
  const { editor } = parts;
  const style = editor.project.style as Values;
  const names = styleParameters.map(({ name }) => name);
  const automatic = styleParameters.filter((parameter) => parameter.automatic).map(({ name }) => name);
  const reset = () =>
    editor.edit((project) => project.update(Object.fromEntries(automatic.map((name) => [name, null]))));
  const isAutomatic = automatic.every((name) => style[name] === undefined);
  return html`<section aria-label="Look">
    <div class="heading">
      <p class="hint gap">The theme’s materials and trees follow these.</p>
      ${iconButton("Reset the look", RotateCcw, reset, { hint: "let the theme decide again", isDisabled: isAutomatic })}
    </div>
    ${lookSettings(parts, names)}
  </section>`;
}

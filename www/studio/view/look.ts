// The settings of the project's look, for the side panel.

import { html, type TemplateResult } from "lit";
import { RotateCcw } from "lucide";
import { type ParameterInfo, styleParameters } from "../../library/index.js";
import type { View } from "../../view/view.js";
import { iconButton } from "../common/widgets.js";
import { type ControlParts, controls, type Values } from "../controls/control.js";

/** A flat map's sliders span this share of its extent. */
const LEAST_RELIEF = 0.1;
/** How far the sliders reach from the lowest ground, as shares of the relief. */
const SLIDERS = { below: 0.1, above: 1.3 };

export interface LookParts extends ControlParts {
  view: View;
}

export function lookControls(parts: LookParts): TemplateResult {
  const { editor, view } = parts;
  const { project } = editor;
  const { shown } = view;
  const style = project.style as Values;
  const change = (changes: Values, isContinued: boolean) =>
    editor.editByDrag(isContinued, (options) => project.update(changes, options));
  // The two lines slide over this map's own heights, and a little beyond.
  const [low, high] = shown?.bounds ?? [0, 0];
  const relief = Math.max(high - low, LEAST_RELIEF * project.extent);
  const parameters = styleParameters.map(
    (parameter): ParameterInfo =>
      parameter.kind === "number" && parameter.unit === "m"
        ? { ...parameter, slider: [low - SLIDERS.below * relief, low + SLIDERS.above * relief] }
        : parameter,
  );
  // One that is automatic shows what it came to, so that a drag starts from there.
  const automatic = styleParameters.filter((parameter) => parameter.automatic).map(({ name }) => name);
  const found = automatic.map((name) => [
    name,
    Number(Number((shown?.rules as Values | undefined)?.[name] ?? 0).toPrecision(3)),
  ]);
  const reset = () => change(Object.fromEntries(automatic.map((name) => [name, null])), false);
  const isAutomatic = automatic.every((name) => style[name] === undefined);
  return html`<section aria-label="Look">
    <div class="heading">
      <h2>Look</h2>
      ${iconButton("Reset the look", RotateCcw, reset, { hint: "let the theme decide again", isDisabled: isAutomatic })}
    </div>
    ${controls(parts, parameters, { ...Object.fromEntries(found), ...style }, change)}
  </section>`;
}

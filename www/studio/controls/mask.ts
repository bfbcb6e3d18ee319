// The control for a mask.

import { html, nothing, type TemplateResult } from "lit";
import { maskRules, type ParameterInfo } from "../../library/index.js";
import { plainText } from "../common/wording.js";
import { type Change, type ControlParts, controls, type Values } from "./control.js";
import { row, select } from "./fields.js";
import { chooseGrid } from "./grid.js";

export function maskControl(
  parts: ControlParts,
  parameter: ParameterInfo,
  value: Values | undefined,
  change: Change<unknown>,
): TemplateResult {
  const rule = maskRules.find(({ name }) => name === value?.by);
  const choose = (by: string) => {
    const picture = maskRules.find(({ name }) => name === by)?.parameters.find(({ kind }) => kind === "asset");
    if (picture) chooseGrid(parts, true, (grid) => change({ by, [picture.name]: grid }, false));
    else change(by === "none" ? null : { by }, false);
    parts.redraw();
  };
  const edit: Change<Values> = (field, isContinued) => change({ ...value, ...field }, isContinued);
  // A picture's corners are set for it when it is chosen.
  const shown = rule?.parameters.filter(({ kind }) => kind !== "point") ?? [];
  // Only the library can combine masks, so this is on offer only while it is in use.
  const chosen = value ? String(value.by ?? "combined") : "none";
  const names = [...new Set(["none", ...maskRules.map(({ name }) => name), chosen])];
  const choice = row(parameter, select(parameter.title, names, chosen, choose));
  const fields =
    rule &&
    value &&
    html`<fieldset aria-label="Mask rule">
      <p class="hint">${plainText(rule.help)}</p>
      ${controls(parts, shown, value, edit)}
    </fieldset>`;
  return html`${choice}${fields ?? nothing}`;
}

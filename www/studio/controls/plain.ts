// One control for each kind of parameter but a mask, whose editor is made of these.

import { html, nothing, type TemplateResult } from "lit";
import { Upload, X } from "lucide";
import { maskRules, type ParameterInfo } from "../../library/index.js";
import { button, iconButton } from "../common/widgets.js";
import { plainText } from "../common/wording.js";
import { colorControl, colorsControl } from "./color.js";
import { curveControl } from "./curve.js";
import { advancedSection, flagField, row, select } from "./fields.js";
import { chooseGrid } from "./grid.js";
import { numberControl } from "./number.js";
import type { Change, ControlParts, Values } from "./parts.js";
import { pointsControl } from "./points.js";
import { textControl } from "./text.js";
import { textureControl } from "./texture.js";
import { textBox } from "./typing.js";

/** Lays out a control for each parameter, with the advanced ones folded away. */
export function arranged(
  parameters: readonly ParameterInfo[],
  change: Change<Values>,
  controlOf: (parameter: ParameterInfo, change: Change<unknown>) => unknown,
): TemplateResult {
  const each = (advanced: boolean) =>
    parameters
      .filter((parameter) => parameter.advanced === advanced)
      .map((parameter) =>
        controlOf(parameter, (value, isContinued) => change({ [parameter.name]: value }, isContinued)),
      );
  return html`${each(false)}${advancedSection(each(true))}`;
}

export function plainControls(
  parts: ControlParts,
  parameters: readonly ParameterInfo[],
  values: Values,
  change: Change<Values>,
): TemplateResult {
  return arranged(parameters, change, (parameter, change) =>
    plainControl(parts, parameter, values[parameter.name], change),
  );
}

export function plainControl(
  parts: ControlParts,
  parameter: ParameterInfo,
  value: unknown,
  change: Change<unknown>,
): TemplateResult | typeof nothing {
  switch (parameter.kind) {
    case "number":
      return numberControl(parameter, value as number | undefined, parts.editor.project.frame, change);
    case "numbers":
      return row(parameter, listInput(parameter, value as number[] | undefined, change));
    case "flag":
      return flagField(parameter, value === true, (isOn) => change(isOn, false));
    case "choice":
      return row(
        parameter,
        select(parameter.title, parameter.options, value, (option) => change(option, false)),
      );
    case "point": {
      const edit: Change<Values> = (field, isContinued) => change({ ...(value as Values), ...field }, isContinued);
      return group(parameter, plainControls(parts, parameter.fields, (value ?? {}) as Values, edit));
    }
    case "points":
      return value ? pointsControl(parts, parameter, value as Values[], change) : nothing;
    case "curve":
      return group(parameter, curveControl(parameter, value as { x: number; y: number }[], change));
    case "text":
      return textControl(parameter, value as string | undefined, change);
    case "color":
      return colorControl(parameter, value as string | undefined, change);
    case "colors":
      return colorsControl(parameter, value as string[] | undefined, change);
    case "texture":
      return textureControl(parts, parameter, value as { asset: string } | undefined, change);
    case "asset":
      return assetControl(parts, parameter, value, change);
    case "mask":
      return nothing;
  }
}

function group({ title, help }: ParameterInfo, content: unknown): TemplateResult {
  return html`<fieldset><legend title=${plainText(help)}>${title}</legend>${content}</fieldset>`;
}

function listInput(parameter: ParameterInfo, value: number[] | undefined, change: Change<unknown>): TemplateResult {
  const read = (text: string) => {
    const words = text.split(/[\s,;]+/).filter(Boolean);
    change(words.length > 0 ? words.map(Number) : null, false);
  };
  return textBox({ title: parameter.title, placeholder: parameter.automatic }, value?.join(", ") ?? "", read);
}

function assetControl(
  parts: ControlParts,
  parameter: ParameterInfo,
  value: unknown,
  change: Change<unknown>,
): TemplateResult {
  const isRequired = parameter.automatic === undefined;
  const isWeights = maskRules.some(({ parameters }) => parameters.some(({ help }) => help === parameter.help));
  const use = (grid: unknown) => change(grid, false);
  const choose = () => chooseGrid(parts, isWeights ? "mask" : parameter.name, use);
  const clear = iconButton(`Use ${parameter.automatic}`, X, () => change(null, false));
  return html`<div class="row" title=${plainText(parameter.help)}>
    <span>${parameter.title}</span>
    <span class="pair">
      ${button(value ? "Replace…" : "Choose a file…", choose, { icon: Upload })}
      ${value && !isRequired ? clear : nothing}
    </span>
  </div>`;
}

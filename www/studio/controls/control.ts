// One control for each kind of parameter. No operation has page code of its own.

import { html, nothing, type TemplateResult } from "lit";
import { Upload, X } from "lucide";
import { sizeOf } from "../../core/frame.js";
import { maskRules, type ParameterInfo } from "../../library/index.js";
import { chooseFile, readTerrain } from "../files/index.js";
import type { Session } from "../session.js";
import { button, plainText } from "../widgets.js";
import { curveControl } from "./curve.js";
import { flagField, row, select } from "./fields.js";
import { numberControl } from "./number.js";
import { pointsControl } from "./points.js";
import { textBox } from "./typing.js";

export type Values = Readonly<Record<string, unknown>>;
/** `isContinued` is true for each move of a drag after its first. */
export type Change<Value> = (value: Value, isContinued: boolean) => void;

/** The controls for a list of parameters, with the advanced ones folded away. */
export function controls(
  session: Session,
  parameters: readonly ParameterInfo[],
  values: Values,
  change: Change<Values>,
): TemplateResult {
  const each = (advanced: boolean) =>
    parameters
      .filter((parameter) => parameter.advanced === advanced)
      .map((parameter) =>
        control(session, parameter, values[parameter.name], (value, isContinued) =>
          change({ [parameter.name]: value }, isContinued),
        ),
      );
  const folded = each(true);
  return html`${each(false)}${folded.length > 0 ? html`<details><summary>Advanced</summary>${folded}</details>` : nothing}`;
}

function control(session: Session, parameter: ParameterInfo, value: unknown, change: Change<unknown>): TemplateResult {
  switch (parameter.kind) {
    case "number":
      return numberControl(parameter, value as number | undefined, session.project.frame, change);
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
      return group(parameter, controls(session, parameter.fields, value as Values, edit));
    }
    case "points":
      return pointsControl(parameter, value as Record<string, number>[], change);
    case "curve":
      return group(parameter, curveControl(value as { x: number; y: number }[], parameter.count, change));
    case "asset":
      return assetControl(session, parameter, value, change);
    case "mask":
      return maskControl(session, parameter, value as Values | undefined, change);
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

/** Asks for a picture, and hands it over stretched to the project's grid. */
function chooseGrid(session: Session, isMask: boolean, use: (grid: unknown) => void): void {
  const { frame, extent } = session.project;
  chooseFile((file) =>
    session.attempt(async () => {
      const { terrain } = await readTerrain(file, { min: 0, max: isMask ? 1 : extent / 6 });
      const scale = (sizeOf(frame) - 1) / (sizeOf(terrain) - 1);
      const side = (samples: number) => Math.max(2, Math.round((samples - 1) * scale) + 1);
      const grid = isMask ? terrain : terrain.resample({ width: side(terrain.width), height: side(terrain.height) });
      use(grid);
      for (const used of [terrain, grid]) used.dispose();
    }),
  );
}

function assetControl(
  session: Session,
  parameter: ParameterInfo,
  value: unknown,
  change: Change<unknown>,
): TemplateResult {
  const isWeights = parameter.automatic === undefined;
  const choose = () => chooseGrid(session, isWeights, (grid) => change(grid, false));
  return html`<div class="row" title=${plainText(parameter.help)}>
    <span>${parameter.title}</span>
    <span class="pair">
      ${button(value ? "Replace…" : "Choose a file…", choose, { icon: Upload })}
      ${value && !isWeights ? button(`Use ${parameter.automatic}`, () => change(null, false), { icon: X, isCompact: true }) : nothing}
    </span>
  </div>`;
}

function maskControl(
  session: Session,
  parameter: ParameterInfo,
  value: Values | undefined,
  change: Change<unknown>,
): TemplateResult {
  const rule = maskRules.find(({ name }) => name === value?.by);
  const choose = (by: string) => {
    const picture = maskRules.find(({ name }) => name === by)?.parameters.find(({ kind }) => kind === "asset");
    if (picture) chooseGrid(session, true, (grid) => change({ by, [picture.name]: grid }, false));
    else change(by === "none" ? null : { by }, false);
    session.changed();
  };
  const edit: Change<Values> = (field, isContinued) => change({ ...value, ...field }, isContinued);
  // A picture's corners are set for it when it is chosen.
  const shown = rule?.parameters.filter(({ kind }) => kind !== "point") ?? [];
  return html`${row(parameter, select(parameter.title, ["none", ...maskRules.map(({ name }) => name)], value?.by ?? "none", choose))}
  ${rule && value ? html`<fieldset aria-label="Mask rule"><p class="hint">${plainText(rule.help)}</p>${controls(session, shown, value, edit)}</fieldset>` : nothing}`;
}

// A list of places. They are moved by their handles on the ground, and typed exactly here.

import { html, type TemplateResult } from "lit";
import type { ParameterInfo } from "../../library/index.js";
import { plainText } from "../common/wording.js";
import { numberBox } from "./typing.js";

type Point = Record<string, number | undefined>;

const HEADINGS = ["East", "South", "Height", "Width"];

export function pointsControl(
  { title, help, fields }: ParameterInfo & { fields: ParameterInfo[] },
  points: Point[],
  change: (points: Point[], isContinued: boolean) => void,
): TemplateResult {
  const cell = (point: Point, index: number, field: ParameterInfo) => {
    const value = point[field.name];
    const shown = value === undefined ? "" : String(Number(value.toPrecision(6)));
    const type = (typed: number | undefined) => change(points.with(index, { ...point, [field.name]: typed }), false);
    return numberBox({ ...field, title: `Point ${index + 1} ${field.title}` }, shown, type);
  };
  return html`<details>
    <summary title=${plainText(help)}>${title}</summary>
    <div class="points of-${fields.length}">
      ${fields.map((_, index) => html`<small>${HEADINGS[index]}, m</small>`)}
      ${points.map((point, index) => fields.map((field) => cell(point, index, field)))}
    </div>
  </details>`;
}

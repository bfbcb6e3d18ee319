// A list of places. They are moved by their handles on the ground, and typed exactly here.

import { html, type TemplateResult } from "lit";
import type { ParameterInfo } from "../../library/index.js";
import { plainText } from "../widgets.js";

type Point = Record<string, number | undefined>;

export function pointsControl(
  { title, help, fields }: ParameterInfo & { fields: ParameterInfo[] },
  points: Point[],
  change: (points: Point[], amend: boolean) => void,
): TemplateResult {
  const cell = (point: Point, index: number, { name, title }: ParameterInfo) => {
    const type = ({ target }: Event) => {
      const { value, valueAsNumber } = target as HTMLInputElement;
      change(points.with(index, { ...point, [name]: value === "" ? undefined : valueAsNumber }), false);
    };
    const shown = point[name] === undefined ? "" : String(Number(point[name].toPrecision(6)));
    return html`<input type="number" step="any" aria-label="Point ${index + 1} ${title}" placeholder="auto" .value=${shown} @change=${type} @blur=${({ target }: Event) => Object.assign(target as object, { value: shown })} />`;
  };
  return html`<details>
    <summary title=${plainText(help)}>${title}</summary>
    <div class="points">
      <small>East, m</small><small>South, m</small><small>Height, m</small>
      ${points.map((point, index) => fields.map((field) => cell(point, index, field)))}
    </div>
  </details>`;
}

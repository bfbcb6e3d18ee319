// A list of places. They are moved by their handles on the ground, and typed exactly here.

import { html, nothing, type TemplateResult } from "lit";
import type { ParameterInfo } from "../../library/index.js";
import { optionTitle, plainText } from "../common/wording.js";
import { select } from "./fields.js";
import type { ControlParts } from "./parts.js";
import { numberBox } from "./typing.js";

type Point = Record<string, unknown>;

const HEADINGS = ["East, m", "South, m", "Height, m", "Width, m", "Span to next"];

/** The studios in which the list is unfolded. A routed road has too many points to draw them unseen. */
const unfolded = new WeakSet<object>();

export function pointsControl(
  { editor, redraw }: ControlParts,
  { title, help, fields }: ParameterInfo & { fields: ParameterInfo[] },
  points: Point[],
  change: (points: Point[], isContinued: boolean) => void,
): TemplateResult {
  const cell = (point: Point, index: number, field: ParameterInfo) => {
    const value = point[field.name];
    const title = `Point ${index + 1} ${field.title}`;
    const set = (own: unknown) => change(points.with(index, { ...point, [field.name]: own }), false);
    if (field.kind === "choice")
      return select(title, [undefined, ...field.options], value, set, (option) => optionTitle(option ?? "auto"));
    return numberBox({ ...field, title }, value === undefined ? "" : String(Number(Number(value).toPrecision(6))), set);
  };
  const row = (point: Point, index: number) =>
    html`<span>${index + 1}</span>${fields.map((field) => cell(point, index, field))}`;
  const toggle = ({ target }: Event) => {
    if ((target as HTMLDetailsElement).open) unfolded.add(editor);
    else unfolded.delete(editor);
    redraw();
  };
  const isOpen = unfolded.has(editor);
  return html`<details .open=${isOpen} @toggle=${toggle}>
    <summary title=${plainText(help)}>${title}</summary>
    <div class="points of-${fields.length}">
      <small></small>${fields.map((_, index) => html`<small>${HEADINGS[index]}</small>`)}
      ${isOpen ? points.map(row) : nothing}
    </div>
  </details>`;
}

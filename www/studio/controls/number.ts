// A slider for the usual range, beside a field for the whole of it.

import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { extentOf, sidesOf } from "../../core/frame.js";
import type { Amount, Frame, NumberInfo, ParameterInfo } from "../../library/index.js";
import { plainText } from "../common/wording.js";
import { numberBox } from "./typing.js";

const SLIDER_STEPS = 200;
const FIGURES = 5;

/** The sliders that are being dragged, whose next move joins the same undo step. */
const dragged = new WeakSet<EventTarget>();

interface Unset {
  /** How far along its slider a number with no value rests. By default, halfway. */
  unsetShare?: number;
}

export function onMap(amount: Amount, frame: Frame): number {
  if (typeof amount === "number") return amount;
  if ("cells" in amount) return amount.cells * frame.cellSize;
  return "extent" in amount ? amount.extent * extentOf(frame) : amount.shortSide * Math.min(...sidesOf(frame));
}

/** Grades are typed as they are measured, in percent. */
const percentControl: typeof numberControl = (parameter, value, frame, change) => {
  const slider = parameter.slider.map((end) => 100 * onMap(end, frame)) as [number, number];
  const inPercent = { ...parameter, unit: "%", min: 100 * parameter.min, max: 100 * parameter.max, slider };
  return numberControl(inPercent, value && 100 * value, frame, (percent, isContinued) =>
    change(percent && percent / 100, isContinued),
  );
};

export function numberControl(
  parameter: ParameterInfo & NumberInfo & Unset,
  value: number | undefined,
  frame: Frame,
  change: (value: number | null, isContinued: boolean) => void,
): TemplateResult {
  if (parameter.unit === "m/m") return percentControl(parameter, value, frame, change);
  const low = onMap(parameter.slider[0], frame);
  const high = onMap(parameter.slider[1], frame);
  const step = Math.max(10 ** Math.round(Math.log10((high - low) / SLIDER_STEPS)), parameter.integer ? 1 : 0);
  const slide = ({ target }: Event) => {
    change((target as HTMLInputElement).valueAsNumber, dragged.has(target as EventTarget));
    dragged.add(target as EventTarget);
  };
  // A drag that ends where it began fires no "change", so a press starts afresh too.
  const letGo = ({ target }: Event) => dragged.delete(target as EventTarget);
  const rounded = parameter.integer ? value : value?.toPrecision(FIGURES);
  const shown = value === undefined || value === null ? "" : String(Number(rounded));
  const help = plainText(parameter.help) + (parameter.automatic ? ` Left empty: ${parameter.automatic}.` : "");
  return html`<div class="number" title=${help}>
    <span>${parameter.title}</span>
    <span class="field">${numberBox(parameter, shown, (typed) => change(typed ?? null, false))}${parameter.unit}</span>
    <input
      type="range"
      class=${shown === "" ? "unset" : ""}
      aria-label="${parameter.title} slider"
      min=${Number((Math.ceil(low / step) * step).toPrecision(6))}
      max=${high}
      step=${step}
      .value=${live(String(value ?? low + (parameter.unsetShare ?? 0.5) * (high - low)))}
      @input=${slide}
      @change=${letGo}
      @pointerdown=${letGo}
      @keydown=${letGo}
    />
  </div>`;
}

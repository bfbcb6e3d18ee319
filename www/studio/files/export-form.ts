// Picks an engine or a format, shows what will be written and how to import it, and downloads it.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { Check, Copy, Download } from "lucide";
import { optionParameters } from "../../core/generated/declared.js";
import {
  type ExportOptions,
  type ExportPlan,
  type FormatInfo,
  type ParameterInfo,
  planExport,
} from "../../library/index.js";
import { flagField, numberField, row, select } from "../controls/fields.js";
import type { Session } from "../session.js";
import { button, icon } from "../widgets.js";
import { worded } from "../wording.js";
import { type Exporting, exportingOf, TITLES } from "./exporting.js";
import { cards, notesOf, roughly } from "./pieces.js";

const USUAL_SIZES = [257, 513, 1025, 2049, 4097, 8193];
const ENGINE_SIZES: Record<string, number[]> = {
  godot: [256, 512, 1024, 2048, 4096, 8192],
  roblox: [256, 512, 1024, 2048, 4096],
};
const TILE_COUNTS = [1, 2, 3, 4, 8];
const SIZE_HELP =
  "Samples in each file. From 3/4 to 4/3 of the map's own size, you get the land on show. At other sizes it is built again, and its erosion differs.";
const GROUPS = { heights: "Heights", mesh: "Meshes", map: "Maps" };
/** The end of the name of a file that belongs to any tile but the first. */
const OF_LATER_TILE = /_x?(?!0_y?0\.)\d+_y?\d+\.\w+$/;

function picker(state: Exporting): TemplateResult {
  const { formats, format } = state;
  const engines = formats.filter(({ group }) => group === "engine");
  const other = {
    value: format.group === "engine" ? (formats[engines.length] as FormatInfo) : format,
    title: "Other",
    help: "Plain heightmaps, meshes and maps",
  };
  const options = [...engines.map((value) => ({ ...value, value })), other];
  return cards("Export for", options, format, (chosen) => state.choose(chosen));
}

function formatList(state: Exporting): TemplateResult {
  const pick = ({ target }: Event) =>
    state.choose(state.formats.find(({ name }) => name === (target as HTMLSelectElement).value) as FormatInfo);
  const option = (format: FormatInfo) =>
    html`<option value=${format.name} .selected=${live(format === state.format)}>${format.title}</option>`;
  const group = ([name, label]: [string, string]) =>
    html`<optgroup label=${label}>${state.formats.filter(({ group }) => group === name).map(option)}</optgroup>`;
  return row(
    { title: "Format" },
    html`<select aria-label="Format" @change=${pick}>${Object.entries(GROUPS).map(group)}</select>`,
  );
}

/** The plan, or the reason that there is none. */
function attempt(plan: () => ExportPlan): ExportPlan | Error {
  try {
    return plan();
  } catch (error) {
    return error as Error;
  }
}

function sizeField(state: Exporting): TemplateResult {
  const { format, options } = state;
  const offered = format.sizes.length > 0 ? format.sizes : (ENGINE_SIZES[format.name] ?? USUAL_SIZES);
  const planAt = (size?: number) =>
    attempt(() => planExport(state.project.frame, format.name, { tiles: options.tiles, size }));
  const plans = new Map([undefined, ...offered].map((size) => [size, planAt(size)]));
  const sizes = [...plans]
    .filter(([size, plan]) => !(plan instanceof Error) || size === (options.size ?? undefined))
    .map(([size]) => size);
  const label = (size: number | undefined) => {
    const plan = plans.get(size);
    if (!plan || plan instanceof Error) return String(size ?? "Auto");
    return `${plan.width} × ${plan.height}${size ? "" : " (auto)"}`;
  };
  return row(
    { title: "Size", help: SIZE_HELP },
    select("Size", sizes, options.size ?? undefined, (size) => state.choose(format, { size }), label),
  );
}

function optionField(state: Exporting, parameter: ParameterInfo): TemplateResult {
  const field = { ...parameter, title: TITLES[parameter.name] ?? parameter.title };
  const value = state.options[parameter.name as keyof ExportOptions] ?? parameter.default;
  const change = (value: unknown) => state.choose(state.format, { [parameter.name]: value });
  if (parameter.name === "tiles") {
    const label = (count: number) => (count === 1 ? "One piece" : `${count} across`);
    // The size that suited one count of tiles may be too large for the next.
    return row(
      field,
      select(field.title, TILE_COUNTS, value, (tiles) => state.choose(state.format, { tiles, size: undefined }), label),
    );
  }
  if (parameter.kind === "flag") return flagField(field, value === true, change);
  if (parameter.kind === "choice") return row(field, select(field.title, parameter.options, value, change));
  return numberField(field, value as number | undefined, change);
}

function optionFields(state: Exporting): TemplateResult {
  const isShown = (name: string) => name !== "keep" && (name !== "refit" || state.keptRange !== undefined);
  const taken = optionParameters.ExportParameters.filter(
    ({ name }) => isShown(name) && state.format.options.some((option) => option === name),
  );
  const fields = (advanced: boolean) =>
    taken.filter((parameter) => parameter.advanced === advanced).map((parameter) => optionField(state, parameter));
  const folded = fields(true);
  return html`${state.format.group === "engine" ? nothing : formatList(state)}${sizeField(state)}${fields(false)}
  ${folded.length > 0 ? html`<details><summary>Advanced</summary>${folded}</details>` : nothing}`;
}

function contents({ width, height, cellSize, tiles: [across, down], files, range }: ExportPlan): TemplateResult {
  const tiles = across * down > 1 ? `${across} × ${down} tiles of ` : "";
  const names = files.filter((name) => !OF_LATER_TILE.test(name));
  return html`<h3>Files</h3>
    <p class="hint">${tiles}${width} × ${height} samples, ${roughly(cellSize)} m apart</p>
    ${range ? html`<p class="hint">Heights from ${roughly(range[0])} to ${roughly(range[1])} m</p>` : nothing}
    <ul class="file-list">
      ${names.map((name) => html`<li>${name}</li>`)}${tiles ? html`<li>and ${files.length - names.length} for the other tiles</li>` : nothing}
    </ul>`;
}

function figure(state: Exporting, { label, value }: ExportPlan["steps"][number]["figures"][number]): TemplateResult {
  const copy = () =>
    state.session.attempt(async () => {
      await navigator.clipboard.writeText(String(value));
      state.copied = label;
    });
  const shown =
    typeof value === "number"
      ? html`<button type="button" aria-label="Copy ${label}, ${value}" title="Copy" @click=${copy}>${value}${icon(state.copied === label ? Check : Copy)}</button>`
      : (value ?? html`<i>after export</i>`);
  return html`<div class=${label.endsWith(" X") ? "starts-row" : ""}><dt>${label}</dt><dd>${shown}</dd></div>`;
}

function guide(state: Exporting, { steps, notes }: Pick<ExportPlan, "steps" | "notes">): TemplateResult {
  const step = ({ text, figures }: (typeof steps)[number]) =>
    html`<li>${text}${figures.length > 0 ? html`<dl>${figures.map((each) => figure(state, each))}</dl>` : nothing}</li>`;
  return html`<h3>${state.format.group === "engine" ? "How to import it" : "How to read it"}</h3>
    ${notesOf(notes)}
    <ol class="file-steps">${steps.length > 0 ? steps.map(step) : html`<li>${state.format.help}.</li>`}</ol>`;
}

export function exportForm(session: Session): TemplateResult {
  const state = exportingOf(session);
  const { done, format } = state;
  const plan = attempt(() => state.plan());
  const isRefused = plan instanceof Error;
  const isZip = format.group === "engine" || (!isRefused && plan.files.length > 1);
  const promise = isZip ? "The zip holds these steps too." : "";
  return html`<div class="file-form">
    ${picker(state)}
    <div class="file-columns">
      <div>${optionFields(state)}${isRefused ? nothing : contents(plan)}</div>
      <div>${isRefused ? html`<p class="error" role="alert">${worded(plan.message, TITLES)}</p>` : guide(state, done ?? plan)}</div>
    </div>
    <div class="actions">
      <p class="hint" role="status">${done ? `Exported ${done.file}.` : promise}</p>
      ${button(isZip ? "Download zip" : "Download", () => state.run(), { icon: Download, isPrimary: true, isDisabled: isRefused || state.isRunning })}
    </div>
  </div>`;
}

// Picks an engine or a format, shows what will be written and how to import it, and downloads it.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { Check, Copy, Download, FolderSync } from "lucide";
import { optionParameters } from "../../core/generated/declared.js";
import type { ExportOptions, ExportPlan, FormatInfo, ParameterInfo } from "../../library/index.js";
import { button, icon } from "../common/widgets.js";
import { worded } from "../common/wording.js";
import { advancedSection, flagField, numberField, row, select } from "../controls/fields.js";
import { countOf, isWebTile, sizeInWords } from "./bulk.js";
import { type Exporting, TITLES } from "./exporting.js";
import { Folder } from "./folder.js";
import { type LiveParts, liveRow } from "./live-status.js";
import { maskChoices } from "./mask-choices.js";
import { cards, notesOf, roughly } from "./pieces.js";
import { streamActions } from "./stream-actions.js";
import type { Done } from "./streaming.js";

const USUAL_SIZES = [257, 513, 1025, 2049, 4097, 8193];
const ENGINE_SIZES: Record<string, number[]> = {
  godot: [256, 512, 1024, 2048, 4096, 8192],
  roblox: [256, 512, 1024, 2048, 4096],
};
const TILE_COUNTS = [1, 2, 3, 4, 8];
const LARGE_TILE_COUNTS = [undefined, 1, 2, 4, 8, 16, 32, 64];
const SIZE_HELP =
  "Samples in each file. From 3/4 to 4/3 of the map's own size, you get the land on show. At other sizes it is built again, and its erosion differs.";
const LARGE_SIZE_HELP =
  "Samples in each file. With more than 8193 across all the tiles, you get the land on show. With fewer it is built again, and its erosion differs.";
const GROUPS = { heights: "Heights", mesh: "Meshes", map: "Maps" };
/** The dialog sets these by itself. */
const UNSHOWN = ["keep", "layer"];
/** The end of the name of a file that belongs to any tile but the first. */
const OF_LATER_TILE = /_x?(?!0_y?0\.)\d+_y?\d+\.\w+$/;

/** The others are chosen from a list. */
const hasCard = ({ group, name }: FormatInfo) => group === "engine" || name === "scene";

function picker(exporting: Exporting): TemplateResult {
  const { formats, format } = exporting;
  const other = {
    value: hasCard(format) ? (formats.find((each) => !hasCard(each)) as FormatInfo) : format,
    title: "Other",
    help: "Plain heightmaps, meshes and maps",
  };
  const options = [...formats.filter(hasCard).map((value) => ({ ...value, value })), other];
  return cards("Export for", options, format, (chosen) => exporting.choose(chosen));
}

function formatList(exporting: Exporting): TemplateResult {
  const pick = ({ target }: Event) =>
    exporting.choose(exporting.formats.find(({ name }) => name === (target as HTMLSelectElement).value) as FormatInfo);
  const option = (format: FormatInfo) =>
    html`<option value=${format.name} .selected=${live(format === exporting.format)}>${format.title}</option>`;
  const group = ([name, label]: [string, string]) =>
    html`<optgroup label=${label}>${exporting.formats.filter(({ group }) => group === name).map(option)}</optgroup>`;
  return row(
    { title: "Format" },
    html`<select aria-label="Format" @change=${pick}>${Object.entries(GROUPS).map(group)}</select>`,
  );
}

function sizeField(exporting: Exporting): TemplateResult {
  const { format, options } = exporting;
  const offered = format.sizes.length > 0 ? format.sizes : (ENGINE_SIZES[format.name] ?? USUAL_SIZES);
  // A large pyramid takes long to plan, and its own plan is at hand.
  const planAt = (size?: number) =>
    format.name === "pyramid" && size === (options.size ?? undefined)
      ? exporting.plan()
      : exporting.planWith({ tiles: options.tiles, size });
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
    { title: "Size", help: exporting.project.levels > 0 ? LARGE_SIZE_HELP : SIZE_HELP },
    select("Size", sizes, options.size ?? undefined, (size) => exporting.choose(format, { size }), label),
  );
}

function tilesField(exporting: Exporting, field: ParameterInfo): TemplateResult {
  const isLarge = exporting.project.levels > 0;
  const chosen = exporting.options.tiles ?? (isLarge ? undefined : 1);
  const label = (count: number | undefined) => (count === 1 ? "One piece" : count ? `${count} across` : "Auto");
  // The size that suited one count of tiles may be too large for the next.
  const choose = (tiles: number | undefined) => exporting.choose(exporting.format, { tiles, size: undefined });
  return row(field, select(field.title, isLarge ? LARGE_TILE_COUNTS : TILE_COUNTS, chosen, choose, label));
}

function maskField(exporting: Exporting): TemplateResult {
  const titles = new Map(maskChoices(exporting.project).map(({ key, title }) => [key, title]));
  const choose = (key: string) => exporting.chooseMask(key);
  return row(
    { title: "Mask", help: "A named mask, or the mask of a material or of a visible layer." },
    select("Mask", [...titles.keys()], exporting.mask?.key, choose, (key) => titles.get(key) ?? ""),
  );
}

function optionField(exporting: Exporting, parameter: ParameterInfo): TemplateResult {
  if (parameter.name === "mask") return maskField(exporting);
  const field = { ...parameter, title: TITLES[parameter.name] ?? parameter.title };
  const value = exporting.options[parameter.name as keyof ExportOptions] ?? parameter.default;
  const change = (value: unknown) => exporting.choose(exporting.format, { [parameter.name]: value });
  if (parameter.name === "tiles") return tilesField(exporting, field);
  if (parameter.kind === "flag") return flagField(field, value === true, change);
  if (parameter.kind === "choice") return row(field, select(field.title, parameter.options, value, change));
  return numberField(field, value as number | undefined, change);
}

function optionFields(exporting: Exporting): TemplateResult {
  const isShown = (name: string) => !UNSHOWN.includes(name) && (name !== "refit" || exporting.keptRange !== undefined);
  const taken = optionParameters.ExportParameters.filter(
    ({ name }) => isShown(name) && exporting.format.options.some((option) => option === name),
  );
  const fields = (advanced: boolean) =>
    taken.filter((parameter) => parameter.advanced === advanced).map((parameter) => optionField(exporting, parameter));
  const format = hasCard(exporting.format) ? nothing : formatList(exporting);
  return html`${format}${sizeField(exporting)}${fields(false)}${advancedSection(fields(true))}`;
}

function contents({ width, height, cellSize, tiles: [across, down], files, range }: ExportPlan): TemplateResult {
  const tiles = across * down > 1 ? `${across} × ${down} tiles of ` : "";
  const isLater = (name: string, index: number) => (isWebTile(name) ? index > 0 : tiles && OF_LATER_TILE.test(name));
  const names = files.filter((name, index) => !isLater(name, index));
  return html`<h3>Files</h3>
    <p class="hint">${tiles}${width} × ${height} samples, ${roughly(cellSize)} m apart</p>
    ${range ? html`<p class="hint">Heights from ${roughly(range[0])} to ${roughly(range[1])} m</p>` : nothing}
    <ul class="file-list">
      ${names.map((name) => html`<li>${name}</li>`)}
      ${names.length < files.length ? html`<li>and ${(files.length - names.length).toLocaleString("en")} for the other tiles</li>` : nothing}
    </ul>`;
}

function figure(
  exporting: Exporting,
  { label, value }: ExportPlan["steps"][number]["figures"][number],
): TemplateResult {
  const copier = html`<button type="button" aria-label="Copy ${label}, ${value}" title="Copy"
    @click=${() => exporting.copy(label, value)}>${value}${icon(exporting.copied === label ? Check : Copy)}</button>`;
  const shown = typeof value === "number" ? copier : (value ?? html`<i>after export</i>`);
  return html`<div class=${label.endsWith(" X") ? "starts-row" : ""}><dt>${label}</dt><dd>${shown}</dd></div>`;
}

function guide(exporting: Exporting, { steps, notes }: Pick<ExportPlan, "steps" | "notes">): TemplateResult {
  const step = ({ text, figures }: (typeof steps)[number]) => {
    const list = html`<dl>${figures.map((each) => figure(exporting, each))}</dl>`;
    return html`<li>${text}${figures.length > 0 ? list : nothing}</li>`;
  };
  return html`<h3>${hasCard(exporting.format) ? "How to import it" : "How to read it"}</h3>
    ${notesOf(notes)}
    <ol class="file-steps">${steps.length > 0 ? steps.map(step) : html`<li>${exporting.format.help}.</li>`}</ol>`;
}

/** A scene's weight is known only now, and tells whether to thin it. */
function outcome({ file, length = 0, settings: { objects } }: Done): string {
  const weight = typeof objects === "number" ? `: ${sizeInWords(length)}, with ${countOf(objects, "object")}` : "";
  return `Exported ${file}${weight}.`;
}

function wholeActions(exporting: Exporting, plan: ExportPlan | Error): TemplateResult {
  const { done, format } = exporting;
  const isRefused = plan instanceof Error;
  const isZip = format.group === "engine" || (!isRefused && plan.files.length > 1);
  const promise = isZip ? "The zip holds these steps too." : "";
  const run = button(isZip ? "Download zip" : "Download", () => exporting.download(), {
    icon: Download,
    isPrimary: true,
    isDisabled: isRefused || exporting.isRunning,
  });
  return html`<p class="hint" role="status">${done ? outcome(done) : promise}</p>${run}`;
}

function liveButton(exporting: Exporting, isDisabled: boolean): TemplateResult {
  const hint = "choose your game's folder once, and this export is kept up to date there";
  return button("Live folder…", () => exporting.goLive(), { icon: FolderSync, hint, isDisabled });
}

export function exportForm(parts: LiveParts): TemplateResult {
  const { exporting, liveFolder } = parts;
  const plan = exporting.plan();
  const isRefused = plan instanceof Error;
  const advice = isRefused
    ? html`<p class="error" role="alert">${worded(plan.message, TITLES)}</p>`
    : guide(exporting, exporting.done ?? exporting.liveRound ?? plan);
  const offer = Folder.isOffered && !liveFolder.link ? liveButton(exporting, isRefused) : nothing;
  return html`<div class="file-form">
    ${picker(exporting)}
    <div class="file-columns">
      <div>${optionFields(exporting)}${isRefused ? nothing : contents(plan)}</div>
      <div>${advice}</div>
    </div>
    ${liveRow(parts)}
    <div class="actions">
      ${offer}${!isRefused && plan.isStreamed ? streamActions(exporting, plan) : wholeActions(exporting, plan)}
    </div>
  </div>`;
}

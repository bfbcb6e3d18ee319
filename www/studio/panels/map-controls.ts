// The map's name, size, extent, sea level, grid and symmetry.

import { html, nothing, type TemplateResult } from "lit";
import { Crop } from "lucide";
import { mapParameters, type ParameterInfo, type Project } from "../../library/index.js";
import { typedName } from "../common/names.js";
import { button } from "../common/widgets.js";
import { type ControlParts, controls, type Values } from "../controls/control.js";
import { numberField, row, select } from "../controls/fields.js";
import { textBox } from "../controls/typing.js";
import { creditOf } from "../files/pieces.js";
import type { CropForm } from "./crop-form.js";
import { symmetryControl } from "./symmetry.js";

/** Maps of these sizes are edited on an overview, and never built whole. */
export const LARGE_SIZES = [16385, 32769, 65537];
export const SIZES = [129, 257, 513, 1025, 2049, 4097, 8193, ...LARGE_SIZES];
export const EXTENT = mapParameters.find(({ name }) => name === "extent") as ParameterInfo;
/** How far the sea's slider goes beyond the land, as a share of the extent. */
const SEA_MARGIN = 0.005;

const LARGE_HINT = "Tools work on an overview of this large map. The view sharpens as you come near.";

/** A crop gives a size of its own, which stays on offer so that the map can go back to it. */
const offeredSizes = new WeakMap<Project, Set<number>>();

export interface MapParts extends ControlParts {
  cropForm: CropForm;
}

/** A large size is chosen for its cells, so its name gives them. */
export function largeSizeName(size: number, extent: number): string | undefined {
  return LARGE_SIZES.includes(size) ? `${size} at ${Number((extent / (size - 1)).toPrecision(2))} m` : undefined;
}

/** Where on Earth the map lies, and whose land it is. */
function origins({ georeference, credits }: Project): unknown {
  const { epsg, wkt, geoKeys = [] } = georeference?.system ?? {};
  const known = epsg || wkt || geoKeys.length > 1 ? "knows where on Earth it lies" : "has its file's coordinates";
  const code = epsg ? ` (EPSG:${epsg})` : "";
  const place = html`<p class="hint">It ${known}${code}, and GeoTIFF, ASCII grid and GeoJSON exports keep that.</p>`;
  return [georeference ? place : nothing, credits.map(creditOf)];
}

export function mapControls(parts: MapParts): TemplateResult {
  const { cropForm, editor } = parts;
  const { project } = editor;
  const { name, size, extent, seaLevel, grid, frame, surface } = project;
  const offered = (offeredSizes.get(project) ?? new Set(SIZES)).add(size);
  offeredSizes.set(project, offered);
  const sizes = [...offered].sort((a, b) => a - b);
  const change = (changes: Values, isContinued = false) =>
    editor.editByDrag(isContinued, (options) => project.update(changes, options));
  const rename = (text: string) => editor.edit(() => project.update({ name: typedName(text, "map") }));
  const [low = 0, high = 0] = surface?.bounds ?? [];
  // The sea's slider spans the land, where the declared one would span a quarter of the extent.
  const reach = [
    Math.floor(Math.min(low, 0) - SEA_MARGIN * extent),
    Math.ceil(Math.max(high, 0) + SEA_MARGIN * extent),
  ];
  const sliders = mapParameters
    .filter(({ name }) => name === "seaLevel" || name === "grid")
    .map((parameter) =>
      parameter.name === "seaLevel" ? { ...parameter, slider: reach as [number, number] } : parameter,
    );
  const sizeChoice = select(
    "Size",
    sizes,
    size,
    (chosen) => change({ size: chosen }),
    (samples) => largeSizeName(samples, extent) ?? `${samples} samples`,
  );
  const sizeHelp = `${Number(frame.cellSize.toPrecision(3))} m between samples`;
  const scale = (extent = Number.NaN) => change({ extent });
  return html`<section aria-label="Map">
    <div class="heading"><h2>Map</h2>${button("Crop or extend", () => cropForm.open(), { icon: Crop })}</div>
    ${row({ title: "Name" }, textBox({ title: "Name" }, name, rename))}
    ${row({ title: "Size", help: sizeHelp }, sizeChoice)}
    ${project.levels > 0 ? html`<p class="hint">${LARGE_HINT}</p>` : nothing}
    ${numberField({ ...EXTENT, placeholder: "" }, Number(extent.toPrecision(7)), scale)}
    ${controls(parts, sliders, { seaLevel, grid }, change)}${symmetryControl(editor)}
    ${origins(project)}
  </section>`;
}

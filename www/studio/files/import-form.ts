// Shows a file as it will be read, and asks what it is for.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { sidesOf } from "../../core/frame.js";
import { optionParameters } from "../../core/generated/declared.js";
import type { Layer, ParameterInfo, Placement, ReadOptions } from "../../library/index.js";
import { EXTENT_OVER_RELIEF, type Reading } from "../common/reading.js";
import { button } from "../common/widgets.js";
import { capitalized, worded } from "../common/wording.js";
import { flagField, numberField, row, select } from "../controls/fields.js";
import type { Editor } from "../state/editor.js";
import type { Selection } from "../state/selection.js";
import type { Import, Importer, Use } from "./importing.js";
import { type Card, cards, notesOf, roughly } from "./pieces.js";

export interface ImportFormParts {
  editor: Editor;
  importer: Importer;
  selection: Selection;
}

const ACTIONS = { project: "Open", layer: "Add layer", stamp: "Add stamp", example: "Imitate it", mask: "Set mask" };
const LABELS: Record<string, string> = {
  8: "8 bits",
  16: "16 bits",
  32: "32-bit floats",
  little: "Little-endian",
  big: "Big-endian",
  terrainRgb: "Terrain-RGB",
  meter: "Metres",
  foot: "Feet",
  degree: "Degrees",
};

function usesFor(layer: Layer | undefined): Card<Use>[] {
  return [
    {
      value: "project",
      title: "New project",
      help: "Opens it at its own size. The open project stays among the recent ones.",
    },
    { value: "layer", title: "Layer", help: "Stretches it over the whole map, in place of the layers beneath." },
    { value: "stamp", title: "Stamp", help: "Presses it into the land, where you can move, turn and scale it." },
    {
      value: "mask",
      title: "Mask",
      help: layer ? `Lets the layer “${layer.name}” act only where it is high.` : "Select a layer first.",
      isDisabled: !layer,
    },
    { value: "example", title: "Imitate", help: "Gives your land its character, and keeps your peaks and valleys." },
  ];
}

function readOption(file: Import, parameter: ParameterInfo): TemplateResult {
  const { options } = file.choices;
  const value = options[parameter.name as keyof ReadOptions];
  const change = (value: unknown) => {
    // A RAW file's length gives its other side.
    const other = { width: { height: undefined }, height: { width: undefined } }[parameter.name];
    const sides = ["depth", "channels"].includes(parameter.name) ? { height: undefined } : other;
    file.read({ options: { ...options, ...sides, [parameter.name]: value } });
  };
  if (parameter.kind === "flag") return flagField({ ...parameter, title: "South row first" }, value === true, change);
  if (parameter.kind !== "choice") return numberField(parameter, value as number | undefined, change);
  const label = (option: unknown) => LABELS[String(option)] ?? capitalized(String(option ?? "auto"));
  return row(parameter, select(parameter.title, [undefined, ...parameter.options], value, change, label));
}

function placementFields(file: Import, mapExtent: number): unknown {
  const { choices, reading } = file;
  const change = (changes: Placement) => file.read({ placement: { ...choices.placement, ...changes } });
  const field = (name: "min" | "max" | "cellSize", usual: number | undefined) => {
    const placeholder = usual === undefined ? undefined : String(Number(usual.toPrecision(5)));
    return numberField({ title: file.titles[name], unit: "m", placeholder }, choices.placement[name], (value) =>
      change({ [name]: value }),
    );
  };
  const isFraction = reading?.map.unit === "fraction";
  const extent = choices.use === "layer" ? mapExtent : reading?.terrain.extent;
  const white = extent && (choices.placement.min ?? 0) + extent / EXTENT_OVER_RELIEF;
  const [low, high] = isFraction ? [0, white] : (reading?.range ?? []);
  const smooth = (removeSteps: boolean) => change({ removeSteps });
  return [
    ["project", "example"].includes(choices.use) && field("cellSize", reading?.terrain.cellSize),
    ["project", "layer"].includes(choices.use) && [field("min", low), field("max", high)],
    reading?.map.step &&
      flagField({ title: "Smooth away 8-bit steps" }, choices.placement.removeSteps === true, smooth),
  ].filter(Boolean);
}

function preview(reading: Reading | undefined): TemplateResult {
  if (!reading) return html`<figure class="file-preview"><div></div></figure>`;
  const { terrain, map, range, preview } = reading;
  const paint = (canvas?: Element) =>
    (canvas as HTMLCanvasElement | undefined)?.getContext("2d")?.putImageData(preview, 0, 0);
  const [across, down] = sidesOf(terrain).map(roughly);
  const canvas = html`<canvas role="img" aria-label="The map, with north up"
    width=${preview.width} height=${preview.height} ${ref(paint)}></canvas>`;
  return html`<figure class="file-preview">
    <div>${keyed(preview, canvas)}</div>
    <figcaption class="hint">
      ${map.width} × ${map.height} samples${map.cellSize ? `, ${across} × ${down} m` : ""}<br />
      ${map.unit === "meter" ? `${roughly(range[0])} to ${roughly(range[1])} m high` : ""}
    </figcaption>
  </figure>`;
}

export function importForm({ editor, importer, selection }: ImportFormParts): unknown {
  const file = importer.current;
  if (!file) return nothing;
  const { choices, question, reading } = file;
  const isAsked = ({ name }: ParameterInfo) => question !== undefined && name in question.guess;
  const fields = (parameters: ParameterInfo[]) => parameters.map((parameter) => readOption(file, parameter));
  const others = optionParameters.ReadParameters.filter((parameter) => !isAsked(parameter));
  const pick = (entry: string) => file.read({ options: { ...choices.options, entry } });
  const cause = question && worded(question.message.replace(/^cannot read .*?: /, ""));
  const notes = reading?.notes.filter((note) => !note.includes("256 levels")) ?? [];
  const doubt = html`<p class="file-note">${cause}. Check the picture, and change the guess if it looks wrong.</p>`;
  const uses = usesFor(selection.layer?.kind === "lock" ? undefined : selection.layer);
  const entries = question?.entries ?? [];
  const entry = row({ title: "File" }, select("File", entries, choices.options.entry, pick, String));
  const accept = button(ACTIONS[choices.use], () => file.accept(), { isPrimary: true, isDisabled: !reading });
  return html`<div class="file-form" ${ref(file.whileShown)}>
    <h3 class="file-name">${file.name}</h3>
    ${question ? doubt : nothing}
    <div class="file-columns">
      ${preview(reading)}
      <div>
        ${cards("Use as", uses, choices.use, (use) => file.read({ use }))}
        <p class="hint">${uses.find(({ value }) => value === choices.use)?.help}</p>
        ${entries.length > 0 ? entry : nothing}
        ${fields(optionParameters.ReadParameters.filter(isAsked))}${placementFields(file, editor.project.extent)}
        <details><summary>How it is read</summary>${fields(others)}</details>
      </div>
    </div>
    ${notesOf(notes.map((note) => worded(note)))}
    <div class="actions">${accept}</div>
  </div>`;
}

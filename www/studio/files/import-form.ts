// Shows a file as it will be read, and asks what it is for.

import { html, nothing, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import { sidesOf } from "../../core/frame.js";
import { optionParameters } from "../../core/generated/declared.js";
import type { ParameterInfo, Placement, ReadOptions } from "../../library/index.js";
import { EXTENT_OVER_RELIEF } from "../common/reading.js";
import { button } from "../common/widgets.js";
import { capitalized, worded } from "../common/wording.js";
import { flagField, numberField, row, select } from "../controls/fields.js";
import type { Editor } from "../state/editor.js";
import type { Selection } from "../state/selection.js";
import type { Import, Importer } from "./importing.js";
import { cards, notesOf, painted, roughly } from "./pieces.js";
import { ACTIONS, layerNotes, MEETING, usesFor } from "./uses.js";

export interface ImportFormParts {
  editor: Editor;
  importer: Importer;
  selection: Selection;
}

const TITLES: Record<string, string> = { depth: "Bit depth", numbers: "Kind of numbers" };
const LABELS: Record<string, string> = {
  8: "8 bits",
  16: "16 bits",
  32: "32 bits",
  little: "Little-endian",
  big: "Big-endian",
  terrainRgb: "Terrain-RGB",
  meter: "Metres",
  foot: "Feet",
  degree: "Degrees",
  decimeter: "Decimetres",
  centimeter: "Centimetres",
  millimeter: "Millimetres",
  fraction: "Black to white",
  unsigned: "Whole, from 0",
  signed: "Whole, with a sign",
  float: "Floats",
  gsi: "GSI, Japan",
  point: "Point, as in 1,200.5",
  comma: "Comma, as in 1.200,5",
  eastSouth: "East, then south",
  eastNorth: "East, then north",
  southEast: "South, then east",
  northEast: "North, then east",
};

function readOption(file: Import, parameter: ParameterInfo): TemplateResult {
  const { options } = file.choices;
  const value = options[parameter.name as keyof ReadOptions];
  const change = (value: unknown) => {
    // A RAW file's length gives its other side.
    const other = { width: { height: undefined }, height: { width: undefined } }[parameter.name];
    const sides = ["depth", "channels"].includes(parameter.name) ? { height: undefined } : other;
    file.read({ options: { ...options, ...sides, [parameter.name]: value } });
  };
  if (parameter.kind === "flag")
    return flagField(
      { ...parameter, title: "South row first" },
      (value ?? file.reading?.map.isFlipped) === true,
      change,
    );
  const field = { ...parameter, title: TITLES[parameter.name] ?? parameter.title };
  if (parameter.kind !== "choice") return numberField(field, value as number | undefined, change);
  const label = (option: unknown) => LABELS[String(option)] ?? capitalized(String(option ?? "auto"));
  return row(field, select(field.title, [undefined, ...parameter.options], value, change, label));
}

function placementFields(file: Import): unknown {
  const { choices, reading } = file;
  const change = (changes: Placement) => file.read({ placement: { ...choices.placement, ...changes } });
  const field = (name: "min" | "max" | "cellSize", usual: number | undefined) => {
    const placeholder = usual === undefined ? undefined : String(Number(usual.toPrecision(5)));
    return numberField({ title: file.titles[name], unit: "m", placeholder }, choices.placement[name], (value) =>
      change({ [name]: value }),
    );
  };
  const isFraction = reading?.map.unit === "fraction";
  const extent = reading?.terrain.extent;
  const white = extent && (choices.placement.min ?? 0) + extent / EXTENT_OVER_RELIEF;
  const [low, high] = isFraction ? [0, white] : (reading?.range ?? []);
  const smooth = (removeSteps: boolean) => change({ removeSteps });
  const stretching = { title: "Full contrast", help: "Makes its lowest point black, and its highest white." };
  const meet = (meetsGround: boolean) => file.read({ meetsGround });
  const deepening = {
    title: "Give the sea a floor",
    help: "Slopes the sea away from the shore, where the file has it level.",
  };
  const deepen = (deepenSea: boolean) => change({ deepenSea });
  const stretch = (isStretched: boolean) => file.read({ isStretched });
  return [
    choices.use !== "mask" && [field("cellSize", reading?.cellSize), field("min", low), field("max", high)],
    choices.use === "mask" && isFraction && flagField(stretching, choices.isStretched, stretch),
    choices.use === "layer" && !file.errand.taker && flagField(MEETING, file.meetsGround, meet),
    choices.use !== "mask" && reading?.hasFlatSea && flagField(deepening, choices.placement.deepenSea === true, deepen),
    reading?.map.step &&
      flagField({ title: "Smooth away 8-bit steps" }, choices.placement.removeSteps === true, smooth),
  ].filter(Boolean);
}

const percent = (share: number) => `${Math.round(100 * share)}%`;

function preview({ reading, choices, meetsGround }: Import): TemplateResult {
  if (!reading) return html`<figure class="file-preview"><div></div></figure>`;
  const { terrain, map, range, preview } = reading;
  const [across, down] = sidesOf(terrain).map(roughly);
  const [low, high] = range.map(roughly);
  const isRelative = choices.use === "stamp" || (choices.use === "layer" && meetsGround);
  const system = map.georeference?.system.epsg;
  const lines =
    choices.use === "mask"
      ? [
          `${map.width} × ${map.height} samples`,
          `It lets the layer act from ${percent(range[0])} to ${percent(range[1])}`,
        ]
      : [
          `${map.width} × ${map.height} samples, ${across} × ${down} m`,
          isRelative ? `${roughly(range[1] - range[0])} m from foot to top` : `${low} to ${high} m high`,
          system && `In EPSG:${system}`,
        ];
  return html`<figure class="file-preview">
    <div>${painted(preview)}</div>
    <figcaption class="hint">${lines.map((line) => (line ? html`${line}<br />` : nothing))}</figcaption>
  </figure>`;
}

/** What the files leave for the user to say. */
function openScale({ reading, choices, lacksScale }: Import): string[] {
  if (!reading || !lacksScale || choices.use === "mask") return [];
  const open = [!reading.map.cellSize && "wide", reading.map.unit === "fraction" && "high"].filter(Boolean);
  return [`It does not say how ${open.join(" or how ")} it is. The grey numbers are a guess.`];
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
  if (reading && choices.use === "layer" && !file.errand.taker)
    notes.push(...layerNotes(editor.project, reading.terrain.extent, reading.map.georeference !== undefined));
  const doubt = html`<p class="file-note">${cause}. Check the picture, and change the guess if it looks wrong.</p>`;
  const uses = usesFor(selection);
  const choice = html`${cards("Use as", uses, choices.use, (use) => file.read({ use }))}
    <p class="hint">${uses.find(({ value }) => value === choices.use)?.help}</p>`;
  const entries = question?.entries ?? [];
  const entry = row({ title: "File" }, select("File", entries, choices.options.entry, pick, String));
  const accept = button(file.errand.taker ? "Use it" : ACTIONS[choices.use], () => file.accept(), {
    isPrimary: true,
    isDisabled: !reading,
  });
  return html`<div class="file-form" ${ref(file.whileShown)}>
    <h3 class="file-name">${file.name}</h3>
    ${question ? doubt : nothing}${notesOf(openScale(file))}
    <div class="file-columns">
      ${preview(file)}
      <div>
        ${file.errand.taker ? nothing : choice}
        ${entries.length > 0 ? entry : nothing}
        ${fields(optionParameters.ReadParameters.filter(isAsked))}${placementFields(file)}
        <details><summary>How it is read</summary>${fields(others)}</details>
      </div>
    </div>
    ${notesOf(notes.map((note) => worded(note)))}
    <div class="actions">${accept}</div>
  </div>`;
}

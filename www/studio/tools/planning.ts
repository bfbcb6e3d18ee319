// The tools that change no ground: markers, the ruler, walkability and a picture to trace.

import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { Footprints, Image, MapPin, Ruler, Trash2, Upload, X } from "lucide";
import { sidesOf } from "../../core/frame.js";
import {
  type Marker,
  type Measurement,
  type ParameterInfo,
  type Project,
  walkerParameters,
} from "../../library/index.js";
import { chooseFile } from "../common/browser.js";
import { typedName } from "../common/names.js";
import { button, iconButton, metres } from "../common/widgets.js";
import { flagField } from "../controls/fields.js";
import { textBox } from "../controls/typing.js";
import type { Editor } from "../state/editor.js";
import type { ToolSettings } from "./settings.js";
import { lineFrom, type Tool } from "./tool.js";

const PICTURE_SIZE = 2048;
const PICTURE_QUALITY = 0.85;
const FIRST_OPACITY = 0.6;
const FIRST_SLOPE_DEGREES = 30;

export const percent = (grade: number) => `${(100 * Math.abs(grade)).toFixed(1)}%`;

export function readout(
  { distance, rise, grade, steepest }: Measurement,
  extent: number,
  more?: unknown,
): TemplateResult {
  return html`<dl aria-label="Measurement">
    <dt>Length</dt><dd>${metres(distance, extent)}</dd><dt>Rise</dt><dd>${metres(rise, extent)}</dd>
    <dt title="From one end to the other">Grade</dt><dd>${percent(grade)}</dd><dt>Steepest</dt><dd>${percent(steepest)}</dd>${more}
  </dl>`;
}

function markerRow(editor: Editor, { id, name }: Marker): TemplateResult {
  const rename = (text: string) =>
    editor.edit((project) => {
      const others = project.markers.filter((marker) => marker.id !== id);
      project.updateMarker(id, { name: typedName(text, "marker", others) });
    });
  const remove = () => editor.edit((project) => project.removeMarker(id));
  return html`<div class="pair marker-row">
    ${textBox({ title: "Marker name" }, name, rename)}
    ${iconButton(`Delete ${name}`, Trash2, remove)}
  </div>`;
}

export const marker: Tool = {
  title: "Marker",
  icon: MapPin,
  hint: "Click to mark a place, then name it below. Markers go out with the export.",
  parameters: [],
  defaults: () => ({}),
  panel: ({ editor }) =>
    repeat(
      editor.project.markers,
      ({ id }) => id,
      (marker) => markerRow(editor, marker),
    ),
  press({ editor: { project } }, start) {
    const place = project.snap(start);
    // As by the second half of a double click, on a grid.
    const isTaken = project.markers.some(({ x, y }) => x === place.x && y === place.y);
    return { move: () => {}, end: () => isTaken || project.addMarker(place), cancel: () => {} };
  },
};

export const ruler: Tool = {
  title: "Ruler",
  icon: Ruler,
  hint: "Drag, or click two places, to measure distance, rise and grade.",
  parameters: [],
  snapsToMarkers: true,
  defaults: () => ({}),
  panel: ({ editor: { project }, draft }) =>
    draft.points.length > 1 && project.surface ? readout(project.measure(...draft.points), project.extent) : nothing,
  press(context, touch) {
    const lineTo = lineFrom(context, touch);
    return {
      move: (touch) => context.draft.set(lineTo(touch)),
      end: () => {},
      cancel: () => context.draft.clear(),
    };
  },
};

const clearStart = (settings: ToolSettings) => settings.adjust({ from: undefined });

export const reach: Tool = {
  title: "Reach",
  icon: Footprints,
  hint: "Click where the player starts, to see where they can walk.",
  parameters: walkerParameters,
  snapsToMarkers: true,
  defaults: () => ({ maxSlope: FIRST_SLOPE_DEGREES, maxDepth: 1 }),
  panel({ settings }) {
    const { isKept, from } = settings.values;
    return html`${settings.controls(["maxSlope", "maxDepth"])}
      ${flagField({ title: "Show with other tools" }, isKept === true, (isKept) => settings.adjust({ isKept }))}
      ${button("Clear the start", () => clearStart(settings), { icon: X, hint: "Escape", isDisabled: !from })}
      <ul class="key">
        <li class="reachable">Reachable</li>
        <li class="cut-off">Walkable, but cut off</li>
        <li class="blocked">Too steep, or too deep to wade</li>
      </ul>`;
  },
  press: ({ settings }, { x, y }) => ({
    move: () => {},
    end: () => settings.adjust({ from: { x, y } }),
    cancel: () => {},
  }),
  escape: ({ settings }) => clearStart(settings),
};

/** Keeps a small copy, fitted inside the map without stretching. */
async function layPicture(project: Project, file: File): Promise<void> {
  const image = await createImageBitmap(file).catch(() =>
    Promise.reject(new Error(`cannot read ${file.name}: it is not a picture`)),
  );
  const shrink = Math.min(1, PICTURE_SIZE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.ceil(image.width * shrink), Math.ceil(image.height * shrink));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  image.close();
  const bytes = await (await canvas.convertToBlob({ type: "image/webp", quality: PICTURE_QUALITY })).arrayBuffer();
  const [east, south] = sidesOf(project.frame);
  const scale = Math.min(east / canvas.width, south / canvas.height);
  const width = canvas.width * scale;
  const height = canvas.height * scale;
  project.setTrace(bytes, { x: (east - width) / 2, y: (south - height) / 2, width, height });
}

const OPACITY = {
  name: "opacity",
  title: "Opacity",
  help: "How much the picture hides the ground.",
  advanced: false,
  kind: "number",
  unit: "",
  min: 0,
  max: 1,
  integer: false,
  slider: [0, 1],
} satisfies ParameterInfo;

export const trace: Tool = {
  title: "Trace",
  icon: Image,
  hint: "Lay a map or a sketch on the ground, and draw over it with any tool.",
  parameters: [OPACITY],
  defaults: () => ({ opacity: FIRST_OPACITY }),
  panel({ editor, settings }) {
    const choose = () => chooseFile((file) => editor.edit((project) => layPicture(project, file)), "image/*");
    const remove = button("Remove picture", () => editor.edit((project) => project.setTrace(null)), { icon: Trash2 });
    const whileLaid = editor.project.trace ? [settings.controls(["opacity"]), remove] : nothing;
    return html`${button("Choose a picture…", choose, { icon: Upload })}${whileLaid}`;
  },
};

// The tools that change no ground: markers, the ruler, walkability and a picture to trace.

import { html, nothing, type TemplateResult } from "lit";
import { Footprints, Image, MapPin, Ruler, Trash2, Upload } from "lucide";
import { sidesOf } from "../../core/frame.js";
import {
  type Marker,
  type Measurement,
  type ParameterInfo,
  type Project,
  walkerParameters,
} from "../../library/index.js";
import { flagField } from "../controls/fields.js";
import { chooseFile } from "../files/index.js";
import type { Session } from "../session.js";
import { button, metres } from "../widgets.js";
import { settingControls } from "./settings.js";
import type { Tool } from "./tool.js";

const PICTURE_SIZE = 2048;

export const percent = (grade: number) => `${(100 * Math.abs(grade)).toFixed(1)}%`;

export function readout({ distance, rise, grade, steepest }: Measurement, extent: number): TemplateResult {
  return html`<dl aria-label="Measurement">
    <dt>Length</dt><dd>${metres(distance, extent)}</dd><dt>Rise</dt><dd>${metres(rise, extent)}</dd>
    <dt>Grade</dt><dd>${percent(grade)}</dd><dt>Steepest</dt><dd>${percent(steepest)}</dd>
  </dl>`;
}

function markerRow(session: Session, { id, name }: Marker): TemplateResult {
  const rename = ({ target }: Event) =>
    session.edit((project) => project.updateMarker(id, { name: (target as HTMLInputElement).value }));
  return html`<div class="pair marker-row">
    <input type="text" aria-label="Marker name" .value=${name} @change=${rename} />
    ${button(`Delete ${name}`, () => session.edit((project) => project.removeMarker(id)), { icon: Trash2, isCompact: true })}
  </div>`;
}

export const marker: Tool = {
  title: "Marker",
  icon: MapPin,
  hint: "Click to name a place. Markers go out with the export.",
  defaults: () => ({}),
  panel: (session) => session.project.markers.map((marker) => markerRow(session, marker)),
  press: ({ project }, start) => ({
    move: () => {},
    end: () => project.addMarker(project.snap(start)),
    cancel: () => {},
  }),
};

export const ruler: Tool = {
  title: "Ruler",
  icon: Ruler,
  hint: "Drag to measure distance, rise and grade.",
  defaults: () => ({}),
  panel: ({ project, draft }) =>
    draft.points.length > 1 && project.surface ? readout(project.measure(...draft.points), project.extent) : nothing,
  press: (session, start) => ({
    move: (touch) => session.set({ draft: { points: [start, touch].map((place) => session.project.snap(place)) } }),
    end: () => {},
    cancel: () => session.endDraft(),
  }),
};

export const walk: Tool = {
  title: "Reach",
  icon: Footprints,
  hint: "Click where the player starts, to see where they can walk.",
  defaults: () => ({ maxSlope: 30 }),
  panel(session) {
    return html`${settingControls(session, walkerParameters, ["maxSlope"])}
      ${flagField({ title: "Show with other tools" }, session.settings.isKept === true, (isKept) => session.adjust({ isKept }))}
      <ul class="key"><li class="reachable">Reachable</li><li class="cut-off">Walkable, but cut off</li><li class="blocked">Too steep</li></ul>`;
  },
  press: (session, { x, y }) => ({ move: () => {}, end: () => session.adjust({ from: { x, y } }), cancel: () => {} }),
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
  const bytes = await (await canvas.convertToBlob({ type: "image/webp", quality: 0.85 })).arrayBuffer();
  const [east, south] = sidesOf(project.frame);
  const scale = Math.min(east / canvas.width, south / canvas.height);
  const [width, height] = [canvas.width * scale, canvas.height * scale];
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
  defaults: () => ({ opacity: 0.6 }),
  panel(session) {
    const choose = () => chooseFile((file) => session.edit((project) => layPicture(project, file)), "image/*");
    const remove = button("Remove picture", () => session.edit((project) => project.setTrace(null)), { icon: Trash2 });
    return html`${button("Choose a picture…", choose, { icon: Upload })}${session.project.trace ? [settingControls(session, [OPACITY], ["opacity"]), remove] : nothing}`;
  },
};

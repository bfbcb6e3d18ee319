// The tools that change no ground: markers, the ruler, walkability and a picture to trace.

import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { Footprints, Image, MapPin, Ruler, Trash2, Upload, X } from "lucide";
import { sidesOf } from "../../core/frame.js";
import {
  type Marker,
  type Measurement,
  type ParameterInfo,
  type Place,
  type Project,
  walkerParameters,
} from "../../library/index.js";
import { flagField } from "../controls/fields.js";
import { textBox } from "../controls/typing.js";
import { chooseFile } from "../files/index.js";
import { typedName } from "../names.js";
import type { Session } from "../session.js";
import { button, metres } from "../widgets.js";
import { settingControls } from "./settings.js";
import { lineFrom, type Tool } from "./tool.js";

const PICTURE_SIZE = 2048;
const PICTURE_QUALITY = 0.85;

export const percent = (grade: number) => `${(100 * Math.abs(grade)).toFixed(1)}%`;

export function readout({ distance, rise, grade, steepest }: Measurement, extent: number): TemplateResult {
  return html`<dl aria-label="Measurement">
    <dt>Length</dt><dd>${metres(distance, extent)}</dd><dt>Rise</dt><dd>${metres(rise, extent)}</dd>
    <dt>Grade</dt><dd>${percent(grade)}</dd><dt>Steepest</dt><dd>${percent(steepest)}</dd>
  </dl>`;
}

function markerRow(session: Session, { id, name }: Marker): TemplateResult {
  const rename = (text: string) =>
    session.edit((project) => {
      const others = project.markers.filter((marker) => marker.id !== id);
      project.updateMarker(id, { name: typedName(text, "marker", others) });
    });
  return html`<div class="pair marker-row">
    ${textBox({ title: "Marker name" }, name, rename)}
    ${button(`Delete ${name}`, () => session.edit((project) => project.removeMarker(id)), { icon: Trash2, isCompact: true })}
  </div>`;
}

export const marker: Tool = {
  title: "Marker",
  icon: MapPin,
  hint: "Click to name a place. Markers go out with the export.",
  parameters: [],
  defaults: () => ({}),
  panel: (session) =>
    repeat(
      session.project.markers,
      ({ id }) => id,
      (marker) => markerRow(session, marker),
    ),
  press({ project }, start) {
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
  panel: ({ project, draft }) =>
    draft.points.length > 1 && project.surface ? readout(project.measure(...draft.points), project.extent) : nothing,
  press(session, touch) {
    const lineTo = lineFrom(session, touch);
    return {
      move: (touch) => session.set({ draft: { points: lineTo(touch) } }),
      end: () => {},
      cancel: () => session.endDraft(),
    };
  },
};

/** Where Reach's walker starts, while its colors are on show. */
export function walkStart(session: Session): Place | undefined {
  const { from, isKept } = session.settingsOf(walk);
  return session.tool === walk || isKept ? (from as Place | undefined) : undefined;
}

const clearStart = (session: Session) => session.adjust({ from: undefined });

export const walk: Tool = {
  title: "Reach",
  icon: Footprints,
  hint: "Click where the player starts, to see where they can walk.",
  parameters: walkerParameters,
  snapsToMarkers: true,
  defaults: () => ({ maxSlope: 30 }),
  panel(session) {
    const { isKept, from } = session.settings;
    return html`${settingControls(session, ["maxSlope"])}
      ${flagField({ title: "Show with other tools" }, isKept === true, (isKept) => session.adjust({ isKept }))}
      ${button("Clear the start", () => clearStart(session), { icon: X, hint: "Escape", isDisabled: !from })}
      <ul class="key"><li class="reachable">Reachable</li><li class="cut-off">Walkable, but cut off</li><li class="blocked">Too steep, or a lake</li></ul>`;
  },
  press: (session, { x, y }) => ({ move: () => {}, end: () => session.adjust({ from: { x, y } }), cancel: () => {} }),
  escape: clearStart,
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
  defaults: () => ({ opacity: 0.6 }),
  panel(session) {
    const choose = () => chooseFile((file) => session.edit((project) => layPicture(project, file)), "image/*");
    const remove = button("Remove picture", () => session.edit((project) => project.setTrace(null)), { icon: Trash2 });
    return html`${button("Choose a picture…", choose, { icon: Upload })}${session.project.trace ? [settingControls(session, ["opacity"]), remove] : nothing}`;
  },
};

// Draws handles, markers and the line being drawn over the view, and lets the keyboard move them.

import { nothing, render, svg } from "lit";
import { classMap } from "lit/directives/class-map.js";
import { repeat } from "lit/directives/repeat.js";
import type { Place, Project } from "../../library/index.js";
import { ARROWS } from "../../view/steering.js";
import type { Pixel } from "../../view/view.js";
import { allLayers, regionOf } from "../common/layer-tree.js";
import { metres } from "../common/widgets.js";
import { worded } from "../common/wording.js";
import type { Builds } from "../state/builds.js";
import type { Cursor } from "../state/cursor.js";
import { toolGroups } from "../tools/index.js";
import { percent, ruler } from "../tools/planning.js";
import { region } from "../tools/region.js";
import { drawGuides } from "./guides.js";
import { type Handle, isLine, layerHandles } from "./handles.js";
import {
  HEAD_PIXELS,
  isTarget,
  type PickingParts,
  pixelOf,
  REACH_PIXELS,
  STALK_PIXELS,
  shownHandles,
} from "./picking.js";

interface Parts extends PickingParts {
  builds: Builds;
  cursor: Cursor;
}

const KEY_PIXELS = 8;
/** A draft with more points has dots only at its ends. */
const MOST_DOTS = 24;
/** A measurement stands below its line's end, clear of a marker's name. */
const MEASUREMENT_PIXELS = { right: 10, down: 20 };
/** How far a layer's name stands above its handle. */
const NAME_PIXELS = 26;

const SHAPES = {
  point: svg`<circle r="6" />`,
  insert: svg`<circle r="3.5" />`,
  size: svg`<rect x="-5" y="-5" width="10" height="10" rx="2" />`,
  height: svg`<line y1="7" y2=${STALK_PIXELS - 7} /><path d="M0-8 6 0 0 8-6 0z" />`,
  marker: svg`<path d="M0 0C-2-6-8-10-8-16a8 8 0 0 1 16 0C8-10 2-6 0 0z" />`,
};

export function drawGizmos(parts: Parts, container: SVGElement): void {
  const { draft, editor, toolbox } = parts;
  if (!editor.project.surface) return void render(nothing, container);
  const names = toolGroups.Build.includes(toolbox.tool) && draft.isEmpty ? drawNames(parts) : nothing;
  const handles = repeat(
    shownHandles(parts),
    ({ key }) => key,
    (handle) => drawHandle(parts, handle),
  );
  render(
    svg`${drawGuides(parts)}${drawDraft(parts)}${drawStart(parts)}${names}${drawWarnings(parts)}${handles}`,
    container,
  );
}

function drawDraft({ cursor, draft, editor, projection, toolbox: { tool } }: Parts): unknown {
  const isFinished = tool === ruler && draft.points.length > 1;
  const line = cursor.place && !draft.isEmpty && !isFinished ? [...draft.points, cursor.place] : draft.points;
  const pixels = line.flatMap((place) => projection.locate(place) ?? []);
  const end = pixels.at(-1);
  const dots = pixels.length > MOST_DOTS ? [...pixels.slice(0, 1), ...pixels.slice(-2)] : pixels;
  // An outline shows how it would close, and the corner to click for that.
  const first = tool.finish && pixels.length > 2 ? pixels[0] : undefined;
  const closing =
    first &&
    end &&
    svg`<path class="guide copy" d="M${end.x} ${end.y}L${first.x} ${first.y}" />
    <circle class="guide outline" cx=${first.x} cy=${first.y} r="8" />`;
  return svg`${closing}<polyline points=${pixels.map(({ x, y }) => `${x},${y}`).join(" ")} />
    ${dots.map(({ x, y }) => svg`<circle class="dot" cx=${x} cy=${y} r="3" />`)}
    ${tool === ruler && line.length > 1 && end ? drawMeasurement(editor.project, line, end) : nothing}`;
}

function drawMeasurement(project: Project, line: Place[], { x, y }: Pixel): unknown {
  const { distance, grade } = project.measure(...line);
  const text = `${metres(distance, project.extent)} · ${percent(grade)}`;
  return svg`<text x=${x + MEASUREMENT_PIXELS.right} y=${y + MEASUREMENT_PIXELS.down}>${text}</text>`;
}

/** Where Reach's walker sets out from. */
function drawStart({ projection, toolbox }: Parts): unknown {
  const start = toolbox.walker?.from;
  const pixel = start && projection.locate(start);
  if (!pixel) return nothing;
  return svg`<g class="start" transform="translate(${pixel.x} ${pixel.y})">
    <circle r="7" /><circle r="1.5" /><text y="22">Start</text>
  </g>`;
}

/** A name to click on each line, pad, ramp, lake and inlay that is not selected, or under the Region tool each region. */
function drawNames({ editor: { project }, projection, selection, toolbox }: Parts): unknown {
  const selected = selection.showsHandles ? selection.id : undefined;
  return allLayers(project).map((layer) => {
    const isBuilt = isLine(layer.operation) || ["pad", "ramp", "lake", "inlay"].includes(layer.operation ?? "");
    const isOffered = toolbox.tool === region ? regionOf(project, layer.id) : isBuilt;
    const handles = isOffered && layer.visible && layer.id !== selected ? layerHandles(project, layer) : [];
    const handle = handles[isLine(layer.operation) ? handles.length >> 1 : 0];
    const pixel = handle && projection.locate(handle);
    if (!pixel) return nothing;
    const select = () => selection.select(layer.id);
    return svg`<text class="other" x=${pixel.x} y=${pixel.y - NAME_PIXELS} @click=${select}>${layer.name}</text>`;
  });
}

/** A sign stands at each place where a road or a pad is not as it should be. A click on it selects that layer. */
function drawWarnings({ builds, draft, projection, selection }: Parts): unknown {
  return builds.warnings.map(({ layer, message, place }) => {
    const pixel = place && projection.locate(place);
    if (!pixel || layer === undefined) return nothing;
    return svg`<g class="sign" transform="translate(${pixel.x} ${pixel.y})">
      <title>${worded(message)}</title><line y2="-16" />
      <path class=${draft.isEmpty ? "other" : ""} d="M0-35 11-16h-22z" @click=${() => selection.select(layer)} />
      <path class="mark" d="M0-29v6m0 3v.5" />
    </g>`;
  });
}

function drawHandle(parts: Parts, handle: Handle): unknown {
  const pixel = pixelOf(parts.projection, handle);
  if (!pixel) return nothing;
  const states = {
    handle: true,
    [handle.kind]: true,
    copy: handle.isCopy === true,
    near: handle.key === parts.cursor.nearHandle,
    target: isTarget(parts.toolbox.tool, handle),
  };
  return svg`<g class=${classMap(states)} transform="translate(${pixel.x} ${pixel.y})" role="button" tabindex="0"
    data-key=${handle.key} aria-label=${handle.name} @keydown=${(event: KeyboardEvent) => nudge(parts, handle, event)}>
    <title>${handle.name}: drag it, or use the arrow keys${handle.remove ? ". Delete removes it" : ""}</title>
    <circle class="reach" r=${REACH_PIXELS} cy=${handle.kind === "marker" ? -HEAD_PIXELS : 0} />${SHAPES[handle.kind]}
    ${handle.label ? svg`<text x="12" y="-12">${handle.label}</text>` : nothing}
  </g>`;
}

function nudge(parts: Parts, handle: Handle, event: KeyboardEvent): void {
  const { editor, projection } = parts;
  const { project } = editor;
  const arrow = ARROWS[event.key];
  const [right, down] = arrow ?? [0, 0];
  const step = project.grid || projection.metresAcross(KEY_PIXELS, handle);
  const place: Place = { x: handle.x + right * step, y: handle.y + down * step };
  if (arrow || (event.key === "Enter" && handle.kind === "insert")) {
    editor.editByDrag(event.repeat, (options) => handle.move(project.snap(place), options, -down * step));
    if (handle.makes) focusOn(parts, (event.currentTarget as Element).parentNode as SVGElement, handle.makes);
  } else if (event.key === "Delete" || event.key === "Backspace") {
    editor.edit(() => handle.remove?.());
  } else return;
  event.preventDefault();
}

/** The handle may be too new to have been drawn. */
function focusOn(parts: Parts, container: SVGElement, key: string): void {
  drawGizmos(parts, container);
  container.querySelector<SVGElement>(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

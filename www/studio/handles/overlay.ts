// Draws handles, markers and the line being drawn over the view, and lets the keyboard move them.

import { nothing, render, svg } from "lit";
import { classMap } from "lit/directives/class-map.js";
import { repeat } from "lit/directives/repeat.js";
import type { Place } from "../../library/index.js";
import { ARROWS } from "../../view/steering.js";
import type { Session } from "../session.js";
import { toolGroups } from "../tools/index.js";
import { percent, ruler, walkStart } from "../tools/planning.js";
import { metres } from "../widgets.js";
import { type Handle, layerHandles } from "./handles.js";
import { HEAD_PIXELS, isTarget, pixelOf, REACH_PIXELS, STALK_PIXELS, shownHandles } from "./picking.js";

const KEY_PIXELS = 8;

const SHAPES = {
  point: svg`<circle r="6" />`,
  insert: svg`<circle r="3.5" />`,
  size: svg`<rect x="-5" y="-5" width="10" height="10" rx="2" />`,
  height: svg`<line y1="7" y2=${STALK_PIXELS - 7} /><path d="M0-8 6 0 0 8-6 0z" />`,
  marker: svg`<path d="M0 0C-2-6-8-10-8-16a8 8 0 0 1 16 0C8-10 2-6 0 0z" />`,
};

export function drawOverlay(session: Session, overlay: SVGElement): void {
  const { project, draft, tool } = session;
  if (!project.surface) return void render(nothing, overlay);
  const offered = toolGroups.Build.includes(tool) && draft.points.length === 0 ? others(session) : nothing;
  const handles = repeat(
    shownHandles(session),
    ({ key }) => key,
    (handle) => drawHandle(session, handle),
  );
  render(svg`${drawDraft(session)}${drawStart(session)}${offered}${handles}`, overlay);
}

function drawDraft(session: Session): unknown {
  const { project, draft, cursor, tool } = session;
  const isFinished = tool === ruler && draft.points.length > 1;
  const line = cursor && draft.points.length > 0 && !isFinished ? [...draft.points, cursor] : draft.points;
  const pixels = line.flatMap((place) => session.locate(place) ?? []);
  const measured = tool === ruler && line.length > 1 ? project.measure(...line) : undefined;
  const end = pixels.at(-1);
  return svg`<polyline points=${pixels.map(({ x, y }) => `${x},${y}`).join(" ")} />
    ${pixels.map(({ x, y }) => svg`<circle class="dot" cx=${x} cy=${y} r="3" />`)}
    ${measured && end ? svg`<text x=${end.x + 10} y=${end.y - 10}>${metres(measured.distance, project.extent)} · ${percent(measured.grade)}</text>` : nothing}`;
}

/** Where Reach's walker sets out from. */
function drawStart(session: Session): unknown {
  const start = walkStart(session);
  const pixel = start && session.locate(start);
  if (!pixel) return nothing;
  return svg`<g class="start" transform="translate(${pixel.x} ${pixel.y})"><circle r="7" /><circle r="1.5" /><text y="22">Start</text></g>`;
}

/** A name to click on each path, pad and ramp that is not selected. */
function others(session: Session): unknown {
  return session.project.layers.map((layer) => {
    const isOffered =
      layer.visible &&
      ["path", "pad", "ramp"].includes(layer.operation ?? "") &&
      !(layer === session.layer && session.showsHandles);
    const handles = isOffered ? layerHandles(session.project, layer) : [];
    const handle = handles[layer.operation === "path" ? handles.length >> 1 : 0];
    const pixel = handle && session.locate(handle);
    return pixel
      ? svg`<text class="other" x=${pixel.x} y=${pixel.y - 26} @click=${() => session.select(layer.id)}>${layer.name}</text>`
      : nothing;
  });
}

function drawHandle(session: Session, handle: Handle): unknown {
  const pixel = pixelOf(session, handle);
  if (!pixel) return nothing;
  const states = {
    handle: true,
    [handle.kind]: true,
    near: handle.key === session.nearHandle,
    target: isTarget(session, handle),
  };
  return svg`<g class=${classMap(states)} transform="translate(${pixel.x} ${pixel.y})" role="button" tabindex="0"
    data-key=${handle.key} aria-label=${handle.name} @keydown=${(event: KeyboardEvent) => nudge(session, handle, event)}>
    <title>${handle.name}: drag it, or use the arrow keys${handle.remove ? ". Delete removes it" : ""}</title>
    <circle class="reach" r=${REACH_PIXELS} cy=${handle.kind === "marker" ? -HEAD_PIXELS : 0} />${SHAPES[handle.kind]}
    ${handle.label ? svg`<text x="12" y="-12">${handle.label}</text>` : nothing}
  </g>`;
}

function nudge(session: Session, handle: Handle, event: KeyboardEvent): void {
  const { project } = session;
  const arrow = ARROWS[event.key];
  const step = project.grid || session.reach(handle, KEY_PIXELS);
  const place: Place = { x: handle.x + (arrow?.[0] ?? 0) * step, y: handle.y + (arrow?.[1] ?? 0) * step };
  if (arrow || (event.key === "Enter" && handle.kind === "insert")) {
    session.editByDrag(event.repeat, (options) => handle.move(project.snap(place), options, -(arrow?.[1] ?? 0) * step));
  } else if (event.key === "Delete" || event.key === "Backspace") {
    session.edit(() => handle.remove?.());
  } else return;
  event.preventDefault();
}

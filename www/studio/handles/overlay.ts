// Draws handles, markers and the line being drawn over the view, and lets a pointer or the keyboard move them.

import { nothing, render, svg } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Place } from "../../library/index.js";
import { ARROWS } from "../../view/steering.js";
import type { Session } from "../session.js";
import { toolGroups } from "../tools/index.js";
import { percent, ruler } from "../tools/planning.js";
import { metres } from "../widgets.js";
import { type Handle, layerHandles, markerHandles } from "./handles.js";

/** How far above its point a handle for height floats. */
const STALK_PIXELS = 34;
const KEY_PIXELS = 8;

const SHAPES = {
  point: svg`<circle r="6" />`,
  insert: svg`<circle r="3.5" />`,
  size: svg`<rect x="-5" y="-5" width="10" height="10" rx="2" />`,
  height: svg`<line y1="7" y2=${STALK_PIXELS - 7} /><path d="M0-8 6 0 0 8-6 0z" />`,
  marker: svg`<path d="M0 0C-2-6-8-10-8-16a8 8 0 0 1 16 0C8-10 2-6 0 0z" />`,
};

export function drawOverlay(session: Session, overlay: SVGElement): void {
  const { project, layer, draft, cursor, tool } = session;
  if (!project.surface) return void render(nothing, overlay);
  const own = layer?.visible && session.showsHandles && draft.points.length === 0 ? layerHandles(project, layer) : [];
  const handles = [...markerHandles(project), ...own];
  const line = tool === ruler || !cursor || draft.points.length === 0 ? draft.points : [...draft.points, cursor];
  const pixels = line.flatMap((place) => session.locate(place) ?? []);
  const [measured, end] = [tool === ruler && line.length > 1 ? project.measure(...line) : undefined, pixels.at(-1)];
  render(
    svg`<polyline points=${pixels.map(({ x, y }) => `${x},${y}`).join(" ")} />
      ${pixels.map(({ x, y }) => svg`<circle class="dot" cx=${x} cy=${y} r="3" />`)}
      ${measured && end ? svg`<text x=${end.x + 10} y=${end.y - 10}>${metres(measured.distance, project.extent)} · ${percent(measured.grade)}</text>` : nothing}
      ${toolGroups.Build.includes(tool) && draft.points.length === 0 ? others(session) : nothing}
      ${repeat(
        handles,
        ({ key }) => key,
        (handle) => drawHandle(session, handle, overlay),
      )}`,
    overlay,
  );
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

function drawHandle(session: Session, handle: Handle, overlay: SVGElement): unknown {
  const pixel = session.locate(handle);
  if (!pixel) return nothing;
  const y = pixel.y - (handle.kind === "height" ? STALK_PIXELS : 0);
  return svg`<g class="handle ${handle.kind}" transform="translate(${pixel.x} ${y})" role="button" tabindex="0" aria-label=${handle.name}
    @pointerdown=${(event: PointerEvent) => drag(session, handle, event, overlay)} @keydown=${(event: KeyboardEvent) => nudge(session, handle, event)}
    @dblclick=${() => session.edit(() => handle.remove?.())}>
    <title>${handle.name}: drag it, or use the arrow keys${handle.remove ? ". Delete removes it" : ""}</title>
    <circle class="reach" r="12" cy=${handle.kind === "marker" ? -14 : 0} />${SHAPES[handle.kind]}
    ${handle.label ? svg`<text x="12" y="-12">${handle.label}</text>` : nothing}
  </g>`;
}

/** The handle keeps the parameters as they were at the press, so each move is made from those. */
function drag(session: Session, handle: Handle, press: PointerEvent, overlay: SVGElement): void {
  if (press.button !== 0) return;
  const [{ view }, over, start] = [session, new AbortController(), session.locate(handle) ?? { x: 0, y: 0 }];
  const [level, metresAPixel] = [session.project.surface?.probe(handle.x, handle.y).height, session.reach(handle, 1)];
  let hasMoved = false;
  const move = (event: PointerEvent) => {
    const [right, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
    const hit = view.pick(start.x + right, start.y + down, level);
    if (event.pointerId !== press.pointerId || !hit || (!hasMoved && Math.hypot(right, down) < 3)) return;
    // The handle itself may be drawn anew during the drag, and would lose the pointer.
    overlay.setPointerCapture(press.pointerId);
    const amend = hasMoved;
    hasMoved = true;
    session.edit((project) => handle.move(project.snap({ x: hit[0], y: hit[2] }), amend, -down * metresAPixel));
  };
  view.moveCamera();
  window.addEventListener("pointermove", move, { signal: over.signal });
  for (const ending of ["pointerup", "pointercancel"])
    window.addEventListener(ending, () => over.abort(), { signal: over.signal });
}

function nudge(session: Session, handle: Handle, event: KeyboardEvent): void {
  const [arrow, step] = [ARROWS[event.key], session.project.grid || session.reach(handle, KEY_PIXELS)];
  const place: Place = { x: handle.x + (arrow?.[0] ?? 0) * step, y: handle.y + (arrow?.[1] ?? 0) * step };
  if (arrow || (event.key === "Enter" && handle.kind === "insert")) {
    session.edit((project) => handle.move(project.snap(place), event.repeat, -(arrow?.[1] ?? 0) * step));
  } else if (event.key === "Delete" || event.key === "Backspace") {
    session.edit(() => handle.remove?.());
  } else return;
  event.preventDefault();
}

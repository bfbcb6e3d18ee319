// A curve with points to drag. Click to add a point and double-click to remove one; arrow keys and Delete work too.

import { html, nothing, svg, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { Plus } from "lucide";
import { clamp } from "../../core/frame.js";
import { type ParameterInfo, Terrain } from "../../library/index.js";
import { ARROWS } from "../../view/steering.js";
import { button } from "../common/widgets.js";

interface Point {
  x: number;
  y: number;
}

const SAMPLES = 65;
/** The drawing's size, in its own units. */
const WIDTH = 160;
const HEIGHT = 100;
const GAP = 0.01;
const KEY_STEP = 0.02;

/** The handles that have moved in this drag, whose next move joins the same undo step. */
const dragged = new WeakSet<Element>();

/** The engine draws its own curve, by applying it to an even slope. */
function sampled(points: Point[]): number[] {
  const slope = new Terrain({ width: SAMPLES, height: 2 });
  slope.heights.set(Array.from({ length: SAMPLES }, (_, index) => index / (SAMPLES - 1)));
  slope.curve({ points, min: 0, max: 1 });
  const heights = [...slope.heights.subarray(0, SAMPLES)];
  slope.dispose();
  return heights;
}

function pointAt(event: MouseEvent): Point {
  const box = ((event.currentTarget as Element).closest("svg") as Element).getBoundingClientRect();
  return { x: (event.clientX - box.left) / box.width, y: (box.bottom - event.clientY) / box.height };
}

export function curveControl(
  { count: [fewest, most], shapes }: ParameterInfo & { kind: "curve" },
  points: Point[],
  change: (points: Point[], isContinued: boolean) => void,
): TemplateResult {
  const move = (index: number, { x, y }: Point, isContinued: boolean) => {
    const left = (points[index - 1]?.x ?? -GAP) + GAP;
    const right = (points[index + 1]?.x ?? 1 + GAP) - GAP;
    change(points.with(index, { x: clamp(x, left, right), y: clamp(y, 0, 1) }), isContinued);
  };
  const add = (point: Point) => {
    const hasRoom = points.length < most && points.every(({ x }) => Math.abs(x - point.x) >= GAP);
    if (hasRoom)
      change(
        [...points, { x: clamp(point.x, 0, 1), y: clamp(point.y, 0, 1) }].sort((a, b) => a.x - b.x),
        false,
      );
  };
  const addAt = (event: PointerEvent) => add(pointAt(event));
  const splitWidest = () => {
    const spans = points.slice(1).map((to, index) => [points[index] as Point, to] as const);
    const [from, to] = spans.reduce((a, b) => (b[1].x - b[0].x > a[1].x - a[0].x ? b : a));
    add({ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 });
  };
  const handle = ({ x, y }: Point, index: number) => {
    const remove = () => points.length > fewest && change(points.toSpliced(index, 1), false);
    const press = (event: PointerEvent) => {
      event.stopPropagation();
      dragged.delete(event.target as Element);
      (event.target as Element).setPointerCapture(event.pointerId);
    };
    const drag = (event: PointerEvent) => {
      const target = event.target as Element;
      if (!target.hasPointerCapture(event.pointerId)) return;
      move(index, pointAt(event), dragged.has(target));
      dragged.add(target);
    };
    const key = (event: KeyboardEvent) => {
      const arrow = ARROWS[event.key];
      if (event.key === "Delete") remove();
      if (!arrow) return;
      event.preventDefault();
      move(index, { x: x + KEY_STEP * arrow[0], y: y - KEY_STEP * arrow[1] }, event.repeat);
    };
    return svg`<circle cx=${WIDTH * x} cy=${HEIGHT * (1 - y)} r="4" tabindex="0" role="button"
      aria-label="Point ${index + 1}, from ${x.toFixed(2)} to ${y.toFixed(2)}"
      @pointerdown=${press} @pointermove=${drag} @dblclick=${remove} @keydown=${key} />`;
  };
  const line = () =>
    sampled(points)
      .map((y, index) => `${(WIDTH * index) / (SAMPLES - 1)},${HEIGHT * (1 - y)}`)
      .join(" ");
  const choices = shapes?.map((shape) => {
    const own = shape.points.map(([x, y]) => ({ x, y }));
    const isPressed = String(points.map(({ x, y }) => [x, y])) === String(shape.points);
    return button(shape.title, () => change(own, false), { isPressed });
  });
  return html`${choices ? html`<div class="segments">${choices}</div>` : nothing}
    <svg class="curve" viewBox="0 0 ${WIDTH} ${HEIGHT}" @pointerdown=${addAt}>
      <line x1="0" y1=${HEIGHT} x2=${WIDTH} y2="0" />
      <polyline points=${guard([points], line)} />
      ${points.map(handle)}
    </svg>
    ${button("Add a point", splitWidest, { icon: Plus })}`;
}

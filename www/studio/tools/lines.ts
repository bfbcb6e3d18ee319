// What the tools that draw a line have in common: clicks and drags become the points of a layer.

import { html, nothing } from "lit";
import { Check } from "lucide";
import { type NewLayer, operations, type Place } from "../../library/index.js";
import { allLayers } from "../common/layer-tree.js";
import { freeName } from "../common/names.js";
import { button } from "../common/widgets.js";
import type { Values } from "../controls/control.js";
import { type Drag, distance, snapped, type Tool, type ToolContext, type Touch } from "./tool.js";

/** The most that a valley or a cliff can have, and so the most that are drawn by hand. */
const MOST_POINTS = 256;
const FEWEST_CORNERS = 3;
/** How far apart a drawn line's points lie, at least. The widths are a road's or a river's. */
const SPACING = { widths: 3, pixels: 45 };
/** A river's points may lie this share of that apart, where its line turns by more than so many radians. */
const BEND = { share: 1 / 4, radians: 0.22 };
/** As shares of that spacing: a point that repeats the last, a press that has become a drag, and a stub at the end. */
const SHARES = { repeat: 1 / 10, drag: 1 / 3, stub: 1 / 2 };

export const declared = (operation: string) => operations.find(({ name }) => name === operation)?.parameters ?? [];

export interface LineTool extends Pick<Tool, "title" | "icon" | "hint" | "defaults"> {
  operation: "path" | "valley" | "cliff";
  /** The settings beside the rail. */
  shown: string[];
  /** Whether a line that ends where it began is `closed`. */
  canClose?: boolean;
  /** Settings that are the tool's, and no layer's. */
  own?: Tool["parameters"];
  /** Where a line that starts or ends at a place should do so instead. */
  attach?(context: ToolContext, place: Place): Place;
  /** Gives whether it has taken a click, which has added the draft's last point. */
  takeClick?(context: ToolContext): boolean;
  /** A setting has changed, and the layer being drawn has it. */
  follow?(context: ToolContext, changes: Values): void;
}

/** Those that a layer of the tool's takes. */
function parametersAmong(values: Values, { operation }: LineTool): Values {
  const names = declared(operation).map(({ name }) => name);
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}

/** Gives the id of the layer that has the points, which is a new one if none is given. */
export function layLine(
  { editor, settings }: ToolContext,
  tool: LineTool,
  points: Place[],
  layer?: number,
  closed = false,
): number {
  const { project } = editor;
  const line = { points, ...(closed && { closed }) };
  if (layer !== undefined) {
    project.updateLayer(layer, { parameters: line });
    return layer;
  }
  const parameters = { ...parametersAmong(settings.values, tool), ...line };
  const name = freeName(tool.title, allLayers(project));
  return project.addLayer({ operation: tool.operation, name, parameters } as NewLayer);
}

/** The radians by which a line would turn, to go on to a place. */
export function turnTo(line: readonly Place[], next: Place): number {
  const [before, last] = line.slice(-2);
  if (!before || !last) return Math.PI;
  const bearing = (from: Place, to: Place) => Math.atan2(to.y - from.y, to.x - from.x);
  return Math.acos(Math.cos(bearing(last, next) - bearing(before, last)));
}

function drawLine(context: ToolContext, tool: LineTool, start: Touch): Drag {
  const { draft, editor, projection, selection, settings } = context;
  const { project } = editor;
  const before = [...draft.points];
  const spacing = Math.max(
    tool.operation === "path" ? SPACING.widths * Number(settings.values.width) : 0,
    projection.metresAcross(SPACING.pixels, start),
  );
  const endAt = (touch: Touch) => {
    const place = snapped(project, touch);
    return (!touch.isOnMarker && tool.attach?.(context, place)) || place;
  };
  let last = start;
  let isDrawn = false;
  const add = (place: Place, least: number) => {
    const previous = draft.points.at(-1);
    if (draft.points.length - before.length < MOST_POINTS && (!previous || distance(previous, place) > least))
      draft.set([...draft.points, place], draft.layer);
  };
  draft.isLaying = true;
  add(endAt(start), SHARES.repeat * spacing);
  return {
    move(touch) {
      last = touch;
      isDrawn ||= distance(start, touch) > SHARES.drag * spacing;
      const place = snapped(project, touch);
      const isBending = settings.values.profile === "river" && turnTo(draft.points, place) > BEND.radians;
      if (isDrawn) add(place, isBending ? BEND.share * spacing : spacing);
    },
    end() {
      const end = endAt(last);
      // The line ends where it was let go, in place of a point just short of that.
      const isStub = distance(draft.points.at(-1) ?? end, end) < SHARES.stub * spacing;
      if (draft.points.length > before.length + 1 && isStub) draft.points.pop();
      if (isDrawn) add(end, SHARES.repeat * spacing);
      const hasGrown = draft.points.length > before.length;
      const [first = end] = draft.points;
      const isBack = distance(first, end) < SHARES.stub * spacing;
      const closes = tool.canClose === true && hasGrown && isBack && draft.points.length > FEWEST_CORNERS;
      if (closes) draft.points.pop();
      try {
        if (hasGrown && draft.points.length > 1 && (isDrawn || !tool.takeClick?.(context))) {
          const layer = layLine(context, tool, draft.points, draft.layer, closes);
          draft.set(draft.points, layer);
          selection.selectWhileDrawing(layer);
        }
      } catch (error) {
        draft.set(before, draft.layer);
        throw error;
      }
      // A second click on the last point finishes the line, as a drag does.
      if (isDrawn || closes || !hasGrown) draft.clear();
    },
    cancel: () => draft.set(before, draft.layer),
  };
}

export function lineTool(tool: LineTool): Tool {
  return {
    ...tool,
    tab: "Land",
    parameters: [...declared(tool.operation), ...(tool.own ?? [])],
    snapsToMarkers: true,
    panel(context) {
      const { draft, editor, settings } = context;
      const follow = (changes: Values, isContinued: boolean) => {
        const { layer } = draft;
        if (layer === undefined) return;
        const parameters = Object.entries(parametersAmong(changes, tool)).map(([name, value]) => [name, value ?? null]);
        editor.editByDrag(isContinued, (options) =>
          editor.project.updateLayer(layer, { parameters: Object.fromEntries(parameters) }, options),
        );
        tool.follow?.(context, changes);
      };
      const finish = button("Finish", () => draft.clear(), { icon: Check, hint: "Enter or Escape" });
      return html`${settings.controls(tool.shown, follow)}${draft.isEmpty ? nothing : finish}`;
    },
    press: (context, start) => drawLine(context, tool, start),
  };
}

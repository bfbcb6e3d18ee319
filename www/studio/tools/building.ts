// The tools that add a layer with handles: roads, rivers, pads, ramps, valleys and cliffs.

import { html, nothing } from "lit";
import { Check, Droplets, Route, SquareDashed, TriangleRight } from "lucide";
import { brushParameters, type NewLayer, operations, type Place } from "../../library/index.js";
import { allLayers } from "../common/layer-tree.js";
import { freeName } from "../common/names.js";
import { button } from "../common/widgets.js";
import { CLICK_PIXELS, distance, lineFrom, type RampEnd, sized, snapped, type Tool, type ToolContext } from "./tool.js";

const MOST_POINTS = 256;
/** How far apart a drawn line's points lie, at least. The widths are a road's or a river's. */
const SPACING = { widths: 3, pixels: 45 };
/** A river's points may lie this share of that apart, where its line turns by more than so many radians. */
const BEND = { share: 1 / 4, radians: 0.22 };
/** As shares of that spacing: a point that repeats the last, a press that has become a drag, and a stub at the end. */
const SHARES = { repeat: 1 / 10, drag: 1 / 3, stub: 1 / 2 };
/** The tools' first sizes, as shares of the extent. */
const SIZES = {
  road: 0.003,
  river: 0.003,
  pad: 0.03,
  ramp: 0.015,
  valley: 0.15,
  depth: 0.035,
  cliff: 0.04,
  height: 0.022,
};
const LEAST_PAD_CELLS = 8;

const declared = (operation: string) => operations.find(({ name }) => name === operation)?.parameters ?? [];

interface LineTool extends Pick<Tool, "title" | "icon" | "hint" | "defaults"> {
  operation: "path" | "valley" | "cliff";
  /** The settings beside the rail. */
  shown: string[];
}

/** Writes the draft to its layer, which the second point creates. */
function layLine(context: ToolContext, { operation, title }: LineTool): void {
  const { draft, editor, selection, settings } = context;
  const { project } = editor;
  const { points } = draft;
  if (points.length < 2) return;
  if (draft.layer === undefined) {
    const parameters = { ...settings.values, points };
    draft.layer = project.addLayer({ operation, name: freeName(title, allLayers(project)), parameters } as NewLayer);
  } else {
    project.updateLayer(draft.layer, { parameters: { points } });
  }
  selection.selectWhileDrawing(draft.layer);
}

/** The radians by which a line would turn, to go on to a place. */
function turnTo(line: readonly Place[], next: Place): number {
  const [before, last] = line.slice(-2);
  if (!before || !last) return Math.PI;
  const bearing = (from: Place, to: Place) => Math.atan2(to.y - from.y, to.x - from.x);
  return Math.acos(Math.cos(bearing(last, next) - bearing(before, last)));
}

function lineTool(tool: LineTool): Tool {
  return {
    ...tool,
    tab: "Land",
    parameters: declared(tool.operation),
    snapsToMarkers: true,
    panel({ draft, settings }) {
      const finish = button("Finish", () => draft.clear(), { icon: Check, hint: "Enter or Escape" });
      return html`${settings.controls(tool.shown)}${draft.isEmpty ? nothing : finish}`;
    },
    press(context, start) {
      const { draft, editor, projection, settings } = context;
      const { project } = editor;
      // The layer may have been edited or undone since the last click.
      const laid = allLayers(project).find(({ id }) => id === draft.layer)?.parameters?.points as Place[] | undefined;
      if (laid) draft.points = [...laid];
      else if (draft.layer !== undefined) draft.clear();
      const before = [...draft.points];
      const spacing = Math.max(
        tool.operation === "path" ? SPACING.widths * Number(settings.values.width) : 0,
        projection.metresAcross(SPACING.pixels, start),
      );
      let last = snapped(project, start);
      let isDrawn = false;
      const add = (place: Place, least: number) => {
        const previous = draft.points.at(-1);
        if (draft.points.length < MOST_POINTS && (!previous || distance(previous, place) > least))
          draft.set([...draft.points, place], draft.layer);
      };
      add(last, SHARES.repeat * spacing);
      return {
        move(touch) {
          last = snapped(project, touch);
          isDrawn ||= distance(start, touch) > SHARES.drag * spacing;
          const isBending = settings.values.profile === "river" && turnTo(draft.points, last) > BEND.radians;
          add(last, isBending ? BEND.share * spacing : spacing);
        },
        end() {
          // The line ends where it was let go, in place of a point just short of that.
          if (
            draft.points.length > before.length + 1 &&
            distance(draft.points.at(-1) as Place, last) < SHARES.stub * spacing
          )
            draft.points.pop();
          add(last, SHARES.repeat * spacing);
          // A second click on the last point finishes the line, as a drag does.
          const isFinished = isDrawn || draft.points.length === before.length;
          if (draft.points.length > before.length) layLine(context, tool);
          if (isFinished) draft.clear();
        },
        cancel: () => draft.set(before, draft.layer),
      };
    },
  };
}

export const road = lineTool({
  title: "Road",
  icon: Route,
  hint: "Draw a line, or click from point to point. Then drag its handles.",
  operation: "path",
  shown: ["width", "maxGrade"],
  defaults: (project) => ({ profile: "road", width: sized(project, SIZES.road) }),
});

export const river = lineTool({
  title: "River",
  icon: Droplets,
  hint: "Draw a line, or click from point to point. It flows downhill, and finds its own way on from the end.",
  operation: "path",
  shown: ["width", "meanders"],
  defaults: (project) => ({ profile: "river", width: sized(project, SIZES.river), meanders: 0 }),
});

export const valley = lineTool({
  title: "Valley",
  icon: [["path", { d: "M2 6h3c3 0 4 13 7 13s4-13 7-13h3" }]],
  hint: "Draw a line from high ground to low. Shape its sides under Land.",
  operation: "valley",
  shown: ["width", "depth"],
  defaults: (project) => ({ width: sized(project, SIZES.valley), depth: sized(project, SIZES.depth, 0) }),
});

export const cliff = lineTool({
  title: "Cliff",
  icon: [["path", { d: "M2 20c4 0 7-2 9-5l1-10h10" }]],
  hint: "Draw a line, and the land to its left rises. Shape its face under Land.",
  operation: "cliff",
  shown: ["width", "height", "flip"],
  defaults: (project) => ({ width: sized(project, SIZES.cliff), height: sized(project, SIZES.height, 0), flip: false }),
});

export const pad: Tool = {
  title: "Pad",
  icon: SquareDashed,
  hint: "Click to level a plot to build on.",
  tab: "Land",
  parameters: declared("pad"),
  snapsToMarkers: true,
  defaults: (project) => ({ shape: "rectangle", width: sized(project, SIZES.pad, LEAST_PAD_CELLS) }),
  panel: ({ settings }) => settings.controls(["shape", "width"]),
  press({ editor, selection, settings }, start) {
    const { project } = editor;
    let place = snapped(project, start);
    // As by the second half of a double click.
    const laidAlready = () =>
      allLayers(project).find(
        ({ operation, parameters }) => operation === "pad" && parameters?.x === place.x && parameters.y === place.y,
      );
    const lay = () => project.addLayer({ operation: "pad", parameters: { ...settings.values, ...place } } as NewLayer);
    return {
      move(touch) {
        place = snapped(project, touch);
      },
      end: () => selection.select(laidAlready()?.id ?? lay()),
      cancel: () => {},
    };
  },
};

/** A ramp that ends near another's end takes its place and its height, so that the two join. */
function rampEndAt({ editor, projection }: ToolContext, place: Place): RampEnd {
  const ramps = allLayers(editor.project).filter(({ operation, visible }) => visible && operation === "ramp");
  const ends = ramps.flatMap(({ parameters }) => [parameters?.from, parameters?.to] as RampEnd[]);
  const slack = projection.metresAcross(CLICK_PIXELS, place);
  return (
    ends.findLast((end) => distance(end, place) <= slack) ?? { ...place, elevation: projection.heightAt(place) ?? 0 }
  );
}

export const ramp: Tool = {
  title: "Ramp",
  icon: TriangleRight,
  hint: "Drag from one point to another, or click both, to lay an even slope. Click its end to go on from there.",
  tab: "Land",
  parameters: brushParameters,
  snapsToMarkers: true,
  defaults: (project) => ({ radius: sized(project, SIZES.ramp), falloff: 0.5 }),
  panel: ({ settings }) => settings.controls(["radius", "falloff"]),
  clickPoint: ({ draft }, { x, y }) => draft.set([{ x, y }]),
  press(context, touch) {
    const { draft, editor, selection, settings } = context;
    const { project } = editor;
    const { radius, falloff } = settings.values as { radius: number; falloff: number };
    const lineTo = lineFrom(context, touch);
    let line = lineTo(touch);
    // The stroke is only the preview. What stays is a layer, with handles.
    const stroke = project.beginStroke({ brush: "ramp", radius, falloff });
    return {
      move(touch) {
        line = lineTo(touch);
        stroke.moveTo(snapped(project, touch));
      },
      end() {
        stroke.cancel();
        const [from, to] = line.map((place) => rampEndAt(context, place));
        if (!from || !to) return draft.set(line);
        const parameters = { from, to, radius, border: falloff };
        selection.select(project.addLayer({ operation: "ramp", parameters }));
      },
      cancel: () => stroke.cancel(),
    };
  },
};

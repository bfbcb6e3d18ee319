// The tools that add a layer with handles: rivers, pads, ramps, valleys and cliffs.

import { Droplets, SquareDashed, TriangleRight } from "lucide";
import { brushParameters, type NewLayer, type Place } from "../../library/index.js";
import { allLayers, isRoad } from "../common/layer-tree.js";
import { freeName } from "../common/names.js";
import { declared, lineTool } from "./lines.js";
import {
  CLICK_PIXELS,
  distance,
  lineFrom,
  type RampEnd,
  SNAP_PIXELS,
  sized,
  snapped,
  type Tool,
  type ToolContext,
  type Touch,
} from "./tool.js";

/** The tools' first sizes, as shares of the extent. */
const SIZES = {
  river: 0.003,
  pad: 0.03,
  ramp: 0.015,
  valley: 0.15,
  depth: 0.035,
  cliff: 0.04,
  height: 0.022,
};
const LEAST_PAD_CELLS = 8;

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
  hint: "Draw a line, and the land to its left rises. End where you began for a plateau. Shape its face under Land.",
  operation: "cliff",
  canClose: true,
  shown: ["width", "height", "flip"],
  defaults: (project) => ({ width: sized(project, SIZES.cliff), height: sized(project, SIZES.height, 0), flip: false }),
});

/** On a marker, on the end of a road, or else on the grid. */
function padPlaceAt({ editor: { project }, projection }: ToolContext, touch: Touch): Place {
  const roads = allLayers(project).filter((layer) => layer.visible && isRoad(layer) && !touch.isOnMarker);
  const lines = roads.map(({ parameters = {} }) => parameters.points as Place[]);
  const ends = lines.flatMap((points) => [...points.slice(0, 1), ...points.slice(-1)]);
  const end = ends.find((end) => distance(end, touch) < projection.metresAcross(SNAP_PIXELS, touch));
  return end ? { x: end.x, y: end.y } : snapped(project, touch);
}

export const pad: Tool = {
  title: "Pad",
  icon: SquareDashed,
  hint: "Click to level a plot to build on.",
  tab: "Land",
  parameters: declared("pad"),
  snapsToMarkers: true,
  isClose: () => true,
  defaults: (_, scope) => ({ shape: "rectangle", width: sized(scope, SIZES.pad, LEAST_PAD_CELLS) }),
  panel: ({ settings }) => settings.controls(["shape", "width"]),
  press(context, start) {
    const { editor, selection, settings } = context;
    const { project } = editor;
    let place = padPlaceAt(context, start);
    // As by the second half of a double click.
    const laidAlready = () =>
      allLayers(project).find(
        ({ operation, parameters }) => operation === "pad" && parameters?.x === place.x && parameters.y === place.y,
      );
    const lay = () => {
      const marker = project.markers.find(({ x, y }) => x === place.x && y === place.y);
      const name = marker && freeName(`${marker.name} pad`, allLayers(project));
      return project.addLayer({ operation: "pad", name, parameters: { ...settings.values, ...place } } as NewLayer);
    };
    return {
      move(touch) {
        place = padPlaceAt(context, touch);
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
  isClose: () => true,
  defaults: (_, scope) => ({ radius: sized(scope, SIZES.ramp), falloff: 0.5 }),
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

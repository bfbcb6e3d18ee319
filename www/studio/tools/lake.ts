// The tool that fills a hollow with a click, or digs a lake inside a drawn outline.

import { Waves } from "lucide";
import { type NewLayer, operations, type Place } from "../../library/index.js";
import { allLayers } from "../common/layer-tree.js";
import { freeName } from "../common/names.js";
import { distance, middleOf, sized, snapped, type Tool, type ToolContext } from "./tool.js";

/** A drag lays corners this far apart. */
const SPACING_PIXELS = 9;
const LEAST_CORNERS = 3;
/** The first radius of a dam, as a share of the extent. */
const RADIUS = 0.03;
/** A click on the floor of a hollow fills it at least this deep, against that radius. */
const LEAST_DEPTH = 0.03;

function levelAt({ projection, settings }: ToolContext, { x, y }: Place): number {
  const radius = Number(settings.values.radius);
  const heightAt = (east: number, south: number) =>
    projection.heightAt({ x: x + (east * radius) / 2, y: y + (south * radius) / 2 }) ?? 0;
  const lowest = Math.min(...[-1, 0, 1].flatMap((east) => [-1, 0, 1].map((south) => heightAt(east, south))));
  return Number(Math.max(heightAt(0, 0), lowest + LEAST_DEPTH * radius).toPrecision(6));
}

export const lake: Tool = {
  title: "Lake",
  icon: Waves,
  hint: "Click to fill a hollow to that height or to dam a valley, or drag around ground to dig a lake. Then drag its level.",
  tab: "Land",
  parameters: operations.find(({ name }) => name === "lake")?.parameters ?? [],
  snapsToMarkers: true,
  defaults: (project) => ({ outlet: true, radius: sized(project, RADIUS) }),
  panel: ({ settings }) => settings.controls(["outlet"]),
  press(context, start) {
    const { draft, editor, projection, selection, settings } = context;
    const { project } = editor;
    const pressed = snapped(project, start);
    const spacing = projection.metresAcross(SPACING_PIXELS, start);
    draft.set([pressed]);
    return {
      move(touch) {
        const place = snapped(project, touch);
        if (distance(draft.points.at(-1) ?? pressed, place) > spacing) draft.set([...draft.points, place]);
      },
      end() {
        const outline = draft.points;
        draft.clear();
        const isDug = outline.length >= LEAST_CORNERS;
        const own = isDug ? { ...middleOf(outline), outline } : { ...pressed, level: levelAt(context, pressed) };
        const name = freeName("Lake", allLayers(project));
        const parameters = { ...settings.values, ...own };
        selection.select(project.addLayer({ operation: "lake", name, parameters } as NewLayer));
      },
      cancel: () => draft.clear(),
    };
  },
};

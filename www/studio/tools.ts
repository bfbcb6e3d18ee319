// The tools on the rail.

import { ArrowDownToLine, type IconNode, Mountain, TriangleRight } from "lucide";
import type { BrushSettings, Project } from "../library/index.js";

export interface Tool {
  brush: NonNullable<BrushSettings["brush"]>;
  title: string;
  icon: IconNode;
  hint: string;
  /** The brush's parameters that it shows. */
  shows: (keyof BrushSettings)[];
  /** The first radius, as a share of the extent. */
  size: number;
  defaults: BrushSettings;
}

export const tools: [Tool, ...Tool[]] = [
  {
    brush: "hill",
    title: "Hill",
    icon: Mountain,
    hint: "Drag or hold to raise the land. Hold Ctrl to dig.",
    shows: ["radius", "strength", "falloff", "target", "invert"],
    size: 0.08,
    defaults: { strength: 0.5, falloff: 0.5, target: "shape", invert: false },
  },
  {
    brush: "flatten",
    title: "Flatten",
    icon: ArrowDownToLine,
    hint: "Drag to level the ground to the height where you began.",
    shows: ["radius", "strength", "falloff", "elevation", "mode"],
    size: 0.05,
    defaults: { strength: 1, falloff: 0.5, mode: "both" },
  },
  {
    brush: "ramp",
    title: "Ramp",
    icon: TriangleRight,
    hint: "Drag from one point to another to lay an even slope.",
    shows: ["radius", "strength", "falloff"],
    size: 0.025,
    defaults: { strength: 1, falloff: 0.5 },
  },
];

export function defaultSettings({ brush, size, defaults }: Tool, project: Project): BrushSettings {
  return { brush, radius: Number((size * project.extent).toPrecision(2)), ...defaults };
}

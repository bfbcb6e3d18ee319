// The tools on the rail, in the order of their keys.

import { brushes, mask, paint } from "./brushes.js";
import { pad, ramp, river, road } from "./building.js";
import { marker, reach, ruler, trace } from "./planning.js";

export const toolGroups = {
  Sculpt: brushes,
  Build: [road, river, pad, ramp],
  Paint: [paint, mask],
  Plan: [marker, ruler, reach, trace],
};

export const tools = Object.values(toolGroups).flat();

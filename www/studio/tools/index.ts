// The tools on the rail, in the order of their keys.

import { brushes } from "./brushes.js";
import { cliff, pad, ramp, river, valley } from "./building.js";
import { lake } from "./lake.js";
import { mask } from "./masking.js";
import { lock } from "./outlining.js";
import { hole, objects, paint } from "./painting.js";
import { marker, reach, ruler, trace } from "./planning.js";
import { region } from "./region.js";
import { road } from "./road.js";

export const toolGroups = {
  Sculpt: brushes,
  Build: [road, river, lake, pad, ramp, valley, cliff, region],
  Paint: [paint, mask, objects, hole],
  Plan: [marker, ruler, reach, trace, lock],
};

export const tools = Object.values(toolGroups).flat();

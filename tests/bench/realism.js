// How real each preset measures.

import { presets } from "terrasketch";
import { presetScores } from "../landforms.js";

const SEEDS = 8;

export function realism() {
  console.log("\n| Preset | Ponded | Grid bias | Crispness |\n|---|---|---|---|");
  for (const { name } of presets.filter(({ name }) => name !== "flat")) {
    const { ponded, gridBias, crispness } = presetScores(name, SEEDS);
    console.log(`| \`${name}\` | ${(100 * ponded).toFixed(1)}% | ${gridBias.toFixed(3)} | ${crispness.toFixed(1)} |`);
  }
}

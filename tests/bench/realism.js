// How real each preset measures.

import { presets } from "terrasketch";
import { presetScores } from "../landforms.js";

export function realism() {
  console.log("\n| Preset | Ponded | Grid bias | Crispness |\n|---|---|---|---|");
  for (const { name } of presets.filter(({ name }) => name !== "flat")) {
    const { ponded, gridBias, crispness } = presetScores(name, 8);
    console.log(`| \`${name}\` | ${(100 * ponded).toFixed(1)}% | ${gridBias.toFixed(3)} | ${crispness.toFixed(1)} |`);
  }
}

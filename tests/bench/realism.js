// How real each preset measures.

import { presets } from "terrasketch";
import { farScores, nearScores } from "../landforms.js";
import { printHeading, printRow } from "./measure.js";

const SEEDS = 5;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const hundredths = (value) => value.toFixed(2);

export function realism() {
  const traits = ["Slope", "Fine", "Comb", "Spread", "Patchy"];
  const traitsOf = (scores) => traits.map((title) => hundredths(scores[title.toLowerCase()]));
  printHeading(["From afar", ...traits, "Gentle", "Connected", "Ponded", "Grid bias"]);
  for (const { name } of presets.filter(({ name }) => name !== "flat")) {
    const scores = farScores(name, SEEDS);
    const shares = [scores.gentle, scores.connected, scores.ponded].map(percent);
    printRow([`\`${name}\``, ...traitsOf(scores), ...shares, scores.gridBias.toFixed(3)]);
  }
  printHeading(["From near", ...traits]);
  for (const name of ["alpine", "hills"]) printRow([`\`${name}\``, ...traitsOf(nearScores(name, SEEDS))]);
}

// Measures a world's chunks: where their water breaks its rules, and how real their land is.

import { World } from "terrasketch";
import { scoresFromAfar } from "./landforms.js";

/** In metres. Two tiles may round one level differently. */
const ROUNDING = 1e-3;

function neighborsOf(cell, side) {
  const [column, row] = [cell % side, Math.floor(cell / side)];
  const steps = [-1, 0, 1].flatMap((south) => [-1, 0, 1].map((east) => [column + east, row + south]));
  return steps.filter((place) => place.every((at) => at >= 0 && at < side)).map(([x, y]) => y * side + x);
}

/**
 * Counts the samples of a chunk that are `wet` above the sea; those from which no water leads to the sea or the border
 * without rising, which are `trapped`; and those that stand above dry ground beside them, which are `perched`.
 */
export function waterFaults(chunk) {
  const { width } = chunk;
  const levels = chunk.channel("waterLevel");
  const { heights } = chunk;
  const wet = [...levels.keys()].filter((cell) => levels[cell] > 0);
  const isOutlet = (cell) =>
    neighborsOf(cell, width).length < 9 || neighborsOf(cell, width).some((next) => levels[next] === 0);
  const drained = new Set(wet.filter(isOutlet));
  for (const cell of drained) {
    for (const next of neighborsOf(cell, width))
      if (levels[next] >= levels[cell] - ROUNDING && levels[next] > 0) drained.add(next);
  }
  const isBeneath = (cell) => (next) => Number.isNaN(levels[next]) && heights[next] < levels[cell] - ROUNDING;
  const perched = wet.filter((cell) => neighborsOf(cell, width).some(isBeneath(cell)));
  return { wet: wet.length, trapped: wet.filter((cell) => !drained.has(cell)), perched };
}

/** The mean scores of patches 10 km across, one for each seed, each farther from the origin than the last. */
export function patchScores(landscape, seeds) {
  const means = {};
  for (let seed = 1; seed <= seeds; seed++) {
    const world = new World({ landscape, seed, cellSize: 20 });
    const patch = world.chunk({ column: (-20) ** (seed - 1), row: 3 - seed ** 7, size: 513 });
    // A lake is no fault, so the land is judged with its water on.
    const levels = patch.channel("waterLevel");
    patch.heights.set(patch.heights.map((height, cell) => (levels[cell] > 0 ? levels[cell] : height)));
    for (const [score, value] of Object.entries(scoresFromAfar(patch, 0)))
      means[score] = (means[score] ?? 0) + value / seeds;
    patch.dispose();
    world.dispose();
  }
  return means;
}

// The presets measure as surveyed land does. docs/realism.md explains each score.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init } from "terrasketch";
import { farScores, nearScores } from "../landforms.js";

await init();

const SEEDS = 5;
const DRAINED = { ponded: [0, 0.02], gridBias: [0, 0.03], comb: [1, 1.65] };
const MOUNTAINS = { ...DRAINED, slope: [0, 0.65], fine: [0.12, 0.21], spread: [0.37, 0.7], patchy: [0.35, 0.7] };
const FAR = {
  alpine: { ...MOUNTAINS, gentle: [0.1, 1], connected: [0.5, 1] },
  island: { ...MOUNTAINS, gentle: [0.25, 1], connected: [0.5, 1] },
  volcano: MOUNTAINS,
  hills: { ...DRAINED, patchy: [0.3, Infinity] },
};
const NEAR = { comb: [0, 1.45], spread: [0.38, Infinity], patchy: [0.55, Infinity] };

function assertWithin(scores, limits) {
  for (const [name, [least, most]] of Object.entries(limits)) {
    assert.ok(scores[name] >= least && scores[name] <= most, `${name} is ${scores[name]}, not ${least} to ${most}`);
  }
}

for (const [name, limits] of Object.entries(FAR)) {
  test(`${name} measures as real land does from afar`, () => assertWithin(farScores(name, SEEDS), limits));
}

for (const name of ["alpine", "hills"]) {
  test(`${name} measures as real land does from near`, () => assertWithin(nearScores(name, SEEDS), NEAR));
}

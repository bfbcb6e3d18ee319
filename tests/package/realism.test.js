import assert from "node:assert/strict";
import { test } from "node:test";
import { init } from "terrasketch";
import { presetScores } from "../landforms.js";

await init();

const SEEDS = 5;
const MOST_PONDED = 0.02;
const MOST_GRID_BIAS = 0.03;
const CRISPNESS = { least: 4, most: 20 };

for (const name of ["alpine", "island", "hills"]) {
  test(`${name} drains, favors no direction, and is as crisp as real land`, () => {
    const { ponded, gridBias, crispness } = presetScores(name, SEEDS);
    assert.ok(ponded <= MOST_PONDED, `ponded ${ponded}`);
    assert.ok(gridBias <= MOST_GRID_BIAS, `grid bias ${gridBias}`);
    assert.ok(crispness >= CRISPNESS.least && crispness <= CRISPNESS.most, `crispness ${crispness}`);
  });
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { init } from "terrasketch";
import { presetScores } from "../landforms.js";

await init();

for (const name of ["alpine", "island", "hills"]) {
  test(`${name} drains, favors no direction, and is as crisp as real land`, () => {
    const scores = presetScores(name, 5);
    const { ponded, gridBias, crispness } = scores;
    assert.ok(ponded <= 0.02 && gridBias <= 0.03 && crispness >= 4 && crispness <= 20, JSON.stringify(scores));
  });
}

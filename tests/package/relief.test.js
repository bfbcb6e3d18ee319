// The water in the relief picture.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "fast-png";
import { init, Project } from "terrasketch";

await init();

test("a plain at sea level has no specks of water where resampling rounds it down, but a hollow in it is sea", () => {
  const seaLevel = 123.4;
  const heights = new Float32Array(33 * 33).fill(seaLevel);
  heights[0] -= 20;
  const project = Project.fromHeights(heights, { width: 33, height: 33, cellSize: 30 });
  project.update({ seaLevel, size: 100, theme: "clay" });
  const { data, width, channels } = decode(project.export("relief").files[0].bytes);
  const isWet = (cell) => data[channels * cell + 2] > data[channels * cell];
  assert.ok(isWet(0));
  const southernHalf = Array.from({ length: width * 50 }, (_, index) => width * 50 + index);
  const reds = new Set(southernHalf.map((cell) => data[channels * cell]));
  assert.ok(Math.max(...reds) - Math.min(...reds) <= 1, `the plain's reds are ${[...reds]}`);
});

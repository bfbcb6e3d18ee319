// The examples under New. With LONG=1 each is built whole. Otherwise it is built small, where its roads are left out.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { init, Project } from "terrasketch";
import { examples } from "../../dist/package/studio/examples/index.js";

await init();

const QUICK_SIZE = 129;
const CUT_OFF = 1;
const REACHABLE = 2;
const MOST_BYTES = 40_000;

/** Roads and pads that are narrower than a cell would rightly be warned of. */
function shrink(project) {
  project.update({ size: QUICK_SIZE });
  for (const { id, operation } of project.layers) {
    if (operation === "path" || operation === "pad") project.updateLayer(id, { visible: false });
  }
}

for (const { title, file, picture } of examples) {
  test(`the example "${title}" is small, and builds and exports with no warning`, () => {
    for (const part of [file, picture]) assert.ok(readFileSync(part).length < MOST_BYTES, part.pathname);
    const project = Project.open(readFileSync(file));
    assert.deepEqual([project.name, project.warnings], [title, []]);
    if (!process.env.LONG) shrink(project);
    project.build().dispose();
    assert.deepEqual(project.warnings, []);
    for (const format of ["unreal", "scene"]) assert.deepEqual(project.export(format).notes, [], format);
    project.dispose();
  });
}

test("the arena is the same for both teams, its lanes connect and its cliffs block", () => {
  const project = Project.open(readFileSync(examples.find(({ title }) => title === "Arena").file));
  const size = 257;
  project.update({ size });
  const { heights } = project.refreshNow();
  assert.ok(heights.every((height, index) => height === heights.at(-1 - index)));
  const [base, cave] = project.markers;
  const { states } = project.walkable({ maxSlope: 40, from: { x: base.x, y: base.y } });
  const sample = (metres) => Math.round(metres / project.frame.cellSize);
  const stateAt = ({ x, y }) => states[sample(y) * size + sample(x)];
  const lanes = [86, 256, 414].map((y) => ({ x: 200, y }));
  const tops = [170, 335].map((y) => ({ x: 170, y }));
  assert.deepEqual([cave, ...project.markerCopies, ...lanes].map(stateAt), Array(6).fill(REACHABLE));
  assert.deepEqual([...tops, { x: 100, y: 30 }].map(stateAt), Array(3).fill(CUT_OFF));
  project.dispose();
});

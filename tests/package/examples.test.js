// The examples under New. With LONG=1 each is built whole. Otherwise it is built small, where its roads are left out.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { init, Project } from "terrasketch";
import { examples } from "../../dist/package/studio/examples/index.js";

await init();

const QUICK_SIZE = 129;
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

// The examples under New. Each is built at a small size, or with LONG=1 at its own.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { init, Project } from "terrasketch";
import { examples } from "../../dist/package/studio/examples/index.js";

await init();

const QUICK_SIZE = 257;
const MOST_BYTES = 40_000;

for (const { title, file, picture } of examples) {
  test(`the example "${title}" is small, and builds and exports with no warning`, () => {
    for (const part of [file, picture]) assert.ok(readFileSync(part).length < MOST_BYTES, part.pathname);
    const project = Project.open(readFileSync(file));
    assert.deepEqual([project.name, project.warnings], [title, []]);
    if (!process.env.LONG) project.update({ size: QUICK_SIZE });
    project.build().dispose();
    assert.deepEqual(project.warnings, []);
    for (const format of ["unreal", "scene"]) assert.deepEqual(project.export(format).notes, [], format);
    project.dispose();
  });
}

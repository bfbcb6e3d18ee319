// The height range that a project keeps for an engine, and the numbers that an export says have changed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Project, planExport } from "terrasketch";

await init();

const rangeOf = ({ settings }) => [settings.min, settings.max];
const labelsOf = ({ settings }) => settings.changed?.map(({ label }) => label);
const hill = (height) => ({ operation: "hill", parameters: { x: 2000, y: 2000, radius: 1000, height } });

function hilly() {
  const project = new Project({ size: 129, extent: 4000 });
  project.addLayer(hill(300));
  return project;
}

function planOf(project, format, options) {
  const land = { ...project.build().range(), seaLevel: project.seaLevel, keptRange: project.exportRanges[format] };
  return planExport(project.frame, format, options, land);
}

test("the range of a huge mistake does not outlive its undo", () => {
  for (const format of ["unity", "unreal", "godot", "blender", "roblox"]) {
    for (const height of [100_000, -100_000]) {
      const project = hilly();
      const again = () => project.export(format, { maps: false });
      const first = again();
      project.addLayer(hill(height));
      const { min, max } = again().settings;
      assert.ok(max - min > 99_000);
      project.undo();
      const mended = again();
      assert.deepEqual([rangeOf(mended), project.exportRanges[format]], [rangeOf(first), rangeOf(first)]);
      assert.ok(mended.notes[0].includes(`Change ${labelsOf(mended)[0]} from`));
      assert.equal(labelsOf(again()), undefined);
    }
  }
});

test("after a new extent the land still has many levels", () => {
  const project = Project.fromPreset("island", { size: 65 });
  project.export("unity", { maps: false });
  project.update({ extent: 100 });
  const levels = new Uint16Array(project.export("unity", { maps: false }).files[0].bytes.buffer);
  assert.ok(Math.max(...levels) - Math.min(...levels) > 30_000);
});

test("a typed range is kept until it is dropped, and a range to keep is taken at its word", () => {
  const project = hilly();
  const again = (options) => project.export("unreal", { maps: false, ...options });
  const fitted = rangeOf(again());
  again({ min: -500, max: 700 });
  assert.deepEqual(rangeOf(again()), [-500, 700]);
  const dropped = again({ refit: true });
  assert.deepEqual([rangeOf(dropped), labelsOf(dropped)], [fitted, ["Location Z", "Scale Z"]]);
  assert.deepEqual(rangeOf(again()), fitted);
  assert.deepEqual(rangeOf(again({ keep: [-9000, 9000] })), [-9000, 9000]);
});

test("a list of changes does not leave out the numbers that follow from the extent and the size", () => {
  const project = hilly();
  const again = (options) => project.export("unreal", { maps: false, ...options });
  const first = again();
  project.update({ extent: 8000 });
  const second = again();
  assert.deepEqual(second.settings.changed.slice(1, 3), [
    { label: "Scale X", from: first.settings.scale.x, to: second.settings.scale.x },
    { label: "Scale Y", from: first.settings.scale.y, to: second.settings.scale.y },
  ]);
  assert.equal(labelsOf(again({ previous: second.steps })), undefined);
  assert.deepEqual(labelsOf(again({ previous: second.steps, size: 253 })), [
    "Scale X",
    "Scale Y",
    "Number of Components",
  ]);

  assert.ok(labelsOf(Project.open(project.save()).export("unreal", { maps: false })).includes("Scale X"));

  // With only a range to go by, their old values are not known.
  const terrain = project.build();
  const { notes, settings } = terrain.export("unreal", { maps: false, keep: [0, 1] });
  assert.ok(notes[0].includes(`Scale X is ${settings.scale.x}; Scale Y is ${settings.scale.y}`), notes[0]);
  assert.throws(() => again({ previous: [1] }), /previous must be the steps of an earlier export/);
});

test("a plan gives the range and the numbers that the files will use, or none", () => {
  for (const format of ["unity", "unreal", "godot", "roblox"]) {
    const project = hilly();
    for (const [height, options] of [[0], [900], [-50, { size: format === "unreal" ? 253 : 65 }], [2500], [0]]) {
      project.addLayer(hill(height));
      const plan = planOf(project, format, { ...options, previous: project.exportSteps[format] });
      const exported = project.export(format, { ...options, keep: plan.range });
      assert.deepEqual([rangeOf(exported), exported.steps, exported.notes], [plan.range, plan.steps, plan.notes]);
      project.undo();
    }
  }
  // At another size the peak may pass a range that only just holds it.
  const project = hilly();
  project.export("unity", { max: 301, maps: false });
  assert.deepEqual([planOf(project, "unity").range[1], planOf(project, "unity", { size: 513 }).range], [301, null]);
});

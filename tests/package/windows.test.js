// Windows of a map, at sizes that can be held and at those that cannot.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Project, presets } from "terrasketch";
import { draw, featuresOf } from "../helpers.js";
import { unwarnedFaults } from "../roads.js";
import { exportedWater, waterFaults } from "../water.js";

await init();

/** The values in `part` of a grid that is `width` wide. */
function cut(values, width, { column, row, width: columns, height: rows }) {
  const line = (index) => [...values.subarray((row + index) * width + column).subarray(0, columns)];
  return Array.from({ length: rows }, (_, index) => line(index)).flat();
}

const within = (outer, { column, row, ...sides }) => ({
  column: column - outer.column,
  row: row - outer.row,
  ...sides,
});

const hills = Project.fromPreset("hills", { seed: 1, size: 16385, extent: 16384 });

test("a window of a map that can be held is that part of the whole build", () => {
  const window = { column: 37, row: 20, width: 41, height: 30 };
  for (const { name } of presets) {
    const project = Project.fromPreset(name, { size: 65 });
    const whole = project.build({ size: 97 });
    const part = project.build({ size: 97, window });
    assert.deepEqual([...part.heights], cut(whole.heights, 97, window), name);
    assert.deepEqual([...part.channel("waterLevel")], cut(whole.channel("waterLevel"), 97, window), name);
    for (const owner of [project, whole, part]) owner.dispose();
  }
});

test("windows of a large map agree to the bit, in any order and on any thread", async () => {
  const west = { column: 13100, row: 2901, width: 420, height: 300 };
  const east = { column: 13519, row: 2800, width: 130, height: 333 };
  const border = { column: 13519, row: 2901, width: 1, height: 232 };
  const other = hills.buildAsync({ window: east });
  const pair = [
    [hills.build({ window: west }), west],
    [await other, east],
  ];
  for (const read of [(own) => own.heights, (own) => own.channel("waterLevel"), (own) => own.channel("flow")]) {
    const [one, two] = pair.map(([terrain, window]) => cut(read(terrain), window.width, within(window, border)));
    assert.deepEqual(one, two);
  }
  const [[terrain]] = pair;
  assert.equal(terrain.cellSize, 1);
  const levels = terrain.channel("waterLevel");
  assert.ok(levels.some(Number.isFinite));
  const map = { ...terrain.frame, rivers: [], lakes: [], levels, heights: terrain.heights, slack: 1e-3 };
  assert.deepEqual(waterFaults({ ...map, width: west.width, height: west.height }), []);
  const closeup = await hills.closeup({ window: east });
  assert.deepEqual(closeup.heights, pair[1][0].heights);
  assert.deepEqual([closeup.x, closeup.y], [east.column, east.row]);
});

test("a crop of a large map is a window of it, with its rivers, roads, pads and trees", async () => {
  const window = { column: 13216, row: 2816, width: 641, height: 641 };
  const place = ([x, y]) => ({ x: window.column + x, y: window.row + y });
  const points = [place([-200, 150]), place([300, 260]), place([800, 420])];
  hills.addLayer({ operation: "path", parameters: { points, width: 7 } });
  hills.addLayer({ operation: "pad", parameters: { ...place([90, 480]), width: 12 } });
  draw(hills, { brush: "hill", radius: 9 }, Object.values(place([500, 60])));
  assert.deepEqual(hills.warnings, []);
  const before = hills.build({ window }).heights.slice();
  const flat = cut(before, window.width, { column: 85, row: 475, width: 11, height: 11 });
  assert.equal(new Set(flat).size, 1, "the pad is level, though it is smaller than the overview's cells");
  const { objects } = await hills.closeup({ window });

  hills.crop({ ...place([0, 0]), width: 640, height: 640 });
  assert.deepEqual([hills.size, hills.levels], [641, 0]);
  const moved = hills.build().heights.filter((height, sample) => Math.abs(height - before[sample]) > 0.05);
  assert.ok(moved.length < 0.01 * before.length, `${moved.length} samples moved`);
  const { rivers, roads } = featuresOf(hills);
  assert.ok(rivers.length > 0 && roads[0].spans.some(({ kind }) => kind === "bridge"));
  assert.deepEqual(waterFaults(exportedWater(hills)), []);
  assert.deepEqual([...hills.warnings, ...unwarnedFaults(hills)], []);
  const placesOf = (numbers, { column = 0, row = 0 } = {}) =>
    Array.from({ length: numbers.length / 8 }, (_, index) => [
      numbers[8 * index] - column,
      numbers[8 * index + 1] - row,
    ]);
  const trees = placesOf(hills.objectsOf(hills.scatters[0].id));
  const stands = ([x, y]) => trees.some(([east, south]) => Math.hypot(east - x, south - y) < 0.01);
  const kept = placesOf(objects, window).filter(stands).length;
  assert.ok(
    kept > 100 && kept > 0.9 * Math.max(trees.length, objects.length / 8),
    `${kept} of ${objects.length / 8} trees are among ${trees.length}`,
  );

  hills.crop({ x: -window.column, y: -window.row, width: 16384, height: 16384 });
  assert.deepEqual([hills.size, hills.levels], [16385, 4]);
  assert.deepEqual(hills.build({ window }).heights, before, "extending it again brings back the large map");
  hills.undo();
  hills.undo();
});

test("locked ground keeps every sample, on a large map and on a crop of it", () => {
  const project = new Project({ size: 16385, extent: 16384, aspect: 16, seaLevel: -900 });
  const noise = project.addLayer({ operation: "noise", parameters: { wavelength: 2000, amplitude: 200, octaves: 3 } });
  const amplify = project.addLayer({ operation: "amplify" });
  const window = { column: 4000, row: 400, width: 321, height: 161 };
  const locked = { column: 30, row: 30, width: 100, height: 100 };
  const before = project.build({ window }).heights.slice();
  const corner = ([x, y]) => ({ x: window.column + x, y: window.row + y });
  project.addLock({
    points: [
      [30, 30],
      [130, 30],
      [130, 130],
      [30, 130],
    ].map(corner),
    softness: 20,
  });
  project.updateLayer(noise, { parameters: { amplitude: 230 } });
  project.updateLayer(amplify, { parameters: { seed: 9 } });
  const check = ({ heights }) => {
    assert.deepEqual(cut(heights, window.width, locked), cut(before, window.width, locked));
    assert.notEqual(heights.at(-1), before.at(-1));
  };
  check(project.build({ window }));
  project.crop({ ...corner([0, 0]), width: 320, height: 160 });
  check(project.build());
});

test("a large map is saved, opened and made small again", () => {
  const project = new Project({ size: 20001, extent: 5000, aspect: 40 });
  project.addLayer({ operation: "noise" });
  assert.deepEqual(project.frame, { width: 20001, height: 501, cellSize: 0.25 });
  const window = { column: 19900, row: 400, width: 101, height: 101 };
  const opened = Project.open(project.save());
  assert.deepEqual(opened.build({ window }).heights.slice(), project.build({ window }).heights);
  assert.equal(opened.build({ level: 3 }).width, 2501);
  opened.update({ size: 2001 });
  assert.deepEqual(opened.frame, { width: 2001, height: 51, cellSize: 2.5 });
});

test("what a large map cannot do is refused by name, and changes nothing", () => {
  const project = new Project({ size: 32769, aspect: 64 });
  const layer = project.addLayer({ operation: "noise" });
  const window = { column: 0, row: 0, width: 9, height: 9 };
  const file = project.save({ heights: false });
  for (const [attempt, message] of [
    [() => project.build({ window: { ...window, row: 505 } }), /window must be within the map's 32769 × 513 samples/],
    [() => project.build({ window: { ...window, column: -1 } }), /column must be/],
    [() => project.build({ size: 65538, window }), /size must be a whole number from 2 to 65537/],
    [() => project.build({ window, level: 5 }), /level must be at most 4/],
    [() => project.build(), /ask for a window of it, or export it in tiles/],
    [() => project.export("png16"), /use a project's exportFiles/],
    [() => project.update({ symmetry: "mirrorX" }), /a map with symmetry can have at most 8193/],
    [() => project.addLayer({ operation: "seamless" }), /Seamless/],
    [() => project.bakeLayer(layer), /cannot be baked/],
  ]) {
    assert.throws(attempt, message);
  }
  assert.deepEqual(project.save({ heights: false }), file);
});

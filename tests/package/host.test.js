// What a level editor with its own renderer, history or server needs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Project, Terrain } from "terrasketch";
import { draw, heightsOf } from "../helpers.js";

await init();

const slope = () => Float32Array.from({ length: 65 * 33 }, (_, cell) => (cell % 65) * 1.5);
const SIZE = { width: 65, height: 33, cellSize: 2 };

test("a host sculpts its own array through rays, strokes and changed rectangles", () => {
  const own = slope();
  const project = Project.fromHeights(slope(), SIZE);
  const surface = project.refreshNow();
  project.addEventListener("surface", ({ rectangle }) => surface.copyTo(own, rectangle));
  const [x, y, z] = surface.castRay([40, 500, 30], [0, -1, 0]);
  const { height, normal } = surface.probe(x, z);
  assert.deepEqual(
    [y, height, ...normal].map((value) => Number(value.toFixed(3)) + 0),
    [30, 30, -0.6, 0.8, 0],
  );
  draw(project, { brush: "hill", radius: 12 }, [x, z]);
  assert.deepEqual([own, own[15 * 65 + 20] > 30.5], [heightsOf(project), true]);
  project.undo();
  assert.deepEqual(own, slope());
  assert.throws(() => Project.fromHeights(own, { ...SIZE, width: 64 }), /length of heights must be 64 × 33/);
});

test("heights that view the engine's own memory can start a project", () => {
  const terrain = new Terrain({ width: 3000, height: 3000 });
  terrain.heights[5] = 7;
  assert.equal(Project.fromHeights(terrain.heights, { width: 3000, height: 3000 }).build().heights[5], 7);
});

test("two copies stay the same by passing commands as JSON, both ways", async () => {
  const first = Project.fromHeights(slope(), SIZE);
  const second = Project.open(first.save());
  for (const [from, to] of [
    [first, second],
    [second, first],
  ]) {
    from.addEventListener("change", ({ source, command }) => {
      if (source !== "apply" && command) to.apply(JSON.parse(JSON.stringify(command)));
    });
  }
  draw(first, { brush: "flatten" }, [20, 20], [60, 30]);
  const id = second.addLayer({ operation: "noise", mask: slope().map((height) => height / 100) });
  await first.refresh();
  first.removeLayer(id);
  first.undo();
  await second.bakeLayerAsync(id);
  second.addMarker({ x: 1, y: 2 });
  first.crop({ x: 10, y: 0, width: 100, height: 50 });
  first.export("unreal");
  await Promise.all([first.refresh(), second.refresh()]);
  const state = ({ layers, markers, exportRanges, surface }) => [
    layers,
    markers,
    exportRanges,
    surface.heights.slice(),
  ];
  assert.deepEqual(state(second), state(first));
  assert.deepEqual(
    [first.layers.length, first.surface.heights.slice()],
    [1, heightsOf(Project.open(first.save({ heights: false })))],
  );
});

test("a command that does not fit is refused, and changes nothing", () => {
  const project = Project.fromHeights(slope(), SIZE);
  const { layers } = project;
  const [{ id }] = project.layers;
  const layer = { id: 9, name: "", visible: true, mixing: {}, maskStrokes: [], content: { import: { asset: "0" } } };
  for (const [command, cause] of [
    [{ removeLayer: { id: 77 } }, /id must be that of one of the project's layers/],
    [{ together: { commands: [{ removeLayer: { id } }, { popStroke: { onto: "paint" } }] } }, /no stroke to take away/],
    [{ insertLayer: { index: 0, layer } }, /an asset must be one that the project holds/],
    [{ pushStroke: { onto: "paint", stroke: { settings: { radius: -1 }, dabs: [] } } }, /radius must be/],
    [{ explode: {} }, /unknown variant `explode`/],
  ]) {
    assert.throws(() => project.apply({ version: 1, command }), cause);
    assert.deepEqual([project.layers, project.canUndo, heightsOf(project)], [layers, false, slope()]);
  }
});

test("edits made together are one undo step, or none if one is refused", () => {
  const project = new Project({ size: 9 });
  project.together(() => {
    project.addLayer({ operation: "hill" });
    project.addMarker({ x: 0, y: 0 });
  });
  assert.throws(
    () =>
      project.together(() => {
        project.addLayer({ operation: "noise" });
        project.removeLayer(99);
      }),
    /id must be/,
  );
  assert.deepEqual([project.layers.length, project.markers.length, project.canRedo], [1, 1, false]);
  project.undo();
  assert.deepEqual([project.layers, project.markers, project.canUndo], [[], [], false]);
});

test("the ruler and the grid", () => {
  const project = Project.fromHeights(slope(), SIZE);
  assert.deepEqual(project.measure({ x: 10, y: 10 }, { x: 50, y: 10 }), {
    distance: 40,
    overGround: 50,
    rise: 30,
    grade: 0.75,
    steepest: 0.75,
    deepestCut: 0,
    highestFill: 0,
  });
  project.update({ grid: 8 });
  assert.deepEqual(project.snap({ x: 13, y: 3 }), { x: 16, y: 0 });
});

test("exports and files are made in the worker, with progress and an abort", async () => {
  const project = Project.fromPreset("hills", { size: 129 });
  const shares = [];
  const exported = await project.exportAsync("unity", { onProgress: (share) => shares.push(share) });
  assert.deepEqual(
    [exported, shares.at(-1), Object.keys(project.exportRanges)],
    [project.export("unity"), 1, ["unity"]],
  );
  const stop = new AbortController();
  project.update({ size: 4097 });
  await assert.rejects(project.saveAsync({ signal: stop.signal, onProgress: () => stop.abort() }), {
    name: "AbortError",
  });
});

test("making and disposing of 1,000 terrains and 100 projects does not grow memory", () => {
  const cycle = (round) => {
    const terrain = new Terrain({ width: 257, height: 257 });
    terrain.hill({ height: round });
    const bytes = terrain.heights.buffer.byteLength;
    const project = round % 10 === 0 ? Project.fromTerrain(terrain) : undefined;
    if (project) draw(project, { brush: "smooth" }, [100, 100]);
    for (const used of [terrain, project]) used?.dispose();
    return bytes;
  };
  const sizes = Array.from({ length: 1000 }, (_, round) => cycle(round));
  assert.equal(sizes.at(-1), sizes[20]);
});

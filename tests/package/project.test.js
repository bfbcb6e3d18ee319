import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { init, Project, planExport, presets, Terrain } from "terrasketch";
import { draw, heightsOf } from "../helpers.js";

await init();

const treeOf = ({ layers }) => layers.map((layer) => (layer.layers ? treeOf(layer) : layer.name));
/** A preset's names of layers, once it has had a shaping stroke. */
const sketched = (names) => names.toSpliced(names.indexOf("Erosion"), 0, "Sketch");

test("layers are added, changed, moved and removed, and undo reverses each", () => {
  const project = new Project({ size: 33, extent: 320 });
  const states = [];
  const note = () => states.push([project.layers, heightsOf(project)]);
  note();
  const noise = project.addLayer({ operation: "noise", parameters: { blend: "add" } });
  note();
  const hill = project.addLayer(
    { operation: "hill", parameters: { x: 100, y: 100, radius: 80, height: 40 } },
    { index: 0 },
  );
  note();
  project.updateLayer(hill, { parameters: { height: 90 } });
  project.updateLayer(hill, { parameters: { height: 95 } }, { amend: true });
  note();
  project.moveLayer(hill, 1);
  note();
  project.removeLayer(noise);
  assert.deepEqual(
    project.layers.map(({ id, parameters }) => [id, parameters.radius]),
    [[hill, 80]],
  );
  assert.equal(project.build().heightAt(100, 100), 95);
  for (const state of states.toReversed()) {
    assert.ok(project.undo());
    assert.deepEqual([project.layers, heightsOf(project)], state);
  }
  assert.equal(project.undo(), false);
});

test("a refused edit leaves the project and its history alone", () => {
  const project = Project.fromPreset("hills", { size: 17 });
  const { layers } = project;
  for (const [edit, message] of [
    [() => project.addLayer({ operation: "hil" }), /no operation "hil"/],
    [() => project.addLayer({ operation: "hill", params: {} }), /unknown field `params`/],
    [
      () => project.addLayer({ operation: "hill" }, { index: 99 }),
      RegExp(`index must be a whole number from 0 to ${layers.length},`),
    ],
    [
      () => project.addLayer({ operation: "smooth", parameters: { mask: new Float32Array(289).fill(3) } }),
      /from 0 to 1/,
    ],
    [() => project.updateLayer(layers[0].id, { parameters: { sead: 1 } }), /no parameter "sead"/],
    [() => project.removeLayer(99), /id must be that of one of the project's layers, but is 99/],
    [() => project.beginStroke({ brush: "hill", radius: -1 }), /radius must be/],
    [() => project.build({ size: 1e5 }), /size must be a whole number from 2 to 65537/],
    [() => Project.fromPreset("tundra"), /no preset "tundra"; the choices are alpine/],
  ]) {
    assert.throws(edit, message);
    assert.deepEqual([project.layers, project.canUndo], [layers, false]);
  }
});

test("strokes are data in metres, and land at the same place at any size", () => {
  const project = new Project({ size: 65, extent: 640 });
  draw(project, { brush: "hill", radius: 80, strength: 1 }, [200, 400]);
  assert.deepEqual(project.strokesOf(project.layers[0].id)[0].dabs, [{ x: 200, y: 400, elevation: 0, pressure: 1 }]);
  for (const size of [65, 257]) {
    const terrain = project.build({ size });
    assert.deepEqual([terrain.heightAt(200, 400), terrain.heightAt(400, 200)], [terrain.range().max, 0]);
    assert.equal(terrain.range().max.toFixed(3), "7.200");
  }
});

test("a stroke under way blocks other edits, and cancelling it leaves no trace", () => {
  const project = Project.fromPreset("hills", { size: 65 });
  const before = heightsOf(project);
  const stroke = project.beginStroke({ brush: "hill" });
  stroke.moveTo({ x: 2000, y: 2000 });
  assert.notDeepEqual(project.surface.heights, before);
  assert.throws(() => project.undo(), /a stroke is under way/);
  assert.throws(() => stroke.moveTo({ x: 9e7, y: 0 }), /at most 50000 dabs/);
  stroke.cancel();
  assert.throws(() => stroke.moveTo({ x: 0, y: 0 }), /has ended/);
  assert.deepEqual([project.surface.heights, project.canUndo], [before, false]);
});

test("a shaping stroke goes beneath the erosion, and a detail stroke on top", () => {
  const project = Project.fromPreset("canyon", { size: 65 });
  const names = treeOf(project);
  draw(project, { brush: "hill", target: "shape" }, [900, 900]);
  draw(project, { brush: "flatten", elevation: 77 }, [4000, 4000]);
  assert.deepEqual(treeOf(project), [...sketched(names), "Sculpting"]);
  assert.equal(project.build().heightAt(4100, 4100), 77);
});

test("a project keeps its own copy of the grids that it is given", async () => {
  const terrain = new Terrain({ width: 40, height: 25, cellSize: 3 });
  terrain.noise();
  const project = Project.fromTerrain(terrain);
  const original = terrain.heights.slice();
  project.addLayer({ operation: "merge", parameters: { b: terrain, mask: new Float32Array(1000).fill(1) } });
  terrain.dispose();
  assert.deepEqual(
    heightsOf(await project.buildAsync()),
    original.map((height) => 2 * height),
  );
});

test("every preset builds in the worker exactly as on this thread", async () => {
  const names = presets.map(({ name }) => name);
  const released = ["alpine", "island", "canyon", "hills", "volcano", "coast", "desert", "flat"];
  assert.deepEqual(
    released.filter((name) => !names.includes(name)),
    [],
  );
  for (const name of names) {
    const project = Project.fromPreset(name, { seed: 7, size: 129 });
    assert.deepEqual(heightsOf(await project.buildAsync()), heightsOf(project), name);
    project.dispose();
  }
});

test("a build reports progress, can be aborted, and the next one works", async () => {
  const project = Project.fromPreset("alpine");
  const stop = new AbortController();
  const shares = [];
  await assert.rejects(project.buildAsync({ size: 4097, signal: stop.signal, onProgress: () => stop.abort() }), {
    name: "AbortError",
  });
  const terrain = await project.buildAsync({ size: 513, onProgress: (share) => shares.push(share) });
  assert.deepEqual([terrain.width, shares.at(-1), shares], [513, 1, shares.toSorted()]);
  const doomed = project.buildAsync();
  project.dispose();
  await assert.rejects(doomed, /disposed/);
});

test("refresh shows a coarse result first, and ends on the newest edit with the strokes made meanwhile", async () => {
  const project = Project.fromPreset("island", { size: 2049 });
  const sizes = [];
  const first = project.refresh();
  project.addEventListener("surface", () => sizes.push(project.surface.frame.width));
  await new Promise((resolve) => project.addEventListener("surface", resolve, { once: true }));
  project.update({ size: 513 });
  project.reseed(5);
  const second = project.refresh();
  draw(project, { brush: "hill" }, [4000, 4000], [5000, 4000]);
  await Promise.all([first, second]);
  assert.deepEqual([sizes[0], sizes.at(-1), sizes.includes(2049), project.isCurrent], [129, 513, false, true]);
  assert.deepEqual(project.surface.heights.slice(), heightsOf(await project.buildAsync()));
});

test("a layer that cannot be built is named", async () => {
  const project = new Project({ size: 9 });
  project.addLayer({ operation: "blur", name: "Soft rivers", parameters: { mask: { by: "flow" } } });
  await assert.rejects(project.refresh(), /layer "Soft rivers": blur: mask: there is no flow map/);
});

test("Node exits by itself after a build, and not before", () => {
  const script = `import { init, Project } from "terrasketch"; await init();
    console.log((await Project.fromPreset("hills").buildAsync({ size: 65 })).width);`;
  assert.equal(
    execFileSync(process.execPath, ["--input-type=module", "--eval", script], { encoding: "utf8", timeout: 60_000 }),
    "65\n",
  );
});

test("the element can be imported where there is no DOM", async () => {
  assert.equal(typeof (await import("terrasketch/element")).TerrainStudio, "function");
});

test("the erosion that a first shaping stroke brings goes beneath ramps and detail strokes", () => {
  const project = new Project({ size: 129, extent: 300 });
  draw(project, { brush: "flatten", radius: 35, elevation: 16 }, [200, 150]);
  const ends = { from: { x: 100, y: 150, elevation: 0 }, to: { x: 175, y: 150, elevation: 16 } };
  project.addLayer({ operation: "ramp", parameters: ends });
  const along = () => [110, 140, 170, 200].map((x) => project.build().heightAt(x, 150));
  const before = along();
  draw(project, { brush: "hill", radius: 20, target: "shape", addErosion: true }, [30, 30]);
  const names = treeOf(project);
  assert.deepEqual(
    [names.slice(0, 2), names.slice(-2)],
    [
      ["Sketch", "Erosion"],
      ["Sculpting", "Ramp"],
    ],
  );
  assert.deepEqual(along(), before);
});

test("a new pad is not named like a baked one", async () => {
  const project = new Project({ size: 33, extent: 300 });
  await project.bakeLayerAsync(project.addLayer({ operation: "pad" }));
  project.addLayer({ operation: "pad" });
  assert.equal(project.layers.at(-1).name, "Pad 2");
});

test("a cropped road is measured where it lies on the map, and the next export tells of the crop", () => {
  const project = Project.fromPreset("alpine", { size: 129 });
  const { extent } = project;
  const points = [0.1, 0.9].map((share) => ({ x: share * extent, y: share * extent }));
  const road = project.addLayer({ operation: "path", parameters: { points, maxGrade: 0.1 } });
  project.build();
  const whole = project.measureLayer(road);
  assert.doesNotMatch(project.export("unreal").notes.join(), /corner/);

  project.crop({ x: extent / 2, y: 0, width: extent / 2, height: extent });
  project.build();
  assert.ok(Math.abs(project.measureLayer(road).distance / whole.distance - 0.5) < 0.02);
  assert.match(project.export("unreal").notes.join(), new RegExp(`moved ${extent / 2}.00 m east and 0.00 m south`));
  assert.doesNotMatch(project.export("unreal").notes.join(), /corner/);
  project.crop({ x: 0, y: -extent / 4, width: extent / 2, height: extent });
  const land = { ...project.build().range(), origin: project.origin };
  const plan = planExport(project.frame, "unreal", { previous: project.exportSteps.unreal }, land);
  for (const { notes } of [plan, project.export("unreal")]) {
    assert.match(notes.join(), new RegExp(`moved 0.00 m east and ${extent / 4}.00 m north`));
  }
});

test("a retracted step leaves the history as it was", () => {
  const project = new Project({ size: 9 });
  const rename = (name, options) => project.update({ name }, options);
  const travel = (way) => [project[way](), project.name];
  for (const name of ["One", "Two", "Three"]) rename(name);
  project.undo();
  project.undo();
  rename("Dragged");
  rename("Dragged on", { amend: true });
  assert.deepEqual(["retract", "redo", "redo", "redo"].map(travel), [
    [true, "One"],
    [true, "Two"],
    [true, "Three"],
    [false, "Three"],
  ]);
  // What was undone from a step cannot be redone without it.
  assert.deepEqual(["undo", "retract", "redo"].map(travel), [
    [true, "Two"],
    [true, "One"],
    [false, "One"],
  ]);
});

test("a group that only gathers layers makes no difference to shaping strokes and pads", () => {
  const [plain, grouped] = [false, true].map((isGrouped) => {
    const project = Project.fromPreset("island", { size: 65 });
    const points = [2500, 4000].map((x) => ({ x, y: 4000 }));
    project.addLayer({ operation: "path", parameters: { points } });
    if (isGrouped) {
      const { layers } = project;
      const group = project.addGroup();
      for (const { id } of layers) project.moveLayer(id, { group });
    }
    draw(project, { brush: "hill", radius: 900, target: "shape" }, [3000, 3000]);
    project.addLayer({ operation: "pad", parameters: { ...points[0], width: 300, elevation: 90 } });
    return project;
  });
  assert.deepEqual(treeOf(grouped), [[...sketched(treeOf(Project.fromPreset("island"))), "Path"], "Pad"]);
  assert.deepEqual(heightsOf(grouped), heightsOf(plain));
});

test("a layer moves within its group, out of it and into another, but a group not into itself", () => {
  const project = new Project({ size: 9 });
  const outer = project.addGroup();
  const inner = project.addGroup({}, { group: outer });
  const [hill, pad] = ["hill", "pad"].map((operation) => project.addLayer({ operation }, { group: inner }));
  project.moveLayer(pad, 0);
  assert.deepEqual(treeOf(project), [[["Pad", "Hill"]]]);
  project.moveLayer(pad, { group: inner });
  project.moveLayer(hill, { group: 0 });
  assert.deepEqual(treeOf(project), [[["Pad"]], "Hill"]);
  for (const group of [outer, inner]) assert.throws(() => project.moveLayer(outer, { group }), /inside itself/);
});

test("a sketch on a plain leaves the rest of it level and dry", () => {
  const project = new Project({ size: 129, extent: 300, seaLevel: -5 });
  draw(project, { brush: "ridge", radius: 30, target: "shape", addErosion: true }, [240, 25], [280, 55]);
  // A river from the ridge would cross it.
  project.removeLayer(project.layers.find(({ operation }) => operation === "streams").id);
  const terrain = project.build();
  const flow = terrain.erosionMap("flow");
  const southHalf = (values) => new Set(values.subarray(64 * 129));
  assert.deepEqual([southHalf(terrain.heights), southHalf(flow)], [new Set([0]), new Set([0])]);
  assert.ok(Math.max(...flow) > 50);
});

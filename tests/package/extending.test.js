// A host's own operations: declaring them, building with them, and all that their code may do wrong.

import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { defineOperation, init, operations, Project, Terrain } from "terrasketch";
import { heightsOf } from "../helpers.js";
import { defineRipples, hills } from "../hosted.js";

// It need not wait for the engine.
const calls = defineRipples();
await init();

const sum = (source) => crc32(heightsOf(source));
const declared = (name) => operations.find((operation) => operation.name === name);
const raise = (terrain, metres) => terrain.heights.set(terrain.heights.map((height) => height + metres));
const level = (layer) => {
  const project = new Project({ size: 17, extent: 160 });
  return { project, id: project.addLayer(layer) };
};

test("parameters can be declared in short, and are checked as ours are", () => {
  let given;
  defineOperation({
    name: "every-form",
    parameters: {
      bare: 2,
      ranged: { default: 5, min: 0, max: 50 },
      whole: { type: "integer", min: 1, max: Number.POSITIVE_INFINITY },
      isOn: true,
      side: ["north", "south"],
      blend: { options: ["soft", "hard"], default: "hard" },
      seed: 7,
      reach: { kind: "length", default: { extent: 0.25 } },
      center: { kind: "place" },
      corner: { x: 1, y: 2 },
      line: { kind: "points" },
      tint: "#102030",
      seaLevel: { kind: "height", automatic: "the project's" },
    },
    run: (_, parameters) => {
      given = parameters;
    },
  });
  const { project, id } = level({ operation: "every-form", parameters: { bare: -3 }, strength: 0.5 });
  project.seaLevel = 0;
  project.build();
  assert.deepEqual(given, {
    ...{ bare: -3, ranged: 5, whole: 1, isOn: true, side: "north", blend: "hard", seed: 7, reach: 40, seaLevel: 0 },
    center: { x: 80, y: 80 },
    corner: { x: 1, y: 2 },
    line: [40, 120].map((x) => ({ x, y: 80 })),
    tint: "#102030",
  });
  const { parameters, title } = declared("every-form");
  assert.deepEqual([title, parameters[3].title, parameters.at(-1).name], ["Every form", "Is on", "mask"]);
  const change = (parameters) => () => project.updateLayer(id, { parameters });
  assert.throws(change({ ranged: 51 }), /every-form: ranged must be a number from 0 to 50, but is 51$/);
  assert.throws(change({ seed: 0.5 }), /seed must be a whole number/);
  assert.throws(change({ side: "up" }), /side must be one of "north", "south"/);
  assert.throws(change({ typo: 1 }), /there is no parameter "typo"/);
});

test("the registry's own parameters can be declared as they are", () => {
  const isPlain = ({ kind, name }) => name === "mask" || !["asset", "mask"].includes(kind);
  for (const ours of operations.filter(({ isHosted }) => !isHosted)) {
    const parameters = ours.parameters.filter(isPlain);
    defineOperation({ ...ours, name: "copy", parameters, run() {} });
    const shown = (list) => list.map(({ shapes, ...rest }) => rest);
    assert.deepEqual(shown(declared("copy").parameters), shown(parameters), ours.name);
  }
  assert.equal(operations.filter(({ name }) => name === "copy").length, 1);
});

test("a faulty definition is refused, and defines nothing", () => {
  const faults = [
    [{ params: { a: 1 } }, /an operation has no field "params"/],
    [{ name: "Lake" }, /"lake" is the name of one of Terrasketch's own/],
    [{ name: undefined }, /an operation's name must be text/],
    [{ run: 1 }, /run must be a function, but is 1/],
    [{ parameters: 3 }, /parameters must be an object or a list/],
    [{ parameters: { strength: 3 } }, /faulty: every operation has a "strength"/],
    [{ parameters: { a: { default: 9, max: 5 } } }, /parameter "a": default must be a number from .* to 5, but is 9/],
    [{ parameters: { a: Number.NaN } }, /default must be a number .*, but is NaN/],
    [{ parameters: { a: { min: 5, max: 1 } } }, /max must be above min/],
    [{ parameters: { a: { kind: "mask" } } }, /there is no kind "mask"/],
    [{ parameters: { a: { maximum: 1 } } }, /unknown field `maximum`/],
    [{ parameters: { a: { options: [] } } }, /options must be a list/],
    [{ parameters: { a: { kind: "text" } } }, /a must be text .*, but is missing/],
    [{ parameters: { é: 1 } }, /a parameter's name must be a word/],
  ];
  for (const [fault, message] of faults)
    assert.throws(() => defineOperation({ name: "faulty", run() {}, ...fault }), message);
  assert.throws(() => level({ operation: "faulty" }), /there is no operation "faulty"; the choices are .*ripples/);
});

test("a layer builds what apply does, with its strength and mask, on this thread and in a worker", async () => {
  const mixing = { strength: 0.5, mask: { by: "height", min: 100 } };
  const project = hills({ aspect: 1.5 });
  const [applied, later] = [project.build(), project.build()];
  const before = sum(project);
  applied.apply("ripples", { amplitude: 9, ...mixing });
  await later.applyAsync("ripples", { amplitude: 9, ...mixing });
  project.addLayer({ operation: "ripples", parameters: { amplitude: 9 }, ...mixing });
  await project.refresh();
  const sums = [applied, later, project, await project.buildAsync()].map(sum);
  assert.deepEqual(new Set([...sums, crc32(project.surface.heights)]).size, 1);
  assert.notEqual(sums[0], before);
  project.undo();
  assert.equal(sum(project), before);
});

test("it goes beneath erosion and in groups, is exported and baked, and runs only when it must", async () => {
  const project = hills();
  const group = project.addGroup({ strength: 0.8 });
  const id = project.addLayer({ operation: "ripples" }, { group });
  const erosion = project.addLayer({ operation: "thermal" });
  const runsFor = async (edit) => {
    edit();
    const count = calls.length;
    await project.refresh();
    return calls.length - count;
  };
  assert.equal(await runsFor(() => {}), 1);
  assert.equal(await runsFor(() => project.updateLayer(erosion, { strength: 0.5 })), 0);
  assert.equal(await runsFor(() => project.updateLayer(id, { strength: 0.7 })), 0);
  assert.equal(await runsFor(() => project.updateLayer(id, { parameters: { amplitude: 20 } })), 1);
  const whole = sum(project);
  assert.equal(crc32(project.surface.heights), whole);
  const files = [project.export("r32"), await project.exportAsync("r32")].map(({ files }) => files[0]);
  for await (const file of project.exportFiles("r32")) if (file.name.endsWith(".r32")) files.push(file);
  assert.deepEqual(
    files.map(({ bytes }) => crc32(bytes)),
    [whole, whole, whole],
  );
  await project.bakeLayerAsync(erosion);
  assert.deepEqual([project.layers.length, sum(project)], [1, whole]);
});

test("its lengths follow a new extent, and its places a crop", () => {
  const project = hills();
  project.addLayer({ operation: "ripples", parameters: { center: { x: 1000, y: 1500 } } });
  const own = () => project.layers.at(-1).parameters;
  project.update({ extent: 6400 });
  assert.deepEqual([own().wavelength, own().center, own().amplitude], [600, { x: 2000, y: 3000 }, 5]);
  const height = project.build().heightAt(3000, 3000);
  project.crop({ x: 1000, y: 500, width: 4000, height: 4000 });
  assert.deepEqual([own().center, project.build().heightAt(2000, 2500)], [{ x: 1000, y: 2500 }, height]);
});

test("a whole length stays whole, and only a seed that can take any gets a new one", () => {
  defineOperation({ name: "wide", parameters: { seed: 1, step: { default: 5, unit: "m", integer: true } }, run() {} });
  defineOperation({ name: "narrow", parameters: { seed: { default: 1, max: 9 } }, run() {} });
  const { project } = level({ operation: "wide" });
  project.addLayer({ operation: "narrow" });
  project.update({ extent: 200 });
  project.reseed(4);
  const [wide, narrow] = project.layers.map(({ parameters }) => parameters);
  assert.deepEqual([wide.step, wide.seed > 9, narrow.seed], [6, true, 1]);
});

test("defining a name again changes every project that uses it", async () => {
  const define = (parameters, run) => defineOperation({ name: "reloaded", parameters, run });
  define({ by: 8, gone: 1 }, (terrain, { by }) => raise(terrain, by));
  const { project } = level({ operation: "reloaded" });
  await project.refresh();
  let changes = 0;
  project.addEventListener("change", () => changes++);
  define({ by: { max: 6 }, more: 100 }, (terrain, { by, more }) => raise(terrain, by + more));
  assert.deepEqual([changes, project.isCurrent], [1, false]);
  assert.deepEqual(project.layers[0].parameters, { by: 6, more: 100, strength: 1 });
  await project.refresh();
  assert.deepEqual([project.surface.heights[0], heightsOf(project)[0]], [106, 106]);
});

test("a faulty run names its cause, and changes nothing", async () => {
  const { project } = level({ operation: "lift", parameters: { height: 3 } });
  const terrain = project.build();
  await project.refresh();
  const faults = [
    [() => assert.fail("no luck"), /no luck/],
    [(own) => own.heights.fill(Number.NaN, 18), /the height at column 1, row 1 must be finite.*NaN/],
    [(own) => own.heights.fill(1 / 0), /must be finite.*Infinity/],
    [(own) => own.dispose(), /it disposed of its terrain/],
    [(own) => Object.assign(own, { width: 3 }), /it changed the size of its terrain/],
    [(own) => own.resample({ width: 5, height: 5 }), /must change terrain.heights in place/],
    [(own) => own.heights.map(Math.abs), /must change terrain.heights in place/],
    [async ({ heights }) => heights.fill(await Number.NaN).no.such, /it returned a promise/],
    [(own) => own.apply("wrong"), /it applies itself/],
    [() => project.undo(), /a project cannot be used while an operation runs/],
    [() => project.dispose(), /a project cannot be used while an operation runs/],
  ];
  for (const [fault, cause] of faults) {
    const run = (own) => {
      raise(own, 50);
      return fault(own);
    };
    defineOperation({ name: "wrong", run });
    const message = new RegExp(`wrong: .*${cause.source}`);
    assert.throws(() => terrain.apply("wrong"), message);
    await assert.rejects(terrain.applyAsync("wrong"), message);
    project.addLayer({ operation: "wrong" });
    assert.throws(() => project.build(), message);
    await assert.rejects(project.refresh(), message);
    assert.equal(Project.open(project.save()).layers.length, 2);
    assert.deepEqual(new Set([...terrain.heights, ...project.surface.heights]), new Set([3]));
    project.undo();
    assert.deepEqual(new Set(heightsOf(await project.buildAsync())), new Set([3]));
  }
});

test("writes are not lost when the engine's memory grows during a run", () => {
  const run = ({ heights }) => {
    new Terrain({ width: 4097, height: 4097, cellSize: 1 }).dispose();
    for (let cell = 0; cell < 4; cell++) heights[cell] = 7;
  };
  defineOperation({ name: "hungry", run });
  const terrain = new Terrain({ width: 2, height: 2, cellSize: 1 });
  terrain.apply("hungry");
  assert.deepEqual([...terrain.heights], [7, 7, 7, 7]);
});

test("a build that waits for the host can be cancelled", async () => {
  const stop = new AbortController();
  const run = (terrain) => {
    stop.abort();
    raise(terrain, 2);
  };
  defineOperation({ name: "stopping", run });
  const { project } = level({ operation: "stopping" });
  await assert.rejects(project.buildAsync({ signal: stop.signal }), { name: "AbortError" });
  assert.equal(heightsOf(await project.buildAsync())[0], 2);
});

// Roads and pads: their banks, spans, junctions, attachments and warnings, in what a project exports.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { decode } from "fast-png";
import { validateBytes } from "gltf-validator";
import { init, Project } from "terrasketch";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { fileNamed } from "../exported.js";
import { draw, featuresOf, heightsOf } from "../helpers.js";
import { placesOn, worksFaults } from "../roads.js";
import { exportedWater, nearestOn, waterFaults } from "../water.js";
import { addRiver, plain } from "../wet-maps.js";

await init();

const near = (found, wanted, slack) => assert.ok(Math.abs(found - wanted) <= slack, `${found} is not ${wanted}`);
const assertSame = (found, wanted) => assert.ok(isDeepStrictEqual(found, wanted));
const warningsOf = (project) => project.refreshNow() && project.warnings.map(({ message }) => message).join();
const pointsOf = (project, id) => project.layers.find((layer) => layer.id === id).parameters.points;

/** Each place is metres east and south, and perhaps more of a point's fields. */
function addRoad(project, places, parameters) {
  const points = places.map(([x, y, more]) => ({ x, y, ...more }));
  return project.addLayer({ operation: "path", parameters: { points, width: 20, ...parameters } });
}

const addPad = (project, x, y, more) => project.addLayer({ operation: "pad", parameters: { x, y, ...more } });
const addHill = (project, x, y, radius, height) =>
  project.addLayer({ operation: "hill", parameters: { x, y, radius, height } });

const WEST_TO_EAST = [
  [300, 2000],
  [3700, 2000],
];

/** A road that runs through a hill at 1,200 m east, and over a river at 2,800 m. */
function spanned() {
  const project = plain();
  addHill(project, 1200, 2000, 300, 150);
  addRiver(project, "River", [2800, 100], [2800, 3900]);
  const bare = exportedWater(project);
  return { project, bare, id: addRoad(project, WEST_TO_EAST, { maxGrade: 0.06 }) };
}

/** Level ground at 10 m, with a sample each metre. */
const field = () => Project.fromHeights(new Float32Array(257 ** 2).fill(10), { width: 257, height: 257, cellSize: 1 });

test("banks lie at their angle however high they are, and a shoulder keeps its width", () => {
  const across = (elevation, parameters) => {
    const project = field();
    const places = [20, 236].map((x) => [x, 128, { elevation }]);
    addRoad(project, places, { width: 8, ...parameters });
    const map = exportedWater(project);
    return (out) => map.groundAt(128, 132 + out) - 10;
  };
  for (const [fill, bankSlope] of [
    [4, 35],
    [9, 35],
    [9, 20],
    [-9, 60],
  ]) {
    const heightAt = across(10 + fill, { bankSlope });
    const slope = Math.sign(fill) * Math.tan((bankSlope * Math.PI) / 180);
    for (let out = 0; out < fill / slope - 1; out++) near(heightAt(out), fill - slope * out, 0.01);
    assert.equal(heightAt(Math.ceil(fill / slope)), 0);
  }
  for (const elevation of [12, 19]) {
    const heightAt = across(elevation, { shoulder: 30 });
    assert.ok(heightAt(28) > 0 && heightAt(30) === 0);
    near(heightAt(15), across(elevation, { shoulder: 30, joinsRoads: false })(15), 1e-4);
  }
});

test("each point can have its own width", () => {
  const project = field();
  addRoad(project, [
    [20, 128, { elevation: 13, width: 6 }],
    [236, 128, { elevation: 13, width: 30 }],
  ]);
  const map = exportedWater(project);
  assert.deepEqual([map.groundAt(21, 131), map.groundAt(235, 142)], [13, 13]);
  assert.ok(map.groundAt(21, 133) < 12 && map.groundAt(235, 145) < 12);
  assert.deepEqual([map.roads[0].widths[0], map.roads[0].widths.at(-1)], [6, 30]);
});

test("a tunnel and a bridge leave the ground and the river alone, and a tunnel's mouths are holes", () => {
  const { project, bare, id } = spanned();
  const map = exportedWater(project);
  const [{ points, spans }] = map.roads;
  assert.deepEqual(
    spans.map(({ kind }) => kind),
    ["tunnel", "bridge"],
  );
  assert.deepEqual([worksFaults(map, { Path: 0.06 }), waterFaults(map), project.warnings], [[], [], []]);
  for (const x of [1100, 1200, 1300, 2800]) assert.equal(map.groundAt(x, 2000), bare.groundAt(x, 2000));
  assert.deepEqual(map.rivers, bare.rivers);
  const clearance =
    nearestOn(points, [2800, 0, 2000]).point[1] - nearestOn(map.rivers[0].points, [2800, 0, 2000]).point[1];
  assert.ok(clearance > 1.9);
  assert.deepEqual(project.profileOf(id).spans, spans);
  near(project.surface.deckAt(2800, 2000), nearestOn(points, [2800, 0, 2000]).point[1], 0.5);
  assert.equal(project.surface.deckAt(1200, 2000), undefined);

  const { data, width } = decode(project.export("holes").files[0].bytes);
  const holes = [...data.keys()].filter((pixel) => data[pixel] !== data[0]);
  const mouths = [spans[0].from, spans[0].to].map((index) => points[index]);
  const mouthOf = (pixel) =>
    mouths.findIndex(
      ([x, , y]) => Math.hypot((pixel % width) * map.cellSize - x, Math.floor(pixel / width) * map.cellSize - y) < 60,
    );
  assert.deepEqual(new Set(holes.map(mouthOf)), new Set([0, 1]));
});

test("a span can be set by hand, and so can a cutting", () => {
  const { project, id } = spanned();
  const points = [
    { x: 300, y: 2000, span: "ground" },
    { x: 1800, y: 2000, span: "bridge" },
    { x: 2200, y: 2000 },
    { x: 3700, y: 2000 },
  ];
  project.updateLayer(id, { parameters: { points } });
  const [{ points: line, spans }] = featuresOf(project).roads;
  assert.deepEqual(
    [spans[0].kind, line[spans[0].from][0], line[spans[0].to][0], spans.length],
    ["bridge", 1800, 2200, 2],
  );
  assert.ok(project.measureLayer(id).deepestCut > 100);
});

test("roads are exported as valid meshes of their true width, by themselves and to each engine", async () => {
  const project = plain();
  addRoad(project, WEST_TO_EAST, { width: 6 });
  const { bytes } = project.export("roads").files[0];
  const { scene } = await new GLTFLoader().parseAsync(bytes.slice().buffer, "");
  const boxes = [];
  scene.traverse(({ geometry }) => geometry && boxes.push(geometry.boundingBox));
  assert.deepEqual(
    boxes.map(({ min, max }) => [min.x, max.x, min.z, max.z]),
    [[300, 3700, 1997, 2003]],
  );
  const bridged = spanned().project;
  for (const engine of ["unity", "unreal", "godot"]) {
    const exported = bridged.export(engine, { size: engine === "unreal" ? 253 : 257 });
    const { name } = exported.files.find(({ name }) => name.endsWith("roads.glb"));
    assert.equal((await validateBytes(fileNamed(exported, name))).issues.numErrors, 0);
  }
});

test("roads that cross, fork and loop meet at one height, and keep their grades", () => {
  const project = plain();
  addHill(project, 2000, 2000, 1500, 40);
  addRoad(project, WEST_TO_EAST, { maxGrade: 0.05 });
  addRoad(
    project,
    [
      [1500, 300],
      [1500, 3700],
    ],
    { maxGrade: 0.03 },
  );
  addRoad(
    project,
    [
      [2500, 2000],
      [3200, 1200],
      [2600, 800],
      [2700, 1500],
      [3600, 900],
    ],
    { maxGrade: 0.08 },
  );
  const map = exportedWater(project);
  assert.deepEqual([worksFaults(map, { Path: 0.05, "Path 2": 0.03, "Path 3": 0.08 }), project.warnings], [[], []]);
  assert.ok(map.roads.every(({ spans }) => spans.length === 0));
});

test("pads near each other are level out to their edges, and one that is placed changes no ground elsewhere", () => {
  const project = plain();
  addHill(project, 2000, 2000, 900, 200);
  addRoad(project, [
    [300, 600],
    [3700, 600],
  ]);
  addRoad(project, [
    [700, 300],
    [700, 3700],
  ]);
  const before = exportedWater(project);
  for (const x of [1500, 1600, 1625]) addPad(project, x, 2000, { width: 20, shape: "rectangle", rotation: 30 });
  addPad(project, 3000, 600, { width: 60 });
  const map = exportedWater(project);
  for (const pad of map.pads) for (const { x, y } of placesOn(pad)) near(map.groundAt(x, y), pad.position[1], 1e-3);
  assert.ok(map.pads[1].position[1] - map.pads[0].position[1] > 15);
  const isElsewhere = (sample) =>
    map.pads.every(
      ({ position: [x, , y] }) =>
        Math.hypot((sample % 257) * map.cellSize - x, Math.floor(sample / 257) * map.cellSize - y) > 200,
    );
  assert.ok(map.heights.every((height, sample) => height === before.heights[sample] || !isElsewhere(sample)));
  assert.deepEqual(project.warnings, []);
});

test("a road's end follows its marker, its pad or its road, in one step", () => {
  const project = plain();
  const marker = project.addMarker({ x: 300, y: 2000 });
  const pad = addPad(project, 3700, 2000, { width: 100 });
  assert.deepEqual(project.attachmentAt({ x: 3720, y: 1990 }), { x: 3700, y: 2000 });
  const main = addRoad(project, WEST_TO_EAST);
  const fork = project.attachmentAt({ x: 2000, y: 2030, reach: 40 });
  assert.equal(project.attachmentAt({ x: 2000, y: 2030 }), null);
  const branch = addRoad(project, [
    [fork.x, fork.y],
    [2000, 3500],
  ]);
  const before = project.layers;
  project.updateMarker(marker, { y: 1000 });
  project.updateLayer(pad, { parameters: { y: 1600 } });
  assert.deepEqual(
    pointsOf(project, main).map(({ y }) => y),
    [1000, 1600],
  );
  near(pointsOf(project, branch)[0].y, 1300, 0.01);
  project.undo();
  project.undo();
  assert.deepEqual(project.layers, before);
});

test("what a later layer breaks is told of with its place, in the project and in an export", () => {
  const project = plain();
  const road = addRoad(project, WEST_TO_EAST);
  const pad = addPad(project, 1000, 1000, { width: 200 });
  assert.equal(warningsOf(project), "");
  addHill(project, 2500, 2000, 100, 40);
  draw(project, { brush: "hill", radius: 60, strength: 1 }, [1000, 1000], [1020, 1000]);
  assert.match(
    warningsOf(project),
    /^the road is [\d.]+% steep where 15% is allowed, as a later layer .*,the pad is [\d.]+ m off level/,
  );
  const [steep, uneven] = project.warnings;
  assert.deepEqual([steep.layer, uneven.layer], [road, pad]);
  near(steep.place.x, 2500, 100);
  assert.match(project.export("unity").notes.join(), /Path: the road is .* steep.*Pad: the pad is .* off level/);
});

test("a narrow road, a grade that had to rise and a pad in a river are told of", () => {
  const project = plain();
  addRoad(project, WEST_TO_EAST, { width: 4 });
  assert.match(warningsOf(project), /narrower than the 15.6 m between samples/);
  assert.doesNotMatch(project.export("r32", { size: 1025 }).notes.join(), /narrower/);
  project.undo();
  addHill(project, 2000, 2000, 500, 200);
  addRoad(project, [
    [1500, 2000],
    [2000, 2000],
  ]);
  assert.match(warningsOf(project), /automatic grade has risen to 49%/);
  addRiver(project, "River", [200, 600], [3800, 600]);
  addPad(project, 2000, 600, { width: 200 });
  assert.match(warningsOf(project), /the pad dams a river/);
});

test("a road over the sea is a bridge above it", () => {
  const project = plain();
  addHill(project, 2000, 2000, 400, -90);
  project.update({ seaLevel: 90 });
  addRoad(project, WEST_TO_EAST);
  const map = exportedWater(project);
  assert.deepEqual([worksFaults(map, { Path: 0.15 }), map.roads[0].spans.length], [[], 1]);
});

test("spans last through saving, resizing, baking, cropping and symmetry, and an edit gives what a fresh build does", async () => {
  const { project, id } = spanned();
  const roads = featuresOf(project).roads;
  for (const heights of [true, false])
    assert.deepEqual(featuresOf(Project.open(project.save({ heights }))).roads, roads);

  for (const [index, { from, to }] of featuresOf(project, { size: 1025 }).roads[0].spans.entries()) {
    near(from, roads[0].spans[index].from, 4);
    near(to, roads[0].spans[index].to, 4);
  }

  project.refreshNow();
  const crossing = addRoad(
    project,
    [
      [2000, 500, { elevation: 160 }],
      [2000, 3500],
    ],
    { maxGrade: 0.02 },
  );
  addPad(project, 3300, 2000, { width: 150 });
  project.updateLayer(crossing, { parameters: { points: pointsOf(project, crossing).with(1, { x: 2300, y: 3000 }) } });
  const fresh = Project.open(project.save({ heights: false }));
  assertSame(project.refreshNow().heights.slice(), heightsOf(fresh));
  assert.deepEqual(featuresOf(project).roads, featuresOf(fresh).roads);
  for (let step = 0; step < 3; step++) project.undo();

  const kindsOf = () => featuresOf(project).roads.map(({ spans }) => spans.map(({ kind }) => kind).join());
  project.crop({ x: 2000, y: 0, width: 2000, height: 4000 });
  assert.deepEqual(kindsOf(), ["bridge"]);
  project.undo();
  const unbaked = heightsOf(project);
  await project.bakeLayerAsync(id);
  assertSame(heightsOf(Project.open(project.save({ heights: false }))), unbaked);
  assert.deepEqual([kindsOf(), warningsOf(project)], [["tunnel,bridge"], ""]);
  assert.deepEqual(waterFaults(exportedWater(project)), []);
  project.undo();
  project.updateLayer(id, { parameters: { points: pointsOf(project, id).with(1, { x: 1800, y: 1900 }) } });
  // The river's copy cuts the hill in two.
  project.update({ symmetry: "mirrorX" });
  assert.deepEqual(kindsOf(), ["tunnel,bridge,tunnel", "tunnel,bridge,tunnel"]);
  const mirrored = heightsOf(project);
  assert.ok(mirrored.every((height, sample) => height === mirrored[sample + 256 - 2 * (sample % 257)]));
  project.dispose();
});

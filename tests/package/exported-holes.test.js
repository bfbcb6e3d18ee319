// Holes in each exported file, on a map that is cropped and symmetric.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "fast-png";
import { validateBytes } from "gltf-validator";
import { exportFormats, init, Project, planExport, Terrain } from "terrasketch";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { exrWords, fileNamed, joinedTiles } from "../exported.js";
import { filled, hills, valuesOf } from "../files.js";

await init();

const CELL = 10;
const namesOf = ({ files }) => files.map(({ name }) => name);
const outline = (...corners) => ({ by: "outline", points: corners.map(([x, y]) => ({ x, y })) });

/** One hole takes the north-west corner and its copy the south-east. Another lies across the tiles' border. */
function holed(width, height = width) {
  const terrain = new Terrain({ width: width + 9, height: height + 5, cellSize: CELL });
  const project = Project.fromTerrain(filled(terrain, (...place) => 200 + hills(...place) / 10));
  project.crop({ x: 60, y: 30, width: CELL * (width - 1), height: CELL * (height - 1) });
  project.update({ symmetry: "rotate2" });
  const middle = project.extent / 2;
  const corner = outline([-20, -20], [95, -20], [-20, 75]);
  const mask = { any: [corner, outline([middle - 123, 102], [middle + 64, 131], [middle - 31, 213])] };
  project.setHoles(mask);
  const open = Array.from(project.maskWeights(mask), (weight) => weight >= 0.5);
  assert.ok(open[0] && open.at(-1) && open.filter(Boolean).length > 200);
  const isOpen = (column, row) => open[Math.min(row, height - 1) * width + Math.min(column, width - 1)];
  const isCut = (column, row) => valuesOf(2, 2, (east, south) => isOpen(column + east, row + south)).includes(true);
  return { project, open, isOpen, isCut };
}

const greys = (flags) => flags.map((flag) => (flag ? 255 : 0));

test("each engine gets the holes in its own form, in tiles too", () => {
  const plain = holed(65, 49);
  for (const tiles of [1, 2])
    assert.deepEqual(joinedTiles(plain.project.export("holes", { tiles }), "holes").data, greys(plain.open));
  assert.deepEqual([...decode(fileNamed(plain.project.export("blender"), "holes.png")).data], greys(plain.open));

  const unity = plain.project.export("unity", { tiles: 2, size: 33 });
  for (const { x, y, column, row } of unity.settings.tiles) {
    const { data } = decode(fileNamed(unity, `holes_${x}_${1 - y}.png`));
    assert.deepEqual([...data], greys(valuesOf(32, 32, (east, south) => !plain.isCut(column + east, row + south))));
  }
  assert.match(Buffer.from(fileNamed(unity, "ImportHoles.cs")).toString(), /SetHoles/);

  const large = holed(253, 127);
  const unreal = large.project.export("unreal", { tiles: 2, size: 127 });
  assert.deepEqual(joinedTiles(unreal, "visibility").data, greys(large.open));

  const regions = holed(128, 100);
  const godot = regions.project.export("godot", { tiles: 2 });
  const isHole = (column, row) => row >= 100 || regions.isOpen(column, row);
  const bits = joinedTiles(godot, "control", exrWords).data.map((word) => (word & 4) !== 0);
  assert.deepEqual(bits, valuesOf(128, 128, isHole));

  const whites = (bytes) => {
    const { data, width, height } = decode(bytes);
    return { width, height, data: valuesOf(width * height, 1, (at) => data.subarray(3 * at, 3 * at + 3).join()) };
  };
  const roblox = plain.project.export("roblox", { tiles: 2 });
  const air = joinedTiles(roblox, "colormap", whites).data.map((color) => color === "255,255,255");
  assert.deepEqual(air, plain.open);
  for (const { steps } of [unity, unreal, godot, roblox]) assert.ok(steps.some(({ text }) => /holes/.test(text)));
});

test("what cannot take holes says so, and a map with none open gets no more files", () => {
  const { project } = holed(65);
  const says = ({ notes }) => notes.some((note) => note.includes("holes are left out"));
  for (const format of ["png16", "tiff", "print"]) assert.ok(says(project.export(format)), format);
  assert.ok(says(planExport(project, "skylines2")));
  const engines = ["unity", "unreal", "godot", "roblox"];
  for (const format of engines) {
    assert.ok(says(project.export(format, { maps: false })), format);
    assert.deepEqual(planExport(project, format).files, namesOf(project.export(format)));
  }
  const print = project.export("print").files;
  project.setHoles({ by: "height", max: -100 });
  assert.deepEqual(project.export("print").files, print);
  for (const format of [...engines, "blender"])
    assert.deepEqual(namesOf(project.export(format)), planExport(project.frame, format).files);
  project.setHoles(null);
  assert.ok(decode(project.export("holes").files[0].bytes).data.every((grey) => grey === 0));
  for (const { name } of exportFormats()) assert.doesNotMatch(planExport(project, name).notes.join(), /\bhole/);
});

/** Each triangle's corners, as a column, a row and a height. */
async function trianglesOf({ files: [{ name, bytes }], settings }) {
  const readers = {
    "terrain.glb": async () => (await new GLTFLoader().parseAsync(bytes.buffer, "")).scene.children[0].geometry,
    "terrain.obj": () => new OBJLoader().parse(Buffer.from(bytes).toString()).children[0].geometry,
    "terrain.stl": () => new STLLoader().parse(bytes.buffer),
  };
  const geometry = await readers[name]();
  const { position, uv } = (geometry.index ? geometry.toNonIndexed() : geometry).attributes;
  const corner = (index) => {
    const [x, y, z] = position.array.subarray(3 * index, 3 * index + 3);
    if (uv) assert.ok(Math.abs(uv.getX(index) - x / CELL / (settings.width - 1)) < 1e-6);
    return uv ? [x / CELL, z / CELL, y] : [x / CELL, settings.height - 1 - y / CELL, z];
  };
  return valuesOf(position.count / 3, 1, (triangle) => valuesOf(3, 1, (index) => corner(3 * triangle + index)));
}

/** Checks that the triangles cover just the whole cells, and gives the farthest that a sample lies from them. */
function measure(triangles, { heights, width, height }, isCut) {
  const turn = (a, b, c) => (b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1]);
  const covers = new Uint8Array((width - 1) * (height - 1));
  let area = 0;
  let error = 0;
  for (const [a, b, c] of triangles) {
    const weightsAt = (...place) => [turn(b, c, place), turn(c, a, place), turn(a, b, place)];
    assert.ok(turn(a, b, c) > 0);
    area += turn(a, b, c) / 2;
    for (let row = Math.min(a[1], b[1], c[1]); row <= Math.max(a[1], b[1], c[1]); row++) {
      for (let column = Math.min(a[0], b[0], c[0]); column <= Math.max(a[0], b[0], c[0]); column++) {
        if (Math.min(...weightsAt(column + Math.SQRT1_2, row + 0.4321)) > 0) covers[row * (width - 1) + column]++;
        const weights = weightsAt(column, row);
        const level = (weights[0] * a[2] + weights[1] * b[2] + weights[2] * c[2]) / turn(a, b, c);
        if (Math.min(...weights) >= 0) error = Math.max(error, Math.abs(level - heights[row * width + column]));
      }
    }
  }
  const wanted = valuesOf(width - 1, height - 1, (...cell) => (isCut(...cell) ? 0 : 1));
  assert.deepEqual([...covers], wanted);
  assert.equal(area, wanted.filter(Boolean).length);
  return error;
}

test("a mesh covers every whole cell once and no cut one, whatever its error or its budget", async () => {
  const { project, isCut } = holed(65, 49);
  const terrain = project.build();
  for (const [format, options] of [
    ["glb", { maps: false, maxError: 1000 }],
    ["glb", { maps: false, maxError: 0 }],
    ["obj", { maxTriangles: 501 }],
    ["stl", { maxError: 0.3 }],
    ["blender", { maps: false }],
  ]) {
    const exported = project.export(format, options);
    const triangles = await trianglesOf(exported);
    const error = measure(triangles, terrain, isCut);
    assert.ok(Math.abs(error - exported.settings.maxError) < 1e-3 && error <= (options.maxError ?? error) + 1e-3);
    assert.equal(triangles.length, exported.settings.triangles);
    if (options.maxTriangles) assert.ok([500, 501].includes(triangles.length));
  }
  assert.equal((await validateBytes(project.export("glb").files[0].bytes)).issues.numErrors, 0);

  const fewest = project.export("stl", { maxError: 1000 }).settings.triangles;
  assert.equal(project.export("stl", { maxTriangles: fewest }).settings.triangles, fewest);
  assert.throws(() => project.export("stl", { maxTriangles: fewest - 1 }), new RegExp(`at least ${fewest} .*holes`));
  project.setHoles({ not: { by: "nowhere" } });
  assert.throws(() => project.export("glb"), /the holes leave no ground/);
});

test("a mesh follows scattered holes of one sample, and the islands and pinches between them", async () => {
  for (const [width, height, every] of [
    [40, 31, 7],
    [40, 31, 23],
    [90, 2, 11],
  ]) {
    const terrain = filled(new Terrain({ width, height, cellSize: CELL }), hills);
    const project = Project.fromTerrain(terrain);
    const isOpen = (column, row) => (column * column + 3 * row * row + column * row + row) % every === 0;
    project.setHoles(Float32Array.from(valuesOf(width, height, isOpen)));
    const isCut = (column, row) => valuesOf(2, 2, (east, south) => isOpen(column + east, row + south)).includes(true);
    assert.ok(measure(await trianglesOf(project.export("stl", { maxError: 2 })), terrain, isCut) <= 2.001);
  }
});

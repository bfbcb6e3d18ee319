import assert from "node:assert/strict";
import { test } from "node:test";
import Delatin from "delatin";
import { validateBytes } from "gltf-validator";
import { init, Terrain } from "terrasketch";
import { Mesh, Raycaster, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { filled, letterL, PLACES_OF_L } from "../files.js";

await init();

function rough(width, height, cellSize = 10) {
  const terrain = new Terrain({ width, height, cellSize });
  terrain.noise({ seed: 3, amplitude: 200 });
  return terrain;
}

function* triples(values) {
  for (let at = 0; at < values.length; at += 3) yield values.slice(at, at + 3);
}

/** Checks that the triangles face up and cover the map once, and gives the farthest that a sample lies from them. */
function measure({ positions, indices }, { heights, width, height, cellSize }) {
  const turn = (a, b, c) => (b.row - a.row) * (c.column - a.column) - (b.column - a.column) * (c.row - a.row);
  const corners = Array.from(triples(positions), ([x, y, z]) => ({
    column: Math.round(x / cellSize),
    row: Math.round(z / cellSize),
    y,
  }));
  let area = 0;
  let error = 0;
  for (const triangle of triples(indices)) {
    const [a, b, c] = Array.from(triangle, (index) => corners[index]);
    assert.ok(turn(a, b, c) > 0);
    area += turn(a, b, c) / 2;
    for (let row = Math.min(a.row, b.row, c.row); row <= Math.max(a.row, b.row, c.row); row++) {
      for (
        let column = Math.min(a.column, b.column, c.column);
        column <= Math.max(a.column, b.column, c.column);
        column++
      ) {
        const weights = [turn(b, c, { column, row }), turn(c, a, { column, row }), turn(a, b, { column, row })];
        const level = (weights[0] * a.y + weights[1] * b.y + weights[2] * c.y) / turn(a, b, c);
        if (Math.min(...weights) >= 0) error = Math.max(error, Math.abs(level - heights[row * width + column]));
      }
    }
  }
  assert.equal(area, (width - 1) * (height - 1));
  return error;
}

test("a mesh keeps within its error at any map size, with about as few triangles as delatin's", () => {
  for (const [width, height] of [
    [2, 2],
    [3, 50],
    [8193, 2],
    [200, 131],
  ]) {
    const terrain = rough(width, height);
    for (const maxError of [0, 0.5, 20]) {
      const mesh = terrain.mesh({ maxError });
      assert.ok(
        mesh.maxError <= maxError && Math.abs(measure(mesh, terrain) - mesh.maxError) < 1e-3,
        `${width} × ${height}`,
      );
    }
  }
  const terrain = rough(257, 257);
  const theirs = new Delatin(terrain.heights.slice(), 257, 257);
  theirs.run(2);
  assert.ok(terrain.mesh({ maxError: 2 }).indices.length <= 1.02 * theirs.triangles.length);
  assert.equal(new Terrain({ width: 300, height: 77 }).mesh().indices.length, 6);
});

test("a triangle budget is kept, and the error reached is reported", () => {
  const terrain = rough(200, 131);
  const mesh = terrain.mesh({ maxTriangles: 1000 });
  assert.ok([999, 1000].includes(mesh.indices.length / 3));
  assert.ok(Math.abs(measure(mesh, terrain) - mesh.maxError) < 1e-3);
  assert.throws(() => terrain.mesh({ maxError: -1 }), /maxError must be a number from 0/);
  terrain.heights[7] = Number.NaN;
  assert.throws(() => terrain.mesh(), /column 7, row 0/);
});

test("normals and texture coordinates follow the ground", () => {
  const { positions, normals, uvs } = filled(
    new Terrain({ width: 9, height: 5, cellSize: 2 }),
    (column, row) => 4 * column + 4 * row,
  ).mesh();
  assert.deepEqual(positions, Float32Array.of(0, 0, 0, 16, 32, 0, 0, 16, 8, 16, 48, 8));
  assert.deepEqual(uvs, Float32Array.of(0, 0, 1, 0, 0, 1, 1, 1));
  for (const normal of triples(normals)) assert.deepEqual(normal, Float32Array.of(-2 / 3, 1 / 3, -2 / 3));
});

test("the Khronos validator passes our GLB, with 16-bit indices and with 32", async () => {
  for (const [terrain, options] of [
    [rough(90, 50, 0.3), {}],
    [rough(256, 256), { maxError: 0 }],
    [new Terrain({ width: 2, height: 2 }), { maps: false }],
  ]) {
    const { files, settings } = terrain.export("glb", options);
    const { issues, info } = await validateBytes(files[0].bytes);
    assert.deepEqual(
      issues.messages.filter(({ severity }) => severity < 2),
      [],
    );
    assert.deepEqual([info.totalTriangleCount, info.hasTextures], [settings.triangles, options.maps ?? true]);
  }
});

test("three.js reads our GLB, OBJ and STL, and the L is neither mirrored nor turned", async () => {
  const terrain = filled(new Terrain({ width: 81, height: 61, cellSize: 5 }), (column, row) =>
    letterL(column / 80, row / 60),
  );
  const bytes = (format, options) => terrain.export(format, options).files[0].bytes;
  const stl = (format) => new Mesh(new STLLoader().parse(bytes(format).buffer));
  const yUp = (east, south) => [new Vector3(400 * east, 500, 300 * south), new Vector3(0, -1, 0)];
  const zUp = (scale) => (east, south) => [
    new Vector3(400 * east * scale, 300 * (1 - south) * scale, 500),
    new Vector3(0, 0, -1),
  ];
  for (const [object, ray, metres, top] of [
    [(await new GLTFLoader().parseAsync(bytes("glb", { maps: false }).buffer)).scene, yUp, (y) => y, 0],
    [new OBJLoader().parse(Buffer.from(bytes("obj")).toString()), yUp, (y) => y, 1],
    [stl("stl"), zUp(1), (z) => z],
    [stl("print"), zUp(150 / 400), (z) => (z - 3) / (150 / 400)],
  ]) {
    for (const [east, south] of PLACES_OF_L) {
      // Only faces that are wound towards the ray are hit.
      const [{ distance, uv }] = new Raycaster(...ray(east + 1e-4, south + 2e-4)).intersectObject(object);
      assert.ok(Math.abs(metres(500 - distance) - letterL(east, south)) < 0.1);
      if (top !== undefined) assert.ok(Math.hypot(uv.x - east, Math.abs(uv.y - top) - south) < 1e-3);
    }
  }
  assert.deepEqual(
    terrain.export("obj").files.map(({ name }) => name),
    ["terrain.obj", "terrain.mtl", "color.png"],
  );
});

test("a print does not leak: each edge joins two triangles, none is empty, and normals match the winding", () => {
  const sunken = rough(33, 70);
  sunken.normalize({ min: -900, max: -800 });
  for (const terrain of [
    rough(120, 75),
    sunken,
    new Terrain({ width: 2, height: 2 }),
    new Terrain({ width: 40, height: 40 }),
  ]) {
    const { files, settings } = terrain.export("print", { width: 200, base: 4, exaggeration: 2 });
    const { position, normal } = new STLLoader().parse(files[0].bytes.buffer).attributes;
    const edges = new Set();
    let volume = 0;
    for (let first = 0; first < position.count; first += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => new Vector3().fromBufferAttribute(position, first + corner));
      const face = b.clone().sub(a).cross(c.clone().sub(a));
      assert.ok(face.length() > 1e-6 && face.angleTo(new Vector3().fromBufferAttribute(normal, first)) < 1e-3);
      volume += a.dot(face) / 6;
      for (const edge of [
        [a, b],
        [b, c],
        [c, a],
      ])
        edges.add(edge.map((end) => end.toArray()).join(" "));
    }
    assert.equal(edges.size, position.count);
    assert.ok([...edges].every((edge) => edges.has(edge.split(" ").reverse().join(" "))));
    const scale = 200 / ((terrain.width - 1) * terrain.cellSize);
    const { min, max } = terrain.range();
    const mean = terrain.heights.reduce((a, b) => a + b) / terrain.heights.length;
    assert.ok(Math.abs(volume / (200 * settings.size.y * (4 + 2 * scale * (mean - min))) - 1) < 0.02);
    assert.ok(Math.abs(settings.size.z - (4 + 2 * scale * (max - min))) < 1e-6);
    for (const [x, y, z] of triples(position.array)) {
      const ground = terrain.heightAt(x / scale, (settings.size.y - y) / scale);
      assert.ok(
        z === 0 || Math.abs(settings.min + (z - settings.base) / (settings.millimetersPerMeter * 2) - ground) < 0.01,
      );
    }
  }
});

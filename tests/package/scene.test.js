import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "fast-png";
import { validateBytes } from "gltf-validator";
import { init, objectModel, Project, Terrain } from "terrasketch";
import { Quaternion, Vector3 } from "three";
import { featuresOf } from "../helpers.js";
import { fromAbove, HOLE, readGlb, village } from "../scenes.js";

await init();

const project = village();
const land = project.build();
const { width, height, cellSize } = land;
const heights = land.heights.slice();
const features = featuresOf(project);
const exported = project.export("scene");
const scene = readGlb(exported.files[0].bytes);
const groundOf = (file) => file.childrenOf("Ground").map(file.meshOf);
const groundAt = fromAbove(groundOf(scene).flatMap(({ triangles }) => triangles));
const near = (found, wanted, slack) => assert.ok(Math.abs(found - wanted) <= slack, `${found} is not ${wanted}`);

/** The translation, rotation and scale of each of a set's objects, however they are written. */
function objectsOf(file, name) {
  return file.childrenOf(name).flatMap((node) => {
    const attributes = node.extensions?.EXT_mesh_gpu_instancing.attributes;
    if (!attributes) return [node];
    const [places, turns, scales] = ["TRANSLATION", "ROTATION", "SCALE"].map((key) => file.elements(attributes[key]));
    return places.map((translation, at) => ({ translation, rotation: turns[at], scale: scales[at] }));
  });
}

test("a scene passes the Khronos validator, with or without instancing, and so does that of bare level ground", async () => {
  const level = new Terrain({ width: 2, height: 2, cellSize: 1 }).export("scene");
  for (const { files } of [exported, project.export("scene", { instancing: false, maxObjects: 300 }), level]) {
    const { issues } = await validateBytes(files[0].bytes, { maxIssues: 0 });
    assert.deepEqual(
      issues.messages.filter(({ severity }) => severity < 2),
      [],
    );
  }
  assert.deepEqual(scene.json.extensionsRequired, ["EXT_mesh_gpu_instancing"]);
});

test("chunks are rectangles that share every vertex and normal of their borders, at any size and detail", () => {
  for (const [columns, rows, options, counts] of [
    [130, 77, {}, [4, 2]],
    [50, 201, { chunks: 7, maxError: 30 }, [2, 7]],
    [97, 97, { chunks: 3, maxTriangles: 500 }, [3, 3]],
    [33, 3, { chunks: 64, maxError: 0 }, [4, 1]],
  ]) {
    const terrain = new Terrain({ width: columns, height: rows, cellSize: 0.7 });
    terrain.noise({ seed: columns, amplitude: 40 });
    const { files, settings } = terrain.export("scene", options);
    assert.deepEqual(settings.chunks, counts);
    assert.ok(settings.triangles <= (options.maxTriangles ?? Infinity));
    const chunks = groundOf(readGlb(files[0].bytes));
    assert.equal(chunks.length, counts[0] * counts[1]);
    const edges = new Map();
    let boxes = 0;
    for (const { triangles, vertices } of chunks) {
      const spans = [0, 2].map((axis) => vertices.map(({ POSITION }) => Math.round(POSITION[axis] / 0.7)));
      boxes += spans.reduce((area, span) => area * (Math.max(...span) - Math.min(...span)), 1);
      for (const corners of triangles) {
        const names = corners.map(({ POSITION, NORMAL }) => `${POSITION} ${NORMAL}`);
        for (const at of [0, 1, 2])
          edges.set(`${names[at]}>${names[(at + 1) % 3]}`, [corners[at], corners[(at + 1) % 3]]);
      }
    }
    assert.equal(boxes, (columns - 1) * (rows - 1));
    for (const [name, ends] of edges) {
      const liesAlong = (axis, line) => ends.every(({ POSITION }) => Math.round(POSITION[axis] / 0.7) === line);
      const isBorder = liesAlong(0, 0) || liesAlong(2, 0) || liesAlong(0, columns - 1) || liesAlong(2, rows - 1);
      assert.equal(edges.has(name.split(">").reverse().join(">")), !isBorder, name);
    }
  }
  assert.throws(() => land.export("scene", { maxTriangles: 4 }), /maxTriangles must be at least \d+.*the chunks/);
});

test("the ground keeps within its error, keeps its shores, and is open just at its holes", () => {
  const holes = decode(project.export("holes").files[0].bytes).data;
  let worst = 0;
  for (const [cell, wanted] of heights.entries()) {
    const found = groundAt((cell % width) * cellSize, Math.floor(cell / width) * cellSize)?.[1];
    if (holes[cell]) assert.equal(found, undefined);
    if (found === undefined) continue;
    worst = Math.max(worst, Math.abs(found - wanted));
    if (Math.abs(wanted) > 0.05) assert.equal(found > 0, wanted > 0);
  }
  near(worst, exported.settings.maxError, 1e-3);
  assert.ok(worst <= (exported.settings.max - exported.settings.min) / 1000 && worst > 0.1);
  assert.equal(groundAt(...HOLE), undefined);
  assert.ok(groundAt(HOLE[0] - 100, HOLE[1]));
});

test("beside roads and rivers it is within 5 cm, in a scene and in a GLB", () => {
  const single = readGlb(project.export("glb").files[0].bytes);
  const points = [...features.roads, ...features.rivers].flatMap((line) => line.points);
  assert.ok(points.length > 100);
  for (const heightAt of [groundAt, fromAbove(single.meshOf(single.named("Terrain")).triangles)]) {
    for (const [x, , z] of points) {
      const [column, row] = [x, z].map((metres) => Math.round(metres / cellSize));
      const found = heightAt(column * cellSize, row * cellSize);
      if (found) near(found[1], heights[row * width + column], 0.051);
    }
  }
});

test("each chunk's maps give the colors and the normals that their own exports have", () => {
  const options = { maxError: 8 };
  const file = readGlb(project.export("scene", options).files[0].bytes);
  const [colors, normals] = ["color", "normal"].map((format) => decode(project.export(format).files[0].bytes).data);
  const unpacked = (data, pixel) => [0, 1, 2].map((part) => data[3 * pixel + part] / 127.5 - 1);
  let mostBent = 0;
  let checked = 0;
  for (const { triangles, material } of groundOf(file)) {
    const at = fromAbove(triangles);
    const color = decode(file.image(material.pbrMetallicRoughness.baseColorTexture));
    const relief = decode(file.image(material.normalTexture));
    for (let cell = 0; cell < width * height; cell += 7) {
      const place = [(cell % width) * cellSize, Math.floor(cell / width) * cellSize];
      const [u, v] = at(...place, "TEXCOORD_0") ?? [];
      if (u === undefined) continue;
      const pixel = Math.floor(v * color.height) * color.width + Math.floor(u * color.width);
      assert.deepEqual(color.data.subarray(3 * pixel, 3 * pixel + 3), colors.subarray(3 * cell, 3 * cell + 3));
      const [normal, tangent] = ["NORMAL", "TANGENT"].map((name) => new Vector3(...at(...place, name)).normalize());
      const bitangent = normal
        .clone()
        .cross(tangent)
        .multiplyScalar(at(...place, "TANGENT")[3]);
      const [x, y, z] = unpacked(relief.data, pixel);
      const shaded = tangent.multiplyScalar(x).addScaledVector(bitangent, y).addScaledVector(normal, z);
      const [east, north, up] = unpacked(normals, cell);
      near(shaded.angleTo(new Vector3(east, up, -north)), 0, 0.03);
      mostBent = Math.max(mostBent, shaded.angleTo(normal));
      checked++;
    }
  }
  assert.ok(mostBent > 0.3 && checked > (width * height) / 8);
});

test("the sea, the lakes, the rivers and the bridges lie at their levels, and deep water hides its bed", () => {
  const surfaceOf = (name) => fromAbove(scene.meshOf(scene.named(name)).triangles);
  const rivers = surfaceOf("Rivers");
  assert.equal(surfaceOf("Sea")(10, 10)[1], 0);
  near(surfaceOf("Tarn")(800, 1100)[1], features.lakes[0].level, 1e-3);
  const levels = new Set(scene.meshOf(scene.named("Rivers")).vertices.map(({ POSITION }) => POSITION[1]));
  for (const [x, y, z] of features.rivers[0].points.slice(1, -1)) assert.ok(levels.has(Math.fround(y)) && rivers(x, z));
  const [{ points, spans }] = features.roads;
  const [east, deck, south] = points[spans.find(({ kind }) => kind === "bridge").from + 1];
  near(surfaceOf("Roads")(east, south)[1], deck + 0.06, 0.01);
  assert.ok(scene.named("Bridges and portals"));

  const { material } = scene.meshOf(scene.named("Sea"));
  const picture = decode(scene.image(material.pbrMetallicRoughness.baseColorTexture));
  const opacityAt = (...place) => {
    const [u, v] = surfaceOf("Sea")(...place, "TEXCOORD_0");
    return picture.data[4 * (Math.floor(v * picture.height) * picture.width + Math.floor(u * picture.width)) + 3];
  };
  assert.deepEqual([opacityAt(10, 10), opacityAt(1400, 1250)], [255, 0]);
  assert.ok(opacityAt(800, 1100) > 128);
});

test("a lake that the theme has guessed is there too", () => {
  const bowl = Float32Array.from({ length: 65 * 65 }, (_, at) => 10 + Math.hypot((at % 65) - 32, at / 65 - 32));
  const basin = Project.fromHeights(bowl, { width: 65, height: 65, cellSize: 10 });
  const file = readGlb(basin.export("scene").files[0].bytes);
  const [lake] = file.childrenOf("Water");
  const levelAt = fromAbove(file.meshOf(lake).triangles);
  assert.ok(levelAt(320, 320)[1] > 12);
  assert.equal(levelAt(20, 20), undefined);
});

test("objects stand on the mesh where features.json has them, turned, leaned and scaled alike", () => {
  const plain = readGlb(project.export("scene", { instancing: false }).files[0].bytes);
  assert.equal(plain.json.extensionsRequired, undefined);
  for (const file of [scene, plain]) {
    let count = 0;
    for (const { name } of project.scatters) {
      const found = objectsOf(file, name);
      const standing = features.objects.filter(
        (own) => own.name === name && groundAt(own.position[0], own.position[2]),
      );
      assert.ok(standing.length > 10);
      assert.equal(found.length, standing.length);
      count += found.length;
      for (const { position, rotation, scale, up = [0, 1, 0] } of standing.slice(0, 300)) {
        const own = found.find(({ translation: [x, , z] }) => Math.hypot(x - position[0], z - position[2]) < 2e-3);
        const [x, y, z] = own.translation;
        near(y, groundAt(x, z)[1], 2e-3);
        near(own.scale[1], scale, 1e-3);
        const upright = new Vector3(0, 1, 0);
        const turn = new Quaternion().setFromAxisAngle(upright, (rotation * Math.PI) / 180);
        const wanted = new Quaternion().setFromUnitVectors(upright, new Vector3(...up).normalize()).multiply(turn);
        near(wanted.angleTo(new Quaternion(...own.rotation)), 0, 5e-3);
      }
    }
    assert.equal(count, exported.settings.objects);
  }
});

test("maxObjects thins the woods, and spares a small set", () => {
  const huts = project.scatters.at(-1).name;
  const { files, settings } = project.export("scene", { maxObjects: 200 });
  const file = readGlb(files[0].bytes);
  assert.ok(settings.objects <= 200 && settings.objects > 190);
  assert.equal(objectsOf(file, huts).length, objectsOf(scene, huts).length);
  assert.equal(readGlb(project.export("scene", { maxObjects: 0 }).files[0].bytes).named("Objects"), undefined);
});

test("markers and pads are named nodes", () => {
  const [{ name, translation }] = scene.childrenOf("Markers");
  assert.deepEqual([name, translation[0], translation[2]], ["Spawn", 703, 1004]);
  near(translation[1], groundAt(703, 1004)[1], 1e-3);
  const [pad] = scene.childrenOf("Pads");
  assert.deepEqual([pad.name, pad.extras.width], ["Square", 80]);
  near(pad.translation[1], features.pads[0].position[1], 1e-3);
  near((2 * Math.asin(pad.rotation[1]) * 180) / Math.PI, features.pads[0].rotation, 1e-3);
});

test("each model is as tall as its kind, reaches below the ground, and faces outward", () => {
  for (const [kind, tall] of Object.entries({ broadleaf: 19, conifer: 25, bush: 4, rock: 2, standIn: 2 })) {
    for (const detail of ["near", "far"]) {
      const { positions, indices } = objectModel({ kind, detail });
      const ys = positions.filter((_, at) => at % 3 === 1);
      near(Math.max(...ys), tall, 0.1 * tall);
      assert.ok(Math.min(...ys) < 0);
      let volume = 0;
      for (let at = 0; at < indices.length; at += 3) {
        const [a, b, c] = [0, 1, 2].map((corner) => new Vector3().fromArray(positions, 3 * indices[at + corner]));
        volume += a.dot(b.cross(c)) / 6;
      }
      assert.ok(volume > 0.02 * tall ** 3, `${kind} holds ${volume} m³`);
    }
  }
  assert.throws(() => objectModel({ kind: "house" }), /kind must be one of/);
});

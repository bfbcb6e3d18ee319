// Materials, objects and masks in the exported files, read back with other libraries.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "fast-png";
import { unzipSync } from "fflate";
import { init, Project, planExport, readHeightmap, Terrain } from "terrasketch";
import { exrWords, fileNamed, joinedTiles } from "../exported.js";
import { filled, hills, largestGap, valuesOf } from "../files.js";
import { png } from "../helpers.js";

await init();

const ENGINES = ["unity", "unreal", "godot", "blender", "roblox"];
const namesOf = ({ files }) => files.map(({ name }) => name);
const pixelsOf = (exported, name) => decode(fileNamed(exported, name)).data;
const featuresOf = (exported) => JSON.parse(Buffer.from(fileNamed(exported, "features.json")));

function hilly(size, cellSize = 10) {
  const heightAt = (...place) => (cellSize * (2000 + hills(...place))) / 100;
  return Project.fromTerrain(filled(new Terrain({ width: size, height: size, cellSize }), heightAt));
}

/** Each material is a stripe from north to south, which fades into the next. */
function striped(size, names) {
  const project = hilly(size);
  const { extent } = project;
  const stripe = (index) => {
    const corners = [
      [index / names.length, -1],
      [2, -1],
      [2, 2],
      [index / names.length, 2],
    ];
    return { by: "outline", points: corners.map(([x, y]) => ({ x: x * extent, y: y * extent })), softness: 25 };
  };
  project.setMaterials(names.map((name, index) => ({ name, mask: index > 0 ? stripe(index) : undefined })));
  return project;
}

test("from 1 to 16 materials, every engine's weights are the project's, in its order", () => {
  for (const count of [1, 5, 16]) {
    const names = Array.from({ length: count }, (_, index) => `m${count - index}`);
    const weightsAt = (size) => {
      const project = striped(size, names);
      const bytes = project.materialWeights().splats;
      const length = 4 * size * size;
      const splats = valuesOf(bytes.length / length, 1, (index) => bytes.slice(index * length, (index + 1) * length));
      const at = (sample) => splats.flatMap((splat) => [...splat.subarray(4 * sample, 4 * sample + 4)]);
      return { project, splats, samples: Array.from({ length: size * size }, (_, sample) => at(sample)) };
    };

    const { project, splats, samples } = weightsAt(64);
    assert.equal(splats.length, Math.ceil(count / 4));
    assert.ok(samples.every((weights) => weights.slice(0, count).reduce((sum, weight) => sum + weight) === 255));
    assert.ok(samples.every((weights) => weights.slice(count).every((weight) => weight === 0)));
    for (const format of ["splat", "godot", "blender"]) {
      const exported = project.export(format);
      assert.equal(namesOf(exported).filter((name) => name.startsWith("splat")).length, splats.length);
      for (const [index, splat] of splats.entries()) assert.deepEqual(pixelsOf(exported, `splat${index}.png`), splat);
    }
    const godot = project.export("godot");
    const colors = pixelsOf(godot, "color.png").filter((_, index) => index % 4 < 3);
    assert.deepEqual(colors, pixelsOf(project.export("color"), "color.png"));
    const words = exrWords(fileNamed(godot, "control.exr")).data;
    assert.ok(new Float32Array(words.buffer).every(Number.isFinite));
    assert.equal(new Set(words.map((word) => word >>> 27)).size, count);
    for (const [sample, weights] of samples.entries()) {
      const [first, second] = weights.toSorted((one, other) => other - one);
      const base = words[sample] >>> 27;
      const overlay = (words[sample] >>> 22) & 31;
      assert.deepEqual([weights[base], overlay === base ? 0 : weights[overlay]], [first, second]);
    }

    const forUnreal = weightsAt(127);
    const unreal = forUnreal.project.export("unreal");
    for (const [index, name] of names.entries()) {
      const wanted = Uint8Array.from(forUnreal.samples, (weights) => weights[index]);
      assert.deepEqual(pixelsOf(unreal, `weight_${name}.png`), wanted);
    }
    const forUnity = weightsAt(65);
    const unity = forUnity.project.export("unity");
    for (const [index, splat] of forUnity.splats.entries()) {
      const nearest = (column) => [...splat.subarray(4 * Math.round((column * 64) / 63)).subarray(0, 4)];
      const northRow = pixelsOf(unity, `splat${index}.png`).subarray(0, 4 * 64);
      assert.deepEqual([...northRow], valuesOf(64, 1, nearest).flat());
    }
    for (const told of [unity.notes, unreal.steps.map(({ text }) => text)])
      assert.equal(told.join().includes(`${count} materials`), count > 8);
    for (const format of [...ENGINES, "splat"]) {
      const plan = planExport(project, format);
      const exported = project.export(format);
      assert.deepEqual(exported.settings.materials, names);
      assert.deepEqual(plan.files, namesOf(exported));
      assert.deepEqual(...[plan, exported].map(({ steps }) => steps.map(({ text }) => text)));
    }
  }
});

test("Roblox's colormap goes by a material's name, or else by its detail", () => {
  const project = striped(64, ["cracked lava", "wheat", "Air", "water", "ICE"]);
  project.updateMaterial("wheat", { detail: "grass" });
  project.updateMaterial("water", { detail: "water" });
  project.updateMaterial("ICE", { detail: "rock" });
  const exported = project.export("roblox");
  const pixels = pixelsOf(exported, "colormap.png");
  const found = [6, 19, 32, 44, 57].map((column) => String(pixels.subarray(3 * column, 3 * column + 3)));
  assert.deepEqual(found, ["232,156,74", "106,127,63", "102,92,59", "58,46,36", "129,194,224"]);
  assert.deepEqual(exported.settings.robloxMaterials, ["CrackedLava", "Grass", "Ground", "Mud", "Ice"]);
  assert.ok(exported.steps.some(({ text }) => text.includes("“cracked lava” is CrackedLava, wheat is Grass")));
});

test("any names give safe and distinct files, and stay text in the settings and the README", () => {
  const names = ["../../up", "a/b", "a\\b", "a b_3", "CON", "...", '"<b>&', "one\n9. Two\0\x1b[2J", "\u202egnp.exe"];
  names.push("Été", "straße", "STRASSE", "E\u0301te\u0301", "Ω", "𠮷".repeat(60), "demon height");
  const project = striped(127, names);
  const texture = png(2, 2, () => [200, 100, 50], { depth: 8, channels: 3 });
  for (const name of ["a/b", "a\\b", "demon height"]) project.updateMaterial(name, { texture, textureSize: 2.5 });
  for (const format of ENGINES) {
    const [{ bytes, name }] = project.export(format, { zip: true }).files;
    const zip = unzipSync(bytes);
    const files = Object.keys(zip);
    assert.deepEqual(files.slice(0, -2), planExport(project, format).files);
    assert.equal(new Set(files.map((file) => file.normalize("NFKD").toUpperCase())).size, files.length);
    for (const file of files) {
      assert.match(file, /^[a-z][\p{L}\p{N}_-]+\.\w+$/iu);
      assert.ok(Buffer.byteLength(file) < 200);
    }
    assert.doesNotMatch(Buffer.from(zip["README.txt"]).toString(), /[^\n\P{Cc}]|\u202e|^9\. Two/mu);
    const { materials, textures, weightFiles } = JSON.parse(Buffer.from(zip["settings.json"]));
    assert.deepEqual(materials, names);
    assert.deepEqual(textures[1], { material: "a\\b", file: "texture_a_b_3.png", tileSize: 2.5 });
    assert.deepEqual([...decode(zip[textures[1].file]).data.subarray(0, 3)], [200, 100, 50]);
    assert.match(readHeightmap(bytes, { name }).notes.join(), /(heightmap|displacement)\.\w+ was read/);
    if (format !== "unreal") continue;
    const middleOfStripe = (index) => Math.round(((index + 0.4) * 126) / names.length);
    assert.ok(weightFiles.every((file, index) => decode(zip[file]).data[middleOfStripe(index)] > 200));
  }
  assert.ok(!namesOf(project.export("unity", { maps: false })).some((name) => name.startsWith("texture")));
});

test("objects are the project's in each engine's axes, and the trees among them are also listed as before", () => {
  const name = 'big "rocks"\n石';
  for (const [format, size, cellSize] of [
    ["features", 65, 10],
    ["features", 33, 0.01],
    ["features", 33, 1000],
    ["unity", 65, 10],
    ["unreal", 127, 10],
    ["blender", 65, 10],
    ["roblox", 64, 10],
  ]) {
    const project = hilly(size, cellSize);
    project.updateScatter(0, { spacing: 2 * cellSize, mask: null });
    project.addScatter({ name: "hedge", kind: "bush", spacing: 6 * cellSize });
    project.addScatter({ name, kind: "rock", spacing: 4 * cellSize, scale: [0.01, 30], lean: 1 });
    project.addMarker({ name: "corner", x: 0, y: 0 });
    const { axes, markers, objects, trees } = featuresOf(project.export(format));
    const unit = { unreal: 100, roblox: 0.4 }[format] ?? 1;
    const inAxes = (east, south, up) => axes.map((axis) => ({ east, south, north: -south, up })[axis]);
    const corner = markers[0].position.with(axes.indexOf("up"), 0);
    const sense = ["unity", "unreal"].includes(format) ? 1 : -1;
    const wanted = project.scatters.flatMap((set) => {
      const numbers = project.objectsOf(set.id);
      return Array.from({ length: numbers.length / 8 }, (_, index) => [
        set,
        ...numbers.subarray(8 * index).slice(0, 8),
      ]);
    });
    assert.equal(objects.length, wanted.length);
    for (const [index, [set, x, y, height, scale, rotation, east, south, kind]] of wanted.entries()) {
      const found = objects[index];
      const position = inAxes(x, y, height).map((part, axis) => corner[axis] + unit * part);
      assert.ok(
        largestGap(found.position, position) <= Math.min(6e-4, 1e-3 * cellSize),
        `${format}: ${found.position}`,
      );
      assert.deepEqual(
        [found.name, found.kind, found.rotation],
        [set.name, ["broadleaf", "conifer", "bush", "rock"][kind], sense * rotation + 0],
      );
      assert.ok(Math.abs(found.scale - scale) < 1e-4);
      assert.equal("up" in found, set.name === name);
      if (found.up) assert.ok(largestGap(found.up, inAxes(east, south, Math.sqrt(1 - east ** 2 - south ** 2))) < 1e-4);
    }
    const plants = objects.filter(({ kind }) => kind !== "rock");
    assert.ok(plants.length > 50 && objects.length > plants.length + 20);
    assert.equal(trees.length, plants.length);
    for (const [index, { kind, position, rotation, scale }] of plants.entries()) {
      const { height, ...rest } = trees[index];
      assert.deepEqual(rest, { kind: kind === "bush" ? "shrub" : kind, position, rotation });
      assert.ok(Math.abs(height / unit - scale * { broadleaf: 19, conifer: 25, bush: 4 }[kind]) < 2e-3);
    }
  }
  const bare = hilly(33);
  bare.removeScatter(0);
  const { objects, trees } = featuresOf(bare.export("features"));
  assert.deepEqual([objects, trees], [[], []]);
});

test("a cropped symmetric map has every road, pad, marker and object twice, in each engine's axes", () => {
  const project = hilly(81);
  project.crop({ x: 100, y: 60, width: 640, height: 640 });
  project.update({ symmetry: "rotate2" });
  project.addMarker({ name: "Spawn", x: 100, y: 150 });
  project.addLayer({ name: "Base", operation: "pad", parameters: { x: 120, y: 400, width: 60, rotation: 30 } });
  const points = [60, 200].map((x) => ({ x, y: x / 2 }));
  project.addLayer({ name: "Lane", operation: "path", parameters: { points } });
  project.addScatter({ name: "rocks", kind: "rock", spacing: 40 });
  project.addMarker({ name: "Middle", x: 320, y: 320 });
  for (const format of ENGINES) {
    const { axes, markers, pads, roads, objects } = featuresOf(project.export(format));
    const placesOf = (list, wanted) =>
      list.filter(({ name }) => name === wanted).map(({ position, points }) => position ?? points[0]);
    const [middle] = placesOf(markers, "Middle");
    const turned = (place) => place.map((part, axis) => (axes[axis] === "up" ? part : 2 * middle[axis] - part));
    const pairs = [placesOf(markers, "Spawn"), placesOf(pads, "Base"), placesOf(roads, "Lane")];
    assert.ok(pairs.every(({ length }) => length === 2) && placesOf(objects, "rocks").length > 50, format);
    const tolerance = format === "unreal" ? 5 : 0.05;
    for (const places of [...pairs, placesOf(objects, "rocks")]) {
      const hasCopy = (place) => places.some((other) => largestGap(turned(place), other) < tolerance);
      assert.ok(places.every(hasCopy), `${format}: ${places[0]}`);
    }
  }
});

function assertShows(exported, weights) {
  assert.ok(weights.some((weight) => weight > 0.9) && weights.some((weight) => weight < 0.1));
  const shades = Float32Array.from(joinedTiles(exported, "mask").data, (value) => value / 65535);
  assert.equal(shades.length, weights.length);
  assert.ok(largestGap(shades, weights) < 0.51 / 65535);
}

function paint(project, brush, x, y) {
  const stroke = project.beginStroke({ radius: 120, strength: 1, ...brush });
  stroke.moveTo({ x, y });
  stroke.moveTo({ x: x + 60, y });
  stroke.end();
}

test("any mask exports as its weights, at any size and in tiles", async () => {
  const project = hilly(81);
  project.crop({ x: 100, y: 60, width: 640, height: 480 });
  project.update({ symmetry: "mirrorX" });
  const slope = { by: "slope", min: 4, softness: 1, scale: 40 };
  project.setMask("steep", slope);
  paint(project, { brush: "mask", maskName: "steep" }, 150, 200);
  const ramp = Float32Array.from(valuesOf(65, 49, (_, row) => row / 48));
  project.setMask("picture", ramp);
  const named = (name) => ({ by: "mask", name });
  const grass = { by: "material", name: "grass" };
  project.setMaterials([{ name: "grass" }, { name: "rock", mask: slope }]);
  for (const mask of [slope, named("steep"), project.masks[1].mask, { all: [grass, named("picture")], blur: 15 }]) {
    assertShows(project.export("mask", { mask }), project.maskWeights(mask));
    assertShows(project.export("mask", { mask, size: 65, tiles: 2 }), project.maskWeights(mask, { size: 129 }));
  }
  assertShows(await project.exportAsync("mask", { mask: named("picture") }), project.maskWeights(named("picture")));
  const terrain = hilly(65).build();
  assertShows(terrain.export("mask", { mask: slope }), Project.fromTerrain(terrain).maskWeights(slope));

  const onProgress = () => assert.fail("it began to build");
  await assert.rejects(project.exportAsync("mask", { mask: named("gone"), size: 4097, onProgress }), /mask "gone"/);
  assert.throws(() => planExport(project, "mask", { mask: named("gone") }), /mask "gone"/);
  const unchosen = project.export("mask");
  assert.match(unchosen.notes.join(), /No mask was chosen/);
  assert.ok(pixelsOf(unchosen, "mask.png").every((shade) => shade === 65535));
  assert.throws(() => project.export("slope", { mask: slope }), /parameter "mask"/);
  for (const mask of [ramp, { not: ramp }]) assert.throws(() => project.export("mask", { mask }), /setMask/);
  assert.throws(() => terrain.export("mask", { mask: named("steep") }), /mask "steep"/);
  assert.throws(() => terrain.export("mask", { layer: 1 }), /no layers/);
  project.dispose();
});

test("a layer's or a group's mask exports as it acts: on the land beneath it, with its strokes", () => {
  for (const isGroup of [false, true]) {
    const project = hilly(81);
    const { min, max } = project.build().range();
    const mask = { by: "height", min: (min + max) / 2, softness: 10 };
    const group = isGroup ? project.addGroup({ mask }) : 0;
    const level = { operation: "clamp", parameters: { min: -2, max: -1 }, mask: isGroup ? undefined : mask };
    const id = project.addLayer(level, { group });
    const layer = group || id;
    paint(project, { brush: "mask", layer }, 300, 300);
    project.crop({ x: 100, y: 60, width: 640, height: 480 });
    const after = project.build().heights.slice();
    const exported = project.export("mask", { layer });
    project.updateLayer(layer, { visible: false });
    const shares = project.build().heights.map((before, sample) => (before - after[sample]) / (before + 1));
    const shades = Float32Array.from(pixelsOf(exported, "mask.png"), (value) => value / 65535);
    assert.ok(shades.includes(0) && shades.includes(1) && largestGap(shades, shares) < 1e-4);
    assert.throws(() => project.export("mask", { layer }), /layer must be the id of a visible layer/);
  }
});

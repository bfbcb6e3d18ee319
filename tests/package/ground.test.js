// Masks, materials and objects as JavaScript gives and gets them. Their rules are tested in the crate.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Project, splatChannels } from "terrasketch";
import { draw, png } from "../helpers.js";

await init();

const rgb = (valueAt) => png(8, 6, valueAt, { depth: 8, channels: 3 });
const checks = rgb((column) => (column < 4 ? [200, 100, 0] : [100, 0, 200]));

test("a texture gives its material a color, and lasts through undo, a command and a file", () => {
  const project = new Project({ size: 17 });
  const copy = new Project({ size: 17 });
  project.addEventListener("change", ({ command }) => command && copy.apply(JSON.stringify(command)));
  project.setMaterials([{ name: "soil", color: "#123" }]);
  project.updateMaterial("soil", { texture: Buffer.from(checks) });
  project.undo();
  assert.deepEqual([project.materials[0].color, project.materials[0].texture], ["#112233", undefined]);
  project.redo();
  project.setMaterials([{ name: "bed" }, ...project.materials]);
  for (const each of [project, copy, Project.open(project.save())]) {
    const { color, texture } = each.materials[1];
    const pixels = each.refreshNow().texture(texture.asset);
    assert.deepEqual([color, pixels.length, ...pixels.subarray(0, 4)], ["#963264", 4 * 512 ** 2, 200, 100, 0, 255]);
  }
});

test("a damaged texture or splat map is refused by its cause, and nothing is lost", () => {
  const project = new Project({ size: 17 });
  project.updateMaterial("rock", { texture: checks });
  const before = project.materials;
  for (const [bytes, cause] of [
    [checks.subarray(0, 60), "the PNG file is cut short"],
    [new Uint8Array(0), "the file is empty"],
    [new TextEncoder().encode("<svg/>"), "it is not a PNG, JPEG, BMP or WebP file"],
  ]) {
    const message = `cannot read the texture: ${cause}`;
    assert.throws(() => project.updateMaterial("rock", { texture: bytes }), { message });
    assert.throws(() => project.importPaint([checks, bytes]), { message: `cannot read splat map 2: ${cause}` });
  }
  assert.throws(() => project.updateMaterial("rock", { texture: "rock.png" }), /texture must be the bytes of a PNG/);
  assert.throws(() => project.importPaint([checks, checks, checks]), /9 channels, and the project has 8 materials/);
  assert.deepEqual(project.materials, before);
  assert.deepEqual([project.undo(), project.undo()], [true, false]);
});

test("exported splat maps come back as paint exactly, and stay on their ground through a crop", () => {
  const source = Project.fromPreset("alpine", { size: 65 });
  const project = new Project({ size: 65, extent: 640 });
  const bare = project.materialWeights().splats;
  project.importPaint(source.export("splat").files.map(({ bytes }) => bytes));
  const { splats } = source.materialWeights();
  assert.deepEqual(project.materialWeights().splats, splats);
  project.crop({ x: 100, y: 200, width: 300, height: 300 });
  const first = 4 * (20 * 65 + 10);
  assert.deepEqual(project.materialWeights().splats.subarray(0, 4 * 31), splats.subarray(first, first + 4 * 31));
  project.undo();
  project.clearPaint();
  assert.deepEqual([project.materialWeights().splats, project.hasOwnMaterials], [bare, false]);
});

test("a splat map's channels can be named, and an opaque alpha is none", () => {
  const opaque = png(2, 2, () => [51, 0, 204, 255], { depth: 8, channels: 4 });
  const grey = png(2, 2, () => 9);
  assert.deepEqual([splatChannels(opaque), splatChannels(grey)], [3, 1]);
  const project = new Project({ size: 2 });
  project.importPaint([opaque], { materials: ["dirt", null, "forest"] });
  assert.deepEqual([...project.materialWeights().splats.subarray(0, 4)], [0, 204, 0, 51]);
});

test("an array of weights serves as any mask", () => {
  const project = new Project({ size: 11, extent: 100 });
  const west = Float32Array.from({ length: 121 }, (_, cell) => Number(cell % 11 < 5));
  project.setMask("west", west);
  project.setMaterials([{ name: "soil" }, { name: "wheat", mask: west }]);
  const id = project.addScatter({ spacing: 3, mask: { not: west } });
  for (const mask of [west, { by: "mask", name: "west" }, { by: "material", name: "wheat" }]) {
    assert.deepEqual(project.maskWeights(mask), west);
  }
  const eastings = project.objectsOf(id).filter((_, index) => index % 8 === 0);
  assert.ok(eastings.length > 400 && Math.min(...eastings) > 40);
  assert.equal(project.maskWeights(west, { size: 21 }).length, 441);
  assert.throws(() => project.setMask("west", west.subarray(1)), /length of mask must be 11 × 11/);
  assert.throws(() => project.maskWeights(west.map((weight) => 2 * weight)), /every weight must be from 0 to 1/);
});

test("a worker builds named masks, symmetry and locks as this thread does", async () => {
  const project = Project.fromPreset("hills", { size: 65 });
  await project.refresh();
  const points = [900, 2100, 1300].map((x, index) => ({ x, y: 700 + 800 * index }));
  project.setMask("low", { by: "height", max: 250, softness: 50 });
  project.addLayer({ operation: "terrace", mask: { by: "mask", name: "low" } });
  project.update({ symmetry: "mirrorX" });
  const lock = project.addLock({ points });
  draw(project, { brush: "mask", maskName: "low", radius: 900 }, [2500, 2500]);
  project.reseed(5);
  assert.deepEqual((await project.buildAsync()).heights.slice(), project.build().heights.slice());
  const inside = { x: 1400, y: 1500 };
  const [copy] = project.copiesOf(inside);
  assert.deepEqual(
    [copy, project.lockAt(copy), project.lockAt({ x: 0, y: 0 })],
    [{ x: 3600, y: 1500 }, lock, undefined],
  );
  project.dispose();
});

test("a slider's drag on a material, a mask, a set or the holes is one undo step", () => {
  const project = new Project({ size: 9 });
  project.setMask("steep", null);
  const edits = [
    (mask, options) => project.updateMaterial("rock", { mask }, options),
    (mask, options) => project.setMask("steep", mask, options),
    (mask, options) => project.updateScatter(0, { mask }, options),
    (mask, options) => project.setHoles(mask, options),
  ];
  const contents = () => [project.materials, project.masks, project.scatters, project.holes];
  for (const edit of edits) {
    const before = contents();
    for (const min of [10, 20, 30]) edit({ by: "slope", min }, { amend: min > 10 });
    assert.notDeepEqual(contents(), before);
    project.undo();
    assert.deepEqual(contents(), before);
  }
});

test("a layer's mask is previewed on the land beneath it, for as long as that stays as it is", async () => {
  const project = new Project({ size: 65 });
  const lift = (min) => ({ operation: "clamp", parameters: { min, max: 1000 } });
  const low = { by: "height", max: 50, softness: 0 };
  const first = project.addLayer(lift(10));
  const layer = project.addLayer({ ...lift(100), mask: low });
  const weights = () =>
    [project.maskOf(layer), project.previewMask(low, { layer })].map((picture) => picture.weights[70]);
  project.refreshNow();
  assert.deepEqual(weights(), [0, 0]);
  await project.refreshBeneath(layer);
  assert.deepEqual(weights(), [1, 1]);
  project.updateLayer(first, { parameters: { min: 60 } });
  project.refreshNow();
  assert.deepEqual(weights(), [0, 0]);
  project.dispose();
});

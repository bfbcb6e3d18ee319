import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Project } from "terrasketch";

await init();

const TREES = 0;
const WHOLE = { x: 0, y: 0, width: 1280, height: 1280 };

async function wooded(...layers) {
  const project = new Project({ size: 129, extent: 1280, seaLevel: -100, woodland: 1, rainfall: 0 });
  for (const layer of layers) project.addLayer(layer);
  await project.refresh();
  return project;
}

/** Every tree's place, and the weights of sand and dirt at the map's middle. */
function look(project) {
  const survey = project.surface.survey();
  const numbers = [...survey.objects(TREES, WHOLE)];
  const trees = Array.from({ length: numbers.length / 8 }, (_, tree) => numbers.slice(8 * tree, 8 * tree + 2));
  const weights = survey.texels({ column: 64, row: 64, width: 1, height: 1 }).subarray(8);
  const { sand, dirt } = Object.fromEntries(project.materials.map(({ name }, index) => [name, weights[index]]));
  survey.dispose();
  return { trees, sand, dirt };
}

const within = (trees, radius) => trees.filter(([x, y]) => Math.hypot(x - 640, y - 640) < radius).length;

test("paint covers the ground and clears its trees, and erasing or undoing brings the same ones back", async () => {
  const project = await wooded();
  const paint = (settings) => {
    const stroke = project.beginStroke({ brush: "material", strength: 1, falloff: 0.1, ...settings });
    stroke.moveTo({ x: 640, y: 640, time: 0 });
    stroke.end();
    return look(project);
  };
  const wild = look(project);
  const sandy = paint({ material: "sand", radius: 150 });
  assert.deepEqual([wild.sand, within(wild.trees, 110) > 300, sandy.sand, within(sandy.trees, 110)], [0, true, 255, 0]);
  assert.deepEqual(paint({ invert: true, radius: 300 }), wild);
  project.undo();
  assert.deepEqual(look(project), sandy);
  project.dispose();
});

test("a project's road is dirt, with no tree on it", async () => {
  const points = [0, 1280].map((x) => ({ x, y: 640 }));
  const project = await wooded({ operation: "path", parameters: { points, width: 20 } });
  const { trees, dirt } = look(project);
  const nearest = trees.reduce((least, [, y]) => Math.min(least, Math.abs(y - 640)), Infinity);
  assert.ok(dirt === 255 && nearest >= 14 && nearest < 25, `${dirt}, ${nearest}`);
  project.dispose();
});

test("a surface gives its normal, and copies a rectangle to a host's array", async () => {
  const project = await wooded({ operation: "hill", parameters: { x: 640, y: 640, radius: 500, height: 200 } });
  const { surface } = project;
  const { normal, slope } = surface.probe(740, 500);
  assert.ok(normal[0] > 0.1 && normal[2] < -0.1 && Math.abs(Math.hypot(...normal) - 1) < 1e-6);
  assert.ok(Math.abs(Math.cos((slope * Math.PI) / 180) - normal[1]) < 1e-5);
  const copy = new Float32Array(129 * 129);
  surface.copyTo(copy, { column: 64, row: 64, width: 1, height: 1 });
  assert.deepEqual([copy[64 * 129 + 64], copy.filter(Boolean).length], [200, 1]);
  project.dispose();
});

test("a survey refuses what lies off the map", async () => {
  const project = await wooded();
  const survey = project.surface.survey();
  const area = { column: 0, row: 0, width: 129, height: 1 };
  assert.throws(() => survey.texels({ ...area, column: 1 }), /rectangle must be inside the color map/);
  assert.throws(() => survey.texels({ ...area, row: -1 }), /rectangle must be inside the color map/);
  assert.throws(() => survey.texels(area, 0), /stride must be a whole number from 1 to 128/);
  assert.throws(() => survey.objects(16, WHOLE), /id must be .*, but is 16/);
  survey.dispose();
  assert.throws(() => survey.objects(TREES, WHOLE), /Survey has been disposed/);
  project.dispose();
});

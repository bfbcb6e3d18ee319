import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Project, Terrain } from "terrasketch";
import { filled, hills, largestGap, madeByGdal, valuesOf } from "../files.js";
import { heightsOf } from "../helpers.js";
import { placedIn, read } from "../surveys.js";

await init();

const image = filled(new Terrain({ width: 41, height: 21, cellSize: 10 }), hills);

/** Level at 100 m, with 10 m between samples. */
function inlaid(parameters) {
  const project = Project.fromHeights(new Float32Array(101 * 101).fill(100), { width: 101, height: 101, cellSize: 10 });
  project.addLayer({ operation: "inlay", parameters: { image, ...parameters } });
  return project;
}

const near = (terrain, x, y, wanted) =>
  assert.ok(Math.abs(terrain.heightAt(x, y) - wanted) < 0.01, `${terrain.heightAt(x, y)} is not ${wanted}`);

test("an inlay has its true size and heights, wherever it is moved, turned and scaled", () => {
  const hard = inlaid({ feather: 0 }).build();
  const within = (column, row) => Math.abs(column - 50) <= 20 && Math.abs(row - 50) <= 10;
  assert.ok(
    largestGap(
      hard.heights,
      valuesOf(101, 101, (column, row) => (within(column, row) ? hills(column - 30, row - 40) : 100)),
    ) < 0.001,
  );
  near(inlaid({ x: 300, y: 400, rotation: 90 }).build(), 330, 500, hills(30, 7));
  assert.deepEqual(inlaid({}).layers[1].corners[1], { x: 700, y: 400 });
  near(inlaid({ radius: 400, lift: -50 }).build(), 700, 440, hills(30, 7) - 50);
  const own = hills(20, 10);
  const share = own / image.range().max;
  const modes = { add: 100 + own, subtract: 100 - own, multiply: 100 * share, divide: 100 / share, min: 100, max: own };
  for (const [blendMode, wanted] of Object.entries(modes)) near(inlaid({ blendMode }).build(), 500, 500, wanted);
});

test("its feathered edge meets the land with no step, and it can come down to that", () => {
  const terrain = inlaid({ feather: 0.8 }).build({ size: 1001 });
  near(terrain, 500, 400, 100);
  assert.ok(terrain.heightAt(500, 401) - 100 < 0.5);
  const seated = inlaid({ feather: 0, meetsGround: true }).build();
  const sides = [
    [300, 700].flatMap((x) => valuesOf(1, 21, (_, row) => [x, 400 + 10 * row])),
    [400, 600].flatMap((y) => valuesOf(41, 1, (column) => [300 + 10 * column, y])),
  ];
  const means = sides.map(
    (places) => places.reduce((sum, place) => sum + seated.heightAt(...place), 0) / places.length,
  );
  assert.ok(Math.abs((means[0] + means[1]) / 2 - 100) < 1, `${means}`);
});

test("a heightmap of another shape is fitted, and not stretched", () => {
  const project = new Project({ size: 81, extent: 800 });
  project.addLayer({ terrain: image });
  const terrain = project.build();
  near(terrain, 600, 340, hills(30, 7));
  near(terrain, 400, 100, 0);
  const wide = new Project({ size: 81, aspect: 2 });
  wide.addLayer({ terrain: image });
  assert.deepEqual([project.layers[0].operation, wide.layers[0].kind], ["inlay", "import"]);
});

test("it stays put through a crop, a new extent and saving, goes beneath roads, and clears the erosion under it", () => {
  const project = new Project({ size: 101, extent: 1000 });
  project.addLayer({ operation: "noise" });
  project.addLayer({ operation: "rivers" });
  project.addLayer({ operation: "pad", parameters: { x: 80, y: 80, width: 40 } });
  assert.ok(project.build().channel("flow")[50 * 101 + 50] > 0);
  const id = project.addLayer({ operation: "inlay", parameters: { image } });
  assert.deepEqual([project.layers[2].id, project.build().channel("flow")[50 * 101 + 50]], [id, 0]);
  project.updateLayer(id, { parameters: { x: 600 } });
  assert.deepEqual(project.refreshNow().heights, heightsOf(project));
  project.crop({ x: 200, y: -100, width: 900, height: 900 });
  near(Project.open(project.save({ heights: false })).build(), 400, 600, hills(20, 10));
  project.update({ extent: 1800 });
  near(project.build(), 800, 1200, 2 * hills(20, 10));
});

test("a survey lands where it belongs on a map that knows its place, even from another system", () => {
  const source = placedIn("EPSG:32633", [3e5, 5.6e6], 30, "-ot", "Float32");
  const project = Project.fromTerrain(Terrain.from(read(source)));
  const before = project.build();
  for (const box of [
    [12.19, 50.51, 12.205, 50.5145],
    [12.192, 50.509, 12.199, 50.5165],
  ]) {
    const part = madeByGdal(
      "gdalwarp",
      source,
      "b.tif",
      "-t_srs",
      "EPSG:4326",
      "-r",
      "cubic",
      "-te",
      ...box,
      "-ts",
      90,
      90,
    );
    const id = project.addLayer({ operation: "inlay", parameters: { image: Terrain.from(read(part)), lift: 0 } });
    const { x, y, rotation } = project.layers.at(-1).parameters;
    assert.ok(Math.abs(Math.abs(rotation) - 2.17) < 0.05, `${rotation}°`);
    const after = project.build();
    for (const aside of [-100, 0, 100])
      assert.ok(Math.abs(after.heightAt(x + aside, y + aside) - before.heightAt(x + aside, y + aside)) < 1);
    project.removeLayer(id);
  }
});

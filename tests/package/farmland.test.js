// Parcels, and the materials that regions bring where they meet water, snow and an export.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Project } from "terrasketch";
import { newScatter, SCATTER_STARTERS } from "../../dist/package/studio/panels/ground/starters.js";

await init();

const SIZE = 129;
const mean = (weights) => weights.reduce((sum, weight) => sum + weight) / weights.length;
const square = (from, to) => [from, to].flatMap((y, row) => (row ? [to, from] : [from, to]).map((x) => ({ x, y })));

/** From 0 to 255, for each sample. */
function weightsOf(project, name) {
  const index = project.materials.findIndex((material) => material.name === name);
  const splat = project
    .materialWeights()
    .splats.subarray(4 * SIZE * SIZE * (index >> 2), 4 * SIZE * SIZE * ((index >> 2) + 1));
  return splat.filter((_, at) => at % 4 === index % 4);
}

test("parcels take their share, leave gaps of their width at any size, and stay put in a crop", () => {
  const project = new Project({ size: 257, extent: 2560 });
  const parcels = (settings, size) => project.maskWeights({ by: "parcels", size: 100, ...settings }, { size });
  for (const coverage of [0, 0.3, 1]) assert.ok(Math.abs(mean(parcels({ coverage })) - coverage) < 0.05);
  // A field of 75 by 140 m loses 8% to gaps of 4 m, and the farms' borders take a little more.
  for (const size of [129, 513]) {
    const gaps = 1 - mean(parcels({ coverage: 1, gap: 4 }, size));
    assert.ok(gaps > 0.075 && gaps < 0.105, `${gaps} at ${size}`);
  }
  // The map holds 620 whole fields, and the borders cut many of them in two.
  const count = new Set(parcels({ coverage: 1, varied: true })).size;
  assert.ok(count > 620 && count < 1300, `${count} parcels`);

  const whole = parcels({ gap: 8 });
  project.crop({ x: 1280, y: 1280, width: 1280, height: 1280 });
  const moved = (weight, at) =>
    Math.abs(weight - whole[(128 + Math.floor(at / SIZE)) * 257 + 128 + (at % SIZE)]) > 1e-3;
  assert.equal(parcels({ gap: 8 }).filter(moved).length, 0);
});

test("no field lies under a lake or the sea, and the materials of regions draw no warning from Unreal", () => {
  const project = new Project({ size: SIZE, extent: 4000, seaLevel: 20 });
  project.addRegion({ landscape: "farmland", outline: square(800, 3200) });
  project.addLayer({ operation: "lake", parameters: { x: 2000, y: 2000, outline: square(1600, 2400) } });
  const land = project.build();
  const [levels, heights] = [land.channel("waterLevel"), land.heights.slice()];
  const fields = weightsOf(project, "fields");
  const flooded = fields.filter((_, at) => levels[at] > heights[at] + 1);
  assert.ok(flooded.length > 2000 && mean(flooded) < 2 && mean(fields) > 60, `${mean(flooded)} of ${mean(fields)}`);
  const { notes, steps } = project.export("unreal");
  assert.deepEqual(notes, []);
  assert.match(JSON.stringify(steps), /9 materials.*Shared: Wrap/);
});

test("hedgerows stand between the farmland's own fields", () => {
  const project = new Project({ size: SIZE, extent: 1000 });
  project.addRegion({ landscape: "farmland", outline: square(0, 1000) });
  project.build();
  const starter = SCATTER_STARTERS.find(({ name }) => name === "hedgerows");
  const hedged = project.maskWeights(newScatter(starter, project).mask);
  const beneath = weightsOf(project, "fields").filter((_, at) => hedged[at] > 0.9);
  assert.ok(beneath.length > 200 && mean(beneath) < 50, `${mean(beneath)} under ${beneath.length}`);
});

test("an alpine region on a green map shows the snow that its layer lays", () => {
  const project = new Project({ size: SIZE, extent: 10_000 });
  project.addRegion({ landscape: "alpine", outline: square(500, 9500) });
  const snow = project.layers.flatMap(({ layers = [] }) => layers).find(({ operation }) => operation === "snow");
  project.updateLayer(snow.id, { parameters: { snowLine: 600, depth: 4 } });
  const lying = project.maskWeights({ by: "theme", cover: "snow" });
  const rock = weightsOf(project, "bare rock").filter((_, at) => lying[at] > 0.9);
  assert.ok(rock.length > 500 && mean(rock) < 5, `${mean(rock)} on ${rock.length}`);
});

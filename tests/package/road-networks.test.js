// Random networks of roads, pads, rivers and lakes, as they are in a project's exported heights.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init } from "terrasketch";
import { network } from "../networks.js";
import { rounds } from "../random.js";
import { unwarnedFaults, worksFaults } from "../roads.js";
import { exportedWater } from "../water.js";
import { addRiver, plain } from "../wet-maps.js";

await init();

test("networks that are drawn anywhere keep every rule, or a warning names the place", () => {
  for (let seed = 0; seed < rounds(8); seed++) {
    const { project, story } = network(seed, 257, false);
    assert.deepEqual(unwarnedFaults(project), [], story);
    project.dispose();
  }
});

test("routed networks keep every rule, and nine in ten have no warning and no refusal", () => {
  const warned = [];
  for (let seed = 0; seed < rounds(10); seed++) {
    const { project, refusals, story } = network(seed, 257, true);
    assert.deepEqual(unwarnedFaults(project), [], story);
    const told = [...project.warnings.filter(({ place }) => place).map(({ message }) => message), ...refusals];
    if (told.length > 0) warned.push(`${story}: ${told[0]}`);
    project.dispose();
  }
  assert.ok(warned.length <= rounds(1), warned.join("\n"));
});

test("the rules' checker finds each kind of fault", () => {
  const project = plain();
  addRiver(project, "River", [200, 2000], [3800, 2000]);
  const points = [500, 3500].map((y) => ({ x: 2000, y }));
  project.addLayer({ operation: "path", name: "Road", parameters: { points, width: 20 } });
  project.addLayer({ operation: "pad", parameters: { x: 3000, y: 1000, width: 100 } });
  const kindsAfter = (x, y, spoil) => {
    const map = exportedWater(project);
    spoil(map, Math.round(y / map.cellSize) * map.width + Math.round(x / map.cellSize));
    return [...new Set(worksFaults(map, { Road: 0.15 }).map(({ kind }) => kind))];
  };
  const lift = ({ heights }, sample) => heights.set([heights[sample] + 30], sample);
  const dam = ({ heights }, sample) => heights.fill(heights[sample] + 30, sample - 3, sample + 3);
  const flood = ({ heights, levels }, sample) => levels.set([heights[sample] + 1], sample);
  assert.deepEqual(kindsAfter(100, 100, lift), []);
  assert.deepEqual(kindsAfter(2000, 1000, lift), ["steep"]);
  assert.deepEqual(kindsAfter(2000, 1000, flood), ["under water"]);
  assert.deepEqual(kindsAfter(3000, 1000, lift), ["off level"]);
  assert.deepEqual(kindsAfter(2000, 2000, dam), ["dams"]);
});

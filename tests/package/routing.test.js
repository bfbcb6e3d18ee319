// Roads that find their own way.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Project } from "terrasketch";
import { featuresOf } from "../helpers.js";
import { addRouted } from "../networks.js";
import { drive, spanAt, worksFaults } from "../roads.js";
import { apart, exportedWater, isInside, lengthOf, nearestOn } from "../water.js";
import { addRiver, plain } from "../wet-maps.js";

await init();

const spannedLength = ({ points, spans }) =>
  spans.reduce((sum, { from, to }) => sum + lengthOf(points.slice(from, to + 1)), 0);

/** That of the circle through three points. */
function radiusOf(before, own, after) {
  const twiceArea = (own[0] - before[0]) * (after[2] - before[2]) - (own[2] - before[2]) * (after[0] - before[0]);
  return (apart(before, own) * apart(own, after) * apart(before, after)) / Math.abs(2 * twiceArea);
}

function mountain() {
  const project = plain();
  project.addLayer({ operation: "hill", parameters: { x: 2000, y: 2000, radius: 1200, height: 350 } });
  return project;
}

test("a road from a valley floor to a high pass has no deep earthworks, and few spans", () => {
  const project = Project.fromPreset("alpine", { size: 513 });
  const bare = exportedWater(project);
  const [from, to] = [
    { x: 4700, y: 5000 },
    { x: 1400, y: 7900 },
  ];
  assert.ok(bare.groundAt(to.x, to.y) - bare.groundAt(from.x, from.y) > 800);
  const id = addRouted(project, from, to, { maxGrade: 0.1, width: 20 });
  const map = exportedWater(project);
  const [road] = map.roads;
  assert.deepEqual([worksFaults(map, { Path: 0.1 }), project.warnings], [[], []]);
  const fills = drive(map, road).flatMap(({ x, y, height, span }) => (span ? [] : [height - bare.groundAt(x, y)]));
  const [cut, fill] = [-Math.min(...fills), Math.max(...fills)];
  assert.ok(cut < 15 && fill < 15, `${cut}, ${fill}`);
  // The grid holds it 55 m wide, so on a steep hillside its edges lie far deeper than its middle.
  const deepest = map.heights.reduce(
    (most, height, sample) => Math.max(most, Math.abs(height - bare.heights[sample])),
    0,
  );
  assert.ok(deepest < 70, `its banks move the ground by ${deepest} m`);
  assert.ok(spannedLength(road) < 0.1 * lengthOf(road.points));
  const { deepestCut, highestFill } = project.measureLayer(id);
  assert.ok(Math.abs(deepestCut - cut) < 1.5 && Math.abs(highestFill - fill) < 1.5, `${deepestCut}, ${highestFill}`);
});

test("a road climbs by bends within its turning radius, between the very places that it was given", async () => {
  const project = mountain();
  const routing = { from: { x: 500, y: 2000 }, to: { x: 2000, y: 2000 }, maxGrade: 0.08, turnRadius: 60, width: 20 };
  const points = project.route(routing);
  assert.deepEqual([points[0], points.at(-1)], [routing.from, routing.to]);
  assert.deepEqual(await project.routeAsync(routing), points);
  project.addLayer({ operation: "path", parameters: { points, maxGrade: 0.08, width: 20 } });
  const line = featuresOf(project).roads[0].points;
  assert.ok(lengthOf(line) > 330 / 0.08 && lengthOf(line) < 2 * (330 / 0.08), `${lengthOf(line)}`);
  assert.ok(Math.min(...line.slice(2).map((after, index) => radiusOf(line[index], line[index + 1], after))) > 57);
  assert.deepEqual(project.warnings, []);
  project.dispose();
});

test("a road crosses a river where it is narrow, and goes round a lake", () => {
  const project = plain();
  addRiver(
    project,
    "River",
    [100, 1000, 300],
    [1300, 1000, 300],
    [1700, 1000, 20],
    [2100, 1000, 300],
    [3900, 1000, 300],
  );
  const outline = [0, 1, 2, 3, 4, 5].map((turn) => ({
    x: 2200 + 400 * Math.cos(turn),
    y: 2600 + 400 * Math.sin(turn),
  }));
  project.addLayer({ operation: "lake", parameters: { x: 2200, y: 2600, outline, outlet: false } });
  addRouted(project, { x: 2200, y: 300 }, { x: 2200, y: 3600 }, { width: 20 });
  const { roads, lakes } = featuresOf(project);
  const [{ points, spans }] = roads;
  assert.equal(spans.length, 1);
  assert.ok(Math.abs(points[spans[0].from][0] - 1700) < 150 && spannedLength(roads[0]) < 200);
  assert.ok(!points.some((point) => isInside(lakes[0].outline, point)));
});

test("a road joins one that is there, shares its bridge, and can be routed again without itself", () => {
  const project = plain();
  addRiver(project, "River", [2000, 100], [2000, 3900]);
  const points = [200, 3800].map((x) => ({ x, y: 2000 }));
  const first = project.addLayer({ operation: "path", parameters: { points, width: 20 } });
  const ends = { from: { x: 400, y: 1700 }, to: { x: 3600, y: 2300 }, width: 20 };
  addRouted(project, ends.from, ends.to, ends);
  const [old, joined] = featuresOf(project).roads;
  const isShared = (point) => nearestOn(old.points, point).away < 3;
  assert.ok(joined.points.filter(isShared).length > 0.5 * joined.points.length);
  assert.ok(joined.points.every((point, index) => !spanAt(joined, index) || isShared(point)));
  project.removeLayer(project.layers.at(-1).id);
  assert.ok(project.route({ ...ends, without: first }).length < project.route(ends).length);
});

test("a place that cannot be reached gets an error that says why", () => {
  const project = mountain();
  const from = { x: 200, y: 200 };
  const refusal = (routing, words) => assert.throws(() => project.route({ from, ...routing }), words);
  refusal({ to: { x: 2000, y: 2000 }, maxGrade: 0.001 }, /would need 3\d\d km to climb 3\d\d m at a maxGrade of 0.001/);
  refusal(
    { to: { x: 2000, y: 2000 }, turnRadius: 5000, maxGrade: 0.05 },
    /the land near .* is too steep for a maxGrade of 0.05/,
  );
  refusal({ to: { x: 5000, y: 0 } }, /to must be a place on the map/);
  refusal({ to: from }, /another place/);
  refusal({}, /\bto\b/);
  project.update({ seaLevel: 117 });
  refusal({ to: { x: 3900, y: 200 } }, /its end lies under water, in the sea/);
  refusal({ to: { x: 2000, y: 2000 }, maxSpan: 50 }, /water lies between them.* maxSpan of 50 m/);
});

test("routing can be cancelled, and the project goes on", async () => {
  const project = mountain();
  const routing = { from: { x: 200, y: 200 }, to: { x: 2000, y: 2000 } };
  const stop = new AbortController();
  const stopped = project.routeAsync({ ...routing, signal: stop.signal, onProgress: () => stop.abort() });
  await assert.rejects(stopped, { name: "AbortError" });
  assert.deepEqual(await project.routeAsync(routing), project.route(routing));
  project.dispose();
});

// Rivers and lakes, as they are in a project's exported heights and features.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { init, Project } from "terrasketch";
import { draw, featuresOf, heightsOf } from "../helpers.js";
import { network } from "../networks.js";
import { rounds } from "../random.js";
import { worksFaults } from "../roads.js";
import { apart, exportedWater, isInside, lengthOf, mouthOf, nearestOn, waterFaults } from "../water.js";
import { addRiver, plain, wetMap } from "../wet-maps.js";

await init();

/** `deepEqual` takes minutes to describe how two maps differ. */
const assertSame = (found, wanted) => assert.ok(isDeepStrictEqual(found, wanted));
const widest = (rivers, count = 1) =>
  rivers.toSorted((a, b) => Math.max(...b.widths) - Math.max(...a.widths)).slice(0, count);
const named = (list, wanted) => list.find(({ name }) => name === wanted);
const warningsOf = (project) => project.refreshNow() && project.warnings.map(({ message }) => message).join();

/** Its water at its own size, which keeps every rule. */
function trueWater(project) {
  const map = exportedWater(project);
  assert.deepEqual(waterFaults(map), []);
  return map;
}

/** A plain with a round hollow, 60 m deep, whose middle lies at `BOWL`. */
const BOWL = { x: 2000, y: 2000 };
function hollowed() {
  const project = plain();
  project.addLayer({ operation: "hill", parameters: { ...BOWL, radius: 500, height: -60 } });
  return project;
}

test("random sketches, strokes, lakes and drawn rivers keep the rules of water at two sizes", () => {
  const counts = { rivers: 0, lakes: 0 };
  for (let seed = 0; seed < rounds(8); seed++) {
    const { project, story } = wetMap(seed, 257);
    for (const size of [257, 513]) {
      const map = exportedWater(project, size);
      assert.deepEqual(waterFaults(map), [], `${story}, at ${size}`);
      counts.rivers += map.rivers.length;
      counts.lakes += map.lakes.length;
    }
    const reopened = Project.open(project.save());
    assertSame(featuresOf(reopened), featuresOf(project));
    for (const used of [project, reopened]) used.dispose();
  }
  assert.ok(counts.rivers > rounds(150) && counts.lakes > rounds(10), JSON.stringify(counts));
});

test("the rules' checker finds each kind of fault", () => {
  const project = hollowed();
  project.addLayer({ operation: "lake", parameters: BOWL });
  const faultsAfter = (spoil) => {
    const map = trueWater(project);
    spoil(map, map.rivers[0].points);
    return waterFaults(map).join();
  };
  const lifted = (metres) => (point) => point.splice(1, 1, point[1] + metres);
  const spoilers = [
    [/rises by/, (_, points) => lifted(5)(points[9])],
    [/beneath the ground/, (_, points) => points.forEach(lifted(-5))],
    [/above its bank/, (_, points) => points.forEach(lifted(5))],
    [/ends on dry land/, (_, points) => points.splice(-9)],
    [/is not level/, ({ lakes }) => lifted(1)(lakes[0].outline[0])],
    [/spills at/, ({ rivers }) => rivers.push(rivers[0])],
    [/above dry ground/, ({ levels }) => levels.set(levels.map((level) => level + 1))],
  ];
  for (const [words, spoil] of spoilers) assert.match(faultsAfter(spoil), words);
});

test("a preset's main rivers lie in the same places at 513² and 4097²", () => {
  const project = Project.fromPreset("island", { seed: 3, size: 513 });
  const [small, large] = [513, 4097].map((size) => featuresOf(project, { size }).rivers);
  for (const river of widest(small, 5)) {
    const away = (point) => Math.min(...large.map(({ points }) => nearestOn(points, point).away));
    const farthest = Math.max(...river.points.map(away));
    assert.ok(farthest < project.extent / 512, `${river.name} moves by ${farthest} m`);
  }
  project.dispose();
});

test("on a plain rivers widen downstream, and meander with no run along the grid", () => {
  const project = plain();
  project.addLayer({ operation: "streams" });
  for (const { name, points, widths, depths } of widest(trueWater(project).rivers, 3)) {
    const sinuosity = lengthOf(points) / apart(points[0], points.at(-1));
    assert.ok(sinuosity >= 1.3, `${name} has a sinuosity of ${sinuosity}`);
    assert.ok(widths.at(-1) > 1.5 * widths[0] && depths.at(-1) > 1.3 * depths[0], name);
    let run = 0;
    for (let index = 1; index < points.length; index++) {
      const [from, to] = points.slice(index - 1);
      const eighths = (4 * Math.atan2(to[2] - from[2], to[0] - from[0])) / Math.PI;
      run = Math.abs(eighths - Math.round(eighths)) < 0.02 ? run + apart(from, to) : 0;
      assert.ok(run < 12 * widths[index], `${name} runs ${run} m along the grid`);
    }
  }
});

test("rivers and natural lakes can each be off", () => {
  const counts = (parameters) => {
    const project = hollowed();
    project.addLayer({ operation: "streams", parameters });
    const { rivers, lakes } = trueWater(project);
    return [rivers.length > 0, lakes.length];
  };
  const found = [{}, { rivers: 0 }, { lakes: 0 }, { rivers: 0, lakes: 0 }].map(counts);
  assert.deepEqual(found, [
    [true, 1],
    [false, 1],
    [true, 0],
    [false, 0],
  ]);
});

test("a hill across a river turns it or ponds it, and water far from that stays as it was", () => {
  const project = plain();
  project.addLayer({ operation: "streams" });
  const before = trueWater(project);
  const [{ points }] = widest(before.rivers);
  const top = points[Math.floor(0.6 * points.length)];
  project.addLayer({ operation: "hill", parameters: { x: top[0], y: top[2], radius: 250, height: 60 } });
  const after = trueWater(project);
  assert.ok(after.rivers.every((river) => nearestOn(river.points, top).away > 100));
  const far = before.rivers.filter((river) => river.points.every((point) => Math.abs(point[2] - top[2]) > 1200));
  assert.ok(far.length > 1);
  for (const river of far)
    assert.deepEqual(after.rivers.find(({ points }) => !apart(points[0], river.points[0])).points, river.points);
  project.undo();
  assertSame(exportedWater(project).heights, before.heights);
});

test("a pond dug in the middle of a walled, symmetric map takes a river, and is one with its copy", () => {
  const project = new Project({ size: 129, extent: 500, seaLevel: -20 });
  project.update({ symmetry: "rotate2" });
  const ring = (x, radius) =>
    [0, 1, 2, 3, 4, 5].map((turn) => ({ x: x + radius * Math.cos(turn), y: 250 + radius * Math.sin(turn) }));
  project.addLayer({ operation: "cliff", parameters: { points: ring(250, 210), closed: true, flip: true } });
  project.addLayer({ operation: "lake", parameters: { outline: ring(251, 30), outlet: false } });
  const points = [20, 130, 240].map((y) => ({ x: 255, y }));
  project.addLayer({ operation: "path", parameters: { profile: "river", width: 8, points } });
  const { rivers, lakes } = trueWater(project);
  assert.deepEqual([rivers.length, lakes.length, project.warnings], [2, 1, []]);
  for (const { points } of rivers) assert.ok(lengthOf(points) > 180 && apart(points.at(-1), [250, 0, 250]) < 35);
});

test("a lake fills its hollow to a level, and one that is too high is lowered or dammed", () => {
  const project = hollowed();
  const floor = project.refreshNow().probe(BOWL.x, BOWL.y).height;
  const id = project.addLayer({ operation: "lake", name: "Tarn", parameters: { ...BOWL, level: floor + 20 } });
  const levelOf = () => named(trueWater(project).lakes, "Tarn").level;
  assert.deepEqual([levelOf().toFixed(3), warningsOf(project)], [(floor + 20).toFixed(3), ""]);

  project.updateLayer(id, { parameters: { level: floor + 80 } });
  assert.ok(levelOf() > floor + 50 && levelOf() < floor + 60);
  assert.match(warningsOf(project), new RegExp(`lowered to ${levelOf().toFixed(1)} m`));

  project.updateLayer(id, { parameters: { dam: true, radius: 500 } });
  assert.equal(levelOf().toFixed(3), (floor + 80).toFixed(3));
  assert.match(warningsOf(project), /is dammed/);
});

test("an outline is dug, and drains by one outlet or by none", () => {
  const project = plain();
  const outline = [
    [1500, 1700],
    [2300, 1600],
    [2400, 2300],
    [1600, 2400],
  ].map(([x, y]) => ({ x, y }));
  const id = project.addLayer({ operation: "lake", parameters: { outline, depth: 9 } });
  const map = trueWater(project);
  const [lake] = map.lakes;
  assert.ok(Math.abs(lake.level - map.groundAt(2000, 2000) - 9) < 0.1);
  const insides = [1700, 2250, 1400, 2500].map((x) => isInside(lake.outline, [x, 0, 2000]));
  assert.deepEqual(insides, [true, true, false, false]);
  assert.deepEqual(
    map.rivers.map((river) => [river.points[0][1], mouthOf(map, river)]),
    [[lake.level, "border"]],
  );
  project.updateLayer(id, { parameters: { outlet: false } });
  assert.deepEqual(trueWater(project).rivers, []);
});

test("a lake that is dug just above the sea has an outlet, and a river that is drawn out of it drains it", () => {
  const project = plain();
  project.update({ seaLevel: 96 });
  const outline = Array.from({ length: 6 }, (_, turn) => ({
    x: 2000 + 400 * Math.cos(turn),
    y: 2000 + 400 * Math.sin(turn),
  }));
  project.addLayer({ operation: "lake", parameters: { outline } });
  const outletOf = ({ rivers, lakes }) =>
    rivers.find(({ points }) => points[0][1] === lakes[0].level && points.at(-1)[1] < lakes[0].level);
  assert.ok(outletOf(trueWater(project)));
  addRiver(project, "Outlet", [2100, 2100], [2700, 2500], [3200, 2600]);
  assert.equal(outletOf(trueWater(project)).name, "Outlet");
});

test("a drawn tributary ends in its river, which widens there and keeps its bed", () => {
  const project = plain();
  addRiver(project, "Main", [200, 2000], [2000, 2100], [4100, 2000]);
  const alone = trueWater(project);
  addRiver(project, "Brook", [600, 600], [2000, 2100]);
  const map = trueWater(project);
  const main = named(map.rivers, "Main");
  assert.equal(mouthOf(map, named(map.rivers, "Brook")), main);
  assert.ok(main.widths.at(-1) > 1.2 * named(alone.rivers, "Main").widths.at(-1));
  for (const [x, , y] of main.points) assert.ok(map.groundAt(x, y) < alone.groundAt(x, y) + 0.5);
});

test("a drawn river runs downhill whichever way it is drawn, has a width at each point, and stops at the sea", () => {
  const project = plain();
  project.update({ seaLevel: project.refreshNow().probe(3000, 2000).height });
  addRiver(project, "Main", [3800, 2000, 80], [2900, 2000, 80], [500, 2000, 20]);
  const map = trueWater(project);
  const river = named(map.rivers, "Main");
  assert.deepEqual(
    [Math.round(river.points[0][0]), Math.round(river.widths[0]), river.points.at(-1)[1]],
    [500, 20, map.seaLevel],
  );
  assert.ok(river.points.at(-1)[0] < 3100 && river.widths.at(-1) > 75);
});

test("a drawn river feeds a lake and drains it", () => {
  const project = hollowed();
  project.addLayer({ operation: "lake", parameters: BOWL });
  addRiver(project, "Inlet", [300, 1500], [1900, 2000]);
  addRiver(project, "Outlet", [2200, 2000], [3000, 2600], [4100, 2700]);
  const map = trueWater(project);
  const [lake] = map.lakes;
  assert.equal(mouthOf(map, named(map.rivers, "Inlet")), lake);
  assert.equal(named(map.rivers, "Outlet").points[0][1], lake.level);
  assert.equal(map.rivers.length, 2);
});

test("a river that falls steeply into a lake is not dammed at the shore", () => {
  const project = Project.fromPreset("alpine", { seed: 576, size: 257, extent: 2570 });
  const points = [
    { x: 1440.43, y: 2167.17 },
    { x: 1943.48, y: 1201.97 },
  ];
  project.addLayer({ operation: "path", parameters: { profile: "river", points, width: 20.08 } });
  project.addLayer({ operation: "lake", parameters: { x: 1762.38, y: 1179.74 } });
  const map = trueWater(project);
  const lake = mouthOf(map, named(map.rivers, "Path"));
  const shore = { column: 184, row: 139 };
  assert.equal(map.levels[shore.row * map.width + shore.column], Math.fround(lake.level));
});

test("a fall clears a crest that lies on a line of the grid", () => {
  const project = Project.fromPreset("alpine", { seed: 576, size: 257, extent: 2570 });
  const points = [
    { x: 1770.81, y: 1146.65 },
    { x: 1825.25, y: 1744.18 },
  ];
  project.addLayer({ operation: "path", parameters: { profile: "river", points, width: 39.19 } });
  const map = trueWater(project);
  const crest = [1806.28, 0, 153 * map.cellSize];
  const [x, level, y] = nearestOn(named(map.rivers, "Path").points, crest).point;
  assert.ok(apart([x, level, y], crest) < 0.1);
  assert.ok(level >= map.groundAt(x, y), `${level} m against ${map.groundAt(x, y)} m`);
});

test("streams pass beneath a road that was there first, and leave locked ground as it is", () => {
  const project = plain();
  const points = [
    { x: 3000, y: 100 },
    { x: 3000, y: 3900 },
  ];
  project.addLayer({ operation: "path", parameters: { points, width: 30 } });
  project.addLayer({ operation: "streams" });
  const wet = trueWater(project);
  assert.ok(wet.rivers.some(({ points }) => points[0][0] < 2900 && points.at(-1)[0] > 3100));
  assert.deepEqual(worksFaults(wet, { Path: 0.15 }), []);

  const [x, , y] = widest(wet.rivers)[0].points.find(([x]) => x > 2000);
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([east, south]) => ({ x: x + 200 * east, y: y + 200 * south }));
  project.addLock({ points: corners });
  project.reseed(9);
  const later = exportedWater(project);
  assert.ok(!isDeepStrictEqual(later.heights, wet.heights));
  for (let step = 0; step < 900; step++) {
    const place = [x - 195 + 13 * (step % 30), y - 195 + 13 * Math.floor(step / 30)];
    assert.equal(later.groundAt(...place), wet.groundAt(...place));
  }
});

test("water that gives way to a road still has a bank", () => {
  trueWater(network(642, 257, true).project);
});

/** Roads that are drawn anywhere may dam a river, so this is the one rule that they must keep. */
const overhangs = (project) => waterFaults(exportedWater(project)).filter((fault) => fault.endsWith("dry ground"));

test("water has a bank beside both a road and its copy", () => {
  const { project } = network(5, 257, false);
  project.update({ symmetry: "rotate2" });
  assert.deepEqual(overhangs(project), []);
});

test("water has a bank where a road is drawn over locked ground", () => {
  const { project } = network(4, 257, false);
  const isWork = ({ operation, parameters }) =>
    operation === "pad" || (operation === "path" && parameters.profile !== "river");
  const works = project.layers.filter(isWork);
  for (const { id } of works) project.removeLayer(id);
  const corners = [
    { x: 300, y: 300 },
    { x: 1250, y: 300 },
    { x: 1250, y: 2200 },
    { x: 300, y: 2200 },
  ];
  project.addLock({ points: corners });
  for (const { operation, parameters } of works) project.addLayer({ operation, parameters });
  assert.deepEqual(overhangs(project), []);
});

test("water lasts through a file, a link and a bake", () => {
  const project = hollowed();
  project.addLayer({ operation: "lake", name: "<Tarn>", parameters: BOWL });
  addRiver(project, "Inlet", [300, 1500], [1900, 2000]);
  const top = project.addLayer({ operation: "streams" });
  const waterOf = (each) => [featuresOf(each).rivers, featuresOf(each).lakes, heightsOf(each)];
  const expected = waterOf(project);
  const copies = [true, false].map((heights) => Project.open(project.save({ heights })));
  for (const copy of [...copies, Project.fromLink(project.toLink("https://example.org/"))])
    assertSame(waterOf(copy), expected);
  project.bakeLayer(top);
  assertSame([project.layers.length, waterOf(project)], [1, expected]);
});

test("a crop keeps the rivers that run into it, and a symmetric map has symmetric beds", () => {
  const project = plain();
  project.addLayer({ operation: "streams" });
  const whole = exportedWater(project);
  project.crop({ x: 2000, y: 1000, width: 2000, height: 2000 });
  const part = trueWater(project);
  assert.ok(part.rivers.length > 0);
  for (const [x, , y] of part.rivers.flatMap(({ points }) => points)) {
    assert.ok(Math.abs(part.groundAt(x, y) - whole.groundAt(x + 2000, y + 1000)) < 1e-3);
  }
  const fair = Project.fromPreset("island", { size: 257 });
  fair.update({ symmetry: "rotate2" });
  draw(fair, { brush: "hill", radius: 500 }, [3000, 3000]);
  const { heights, rivers } = trueWater(fair);
  assert.ok(rivers.length > 3);
  assertSame(heights, heights.toReversed());
});

test("beds that are cut beneath the level of the sea give a plain no beaches", () => {
  const project = new Project({ size: 129, extent: 4000 });
  draw(project, { brush: "ridge", radius: 500, target: "shape", addErosion: true }, [1000, 2000], [3000, 2000]);
  assert.ok(trueWater(project).heights.some((height) => height < -0.01));
  const { splats } = project.materialWeights();
  const sand = project.materials.findIndex(({ name }) => name === "sand");
  assert.equal(splats[sand], 0);
});

test("the view is told to paint again where a river has gone", () => {
  const project = plain();
  const id = addRiver(project, "Main", [200, 1000], [4100, 1000]);
  const earlier = project.refreshNow().survey();
  project.updateLayer(id, { parameters: { points: [200, 4100].map((x) => ({ x, y: 3000 })) } });
  const { row, height } = project.refreshNow().survey().changedSince(earlier);
  assert.ok(row > 50 && row < 64 && row + height > 192, `${row} and ${height}`);
});

test("a walker wades a shallow river, but not a deep one", () => {
  const project = plain();
  addRiver(project, "Main", [-100, 2000], [4100, 2000]);
  const depth = Math.max(...trueWater(project).rivers[0].depths);
  const crosses = (maxDepth) => {
    const { states } = project.walkable({ maxSlope: 60, maxDepth, from: { x: 2000, y: 1000 } });
    return states.at(-1000) === 2;
  };
  assert.deepEqual([crosses(0.5 * depth), crosses(2 * depth)], [false, true]);
});

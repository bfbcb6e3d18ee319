// Heightfields in the real Rapier.

import assert from "node:assert/strict";
import { test } from "node:test";
import RAPIER from "@dimforge/rapier3d-compat";
import { init, Project, Terrain, World } from "terrasketch";

await Promise.all([init(), RAPIER.init()]);

const SKY = 5000;

/** Not square, taller than one band of the transposition, and alike in no two directions. */
function unevenTerrain() {
  const terrain = new Terrain({ width: 53, height: 37, cellSize: 1.5 });
  terrain.noise({ wavelength: 25, amplitude: 1.5, octaves: 3, seed: 4 });
  const { heights, width } = terrain;
  for (const index of heights.keys()) heights[index] += 0.1 * (index % width) - 0.04 * Math.floor(index / width) - 20;
  return terrain;
}

/** Each is a heightfield, and the metres east and south of the origin at which its terrain's corner lies. */
function worldOf(...grounds) {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  for (const [{ rows, columns, heights, scale, translation }, east = 0, south = 0] of grounds) {
    const collider = RAPIER.ColliderDesc.heightfield(rows, columns, heights, scale);
    world.createCollider(collider.setTranslation(translation.x + east, translation.y, translation.z + south));
  }
  world.step();
  return world;
}

function groundAt(world, x, z, from = SKY) {
  const hit = world.castRay(new RAPIER.Ray({ x, y: from, z }, { x: 0, y: -1, z: 0 }), 2 * SKY, true);
  return hit ? from - hit.timeOfImpact : undefined;
}

function assertNear(actual, expected, tolerance = 0.005) {
  assert.ok(Math.abs(actual - expected) < tolerance, `${actual} is not ${expected}`);
}

/** A ray that runs exactly along an edge can slip between two triangles, so each is cast a hair inside a cell. */
function assertAgreesAtSamples(world, ground, { column, row, width, height }, cellSize, [east, south] = [0, 0]) {
  const inside = (index, count) => index + (index < count - 1 ? 2e-4 : -2e-4);
  for (let down = 0; down < height; down++) {
    for (let across = 0; across < width; across++) {
      const x = (column + inside(across, width)) * cellSize;
      const z = (row + inside(down, height)) * cellSize;
      const expected = ground.heightAt(x, z);
      assertNear(groundAt(world, east + x, south + z, expected + 50), expected);
    }
  }
}

const wholeOf = ({ width, height }) => ({ column: 0, row: 0, width, height });

test("rays meet the heightfield at every sample's height, and miss it beyond the map", () => {
  const terrain = unevenTerrain();
  const world = worldOf([terrain.heightfield()]);
  assertAgreesAtSamples(world, terrain, wholeOf(terrain), terrain.cellSize);
  for (const [x, z] of [
    [-0.1, 20],
    [78.1, 20],
    [20, -0.1],
    [20, 54.1],
  ])
    assert.equal(groundAt(world, x, z), undefined);
});

test("dropped balls roll into their own hollows, and come to rest on the ground", () => {
  const radius = 0.5;
  const terrain = unevenTerrain();
  const hollows = [
    { x: 12, y: 13.5 },
    { x: 64.5, y: 15 },
    { x: 36, y: 40.5 },
  ];
  for (const hollow of hollows) terrain.hill({ ...hollow, radius: 11, height: -5 });
  const world = worldOf([terrain.heightfield()]);
  const balls = hollows.map(({ x, y }) => {
    const body = RAPIER.RigidBodyDesc.dynamic().setTranslation(x + 3, terrain.heightAt(x + 3, y - 2) + 3, y - 2);
    const ball = world.createRigidBody(body.setLinearDamping(0.5).setAngularDamping(2));
    world.createCollider(RAPIER.ColliderDesc.ball(radius), ball);
    return ball;
  });
  for (let step = 0; step < 3000; step++) world.step();
  for (const [index, ball] of balls.entries()) {
    const { x, y, z } = ball.translation();
    assert.ok(ball.isSleeping());
    assert.ok(Math.hypot(x - hollows[index].x, z - hollows[index].y) < 2.5, `it lies at ${x}, ${z}`);
    assertNear(y, terrain.heightAt(x, z) + radius, 0.05);
  }
});

test("cells are cut from south-west to north-east, which strays from heightAt by a quarter of their twist", () => {
  const terrain = new Terrain({ width: 2, height: 2, cellSize: 1 });
  terrain.heights.set([8, 0, 0, 0]);
  const world = worldOf([terrain.heightfield()]);
  assertNear(groundAt(world, 0.5001, 0.5001), 0);
  assertNear(terrain.heightAt(0.5, 0.5), 8 / 4);
});

test("a rectangle of a surface lies in its own place, and follows an edit", () => {
  const project = new Project({ size: 65, extent: 128, aspect: 2 });
  project.addLayer({ operation: "noise", parameters: { wavelength: 30, amplitude: 4 } });
  const surface = project.refreshNow();
  const rectangle = { column: 30, row: 7, width: 21, height: 12 };
  const before = surface.heightfield(rectangle);
  project.addLayer({ operation: "hill", parameters: { x: 70, y: 20, radius: 15, height: 9 } });
  project.refreshNow();
  const after = surface.heightfield(rectangle);
  assert.notDeepEqual(after.heights, before.heights);
  const world = worldOf([after]);
  assertAgreesAtSamples(world, surface, rectangle, 2);
  assert.equal(groundAt(world, 59, 20), undefined);
  assert.deepEqual(surface.heightfield(), project.build().heightfield());

  const window = project.build({ window: rectangle });
  assertAgreesAtSamples(worldOf([window.heightfield(), 60, 14]), surface, rectangle, 2);
});

test("a world's chunks lie side by side", () => {
  const land = new World({ landscape: "dunes", cellSize: 4 });
  const chunks = [-1, 0].map((column) => {
    const chunk = land.chunk({ column, row: 1, size: 17 });
    return { chunk, corner: [column * chunk.extent, chunk.extent] };
  });
  const world = worldOf(...chunks.map(({ chunk, corner }) => [chunk.heightfield(), ...corner]));
  for (const { chunk, corner } of chunks) assertAgreesAtSamples(world, chunk, wholeOf(chunk), 4, corner);
});

test("what would break Rapier is refused", () => {
  const terrain = unevenTerrain();
  const corner = { column: 0, row: 0, width: 2, height: 2 };
  for (const changes of [{ width: 1 }, { column: 52 }, { row: 2 ** 32 - 1 }, { height: 38 }])
    assert.throws(() => terrain.heightfield({ ...corner, ...changes }), /at least 2 × 2 samples, inside 53 × 37/);
  assert.throws(() => terrain.heightfield({ ...corner, column: -1 }), /rectangle must be .* whole samples/);
  terrain.heights[60] = Number.NaN;
  assert.throws(() => terrain.heightfield(), /NaN/);
});

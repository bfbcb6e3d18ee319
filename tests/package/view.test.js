// The parts of the view that need no GPU.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { Camera } from "../../dist/package/view/camera.js";
import { choosePatches } from "../../dist/package/view/patches.js";
import { Governor } from "../../dist/package/view/quality.js";
import { Queue } from "../../dist/package/view/queue.js";
import { PATCH_QUADS } from "../../dist/package/view/shaders/patch.js";

const FRAME = { width: 1025, height: 700, cellSize: 8 };
const BOUNDS = [0, 500];

/** The patches as squares of samples. */
function patchesOf(frame, move) {
  const camera = Object.assign(new Camera(), { width: 1200, height: 800 });
  camera.setMap(frame, BOUNDS);
  camera.frame("orbit");
  move?.(camera);
  const { ground } = choosePatches(frame, BOUNDS, camera, 3 / camera.focalLength);
  const patches = Array.from({ length: ground.length / 4 }, (_, index) => {
    const [column, row, step] = ground.slice(4 * index);
    return { column, row, side: step * PATCH_QUADS };
  });
  return { camera, patches };
}

test("the number of patches follows the screen, not the map", () => {
  const count = (size) => patchesOf({ width: size, height: size, cellSize: 8000 / (size - 1) }).patches.length;
  assert.equal(count(8193), count(1025));
});

test("each place in sight lies in one patch, and neighbors differ by at most one level, so nothing cracks", () => {
  const moves = [
    (camera) => camera.zoom(0.05),
    (camera) => camera.zoom(0.3, [8000, 0, 5500]),
    (camera) => camera.stand([2000, 0, 3000], [8000, 0, 1000]),
  ];
  let levelChanges = 0;
  for (const move of moves) {
    const { camera, patches } = patchesOf(FRAME, move);
    const holding = (x, y) =>
      patches.filter(({ column, row, side }) => x > column && x < column + side && y > row && y < row + side);
    let seen = 0;
    for (let row = 0.1; row < FRAME.height - 1; row += 7) {
      for (let column = 0.1; column < FRAME.width - 1; column += 7) {
        const { x, y, isAhead } = camera.project([column * FRAME.cellSize, 0, row * FRAME.cellSize]);
        if (!isAhead || x < 0 || x > camera.width || y < 0 || y > camera.height) continue;
        assert.equal(holding(column, row).length, 1, `${move} at ${column}, ${row}`);
        seen++;
      }
    }
    assert.ok(seen > 20);
    for (const { column, row, side } of patches) {
      const beyond = [
        [-0.1, 0.1],
        [0.1, -0.1],
        [side + 0.1, 0.1],
        [0.1, side + 0.1],
      ];
      for (const neighbor of beyond.flatMap(([east, south]) => holding(column + east, row + south))) {
        assert.ok(neighbor.side <= 2 * side);
        if (neighbor.side > side) levelChanges++;
      }
    }
  }
  assert.ok(levelChanges > 0);
});

test("the orbit frames a map of any shape with equal margins", () => {
  for (const [width, height] of [
    [1400, 600],
    [390, 600],
  ]) {
    for (const [east, south] of [
      [800, 800],
      [800, 200],
      [200, 800],
    ]) {
      const camera = Object.assign(new Camera(), { width, height });
      camera.setMap({ width: east + 1, height: south + 1, cellSize: 1 }, [0, 0]);
      camera.frame("orbit");
      const corners = [0, east].flatMap((x) => [0, south].map((z) => camera.project([x, 0, z])));
      for (const [axis, length] of Object.entries({ x: width, y: height })) {
        const pixels = corners.map((corner) => corner[axis]);
        const unevenness = Math.min(...pixels) - (length - Math.max(...pixels));
        assert.ok(Math.abs(unevenness) < 2, `${east} × ${south} in ${width}: ${unevenness} along ${axis}`);
      }
    }
  }
});

test("slow frames lower the resolution before the quality, and quick ones bring the resolution back", () => {
  const governor = new Governor("A graphics card");
  const run = (count, milliseconds, isMoving) => {
    for (let frame = 0; frame < count; frame++) governor.record(milliseconds, isMoving);
  };
  run(1, 5000, false);
  run(1, 5000, true);
  run(100, 16, true);
  assert.deepEqual([governor.quality, governor.movingScale], ["best", 1], "one slow frame proves nothing");
  for (let frame = 0; frame < 100 && governor.quality === "best"; frame++) run(1, 200, true);
  assert.equal(governor.quality, "good");
  assert.ok(governor.movingScale < 1);
  run(100, 5000, false);
  assert.equal(governor.quality, "fast");
  run(1000, 1, true);
  assert.deepEqual([governor.quality, governor.movingScale], ["fast", 1]);
});

test("llvmpipe gets no anisotropic filtering, also under WebKit's name for it, and a quick GPU does", () => {
  const after = (name, milliseconds) => {
    const governor = new Governor(name);
    assert.equal(governor.isAnisotropic, false, `the first frame on ${name}`);
    governor.recordDetailed(milliseconds);
    return governor.isAnisotropic;
  };
  assert.equal(after("ANGLE (Mesa, llvmpipe (LLVM 15.0.6 256 bits), OpenGL ES 3.2)", 5), false);
  assert.equal(after("Apple GPU", 500), false);
  assert.equal(after("Apple GPU", 5), true);
});

test("no shader has a flat varying, or anything but further discards after a discard", async () => {
  const folder = new URL("../../dist/package/view/shaders/", import.meta.url);
  let discarding = 0;
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".js"))) {
    const { vertex = "", fragment = "" } = await import(new URL(name, folder));
    assert.doesNotMatch(vertex + fragment, /\bflat (in|out)\b/, name);
    const lines = fragment.split("\n").filter((line) => !/^\s*(\/\/|#|}?$)/.test(line));
    const first = lines.findIndex((line) => line.includes("discard;"));
    if (first < 0) continue;
    discarding++;
    for (const line of lines.slice(first)) assert.match(line, /discard;$/, name);
  }
  assert.ok(discarding > 0);
});

test("a stroke's dabs are uploaded as one rectangle, and distant ones apart", () => {
  const queue = new Queue();
  const taken = [];
  for (let column = 0; column <= 50; column += 5) queue.add({ column, row: 0, width: 40, height: 40 });
  queue.add({ column: 900, row: 900, width: 10, height: 10 });
  while (!queue.isEmpty) taken.push(Object.values(queue.take(64, 30)));
  assert.deepEqual(taken, [
    [0, 0, 64, 30],
    [64, 0, 26, 30],
    [0, 30, 64, 10],
    [64, 30, 26, 10],
    [900, 900, 10, 10],
  ]);
});

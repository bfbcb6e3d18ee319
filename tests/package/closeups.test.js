// Which closeups the view holds, and the ground that it makes of them. The project and the GPU are stand-ins.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Camera } from "../../dist/package/view/camera.js";
import { SLOTS } from "../../dist/package/view/closeups/atlas.js";
import { Closeups } from "../../dist/package/view/closeups/closeups.js";

const LEVELS = 5;
const frameAt = (level) => ({ width: (32768 >> level) + 1, height: (32768 >> level) + 1, cellSize: 2 ** level });
const OVERVIEW = frameAt(LEVELS);

/** The overview is level at 0, and each finer level lies a metre higher. So a height tells how sharp the ground is. */
function setUp() {
  const asked = [];
  const surface = {
    frame: OVERVIEW,
    keys: {},
    heights: new Float32Array(OVERVIEW.width * OVERVIEW.height),
    heightAt: () => 0,
  };
  const closeup = async ({ window: { column, row, width, height }, level }) => {
    const { cellSize } = frameAt(level);
    const heights = new Float32Array(width * height).fill(LEVELS - level);
    const place = { x: column * cellSize, y: row * cellSize };
    asked.push({ ...place, level });
    return { ...place, width, height, cellSize, heights, texels: new Uint8Array(4 * width * height), sets: [] };
  };
  const project = { levels: LEVELS, frame: frameAt(0), frameAt, isCurrent: true, closeup };
  const closeups = new Closeups(new Proxy({}, { get: () => () => ({}) }), project, surface, () => {});
  const camera = Object.assign(new Camera(), { width: 1400, height: 900 });
  camera.setMap(OVERVIEW, [0, LEVELS]);
  const standAt = async (x, y, isSudden = true) => {
    camera.stand([x, 0, y], [x + 1, 0, y]);
    do {
      closeups.aim(camera, "best");
      await new Promise(setImmediate);
      closeups.work(Infinity);
    } while (closeups.counts.missing > 0);
    if (isSudden) closeups.fade(true);
  };
  return { asked, closeups, project, surface, standAt, heightAt: (x, y) => closeups.ground.heightAt(x, y) };
}

test("the ground underfoot comes first, from coarse to fine, and levels meet without a step", async () => {
  const { asked, standAt, heightAt } = setUp();
  await standAt(10_100, 10_100);
  const firstFive = asked.slice(0, LEVELS);
  assert.deepEqual(
    firstFive.map(({ level }) => level),
    [4, 3, 2, 1, 0],
  );
  assert.deepEqual([heightAt(10_100, 10_100), heightAt(100, 100)], [LEVELS, 0]);
  for (const [east, south] of [
    [1, 0],
    [-1, 0],
    [0.6, 0.8],
    [0, -1],
  ]) {
    const along = (metres) => heightAt(10_100 + east * metres, 10_100 + south * metres);
    for (let metres = 0; metres < 10_000; metres++) assert.ok(Math.abs(along(metres + 1) - along(metres)) < 0.05);
  }
});

test("new tiles rise from the ground that was drawn before them", async (context) => {
  const { closeups, standAt, heightAt } = setUp();
  let now = 0;
  context.mock.method(performance, "now", () => now);
  await standAt(300, 300, false);
  const heights = [heightAt(300, 300)];
  while (closeups.isFading) {
    now += 16;
    closeups.fade(false);
    heights.push(heightAt(300, 300));
  }
  assert.deepEqual([heights[0], heights.at(-1)], [0, LEVELS]);
  const steps = heights.slice(1).map((height, index) => height - heights[index]);
  assert.ok(Math.min(...steps) >= 0 && Math.max(...steps) < 0.1, `${Math.max(...steps)}`);
});

test("a long walk holds a bounded number of tiles, and is sharp at its end", async () => {
  const { asked, closeups, standAt, heightAt } = setUp();
  for (let x = 2000; x <= 20_000; x += 6000) {
    await standAt(x, 5000);
    assert.ok(closeups.counts.held <= SLOTS);
    assert.equal(heightAt(x, 5000), LEVELS);
  }
  assert.ok(asked.length > 2 * SLOTS);
});

test("an edit hides closeups only where it moved the ground, and none is built until the overview is", async () => {
  const { asked, closeups, project, surface, standAt, heightAt } = setUp();
  await standAt(10_100, 10_100);
  const [column, row] = [324, 316];
  surface.heights[row * OVERVIEW.width + column] = 3;
  project.isCurrent = false;
  closeups.followSurface();
  assert.deepEqual([heightAt(32 * column, 32 * row), heightAt(10_100, 10_100)], [0, LEVELS]);
  asked.length = 0;
  const sharpening = standAt(10_100, 10_100);
  for (let turn = 0; turn < 5; turn++) await new Promise(setImmediate);
  assert.equal(asked.length, 0);
  project.isCurrent = true;
  await sharpening;
  assert.equal(heightAt(32 * column, 32 * row), LEVELS);
});

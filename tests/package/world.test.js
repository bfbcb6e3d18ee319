// A world's chunks join, come the same in any order and from any thread, and hold real land and water.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, landscapes, World } from "terrasketch";
import { percentile } from "../bench/measure.js";
import { scoresFromAfar } from "../landforms.js";
import { waterFaults } from "../worlds.js";

await init();

const FAR = 1_000_000;
const ALPINE = { landscape: "alpine", seed: 7, cellSize: 10 };
const alpine = new World(ALPINE);
/** It is 10 km across and a million chunks of that size away. The tests share the basins beneath it. */
const PATCH = { column: -FAR, row: FAR, size: 513, level: 1 };
const patch = alpine.chunk(PATCH);

/** As bits, so that NaN equals itself. */
const gridsOf = (chunk) =>
  [chunk.heights.slice(), chunk.channel("waterLevel"), chunk.channel("snow")].map(
    ({ buffer }) => new Uint32Array(buffer),
  );

function partOf(grid, side, [column, row], size) {
  return Uint32Array.from(
    { length: size * size },
    (_, at) => grid[(row + Math.floor(at / size)) * side + column + (at % size)],
  );
}

test("a chunk is the same samples of any larger one, whatever was built first, and in a worker", async () => {
  const other = new World(ALPINE);
  const whole = gridsOf(patch);
  const shares = [];
  for (const [east, south] of [
    [2, 1],
    [1, 1],
    [1, 2],
  ]) {
    const options = { column: 4 * PATCH.column + east, row: 4 * PATCH.row + south, size: 129, level: 1 };
    const chunk = await other.chunkAsync(options, { onProgress: (share) => east === 2 && shares.push(share) });
    assert.deepEqual([chunk.width, chunk.height, chunk.cellSize], [129, 129, 20]);
    assert.deepEqual(
      gridsOf(chunk),
      whole.map((grid) => partOf(grid, 513, [128 * east, 128 * south], 129)),
    );
  }
  assert.deepEqual([shares.length > 3, shares.at(-1), shares], [true, 1, shares.toSorted((a, b) => a - b)]);
  other.dispose();
});

test("far from the origin the land measures as real mountains do", () => {
  const scores = scoresFromAfar(patch, 0);
  const limits = {
    slope: [0.3, 0.65],
    fine: [0.12, 0.21],
    comb: [1, 1.65],
    spread: [0.37, 0.7],
    patchy: [0.35, 0.7],
    ponded: [0, 0.02],
  };
  for (const [name, [least, most]] of Object.entries(limits)) {
    assert.ok(scores[name] >= least && scores[name] <= most, `${name} is ${scores[name]}`);
  }
});

test("rivers run from basin to basin without rising, and stand above no dry ground", () => {
  const { wet, trapped, perched } = waterFaults(patch);
  assert.deepEqual([wet > 1500, trapped, perched], [true, [], []]);
});

test("no line of samples is rougher than the rest, as a seam between tiles would be", () => {
  const { heights, width } = patch;
  for (const [along, across] of [
    [1, width],
    [width, 1],
  ]) {
    const bends = Array.from({ length: width - 2 }, (_, line) => {
      const places = Array.from({ length: width }, (_, step) => (line + 1) * across + step * along);
      return percentile(
        places.map((at) => Math.abs(heights[at - across] - 2 * heights[at] + heights[at + across])),
        0.5,
      );
    });
    const ratios = bends.slice(3, -3).map((bend, line) => (2 * bend) / (bends[line] + bends[line + 6]));
    assert.ok(Math.max(...ratios) < 2, `one line is ${Math.max(...ratios)} times as rough`);
  }
});

test("finer levels hold the same land, and their neighbors join too", () => {
  const fine = new World({ ...ALPINE, cellSize: 2.5 });
  const [column, row] = [16 * PATCH.column + 7, 16 * PATCH.row + 7];
  const [east, west] = [column + 1, column].map((column) => fine.chunk({ column, row }));
  const edge = (chunk, column) => gridsOf(chunk).map((grid) => grid.filter((_, at) => at % 257 === column));
  assert.deepEqual(edge(west, 256), edge(east, 0));
  let gap = 0;
  for (let at = 0; at < 32 * 32; at++) {
    const [x, y] = [20 * (at % 32), 20 * (at >> 5)];
    gap += Math.abs(west.heightAt(x, y) - patch.heightAt(7 * 640 + x, 7 * 640 + y)) / (32 * 32);
  }
  assert.ok(gap > 0 && gap < 6, `they are ${gap} m apart`);
  fine.dispose();
});

test("other seeds and other places have other land", () => {
  const heights = (seed, column) =>
    new World({ landscape: "dunes", seed }).chunk({ column, row: 0, size: 33 }).heights.join();
  const all = [
    [1, 0],
    [2, 0],
    [1, 2 ** 8],
    [1, 2 ** 16],
    [1, 2 ** 24],
    [1, 2 ** 32],
  ].map((place) => heights(...place));
  assert.deepEqual([new Set(all).size, heights(1, 0)], [all.length, all[0]]);
});

test("a mix has each landscape's materials, whose weights fill every sample, in any order of names", () => {
  const [world, reversed] = [
    ["dunes", "tundra"],
    ["tundra", "dunes"],
  ].map((landscape) => new World({ landscape, seed: 1, cellSize: 50 }));
  const chunk = world.chunk({ column: 1, row: 2, size: 129, materials: true });
  const names = world.materials.map(({ name }) => name);
  const totals = names.map(() => 0);
  for (let at = 0; at < 129 * 129; at++) {
    const weights = names.map((_, index) => chunk.splats[index >> 2][4 * at + (index % 4)]);
    assert.equal(
      weights.reduce((sum, weight) => sum + weight),
      255,
    );
    for (const [index, weight] of weights.entries()) totals[index] += weight / 255 / 129 ** 2;
  }
  for (const name of ["dune sand", "arctic grass"]) assert.ok(totals[names.indexOf(name)] > 0.03, `${name}: ${totals}`);
  assert.deepEqual(
    [chunk.colors.length, patch.colors, reversed.materials],
    [4 * 129 * 129, undefined, world.materials],
  );
  assert.match(world.materials[0].color, /^#[0-9a-f]{6}$/);
  assert.deepEqual(waterFaults(chunk).perched, []);
});

test("every landscape has a world, and a volcano's has a cone between three of its basins", () => {
  const all = new World({ landscape: landscapes.map(({ name }) => name) });
  assert.ok(all.materials.some(({ name }) => name === "fields"));
  const { max } = new World({ landscape: "volcano", seed: 7, cellSize: 32 })
    .chunk({ column: 2, row: 1, size: 65 })
    .range();
  assert.ok(max > 1200, `its top is at ${max} m`);
});

test("a chunk can be cancelled while it waits or runs, and disposing rejects the rest", async () => {
  const world = new World({ landscape: "dunes" });
  const ask = (column, task) => world.chunkAsync({ column, row: 0, size: 65 }, task);
  const controller = new AbortController();
  const cancelled = [1, 2, 3, 4, 5].map((column) => ask(100 * column, { signal: controller.signal }));
  const kept = ask(0);
  controller.abort();
  await Promise.all(cancelled.map((chunk) => assert.rejects(chunk, { name: "AbortError" })));
  assert.deepEqual(gridsOf(await kept), gridsOf(world.chunk({ column: 0, row: 0, size: 65 })));
  const owed = [1, 2, 3, 4, 5].map((column) => ask(column));
  world.dispose();
  await Promise.all([...owed, ask(0)].map((chunk) => assert.rejects(chunk, /this World has been disposed/)));
  assert.ok((await kept).range().max > 0);
});

test("bad options are refused by name", async () => {
  for (const [options, message] of [
    [undefined, /landscape must be the name of a landscape, or a list/],
    [{ landscape: [] }, /landscape must be/],
    [{ landscape: "moon" }, /there is no landscape "moon"; the choices are alpine/],
    [{ landscape: ["hills", "hills"] }, /lists "hills" twice/],
    [{ landscape: "hills", cellSize: 0 }, /cellSize must be/],
    [{ landscape: "hills", seed: 1.5 }, /seed must be a whole number/],
    [{ landscape: "hills", sed: 1 }, /"sed"/],
  ]) {
    assert.throws(() => new World(options), message);
  }
  for (const [options, message] of [
    [{ row: 0 }, /column/],
    [{ column: 0.5, row: 0 }, /column must be a whole number/],
    [{ column: 0, row: Number.NaN }, /row must be/],
    [{ column: 0, row: 1e10 }, /row must be a whole number from -1562500000 to 1562500000/],
    [{ column: 0, row: 0, size: 1 }, /size must be a whole number from 2 to 2049/],
    [{ column: 0, row: 0, level: 6 }, /level must be at most 5 in this world/],
    [{ column: 0, row: 0, level: 5, size: 1025 }, /size must be at most 313 at level 5/],
  ]) {
    assert.throws(() => alpine.chunk(options), message);
    await assert.rejects(alpine.chunkAsync(options), message);
  }
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { cubicInterpolate, init, loessFit, operations, palette, randomSeed, Terrain } from "terrasketch";
import { requiredBy } from "../../scripts/example.js";
import { fingerprints, nativeFingerprints } from "../helpers.js";

assert.throws(() => new Terrain({ width: 2, height: 2 }), /await init\(\) first/);
await init();

function rough(width = 33, height = 21) {
  const terrain = new Terrain({ width, height, cellSize: 4 });
  terrain.noise();
  return terrain;
}

/** Makes wasm memory grow, which empties every earlier view. */
function growMemory(terrain) {
  const view = terrain.heights;
  const held = [];
  while (view.length > 0) held.push(new Terrain({ width: 2049, height: 2049 }));
  return held;
}

test("wasm gives the same bits as the native build", async () => {
  const cases = nativeFingerprints();
  assert.deepEqual(new Set(cases.map(({ steps }) => steps[1][0])), new Set(operations.map(({ name }) => name)));
  assert.deepEqual(await fingerprints({ entry: "terrasketch", cases }), cases);
});

test("heights are shared, and live again after memory has grown", () => {
  const terrain = new Terrain({ width: 3, height: 3 });
  const first = terrain.heights;
  first[4] = 16;
  terrain.smooth();
  assert.equal(first[4], 8);
  growMemory(terrain);
  terrain.heights[0] = 100;
  assert.deepEqual([terrain.heights[4], terrain.range().max], [8, 100]);
});

test("a mask that views wasm memory survives the growth that copying it causes", () => {
  const [terrain, mask] = [0, 1].map(() => new Terrain({ width: 3000, height: 3000 }));
  mask.heights.fill(0.5);
  const view = mask.heights;
  terrain.normalize({ min: 8, max: 8, mask: view });
  assert.equal(view.length, 0, "the test needs memory to grow");
  assert.deepEqual(terrain.range(), { min: 4, max: 4 });
});

test("each operation is a method, the same as apply", () => {
  for (const { name } of operations) {
    const a = rough();
    const b = rough();
    assert.deepEqual(a[name](requiredBy(name)), b.apply(name, requiredBy(name)));
    assert.deepEqual(a.heights, b.heights, name);
  }
});

test("a shape gives its rectangle, and copyTo copies just that", () => {
  const terrain = new Terrain({ width: 9, height: 5 });
  const own = new Float32Array(45).fill(-1);
  const changed = terrain.flatten({ x: 7, y: 0, radius: 1, elevation: 3 });
  assert.deepEqual(changed, { column: 6, row: 0, width: 3, height: 2 });
  terrain.copyTo(own, changed);
  assert.deepEqual([...own.subarray(5, 19)], [-1, 3, 3, 3, -1, -1, -1, -1, -1, -1, 0, 3, 0, -1]);
  assert.equal(terrain.hill({ x: -50, y: 0, radius: 2 }).width, 0);
});

test("merge aligns by centers, and either input may be the terrain itself", () => {
  const terrain = new Terrain({ width: 5, height: 2 });
  const small = new Terrain({ width: 2, height: 2 });
  terrain.heights.fill(12);
  small.heights.set([2, 0, 3, 4]);
  terrain.merge({ a: terrain, b: small, operation: "divide", weightA: 2 });
  assert.deepEqual([...terrain.heights], [12, 12, 12, 24, 12, 12, 12, 8, 6, 12]);
  small.merge({ a: terrain, b: small, operation: "subtract" });
  assert.deepEqual([...small.heights], [10, 12, 9, 4]);
});

test("a stamped heightmap is turned clockwise", () => {
  const [terrain, image] = [0, 1].map(() => new Terrain({ width: 5, height: 5 }));
  image.heights[1 * 5 + 2] = 7;
  terrain.stamp({ image, radius: 2, height: 10, rotation: 90, falloff: 0 });
  assert.deepEqual(
    [...terrain.heights.subarray(10, 15)].map((height) => Math.abs(Math.round(height))),
    [0, 0, 0, 10, 0],
  );
});

test("resample keeps the corners and the extent", () => {
  const terrain = rough();
  const large = terrain.resample({ width: 65, height: 41 });
  assert.deepEqual(
    [large.cellSize, large.heights[0], large.heights.at(-1)],
    [2, terrain.heights[0], terrain.heights.at(-1)],
  );
});

test("bad sizes are refused by name", () => {
  for (const width of [1, 8194, 2.5, -3, Number.NaN, "9", undefined]) {
    assert.throws(
      () => new Terrain({ width, height: 4 }),
      /^Error: width must be a whole number from 2 to 8193, but is/,
    );
  }
  assert.throws(() => new Terrain({ width: 4, height: 4, cellSize: 0 }), /cellSize must be .* but is 0/);
  assert.throws(() => new Terrain({ width: 4, height: 4, cellsize: 2 }), /no parameter "cellsize".*cellSize/);
});

test("bad calls name their cause and change nothing", () => {
  const terrain = rough();
  const before = terrain.heights.slice();
  const point = { x: 1, y: 1, elevation: 0 };
  for (const [call, message] of [
    [() => terrain.apply("smoothe"), /no operation "smoothe".*smooth/],
    [() => terrain.smooth({ pases: 2 }), /smooth: there is no parameter "pases"; the choices are passes/],
    [() => terrain.smooth({ passes: 1e9 }), /passes must be a whole number from 0 to 1000, but is 1000000000/],
    [() => terrain.smooth(3), /must be an object, but is 3/],
    [() => terrain.hill({ radius: Number.NaN }), /radius must be .* but is NaN/],
    [() => terrain.hill({ height: () => 1 }), /height must be .*function/],
    [() => terrain.noise({ basis: "worley" }), /basis must be one of "simplex".*but is "worley"/],
    [() => terrain.ramp({ from: { x: 1, y: 2 } }), /from.elevation must be .* missing/],
    [() => terrain.ramp({ from: point, to: point }), /to must be another place/],
    [() => terrain.normalize({ min: 5, max: 1 }), /min must be at most max \(1\), but is 5/],
    [() => terrain.smooth({ mask: new Float32Array(3) }), /length of mask must be 33 × 21/],
    [() => terrain.smooth({ mask: before.map(() => 2) }), /mask: every weight must be from 0 to 1, but is 2/],
    [() => terrain.smooth({ mask: before.map(() => Number.NaN) }), /mask: .*NaN/],
    [() => terrain.smooth({ mask: { by: "flow" } }), /no flow map until rivers/],
    [() => terrain.smooth({ mask: { by: "slope", mni: 3 } }), /mask: there is no parameter "mni"/],
    [() => terrain.merge({ b: before }), /b must be a Terrain/],
    [() => terrain.droplets({ count: 1e8, lifetime: 1000 }), /count × lifetime.* must be at most/],
    [() => terrain.hillshade({ altitude: 200 }), /altitude must be a number from 0 to 90°/],
    [() => terrain.heightAt(null, 0), /x must be a number, but is null/],
    [() => terrain.heightAt(0, Number.NaN), /y must be within .*, but is NaN/],
    [() => terrain.neighborSum(0.5, 0), /column must be a whole number from 0 to 32, but is 0.5/],
    [() => terrain.neighborSum(33, 0, 1), /column must be a whole number from 0 to 32/],
    [() => terrain.export("gif"), /no format "gif"/],
    [() => terrain.export("png16", { max: 0 }), /max must be at least the highest value.*clip/],
    [() => cubicInterpolate([1, 1], [0, 0], 1), /xs\[1\] must be above 1/],
    [() => cubicInterpolate([0, 1], [0, 0], 1e-12), /step must be/],
    [() => loessFit([1, 2], [1], [1]), /length of ys/],
    [() => palette("rainbow"), /no palette "rainbow"/],
  ]) {
    assert.throws(call, (error) => error instanceof Error && message.test(error.message), String(call));
    assert.deepEqual(terrain.heights, before);
  }
});

test("a NaN or infinity is refused wherever it would be read, and only there", () => {
  for (const bad of [Number.NaN, Number.POSITIVE_INFINITY]) {
    const terrain = rough();
    terrain.heights[35] = bad;
    const calls = ["smooth", "slope", "flow", "occlusion", "range"].map((name) => () => terrain[name]());
    for (const call of [...calls, () => terrain.export("r16"), () => terrain.resample({ width: 5, height: 5 })]) {
      assert.throws(call, new RegExp(`column 2, row 1 must be finite.* but is ${bad}`));
    }
    terrain.hill({ x: 100, y: 60, radius: 10 });
    assert.equal(terrain.heights.filter((height) => !Number.isFinite(height)).length, 1);
  }
});

test("use after dispose is a clear error, and disposing twice is harmless", () => {
  const terrain = rough();
  terrain.dispose();
  terrain.dispose();
  for (const use of [
    () => terrain.heights,
    () => terrain.smooth(),
    () => terrain.export("r16"),
    () => rough().merge({ b: terrain }),
  ]) {
    assert.throws(use, /this Terrain has been disposed/);
  }
});

test("erosion reports progress, and cancelling it leaves the terrain as it was", async () => {
  for (const name of ["rivers", "droplets", "thermal"]) {
    const terrain = rough(700, 600);
    const shares = [];
    const stop = new AbortController();
    const before = terrain.heights.slice();
    const direct = terrain.clone();
    const onProgress = (share) => {
      if (share > 0.2) stop.abort();
    };
    await assert.rejects(terrain.applyAsync(name, {}, { signal: stop.signal, onProgress }), { name: "AbortError" });
    assert.deepEqual(terrain.heights, before);

    await terrain.applyAsync(name, {}, { onProgress: (share) => shares.push(share) });
    direct[name]();
    assert.deepEqual(terrain.heights.slice(), direct.heights.slice());
    assert.deepEqual(terrain.erosionMap("wear"), direct.erosionMap("wear"));
    assert.deepEqual([shares.at(-1), shares], [1, shares.toSorted()]);
  }
});

test("the small functions reach JavaScript", () => {
  assert.deepEqual(cubicInterpolate([0, 2], [0, 4], 1), Float64Array.of(0, 2, 4));
  assert.equal(loessFit([1, 2, 3, 4, 5], [1, 4, 9, 16, 25], [2.5], { span: 1 })[0].toFixed(6), "6.250000");
  assert.deepEqual([...palette("terrain", 2)], [0, 166, 0, 255, 242, 242, 242, 255]);
  assert.ok(new Set(Array.from({ length: 5 }, randomSeed)).size > 1);
  const terrain = new Terrain({ width: 2, height: 2 });
  terrain.heights.set([9, 1, 2, 6]);
  assert.deepEqual(
    [terrain.neighborSum(0, 0, 1), terrain.neighborAverage(0, 0, 1), terrain.heightAt(0.5, 0)],
    [9, 3, 5],
  );
});

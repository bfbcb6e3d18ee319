// What Terrain3D's importer makes of a Godot export, when it is given the numbers in our steps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "fast-png";
import { init, Project, planExport, Terrain } from "terrasketch";
import { FloatType } from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { filled, hills, largestGap, valuesOf } from "../files.js";

await init();

const REGIONS_EACH_WAY = 16;
const named = (files, wanted) => files.find(({ name }) => name === wanted).bytes;
const typed = ({ steps }, wanted) =>
  steps.flatMap(({ figures }) => figures).find(({ label }) => label === wanted)?.value;

/** The inspector of 1.0.2 rounds the spacing, and every version clamps it. */
const spacingOf = (exported) => Math.min(100, Math.max(0.25, Math.round(typed(exported, "Vertex Spacing") * 20) / 20));

function exr(bytes) {
  const { width, height, data } = new EXRLoader().setDataType(FloatType).parse(bytes.buffer);
  const channels = data.length / (width * height);
  const bits = new Uint32Array(data.buffer);
  const index = (column, row) => ((height - 1 - row) * width + column) * channels;
  return { width, height, at: (...place) => data[index(...place)], bitsAt: (...place) => bits[index(...place)] };
}

function assertFits({ width, height }, [x, z], region) {
  assert.ok([64, 128, 256, 512, 1024, 2048].includes(region));
  assert.ok(Math.max(x + width, z + height) <= REGIONS_EACH_WAY * region, "the image will not fit");
  assert.ok(Math.max(x, z) <= 8192, "the importer clamps the position");
}

/** Cuts each tile into regions, padded with height 0, which replace any that were there. */
function imported(exported) {
  const region = typed(exported, "Region Size");
  const regions = new Map();
  for (const { name, bytes } of exported.files.filter(({ name }) => /^heightmap.*exr$/.test(name))) {
    const image = exr(bytes);
    // The importer's own spacing is left at 1, so samples and metres are the same.
    const position = (name.match(/\d+/g) ?? [0, 0]).map((index) => index * (typed(exported, "Tile side") ?? 0));
    assertFits(image, position, region);
    for (let top = 0; top < image.height; top += region) {
      for (let left = 0; left < image.width; left += region) {
        const place = [position[0] + left, position[1] + top].map((samples) => Math.floor(samples / region));
        const isInside = (column, row) => left + column < image.width && top + row < image.height;
        regions.set(String(place), (column, row) => (isInside(column, row) ? image.at(left + column, top + row) : 0));
      }
    }
  }
  const places = [...regions.keys()].map((key) => key.split(",").map(Number));
  const [width, height] = [0, 1].map((axis) => region * (1 + Math.max(...places.map((place) => place[axis]))));
  const scale = Math.round(1000 * typed(exported, "Import Scale")) / 1000;
  const heightAt = (column, row) => {
    const read = regions.get(String([column, row].map((samples) => Math.floor(samples / region))));
    return read(column % region, row % region) * scale + typed(exported, "Height Offset");
  };
  return { width, height, heightAt };
}

test("a map of any size and shape fills its regions, with no shelf at height 0 and no seam between tiles", () => {
  for (const [width, height, options, samples] of [
    [257, 257, {}, [256, 256]],
    [257, 129, {}, [256, 128]],
    [90, 200, {}, [128, 192]],
    [65, 65, { size: 129 }, [128, 128]],
    [257, 257, { tiles: 2 }, [256, 256]],
    [385, 150, { tiles: 3 }, [384, 192]],
  ]) {
    const terrain = filled(new Terrain({ width, height, cellSize: 8 }), (...place) => 2000 + hills(...place));
    const exported = terrain.export("godot", { ...options, maps: false });
    const world = imported(exported);
    assert.deepEqual([world.width, world.height], samples);
    const [land] = terrain.export("exr", { size: Math.max(...samples) }).files.map(({ bytes }) => exr(bytes));
    const wanted = (column, row) => land.at(Math.min(column, land.width - 1), Math.min(row, land.height - 1));
    assert.equal(largestGap(valuesOf(...samples, world.heightAt), valuesOf(...samples, wanted)), 0);
    const { importPosition, column = 0, row = 0 } = exported.settings.tiles?.at(-1) ?? exported.settings;
    assert.deepEqual(importPosition, { x: column, y: row });
  }
});

test("the largest maps fit east and south of the origin, and the usual one needs no other region size", () => {
  for (const [size, tiles, side, region] of [
    [1025, 1, 1024, 256],
    [4097, 1, 4096, 256],
    [5000, 1, 5120, 512],
    [8193, 1, 8192, 512],
    [8193, 3, 2560, 512],
  ]) {
    const plan = planExport({ width: size, height: size, cellSize: 2 }, "godot", { tiles });
    assert.deepEqual([plan.width, typed(plan, "Region Size")], [side, region]);
    assertFits(plan, Array(2).fill((tiles - 1) * side), region);
  }
  const project = new Project({ size: 65 });
  assert.match(project.export("godot", { size: 129, maps: false }).notes.join(), /the size is 128 and not 129/);
  assert.throws(() => project.export("godot", { tiles: 17 }), /tiles must be at most 16 for Godot/);
});

test("at any cell size the land keeps its slopes, and the markers and the sea stay on it", () => {
  for (const cellSize of [0.02, 0.33, 7.82, 1000]) {
    const terrain = filled(new Terrain({ width: 64, height: 64, cellSize }), (column) => column * cellSize);
    const project = Project.fromTerrain(terrain);
    project.seaLevel = 20 * cellSize;
    project.addMarker({ name: "Shore", x: 20 * cellSize, y: 63 * cellSize });
    const exported = project.export("godot");
    const { heightAt } = imported(exported);
    const spacing = spacingOf(exported);
    assert.ok(Math.abs(heightAt(63, 0) / (63 * spacing) - 1) <= 0.01, `the slope at ${cellSize}`);
    const { markers, seaLevel } = JSON.parse(Buffer.from(named(exported.files, "features.json")));
    const shore = heightAt(20, 63);
    const given = [...markers[0].position, seaLevel, typed(exported, "Water Y")];
    assert.ok(largestGap(given, [20 * spacing, shore, 63 * spacing, shore, shore]) < 1e-4 * spacing, `${given}`);
  }
});

test("the control map blends the two chief materials and makes holes of the padding, and the colors add no roughness", () => {
  const land = Project.fromPreset("island", { size: 128 }).build();
  const part = filled(new Terrain({ width: 128, height: 100, cellSize: 60 }), (column, row) =>
    land.heightAt(column * land.cellSize, row * land.cellSize),
  );
  const { files, settings } = Project.fromTerrain(part).export("godot");
  const control = exr(named(files, "control.exr"));
  const color = decode(named(files, "color.png"));
  const splats = ["splat0.png", "splat1.png"].map((name) => decode(named(files, name)).data);
  // The importer refuses images of different sizes.
  assert.deepEqual([control.width, control.height, color.width, color.height], [128, 128, 128, 128]);
  assert.ok(color.channels === 4 && color.data.every((byte, index) => index % 4 < 3 || byte === 128));
  const bases = new Set();
  let blended = 0;
  for (const [column, row] of valuesOf(128, 128, (...place) => place)) {
    const bits = control.bitsAt(column, row);
    assert.equal(bits & 0x3fff, row < 100 ? 0 : 4);
    if (row >= 100) continue;
    const weights = splats.flatMap((data) => [...data.subarray(4 * (128 * row + column)).subarray(0, 4)]);
    const [first, second] = weights.toSorted((one, other) => other - one);
    const base = bits >>> 27;
    const overlay = (bits >>> 22) & 31;
    const blend = (bits >>> 14) & 255;
    assert.deepEqual([weights[base], overlay === base ? 0 : weights[overlay]], [first, second]);
    assert.ok(Math.abs(blend - (255 * second) / (first + second)) <= 0.5);
    bases.add(settings.materials[base]);
    if (blend > 0) blended++;
  }
  assert.ok(bases.size > 3 && bases.has("grass") && blended > 1000);
});

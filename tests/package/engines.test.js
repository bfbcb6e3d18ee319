// Each engine's own formula, applied to our files and settings.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "fast-png";
import { init, Project, planExport, Terrain } from "terrasketch";
import { FloatType } from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { filled, hills, largestGap, letterL, valuesOf } from "../files.js";

await init();

const named = (files, ending) => files.find(({ name }) => name.endsWith(ending)).bytes;
const shorts = (bytes) => new Uint16Array(bytes.buffer);

function exr(bytes) {
  const { width, height, data } = new EXRLoader().setDataType(FloatType).parse(bytes.buffer);
  return (column, row) => data[((height - 1 - row) * width + column) * (data.length / (width * height))];
}

/**
 * For each engine: a size that it takes; its step in metres; the metres at a column and row, north row first; and
 * where it puts that sample, in its own coordinates.
 */
const ENGINES = {
  unity: {
    size: 129,
    read({ files, settings: { resolution, terrainSize, position } }) {
      const values = shorts(files[0].bytes);
      assert.equal(values.length, resolution ** 2);
      const y = (column, row) =>
        position.y + (values[(resolution - 1 - row) * resolution + column] / 65536) * terrainSize.y;
      const share = (index) => index / (resolution - 1);
      const place = (column, row) => [
        position.x + share(column) * terrainSize.x,
        y(column, row),
        position.z + (1 - share(row)) * terrainSize.z,
      ];
      return { step: terrainSize.y / 65536, metres: y, place };
    },
  },
  unreal: {
    size: 127,
    read({ files, settings: { scale, location, sectionSize, components } }) {
      const { data, width, height, depth, channels } = decode(files[0].bytes);
      assert.deepEqual([width, height, depth, channels], [2 * sectionSize * components + 1, width, 16, 1]);
      const z = (column, row) => location.z + ((data[row * width + column] - 32768) / 128) * scale.z;
      const place = (column, row) => [
        location.x + (column - (width - 1) / 2) * scale.x,
        location.y + (row - (width - 1) / 2) * scale.y,
        z(column, row),
      ];
      return { step: scale.z / 128 / 100, metres: (...at) => z(...at) / 100, place };
    },
  },
  godot: {
    size: 128,
    read({ files, settings: { min, max, width, vertexSpacing } }) {
      const floats = exr(files[0].bytes);
      const values = shorts(named(files, ".r16"));
      const metres = (column, row) => min + (values[row * width + column] / 65535) * (max - min);
      return {
        step: (max - min) / 65535,
        metres,
        place: (column, row) => [column * vertexSpacing, floats(column, row), row * vertexSpacing],
      };
    },
  },
  blender: {
    size: 100,
    read({ files, settings: { strength, midlevel, location, dimensions, subdivisions } }) {
      const values = exr(named(files, ".exr"));
      const z = (...at) => location.z + (values(...at) - midlevel) * strength;
      const place = (column, row) => [
        location.x + (column / subdivisions[0] - 0.5) * dimensions.x,
        location.y + (0.5 - row / subdivisions[1]) * dimensions.y,
        z(column, row),
      ];
      return { step: strength / 2 ** 23, metres: z, place };
    },
  },
  roblox: {
    size: 100,
    read({ files, settings: { size, position, studsPerMeter } }) {
      const { data, width, height } = decode(files[0].bytes);
      assert.deepEqual([size.x, size.z, (position.x - size.x / 2) % 4 || 0], [4 * width, 4 * height, 0]);
      const y = (column, row) => position.y + (data[row * width + column] / 65535 - 0.5) * size.y;
      const place = (column, row) => [
        position.x - size.x / 2 + 4 * column + 2,
        y(column, row),
        position.z - size.z / 2 + 4 * row + 2,
      ];
      return { step: size.y / 65535 / studsPerMeter, metres: (...at) => y(...at) / studsPerMeter, place };
    },
  },
};

const SHAPES = {
  letter: (size) => (column, row) => letterL(column / size, row / size) + hills(column, row),
  flat: () => () => 12.3,
  sunken: () => (column, row) => -hills(column, row) - 2000,
};

test("each engine's formula gives the heights back within half a step, neither mirrored nor turned", () => {
  for (const [name, { size, read }] of Object.entries(ENGINES)) {
    for (const [shape, heightAt] of Object.entries(SHAPES)) {
      const terrain = filled(new Terrain({ width: size, height: size, cellSize: 7.3 }), heightAt(size));
      const given = terrain.export(name, { min: -3500.123, max: 1234.5 });
      assert.deepEqual([given.settings.min, given.settings.max], [-3500.123, 1234.5]);
      for (const exported of [terrain.export(name), Project.fromTerrain(terrain).export(name), given]) {
        const { step, metres } = read(exported);
        assert.ok(
          step > 0 && largestGap(valuesOf(size, size, metres), terrain.heights) <= 0.5001 * step,
          `${name}, ${shape}`,
        );
      }
    }
  }
});

test("Cities: Skylines II gets 4096 samples in true metres, with the sea where the game has it", () => {
  for (const [heightAt, heightScale, sea] of [
    [SHAPES.letter(64), 4096, 511.7],
    [SHAPES.flat(), 4096, 511.7],
    [SHAPES.sunken(), 4096],
    [(column) => 100 * column, 6300],
  ]) {
    const terrain = filled(new Terrain({ width: 64, height: 64, cellSize: 100 }), heightAt);
    const { files, settings } = terrain.export("skylines2");
    const { data, width, height, depth } = decode(files[0].bytes);
    assert.deepEqual([width, height, depth, settings.mapSize], [4096, 4096, 16, 14336]);
    assert.ok(
      settings.heightScale >= heightScale &&
        settings.heightScale <= heightScale + 200 &&
        (!sea || settings.gameSeaLevel === sea),
    );
    // Every 65th sample is one of the terrain's own.
    const aboveSea = (column, row) =>
      (data[65 * (row * 4096 + column)] / 65535) * settings.heightScale - settings.gameSeaLevel;
    assert.ok(largestGap(valuesOf(64, 64, aboveSea), terrain.heights) <= (0.51 * settings.heightScale) / 65535);
  }
});

test("markers, roads, pads, trees and the sea lie on the ground in each engine's coordinates", () => {
  for (const [name, { size, read }] of Object.entries(ENGINES)) {
    const terrain = filled(new Terrain({ width: size, height: 80, cellSize: 10 }), (...at) => hills(...at) / 10);
    const project = Project.fromTerrain(terrain);
    project.seaLevel = 55.5;
    project.addMarker({ name: 'Inn "<b>"', x: 300, y: 500 });
    project.addLayer({ operation: "pad", parameters: { x: 700, y: 200, rotation: 30 } });
    project.addLayer({
      operation: "path",
      parameters: {
        points: [
          { x: 100, y: 100 },
          { x: 200, y: 600 },
        ],
      },
    });
    const exported = project.export(name);
    const { place, step } = read(exported);
    const features = JSON.parse(Buffer.from(named(exported.files, "features.json")));
    const unit = { unreal: 100, roblox: 0.4 }[name] ?? 1;
    const assertAt = (position, ...sample) =>
      assert.ok(largestGap(position, place(...sample)) < unit * (step + 1e-3), `${name}: ${position}`);
    assertAt(features.markers[0].position, 30, 50);
    assertAt(features.pads[0].position, 70, 20);
    assertAt(features.roads[0].points[0], 10, 10);
    assert.deepEqual(
      [features.markers[0].name, features.pads[0].rotation],
      ['Inn "<b>"', ["unity", "unreal"].includes(name) ? 30 : -30],
    );
    const water = exported.steps.flatMap(({ figures }) => figures).find(({ label }) => label.startsWith("Water"));
    assert.ok(
      largestGap([features.seaLevel, water.value, exported.settings.seaLevel * unit], Array(3).fill(55.5 * unit)) <
        1e-4,
    );
    const up = features.axes.indexOf("up");
    assert.ok(features.trees.length > 10 && features.trees.every(({ position }) => position[up] > features.seaLevel));
  }
});

test("after a small hill is raised with no erosion above it, the numbers and every sample away from it are the same", () => {
  for (const [name, { size, read }] of Object.entries(ENGINES)) {
    for (const isFlat of [true, false]) {
      const project = new Project({ size: 129, extent: 4000 });
      if (!isFlat) project.addLayer({ operation: "noise", parameters: { amplitude: 300 } });
      const again = (source = project) => source.export(name, { size, maps: false });
      const first = again();
      const id = project.addLayer({ operation: "hill", parameters: { x: 0, y: 0, radius: 400, height: 60 } });
      const second = again(Project.open(project.save()));
      assert.deepEqual([second.steps, second.notes], [first.steps, first.notes]);
      const [before, after] = [first, second].map((exported) => valuesOf(size, size, read(exported).metres));
      assert.ok(after[0] > before[0] + 59);
      assert.equal(largestGap(after.slice(20 * size), before.slice(20 * size)), 0);

      project.updateLayer(id, { parameters: { height: 3000 } });
      const { settings, notes } = again();
      assert.deepEqual([settings.min, settings.max > 3000], [first.settings.min, true]);
      assert.ok(
        notes[0].includes(`${settings.changed[0].label} from ${settings.changed[0].from} to ${settings.changed[0].to}`),
      );
      project.updateLayer(id, { parameters: { height: 1500 } });
      assert.deepEqual([again().settings.max, again().settings.changed], [settings.max, undefined]);
    }
  }
});

test("a project is built at the engine's size, with its erosion, and not stretched from its preview", async () => {
  const project = Project.fromPreset("alpine", { size: 65 });
  const { step, metres } = ENGINES.unreal.read(await project.exportAsync("unreal", { size: 253, maps: false }));
  const exported = valuesOf(253, 253, metres);
  assert.ok(largestGap(exported, project.build({ size: 253 }).heights) <= 0.5001 * step);
  assert.ok(largestGap(exported, project.build().resample({ width: 253, height: 253 }).heights) > 10);
  project.updateLayer(project.layers.find(({ operation }) => operation === "rivers").id, { visible: false });
  assert.ok(largestGap(exported, project.build({ size: 253 }).heights) > 10);
  assert.deepEqual(
    ["unity", "unreal"].map((name) => new Project({ size: 1000 }).export(name, { maps: false }).settings.width),
    [1025, 1009],
  );
  project.dispose();
});

test("a map that is not square is padded and never stretched", () => {
  for (const name of ["unity", "unreal"]) {
    const { size, read } = ENGINES[name];
    for (const [width, height] of [
      [size, 40],
      [40, size],
    ]) {
      const exported = filled(new Terrain({ width, height, cellSize: 3 }), hills).export(name);
      const { step, metres } = read(exported);
      const wanted = valuesOf(size, size, (column, row) =>
        Math.fround(hills(Math.min(column, width - 1), Math.min(row, height - 1))),
      );
      assert.ok(largestGap(valuesOf(size, size, metres), wanted) <= 0.5001 * step);
      assert.match(exported.notes[0], width < height ? /east edge/ : /south edge/);
    }
  }
});

test("an engine's tiles meet exactly, in place, in height and in their normal and splat maps", () => {
  for (const name of ["unity", "unreal", "roblox"]) {
    const { size, read } = ENGINES[name];
    const terrain = filled(new Terrain({ width: 2 * size - 1, height: 2 * size - 1, cellSize: 10 }), hills);
    const { files, settings } = terrain.export(name, { tiles: 2 });
    const [northWest, northEast, southWest] = settings.tiles.map((tile, index) =>
      read({ files: [files[index]], settings: { ...settings, ...tile } }),
    );
    for (let along = 0; along < size; along++) {
      assert.ok(largestGap(northWest.place(size - 1, along), northEast.place(0, along)) < 1e-6, name);
      assert.ok(largestGap(northWest.place(along, size - 1), southWest.place(along, 0)) < 1e-6, name);
    }
    const pictures = files.filter((file) => file.name.endsWith(".png")).map(({ bytes }) => decode(bytes));
    for (let first = 0; first < pictures.length; first += 4) {
      const [west, east, south] = pictures.slice(first);
      const edge = west.channels;
      const line = west.width * edge;
      assert.deepEqual(west.data.slice(-line), south.data.slice(0, line));
      assert.deepEqual(
        west.data.filter((_, at) => at % line >= line - edge),
        east.data.filter((_, at) => at % line < edge),
      );
    }
  }
});

test("normal maps have green facing north for Unity and south for Unreal", () => {
  const facingNorth = filled(new Terrain({ width: 129, height: 129 }), (_, row) => row);
  const green = (name) => decode(named(facingNorth.export(name).files, "normal.png")).data.at(-3 * 1000 + 1);
  assert.deepEqual([green("unity"), green("godot"), green("unreal")], [218, 218, 37]);
});

test("Roblox gets regions that it will import, on whole voxels, whatever size was exported before", () => {
  const MOST_STUDS = 16384 * 16384 * 1024;
  const assertImportable = ({ size, position }) => {
    assert.ok(size.x * size.y * size.z <= MOST_STUDS);
    const edges = ["x", "y", "z"].flatMap((axis) => [-0.5, 0.5].map((side) => position[axis] + side * size[axis]));
    assert.ok(
      largestGap(
        edges,
        edges.map((studs) => 4 * Math.round(studs / 4)),
      ) < 1e-3,
      `${edges}`,
    );
  };
  const island = Project.fromPreset("island", { size: 65 });
  for (const size of [65, 100, 77]) assertImportable(island.export("roblox", { size, maps: false }).settings);

  const plan = planExport(island.frame, "roblox", { size: 4096 }, island.build().range());
  const figures = Object.fromEntries(plan.steps[1].figures.map(({ label, value }) => [label, value]));
  const vector = (name) => ({ x: figures[`${name} X`], y: figures[`${name} Y`], z: figures[`${name} Z`] });
  assertImportable({ size: vector("Size"), position: vector("Position") });
  assert.deepEqual([plan.tiles, plan.cellSize], [[2, 2], 8000 / 4095]);

  const towering = filled(new Terrain({ width: 200, height: 200 }), (column, row) => 1000 * (column + row));
  const { files, settings, notes } = towering.export("roblox", { maps: false });
  assert.match(notes.join(), /cut into 2 × 2 tiles/);
  for (const [index, tile] of settings.tiles.entries()) {
    assertImportable(tile);
    const { step, metres } = ENGINES.roblox.read({ files: [files[index]], settings: { ...settings, ...tile } });
    const wanted = valuesOf(tile.width, tile.height, (column, row) => 1000 * (tile.column + column + tile.row + row));
    assert.ok(largestGap(valuesOf(tile.width, tile.height, metres), wanted) <= 0.5001 * step);
  }
  assert.throws(() => towering.export("roblox", { max: 1e8, size: 4096, maps: false }), /too many for Roblox/);
});

test("Unity's texture importer, set as the steps say, leaves the splat weights whole", () => {
  const { files, steps } = Project.fromPreset("island", { size: 129 }).export("unity");
  const set = Object.fromEntries(steps.flatMap(({ figures }) => figures).map(({ label, value }) => [label, value]));
  const toLinear = (share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
  const sample = (byte, index) =>
    set["sRGB (Color Texture)"] === "off" || index % 4 === 3 ? byte / 255 : toLinear(byte / 255);
  const splats = ["splat0.png", "splat1.png"].map((name) => decode(named(files, name)));
  // Terrain Tools takes a square whose side is a power of two.
  assert.ok(splats.every(({ width, height }) => width === 128 && height === 128));
  const totals = new Float64Array(128 * 128);
  for (const { data } of splats) {
    for (const [index, byte] of data.entries()) totals[index >> 2] += sample(byte, index);
  }
  assert.ok(totals.every((total) => Math.abs(total - 1) < 1e-9));
  assert.deepEqual([set.Compression, set["Max Size"]], ["None", 128]);
  const largest = planExport({ width: 4097, height: 4097, cellSize: 1 }, "unity").steps.flatMap(
    ({ figures }) => figures,
  );
  assert.equal(largest.find(({ label }) => label === "Max Size").value, 4096);
});

test("what a crop leaves off the map is not exported, and roads and rivers end at its edge", () => {
  const project = new Project({ size: 101, extent: 1000 });
  const places = {
    kept: [500, 500],
    corner: [800, 700],
    west: [195, 500],
    north: [500, 90],
    east: [805, 500],
    south: [500, 710],
  };
  for (const [name, [x, y]] of Object.entries(places)) {
    project.addMarker({ name, x, y });
    project.addLayer({ name, operation: "pad", parameters: { x, y } });
  }
  const addPath = (name, profile, ...places) =>
    project.addLayer({ name, operation: "path", parameters: { profile, points: places.map(([x, y]) => ({ x, y })) } });
  addPath("across", "road", [0, 300], [1000, 300]);
  addPath("outside", "road", [50, 0], [50, 1000]);
  addPath("loop", "river", [400, 600], [500, 950], [600, 600]);
  project.crop({ x: 200, y: 100, width: 600, height: 600 });
  const { markers, pads, roads, rivers } = JSON.parse(Buffer.from(project.export("features").files[0].bytes));
  const namesOf = (features) => features.map(({ name }) => name);
  assert.deepEqual([markers, pads, roads, rivers].map(namesOf), [
    ["kept", "corner"],
    ["kept", "corner"],
    ["across"],
    ["loop", "loop"],
  ]);
  const endsOf = ({ points }, axis) => [points[0][axis], points.at(-1)[axis]];
  assert.deepEqual(
    [endsOf(roads[0], 0), ...rivers.map((river) => endsOf(river, 2))],
    [
      [0, 600],
      [500, 600],
      [600, 500],
    ],
  );
  const points = [...roads, ...rivers].flatMap(({ points }) => points);
  assert.ok(points.every(([x, , z]) => Math.min(x, z) >= 0 && Math.max(x, z) <= 600));

  // At this size the shorter side is rounded down, past a marker on its edge.
  const narrow = Project.fromTerrain(new Terrain({ width: 101, height: 31, cellSize: 10 }));
  narrow.addMarker({ name: "edge", x: 500, y: 300 });
  const [file] = narrow.export("features", { size: 65 }).files;
  assert.deepEqual(JSON.parse(Buffer.from(file.bytes)).markers[0].position, [500, 0, 296.875]);
});

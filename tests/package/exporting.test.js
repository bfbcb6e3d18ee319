import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decode } from "fast-png";
import { unzipSync } from "fflate";
import { validateBytes } from "gltf-validator";
import { exportFormats, init, Project, planExport, readHeightmap, readTiles, Terrain } from "terrasketch";
import { FloatType } from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { filled, hills, largestGap, letterL, valuesOf, withGdal } from "../files.js";

await init();

const letter = filled(
  new Terrain({ width: 81, height: 61, cellSize: 2.5 }),
  (column, row) => letterL(column / 80, row / 60) + hills(column, row) - 750,
);
const pixel = ({ data, width, channels }, column, row) => [
  ...data.slice((row * width + column) * channels).slice(0, channels),
];

test("GDAL reads our TIFF, ASCII and PNG files, the right way up and at the right size", () => {
  for (const [format, largest] of [["tiff"], ["asc"], ["png16", 65535], ["png8", 255]]) {
    const { files, settings } = letter.export(format);
    const [{ size, geoTransform }, stored] = withGdal(files[0], (run, folder) => {
      run("gdal_translate", "-q", "-of", "ENVI", "-ot", "Float32", files[0].name, "values");
      return [
        JSON.parse(run("gdalinfo", "-json", files[0].name)),
        new Float32Array(Uint8Array.from(readFileSync(join(folder, "values"))).buffer),
      ];
    });
    assert.deepEqual(size, [81, 61]);
    if (!largest) assert.deepEqual(geoTransform, [-1.25, 2.5, 0, 1.25, 0, -2.5]);
    const step = largest ? (settings.max - settings.min) / largest : 0;
    const metres = Array.from(stored, (value) => (largest ? settings.min + value * step : value));
    assert.ok(largestGap(metres, letter.heights) <= 0.500001 * step, format);
  }
});

test("three.js reads our EXR", () => {
  const { width, height, data } = new EXRLoader()
    .setDataType(FloatType)
    .parse(letter.export("exr").files[0].bytes.buffer);
  const channels = data.length / (width * height);
  // It gives the bottom row first.
  assert.equal(
    largestGap(
      valuesOf(81, 61, (column, row) => data[((60 - row) * width + column) * channels]),
      letter.heights,
    ),
    0,
  );
});

test("every plain format comes back through our own reader, with no gamma chunk and no size off by one", () => {
  for (const [format, slack] of Object.entries({
    r32: 0,
    exr: 0,
    tiff: 0,
    asc: 0,
    terrainRgb: 0.0501,
    terrarium: 0.002,
    r16: 0.005,
    png16: 0.005,
  })) {
    const { files, settings } = letter.export(format);
    const map = readHeightmap(files[0].bytes, { name: files[0].name });
    const again = Terrain.from(map, {
      ...(map.unit === "fraction" && { min: settings.min, max: settings.max }),
      cellSize: map.cellSize ? undefined : 2.5,
    });
    assert.deepEqual([again.width, again.height, again.extent], [81, 61, 200], format);
    assert.ok(largestGap(again.heights, letter.heights) <= slack, format);
    assert.ok(!Buffer.from(files[0].bytes).includes("gAMA"));
  }
});

test("heights are never clipped in silence, and depths do not overflow Terrain-RGB", () => {
  const trench = filled(new Terrain({ width: 9, height: 9 }), (column) => -10_900 + 250 * column);
  assert.throws(
    () => trench.export("terrainRgb"),
    /within -10000 to 1667721.5 m for Terrain-RGB, but is -10900 to -8900 m/,
  );
  const [red, green, blue] = decode(trench.export("terrarium").files[0].bytes).data;
  assert.equal(256 * red + green + blue / 256 - 32768, -10_900);
  for (const format of ["png8", "unity", "unreal", "skylines2"])
    assert.throws(() => trench.export(format, { max: -9000 }), /it would clip/);
  const marked = filled(new Terrain({ width: 9, height: 9 }), (column) => -9999 + 250 * column);
  assert.deepEqual(readHeightmap(marked.export("asc").files[0].bytes).heights, marked.heights);
  assert.match(letter.export("png8").notes[0], /terraces/);
});

test("an option that a format does not take is refused", () => {
  assert.throws(() => letter.export("exr", { min: 0 }), /no parameter "min"; the choices are tiles, size, zip/);
  assert.throws(
    () => letter.export("unity", { size: 1024 }),
    /size must be one of 33, 65, .* 4097 for Unity, but is 1024/,
  );
  assert.throws(
    () => letter.export("unity", { size: 4097, tiles: 3 }),
    /12289 samples a side, and only 8193 can be held/,
  );
  assert.throws(() => letter.export("roblox", { size: 4097 }), /at most 4096/);
  assert.throws(() => letter.export("fbx"), /no format "fbx"; the choices are unity, unreal/);
});

test("maps show the ground as their settings say", () => {
  // It rises 1 in 1 to the north, so it faces south.
  const ramp = filled(new Terrain({ width: 9, height: 9, cellSize: 3 }), (_, row) => 100 - 3 * row);
  const middle = (format, options) => pixel(decode(ramp.export(format, options).files[0].bytes), 4, 4);
  assert.deepEqual(middle("normal"), [128, 37, 218]);
  assert.deepEqual(middle("normal", { green: "south" }), [128, 218, 218]);
  assert.ok(Math.abs(middle("slope")[0] - 32768) <= 1);
  assert.deepEqual(
    [180, 0].map((azimuth) => middle("hillshade", { azimuth })[0]),
    [65535, 0],
  );
  assert.deepEqual(
    pixel(decode(filled(ramp, (column) => 3 * column).export("normal").files[0].bytes), 4, 4),
    [37, 128, 218],
  );

  const island = Project.fromPreset("island", { size: 129 });
  const land = island.build();
  const picture = (format, index = 0) => decode(island.export(format).files[index].bytes);
  assert.ok(
    largestGap(
      picture("occlusion").data,
      Array.from(land.occlusion(), (hidden) => 65535 * (1 - hidden)),
    ) <= 0.51,
  );
  const splats = [picture("splat"), picture("splat", 1)];
  const { materials } = island.export("splat").settings;
  const weights = valuesOf(129, 129, (...place) => splats.flatMap((splat) => pixel(splat, ...place)));
  assert.ok(weights.every((shares) => shares.reduce((a, b) => a + b) === 255));
  const grassiest = weights.findIndex((shares) => shares[materials.indexOf("grass")] > 230);
  const [red, green, blue] = picture("color").data.slice(3 * grassiest);
  assert.ok(green > red && green > blue);
  const sea = pixel(picture("relief"), 0, 0);
  assert.ok(sea[2] > sea[0] + 50);
});

test("tiles share their borders and one range, their normal maps have no seam, and they join up again", () => {
  const terrain = new Terrain({ width: 97, height: 60, cellSize: 10 });
  terrain.noise({ amplitude: 200 });
  for (const format of ["png16", "normal", "color"]) {
    const whole = decode(terrain.export(format).files[0].bytes);
    const { files, settings } = terrain.export(format, { tiles: 3 });
    assert.deepEqual(settings.tiles.at(-1), { x: 2, y: 1, column: 64, row: 32, width: 33, height: 28 });
    for (const [index, { x, y, column, row, width, height }] of settings.tiles.entries()) {
      assert.ok(files[index].name.endsWith(`_x${x}_y${y}.png`));
      const wanted = valuesOf(width, height, (east, south) => pixel(whole, column + east, row + south));
      assert.equal(largestGap(decode(files[index].bytes).data, wanted.flat()), 0, format);
    }
  }
  for (const format of ["tiff", "asc", "exr", "r32"]) {
    assert.equal(
      largestGap(readTiles(terrain.export(format, { tiles: 3 }).files.reverse()).heights, terrain.heights),
      0,
      format,
    );
  }
});

test("a plan names the files and steps of every export, and a zip holds them with the instructions", () => {
  const project = Project.fromPreset("alpine", { size: 65 });
  for (const operation of ["strata", "dunes"]) project.addLayer({ operation });
  for (const { name } of exportFormats().filter(({ sizes }) => sizes[0] !== 4096)) {
    const plan = planExport(project, name);
    const { files, settings, steps } = project.export(name);
    assert.deepEqual([plan.files, plan.width], [files.map((file) => file.name), settings.width]);
    const figures = steps.flatMap((step) => step.figures);
    for (const [index, { label, value }] of plan.steps.flatMap((step) => step.figures).entries()) {
      assert.deepEqual({ label, value: value ?? figures[index].value }, figures[index], name);
    }
  }
  const loose = project.export("unity");
  const zipped = project.export("unity", { zip: true });
  assert.deepEqual(planExport(project.frame, "unity", { zip: true }).files, [zipped.files[0].name]);
  const { "README.txt": readme, "settings.json": settings, ...rest } = unzipSync(zipped.files[0].bytes);
  assert.deepEqual(rest, Object.fromEntries(loose.files.map(({ name, bytes }) => [name, bytes])));
  assert.deepEqual(JSON.parse(Buffer.from(settings)), loose.settings);
  assert.ok(Buffer.from(readme).includes(`Terrain Size Y: ${loose.settings.terrainSize.y}\n`));
});

const LEFT_BY_LAYERS = [
  "wear",
  "waterLevel",
  "waterDepth",
  "bank",
  "sediment",
  "hardness",
  "ice",
  "outcrop",
  "scree",
  "alluvium",
  "sand",
  "snow",
  "gullies",
];

test("every format takes the smallest, thinnest, finest and highest of maps", async () => {
  for (const [width, height, cellSize, scale] of [
    [2, 2, 1e6, 0],
    [2, 300, 0.01, 1e-4],
    [300, 3, 1, 1e8],
  ]) {
    const terrain = filled(new Terrain({ width, height, cellSize }), (...place) => scale * hills(...place));
    for (const { name } of exportFormats().filter(
      ({ name }) => !LEFT_BY_LAYERS.includes(name) && !/terra|pyramid|skylines/.test(name),
    )) {
      if (name === "roblox" && scale > 1) {
        assert.throws(() => terrain.export(name), /too many for Roblox/);
        continue;
      }
      const { files, settings } = terrain.export(name);
      assert.ok(
        files[0].bytes.length > 0 && settings.min <= settings.max && !JSON.stringify(settings).includes("null"),
        name,
      );
    }
    assert.equal((await validateBytes(terrain.export("glb").files[0].bytes)).issues.numErrors, 0);
  }
});

test("our own zips open again at their true size, and the right way up", () => {
  const terrain = filled(new Terrain({ width: 129, height: 129, cellSize: 4 }), hills);
  const ofRegions = filled(new Terrain({ width: 128, height: 128, cellSize: 4 }), hills);
  for (const [format, tiles, source = terrain] of [
    ["unity"],
    ["unity", 2],
    ["godot", 2, ofRegions],
    ["blender"],
    ["roblox"],
    ["png16"],
    ["terrarium"],
  ]) {
    const map = readHeightmap(source.export(format, { tiles, zip: true }).files[0].bytes);
    assert.deepEqual([map.unit, map.cellSize], ["meter", [4, 4]], format);
    assert.ok(largestGap(map.heights, source.heights) < 0.01, format);
  }
  const [bare] = terrain.export("unity").files;
  assert.match(readHeightmap(bare.bytes, { name: bare.name }).notes.join(), /named as Unity's files are/);
  assert.match(readHeightmap(bare.bytes, { name: "island.raw" }).notes.join(), /from Unity .* flip/);
});

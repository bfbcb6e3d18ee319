import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync, zipSync } from "fflate";
import { init, readHeightmap, readTiles, Terrain } from "terrasketch";
import { DataTexture, FloatType, HalfFloatType, RGBAFormat } from "three";
import { EXRExporter, NO_COMPRESSION, ZIP_COMPRESSION } from "three/addons/exporters/EXRExporter.js";
import { asciiGrid, bmp, filled, hills, largestGap, raw, srtm, throughGdal, valuesOf } from "../files.js";
import { png } from "../helpers.js";
import { deep, near, options, question, read, survey, surveyed, text, whole } from "../surveys.js";

await init();

test("GeoTIFFs from GDAL read exactly, the float predictor included", () => {
  const floats = text(asciiGrid(70, 45, hills));
  const tiled = ["TILED=YES", "BLOCKXSIZE=32", "BLOCKYSIZE=16"];
  for (const [source, type, ...settings] of [
    [floats, "Float32", "COMPRESS=DEFLATE", "PREDICTOR=3", ...tiled],
    [floats, "Float32", "COMPRESS=LZW", "PREDICTOR=3", "BIGTIFF=YES"],
    [floats, "Float64", "ENDIANNESS=BIG", "COMPRESS=PACKBITS"],
    [survey, "Int16", "COMPRESS=LZW", "PREDICTOR=2", "ENDIANNESS=BIG", ...tiled],
    [survey, "UInt16", "COMPRESS=DEFLATE", "PREDICTOR=2", "BLOCKYSIZE=7"],
    [survey, "Int16", "COMPRESS=LZW", "PREDICTOR=2", ...tiled],
    [survey, "Int32"],
  ]) {
    const map = read(throughGdal(source, "land.tif", "-ot", type, ...options(...settings)));
    assert.deepEqual([map.width, map.height, map.unit, map.cellSize, map.notes], [70, 45, "meter", [30, 30], []]);
    assert.deepEqual(
      map.heights,
      Float32Array.from(source === floats ? valuesOf(70, 45, hills) : surveyed),
      settings.join(),
    );
  }
  const overviews = throughGdal(survey, "land.tif", "-of", "COG", "-outsize", 700, 450, ...options("BLOCKSIZE=128"));
  assert.equal(read(overviews).width, 700);
});

test("degrees, Web Mercator units and feet become metres on the ground, so no map is a needle", () => {
  const placed = (system, west, north, step, ...more) =>
    read(
      throughGdal(
        survey,
        "land.tif",
        "-a_srs",
        system,
        "-a_ullr",
        west,
        north,
        west + 70 * step,
        north - 45 * step,
        ...more,
      ),
    );
  const degrees = placed("EPSG:4326", 8, 60, 1 / 3600);
  near(degrees.cellSize[0], 15.5);
  near(degrees.cellSize[1], 30.95);
  near(Terrain.from(degrees).extent, 44 * 30.95);
  // Latitude 60, where a Mercator unit is half a metre.
  near(placed("EPSG:3857", 0, 8_399_738, 10).cellSize[0], 5);
  for (const system of ["EPSG:2263", "EPSG:2263+6360"]) {
    const feet = placed(system, 1_000_000, 200_000, 10);
    near(feet.cellSize[0], 3.048);
    near(feet.heights[0], 0.3048 * surveyed[0]);
  }
  assert.equal(placed("EPSG:2263+5703", 1_000_000, 200_000, 10).heights[0], surveyed[0]);
  assert.equal(placed("EPSG:32632", 5e5, 5e6, 10, "-a_scale", 0.5, "-a_offset", 7).heights[0], surveyed[0] / 2 + 7);
  const southUp = read(throughGdal(survey, "land.tif", "-a_srs", "EPSG:32632", "-a_ullr", 0, 0, 700, 450));
  assert.deepEqual([southUp.heights[0], southUp.cellSize], [whole(0, 44), [10, 10]]);

  const unsaid = text(asciiGrid(70, 45, whole, { xllcorner: -104.3, yllcorner: 39.5, cellsize: 1 / 3600 }));
  near(read(unsaid).cellSize[0], 23.9);
  assert.match(read(unsaid).notes[0], /taken as degrees; cellUnit/);
  const either = text(asciiGrid(70, 45, (column) => column / 4, { xllcorner: 10, yllcorner: 20, cellsize: 0.05 }));
  assert.match(question(() => read(either)).message, /metres or degrees; give cellUnit/);
  assert.deepEqual(read(either, { cellUnit: "meter" }).cellSize, [0.05, 0.05]);
  assert.deepEqual(
    read(text(asciiGrid(70, 45, whole, { xllcorner: 0, yllcorner: 0, cellsize: 0.5 }))).cellSize,
    [0.5, 0.5],
  );
});

test("voids are never drawn as pits, declared or not", () => {
  const isVoid = (column, row) => column < 32 && row < 16;
  const holed = (mark, header) =>
    text(asciiGrid(70, 45, (...place) => (isVoid(...place) ? mark : whole(...place)), header));
  const sparse = options("SPARSE_OK=TRUE", "TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16");
  for (const file of [
    holed(-9999),
    holed(0, { NODATA_value: 0 }),
    holed("nan", { NODATA_value: "nan" }),
    holed("-3.4028235e+38", { NODATA_value: "-3.4028234663852886e+38" }),
    throughGdal(holed(9999, { NODATA_value: 9999 }), "land.tif"),
    throughGdal(holed(-1, { NODATA_value: -1 }), "land.tif", ...sparse),
    throughGdal(holed(-32768), "land.tif", "-a_nodata", "none"),
    throughGdal(holed(-9999), "land.tif", "-a_nodata", "none"),
  ]) {
    const map = read(file);
    assert.equal(
      largestGap(
        map.heights,
        valuesOf(70, 45, (...place) => (isVoid(...place) ? Number.NaN : whole(...place))),
      ),
      0,
    );
    const { min, max } = Terrain.from(map).range();
    assert.ok(min >= Math.min(...surveyed) && max <= Math.max(...surveyed));
  }
  const ocean = text(asciiGrid(70, 45, (column) => -9960 - column, { NODATA_value: 1 }));
  assert.deepEqual([read(ocean).heights[39], read(ocean).notes], [-9999, []]);
});

test("one bad pixel does not flatten the rest", () => {
  const spoilt = (heightAt, bad) => (column, row) => (column === 20 && row === 9 ? bad : heightAt(column, row));
  const share = (column, row) => hills(column, row) / 2000;
  for (const [file, unit] of [
    [text(asciiGrid(64, 64, spoilt(whole, 32767))), "meter"],
    [{ name: "land.r32", bytes: raw(valuesOf(64, 64, spoilt(hills, Number.POSITIVE_INFINITY)), "Float32") }, "meter"],
    [{ name: "land.r32", bytes: raw(valuesOf(64, 64, spoilt(share, 65504)), "Float32") }, "fraction"],
  ]) {
    const map = read(file);
    assert.deepEqual([map.unit, map.heights.findIndex(Number.isNaN)], [unit, 9 * 64 + 20]);
    assert.match(map.notes.join(), /One sample of .* was taken as a void/);
  }
});

test("a RAW file's size, depth, channels and byte order are found, so bytes are never swapped", () => {
  const [sixteen, eight, floats] = [deep, (...place) => deep(...place) >> 8, hills].map((valueAt) =>
    valuesOf(96, 96, valueAt),
  );
  const colored = (values, alpha) => values.flatMap((value) => [value, value, value, ...alpha]);
  for (const [bytes, values, largest] of [
    [raw(sixteen, "Uint16"), sixteen, 65535],
    [raw(sixteen, "Uint16", false), sixteen, 65535],
    [raw(colored(sixteen, []), "Uint16", false), sixteen, 65535],
    [raw(colored(sixteen, [65535]), "Uint16"), sixteen, 65535],
    [raw(eight, "Uint8"), eight, 255],
    [raw(colored(eight, []), "Uint8"), eight, 255],
    [raw(colored(eight, [255]), "Uint8"), eight, 255],
    [raw(floats, "Float32"), floats, 1],
    [raw(floats, "Float32", false), floats, 1],
  ]) {
    const map = read({ name: "land.RAW", bytes });
    assert.deepEqual([map.width, map.unit], [96, largest === 1 ? "meter" : "fraction"], map.notes[0]);
    assert.deepEqual(
      map.heights,
      Float32Array.from(values, (value) => value / largest),
    );
  }
  const file = { name: "land.r16", bytes: raw(sixteen, "Uint16") };
  assert.equal(read(file, { flip: true }).heights[0], Math.fround(deep(0, 95) / 65535));
  assert.equal(
    read(file, { byteOrder: "big" }).heights[0],
    Math.fround(Buffer.from(file.bytes).readUInt16BE() / 65535),
  );
  assert.equal(read({ name: "level.r16", bytes: new Uint8Array(2 * 64 * 64) }).width, 64);
  // The first samples spell a JPEG's signature.
  assert.equal(read({ ...file, bytes: raw([0xd8ff, 0xd8ff, ...sixteen.slice(2)], "Uint16") }).width, 96);
});

test("a RAW file that could be read two ways is a question, with the likeliest answer", () => {
  const oblong = { name: "land.raw", bytes: raw(valuesOf(120, 77, deep), "Uint16", false) };
  const { message, guess } = question(() => read(oblong));
  assert.match(message, /land.raw: .*needs width and height. It may be 120 × 77, 16-bit big-endian/);
  for (const map of [read(oblong, guess), read(oblong, { width: 120 }), read({ ...oblong, name: "land_120x77.raw" })]) {
    assert.deepEqual([map.width, map.height, map.heights.at(-1)], [120, 77, Math.fround(deep(119, 76) / 65535)]);
  }
  assert.throws(() => read(oblong, { width: 121, height: 77 }), /do not fit the width/);
  const noise = valuesOf(64, 64, (column, row) =>
    Math.floor(Math.abs(Math.sin(column * 12.9 + row * 78.2) * 1e9) % 65536),
  );
  assert.match(question(() => read({ name: "noise.r16", bytes: raw(noise, "Uint16") })).message, /give byteOrder/);
});

test("SRTM tiles arrive at their true size", () => {
  const bytes = srtm((column, row) => (row === 5 && column === 7 ? -32768 : column - row));
  const map = read({ name: "tiles/s34e018.SRTMGL3.hgt", bytes });
  assert.deepEqual([map.heights[1200], map.heights.at(-1201), map.heights[5 * 1201 + 7]], [1200, -1200, Number.NaN]);
  near(map.cellSize[0], 92.77 * Math.cos((33.5 * Math.PI) / 180));
  near(map.cellSize[1], 92.4);
  assert.match(read({ name: "renamed.hgt", bytes }).notes[0], /latitude/);
  assert.deepEqual(read({ name: "renamed.hgt", bytes }, { latitude: -34 }).cellSize, map.cellSize);
  const polar = read({ name: "N59E010.hgt", bytes: new Uint8Array(2 * 1801 * 3601) });
  assert.deepEqual([polar.width, polar.height], [1801, 3601]);
  near(polar.cellSize[0], 31.5);
});

test("ASCII grids read the same however they were saved", () => {
  const heightAt = (column, row) => (column === 2 && row === 1 ? -9999 : 987.25 + 9.5 * column - 400 * row);
  const clean = asciiGrid(5, 4, heightAt, { cellsize: 12.5, NODATA_value: -9999 });
  const header = clean.split("\n").slice(0, 6);
  const body = clean.split("\n").slice(6).join("\n");
  const headed = (rest) => `${header.join("\n")}\n${rest}`;
  const wide = Buffer.from(`\ufeff${clean}`, "utf16le");
  const variants = {
    crlf: clean.replaceAll("\n", "\r\n"),
    cr: clean.replaceAll("\n", "\r"),
    capitals: clean.toUpperCase(),
    tabs: clean.replaceAll(" ", "\t"),
    commas: clean.replaceAll(" ", ","),
    commasAndSpaces: headed(body.replaceAll(" ", ", ")),
    decimalCommas: clean.replaceAll(".", ","),
    spreadsheet: clean.replaceAll(".", ",").replaceAll(" ", ";").replaceAll("\n", ";;\r\n"),
    quoted: clean.replace(/\S+/g, '"$&"').replaceAll(" ", ","),
    byteOrderMark: `\ufeff${clean}`,
    utf16: wide,
    utf16BigEndian: Buffer.from(wide).swap16(),
    blankLines: `\n\n${clean.replaceAll("\n", "  \n\n")}`,
    title: Buffer.from(`Höhen, 2024\n${clean}`, "latin1"),
    reordered: `${header.toReversed().join("\n")}\n${body}`,
    oneLine: headed(body.replaceAll("\n", " ").trim()),
    exponents: headed(body.replace(/\S+/g, (value) => Number(value).toExponential())),
    centers: clean
      .replace(/corner (\d+)/g, (_, corner) => `center ${Number(corner) + 6.25}`)
      .replace("cellsize 12.5", "dx 12.5\ndy 12.5"),
  };
  const wanted = read(text(clean));
  assert.equal(largestGap(wanted.heights, valuesOf(5, 4, heightAt).with(7, Number.NaN)), 0);
  for (const [name, content] of Object.entries(variants))
    assert.deepEqual(read(text(content, "land.txt")), wanted, name);
  assert.throws(
    () => read(text(clean.replace("996.75", "99b.75"))),
    /row 1, column 2 must be a number, but is "99b.75"/,
  );
  assert.throws(() => read(text(`${clean}1\n`)), /needs 20 values, but it has 21/);
  assert.throws(() => read(text(asciiGrid(2, 2, (column) => (column ? "1,004" : 987)))), /thousands or decimals/);
});

test("JPEG, BMP and TIFF pictures give fractions, north row first", () => {
  const grey = (column, row) => deep(column, row) >> 8;
  const picture = { name: "in.png", bytes: png(70, 45, grey, { depth: 8 }) };
  const wanted = valuesOf(70, 45, (...place) => Math.fround(grey(...place) / 255));
  for (const [file, slack] of [
    [{ name: "land.bmp", bytes: bmp(70, 45, grey) }, 0],
    [throughGdal(picture, "land.bmp"), 0],
    [throughGdal(picture, "land.tif"), 0],
    [throughGdal(picture, "land.jpg", ...options("QUALITY=98")), 3 / 255],
    [throughGdal(picture, "land.jpg", "-b", 1, "-b", 1, "-b", 1, ...options("QUALITY=98", "PROGRESSIVE=ON")), 3 / 255],
  ]) {
    const map = read({ ...file, name: "wrongly named.png" });
    assert.deepEqual([map.unit, Math.fround(map.step)], ["fraction", Math.fround(1 / 255)], file.name);
    assert.ok(largestGap(map.heights, wanted) <= slack, file.name);
  }
  assert.equal(
    read(throughGdal({ name: "in.png", bytes: png(70, 45, deep) }, "land.tif")).heights[0],
    Math.fround(deep(0, 0) / 65535),
  );
});

test("the terraces of an 8-bit source can be removed, also where it was saved with 16 bits", () => {
  const level = (column, row) => 100 + column / 20 + 3 * Math.sin(row / 25);
  for (const [depth, scale] of [
    [8, 1],
    [16, 257],
  ]) {
    const map = readHeightmap(png(257, 257, (...place) => scale * Math.round(level(...place)), { depth }));
    assert.match(map.notes[0], /256 levels/);
    const [stepped, smooth] = [false, true].map((removeSteps) => Terrain.from(map, { min: 0, max: 255, removeSteps }));
    const steepest = (terrain) => terrain.slope().reduce((a, b) => Math.max(a, b));
    const error = ({ heights }) =>
      valuesOf(257, 257, level).reduce((sum, truth, cell) => sum + Math.abs(heights[cell] - truth), 0);
    assert.ok(steepest(smooth) < steepest(stepped) / 2.5, `${steepest(smooth)}° against ${steepest(stepped)}°`);
    assert.ok(error(smooth) < 0.6 * error(stepped), `${error(smooth)} against ${error(stepped)}`);
    assert.ok(largestGap(smooth.heights, stepped.heights) <= 0.5);
  }
  const rough = readHeightmap(png(40, 40, (column, row) => (column * column + 7 * row * row) % 97, { depth: 8 }));
  assert.deepEqual(Terrain.from(rough, { removeSteps: true }).heights.slice(), Terrain.from(rough).heights);
});

test("Terrain-RGB is decoded before it is resampled, and a tile's name gives its size", () => {
  // Red steps from 1 to 2 at 3107.2 m, where blended colors would give cliffs thousands of metres high.
  const color = (column) => [16, 8, 0].map((shift) => ((131_000 + 2 * column) >> shift) & 255);
  const file = { name: "10-906-404.png", bytes: png(256, 256, color, { depth: 8, channels: 3 }) };
  const { heights } = Terrain.from(read(file)).resample({ width: 511, height: 2 });
  assert.ok(
    largestGap(
      heights,
      valuesOf(511, 2, (column) => 3100 + column / 10),
    ) < 0.01,
  );
  near(read(file).cellSize[0], 124.8);
  assert.deepEqual(read(throughGdal(file, "land.tif")).heights, read(file).heights);
  assert.equal(read(file, { encoding: "brightness" }).unit, "fraction");
  assert.throws(() => read(throughGdal(file, "land.jpg"), { encoding: "terrainRgb" }), /only a lossless/);
});

test("OpenEXR files from three.js read as half or float, in color", async () => {
  const shares = valuesOf(40, 21, (...place) => Math.round(hills(...place)) / 1024);
  const texture = new DataTexture(
    Float32Array.from(shares.flatMap((share) => [share, share, share, 1])),
    40,
    21,
    RGBAFormat,
    FloatType,
  );
  for (const [type, compression] of [
    [HalfFloatType, ZIP_COMPRESSION],
    [FloatType, NO_COMPRESSION],
  ]) {
    // Its rows count from the bottom.
    const map = readHeightmap(await new EXRExporter().parse(texture, { type, compression }), { flip: true });
    assert.deepEqual([map.unit, map.heights], ["fraction", Float32Array.from(shares)]);
  }
});

test("a heightmap is found inside a zip or gzip file", () => {
  const preview = png(4, 4, () => 9, { depth: 8 });
  const download = {
    "readme.txt": Buffer.from("Hello"),
    "preview.png": preview,
    "__MACOSX/._a.asc": preview,
    "data/a.asc": survey.bytes,
  };
  for (const [name, bytes] of [
    ["land.zip", zipSync(download)],
    ["land.asc.gz", gzipSync(survey.bytes)],
    ["land.zip", zipSync({ "a.asc.gz": gzipSync(survey.bytes) })],
  ]) {
    assert.equal(largestGap(read({ name, bytes }).heights, surveyed), 0);
  }
  near(read({ name: "N44W072.hgt.gz", bytes: gzipSync(srtm(() => 5)) }).cellSize[0], 66.2);
  const two = { name: "two.zip", bytes: zipSync({ "north.png": preview, "south.png": png(3, 3, () => 0) }) };
  assert.deepEqual(question(() => read(two)).entries, ["north.png", "south.png"]);
  assert.equal(read(two, { entry: "south.png" }).width, 3);
});

test("tiles join by their coordinates or their names, with shared borders or without", () => {
  const corners = [
    [1, 1],
    [0, 0],
    [1, 0],
    [0, 1],
  ];
  const tile =
    (valueAt, [x, y], stride) =>
    (column, row) =>
      valueAt(column + x * stride, row + y * stride);
  for (const stride of [19, 20]) {
    const side = stride + 20;
    const named = corners.map((at) => ({
      name: `box2_X${at[0]}_Y${at[1]}.png`,
      bytes: png(20, 20, tile(deep, at, stride)),
    }));
    assert.deepEqual(
      readTiles(named).heights,
      Float32Array.from(valuesOf(side, side, deep), (value) => value / 65535),
    );
    const placed = corners.map((at, index) => {
      const header = { xllcorner: 5000 + 30 * stride * at[0], yllcorner: 9000 - 30 * stride * at[1] };
      return text(asciiGrid(20, 20, tile(whole, at, stride), header), `${"abcd"[index]}.asc`);
    });
    assert.equal(largestGap(readTiles(placed).heights, valuesOf(side, side, whole)), 0);
    assert.ok(Number.isNaN(readTiles(placed.slice(1)).heights.at(-1)));
    assert.equal(
      read({ name: "all.zip", bytes: zipSync(Object.fromEntries(named.map(({ name, bytes }) => [name, bytes]))) })
        .width,
      side,
    );
  }
  const pair = readTiles(
    ["N44W072", "N44W073"].map((name, index) => ({ name: `${name}.hgt`, bytes: srtm(() => index) })),
  );
  assert.deepEqual([pair.width, pair.height, pair.heights[0], pair.heights[2400]], [2401, 1201, 1, 0]);
  const picture = png(4, 4, () => 0);
  assert.throws(
    () => readTiles(["a.png", "b.png"].map((name) => ({ name, bytes: picture }))),
    /a.png has neither map coordinates/,
  );
  assert.throws(() => readTiles([survey, survey]), /lie in the same place/);
});

test("files that are cut short, empty, wrongly named or too large are refused, with no large allocation", () => {
  const terrain = filled(new Terrain({ width: 70, height: 45 }), hills);
  const [exr, tiff, picture] = ["exr", "tiff", "png8"].map((format) => terrain.export(format).files[0]);
  const jpeg = throughGdal(picture, "land.jpg");
  const bitmap = { name: "land.bmp", bytes: bmp(70, 45, () => 7) };
  const zip = { name: "land.zip", bytes: zipSync({ "a.asc": survey.bytes }) };
  const gzip = { name: "land.gz", bytes: gzipSync(survey.bytes) };
  const deflated = throughGdal(survey, "land.tif", ...options("COMPRESS=DEFLATE", "BLOCKYSIZE=45"));
  const files = [
    exr,
    tiff,
    picture,
    jpeg,
    bitmap,
    zip,
    gzip,
    deflated,
    survey,
    { name: "N44W072.hgt", bytes: srtm(hills) },
  ];
  const memory = () => terrain.heights.buffer.byteLength;
  const before = memory();
  for (const { name, bytes } of files) {
    for (const share of [0.01, 0.3, 0.95]) {
      assert.throws(
        () => read({ name, bytes: bytes.subarray(0, 4 + bytes.length * share) }),
        /cannot read .*cut short/,
        `${name} ${share}`,
      );
    }
    assert.throws(() => read({ name, bytes: new Uint8Array(0) }), /is empty/);
    assert.throws(
      () => read(text("<!doctype html><title>Not found</title>", name)),
      /it is not an? .* file|no SRTM tile/,
    );
  }
  assert.throws(() => read(text("x".repeat(10_000), "notes.doc")), /not a PNG, JPEG, .* If it is RAW/);

  const patched = (file, change) => {
    const bytes = Buffer.from(file.bytes);
    change(bytes);
    return { ...file, bytes };
  };
  const claiming = (side) => [
    text(asciiGrid(2, 2, whole, { ncols: side, nrows: side })),
    patched(bitmap, (bytes) => bytes.set(raw([side, side], "Uint32"), 18)),
    patched(jpeg, (bytes) => bytes.set(raw([side, side], "Uint16", false), bytes.indexOf("ffc0", "hex") + 5)),
    patched(exr, (bytes) => bytes.set(raw([side - 1, side - 1], "Uint32"), bytes.indexOf("dataWindow") + 29)),
    patched(deflated, (bytes) => {
      // The width, the height and the rows in a strip.
      for (const tag of ["00010300", "01010300", "16010300"]) bytes.writeUInt16LE(side, bytes.indexOf(tag, "hex") + 8);
    }),
  ];
  const codec = "compression\0compression\0";
  const lossy = patched(exr, (bytes) => bytes.writeUInt8(8, bytes.indexOf(codec) + codec.length + 4));
  assert.throws(() => read(lossy), /compressed with DWA/);
  for (const file of claiming(16_000))
    assert.throws(() => read(file), /at most 134217728 cells, but is 16000 × 16000/, file.name);
  for (const file of claiming(11_000)) assert.throws(() => read(file), /cut short|damaged/, file.name);
  assert.throws(
    () => read(patched(gzip, (bytes) => bytes.writeUInt32LE(2 ** 31, bytes.length - 4))),
    /more than 1 GiB/,
  );
  assert.throws(
    () => read(patched(zip, (bytes) => bytes.writeUInt32LE(2 ** 31, bytes.indexOf("PK\x01\x02") + 24))),
    /more than 1 GiB/,
  );
  assert.throws(() => read({ name: "huge.raw", bytes: new Uint8Array(2 ** 30 + 1) }), /larger than 1 GiB/);
  assert.ok(memory() - before < 16 * 2 ** 20, `${memory() - before} bytes`);
});

test("no damaged byte traps the engine", () => {
  const terrain = filled(new Terrain({ width: 19, height: 18 }), hills);
  const ours = ["exr", "tiff", "png8", "asc"].map((format) => terrain.export(format).files[0]);
  const tiled = options("COMPRESS=LZW", "PREDICTOR=3", "TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16");
  const others = [
    throughGdal(ours[1], "a.tif", ...tiled),
    throughGdal(ours[2], "a.jpg"),
    throughGdal(ours[2], "a.bmp"),
  ];
  for (const { name, bytes } of [...ours, ...others, terrain.export("r16", { zip: true }).files[0]]) {
    for (let index = 0; index < bytes.length; index++) {
      for (const value of [0, 255, bytes[index] ^ 1, bytes[index] ^ 16]) {
        try {
          read({ name, bytes: Uint8Array.from(bytes).fill(value, index, index + 1) });
        } catch (error) {
          assert.match(error.message, /^cannot read/, `${name}, byte ${index} = ${value}: ${error.message}`);
        }
      }
    }
  }
});

// Files as surveys and other tools really write them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync, zipSync } from "fflate";
import { init, Project, Terrain } from "terrasketch";
import { DataUtils } from "three";
import { asciiGrid, hills, largestGap, madeByGdal, raw, throughGdal, valuesOf, withGdal } from "../files.js";
import { png } from "../helpers.js";
import { deep, near, options, placedIn, question, read, survey, surveyed, text, whole } from "../surveys.js";
import { tileFile } from "../tile-server.js";

await init();

const utm = placedIn("EPSG:32633", [5e5, 5.6e6], 30);
const translated = (...words) => madeByGdal("gdal_translate", ...words);
const zipped = (files) => ({
  name: "a.zip",
  bytes: zipSync(Object.fromEntries(files.map((own) => [own.name, own.bytes]))),
});
const grey = (column, row) => deep(column, row) >> 8;
const picture = { name: "in.png", bytes: png(70, 45, grey, { depth: 8 }) };
const fractions = Float32Array.from(valuesOf(70, 45, grey), (value) => value / 255);

test("a survey is the same in every format that GDAL writes it in, loose or zipped, with its place", () => {
  for (const [name, ...words] of [
    ["a.bil", "-of", "EHdr", "-ot", "Int16"],
    ["a.flt", "-of", "EHdr", "-ot", "Float32"],
    ["a.dat", "-of", "ENVI", "-ot", "Float64", "-b", 1, "-b", 1, ...options("INTERLEAVE=BIP")],
    ["a.bt", "-ot", "Float32"],
    ["a.asc"],
    ["a.tif", ...options("COMPRESS=ZSTD", "PREDICTOR=2")],
    ["a.tif", "-ot", "Float32", ...options("COMPRESS=ZSTD", "PREDICTOR=3", "TILED=YES")],
    ["a.tif", "-ot", "UInt16", ...options("NBITS=11")],
    ["a.tif", "-ot", "Int16", ...options("PROFILE=BASELINE", "TFW=YES")],
  ]) {
    const files = translated(utm, name, ...words);
    for (const map of [read(files), read(files.toReversed()), read(zipped(files))]) {
      const { origin, system } = map.georeference;
      assert.equal(largestGap(map.heights, surveyed), 0, name);
      assert.deepEqual(
        [map.unit, map.cellSize, origin, system],
        ["meter", [30, 30], [500_015, 5_599_985], { epsg: 32633 }],
        words.join(),
      );
    }
  }
  const terragen = read(
    throughGdal(
      survey,
      "a.ter",
      "-of",
      "Terragen",
      "-ot",
      "Float32",
      ...options("MINUSERPIXELVALUE=500", "MAXUSERPIXELVALUE=1100"),
    ),
  );
  assert.ok(largestGap(terragen.heights, surveyed) < 0.5);
  assert.deepEqual(terragen.cellSize, [30, 30]);
});

test("a .hdr file's byte order, sign, bands and voids are followed, and one that does not fit is refused", () => {
  const values = valuesOf(70, 45, (...place) => whole(...place) - 700).with(3, -9999);
  const header =
    "BYTEORDER M\r\nNROWS 45\r\nNCOLS 70\r\nNBITS 16\r\nNODATA -9999\r\nULXMAP 10\r\nULYMAP 50\r\nXDIM 0,001\r\nYDIM 0,001";
  const grid = { name: "E010N50.DEM", bytes: raw(values, "Int16", false) };
  const system = text("Projection GEOGRAPHIC\nDatum WGS84\nZunits FEET\nUnits DD", "E010N50.PRJ");
  const map = read([grid, text(header, "e010n50.hdr"), system]);
  assert.ok(
    largestGap(
      map.heights,
      values.with(3, Number.NaN).map((feet) => 0.3048 * feet),
    ) < 1e-4,
  );
  near(map.cellSize[0], 71.7);
  assert.throws(() => read([grid, text(header.replace("45", "46"), "E010N50.HDR")]), /cut short/);
  assert.throws(() => read([grid, text(header.replace("45", "20"), "E010N50.HDR")]), /much longer/);
  assert.throws(() => read(text(header, "a.hdr")), /only describes a heightmap/);
});

test("PGM, PFM, TGA, WebP and palette TIFF pictures give their values, north row first", () => {
  const bottomUp = valuesOf(70, 45, (column, row) => grey(column, 44 - row));
  const tga = (descriptor, values) =>
    Buffer.from([0, 0, 3, ...Array(9).fill(0), 70, 0, 45, 0, 8, descriptor, ...values]);
  const entries = Array.from(
    { length: 256 },
    (_, index) => `<Entry c1="${255 - index}" c2="${255 - index}" c3="${255 - index}"/>`,
  );
  const inverted = { name: "inverted.png", bytes: png(70, 45, (...place) => 255 - grey(...place), { depth: 8 }) };
  const palette = text(
    `<VRTDataset rasterXSize="70" rasterYSize="45"><VRTRasterBand dataType="Byte" band="1">
    <ColorInterp>Palette</ColorInterp><ColorTable>${entries.join("")}</ColorTable>
    <SimpleSource><SourceFilename>inverted.png</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>`,
    "a.vrt",
  );
  const indexed = withGdal([palette, inverted], (run, folder) => {
    run("gdal_translate", "a.vrt", "a.tif");
    return { name: "a.tif", bytes: readFileSync(join(folder, "a.tif")) };
  });
  for (const file of [
    throughGdal(picture, "a.pgm"),
    text(`P2\n# made by hand\n70 45\n255\n${valuesOf(70, 45, grey).join(" ")}\n`, "a.pgm"),
    {
      name: "a.pfm",
      bytes: Buffer.concat([
        Buffer.from("Pf\n70 45\n-1.0\n"),
        raw(
          bottomUp.map((value) => value / 255),
          "Float32",
        ),
      ]),
    },
    { name: "a.tga", bytes: tga(0, bottomUp) },
    { name: "a.tga", bytes: tga(32, valuesOf(70, 45, grey)) },
    throughGdal(picture, "a.webp", "-b", 1, "-b", 1, "-b", 1, ...options("LOSSLESS=YES")),
    indexed,
  ]) {
    const map = read(file);
    assert.deepEqual([map.unit, map.heights], ["fraction", fractions], file.name);
  }
  const sixteen = { name: "in.png", bytes: png(70, 45, deep) };
  assert.deepEqual(read(throughGdal(sixteen, "a.pgm")).heights, read(sixteen).heights);
  const widest = read(throughGdal(sixteen, "a.tif", "-ot", "UInt32", "-scale", 0, 65535, 0, 2 ** 32 - 1));
  assert.ok(largestGap(widest.heights, read(sixteen).heights) < 1e-6);
});

test("packed heights are read from WebP, from a planar TIFF, and from GSI's tiles once the user agrees", () => {
  const tile = { name: "11-1067-728.png", bytes: tileFile([11, 1067, 728], { encoding: "terrainRgb" }) };
  for (const file of [
    throughGdal(tile, "a.webp", ...options("LOSSLESS=YES")),
    throughGdal(tile, "a.tif", ...options("INTERLEAVE=BAND")),
  ])
    assert.deepEqual(read(file).heights, read(tile).heights);
  assert.match(read(throughGdal(tile, "a.webp")).notes.join(), /lossy, and so cannot hold packed heights/);
  for (const lift of [-702, 1800]) {
    const heightAt = (column, row) => (column + row === 0 ? Number.NaN : whole(column, row) + lift);
    const steps = (metres) => (Number.isNaN(metres) ? 2 ** 23 : 100 * metres);
    const color = (...place) => [16, 8, 0].map((shift) => (steps(heightAt(...place)) >> shift) & 255);
    const file = { name: "a.png", bytes: png(70, 45, color, { depth: 8, channels: 3 }) };
    assert.equal(largestGap(read(file, question(() => read(file)).guess).heights, valuesOf(70, 45, heightAt)), 0);
  }
});

test("a GSI tile as high as Terrain-RGB's land is told from it by its slopes, at the zoom that its name allows", () => {
  // Slopes of about 20° at zoom 14.
  const heightAt = (column, row) => Math.round(1400 + 120 * Math.sin(column / 25) + 80 * Math.sin(row / 20));
  const packed = (name, steps) => {
    const color = (...place) => [16, 8, 0].map((shift) => (steps(heightAt(...place), ...place) >> shift) & 255);
    return { name, bytes: png(256, 256, color, { depth: 8, channels: 3 }) };
  };
  for (const name of ["14/14505/6453.png", "6453.png"]) {
    const gsi = packed(name, (metres) => 100 * metres);
    const terrainRgb = packed(name, (metres) => 10 * (metres + 10_000));
    for (const map of [read(gsi, question(() => read(gsi)).guess), read(terrainRgb)])
      assert.equal(largestGap(map.heights, valuesOf(256, 256, heightAt)), 0, name);
    const edged = packed(name, (metres, column) => (column === 0 ? 0 : 10 * (metres + 10_000)));
    assert.match(read(edged).notes.join(), /read as Terrain-RGB/);
  }
});

test("XYZ grids read the same however they were saved, and scattered points are refused", () => {
  const rows = valuesOf(7, 5, (column, row) => [
    500_001.5 + 2 * column,
    5_600_001.5 - 2 * row,
    whole(column, row) + 0.25,
  ]);
  const lines = (list, between = " ") => list.map((row) => row.join(between)).join("\n");
  const wanted = read(text(lines(rows), "a.xyz"));
  assert.deepEqual([wanted.cellSize, wanted.georeference.origin], [[2, 2], rows[0].slice(0, 2)]);
  assert.deepEqual(
    [...wanted.heights],
    rows.map((row) => row[2]),
  );
  const variants = {
    southFirst: lines(rows.toReversed()),
    byColumn: lines(rows.toSorted((a, b) => a[0] - b[0])),
    csv: `X,Y,Z\r\n${lines(rows, ",").replaceAll("\n", "\r\n")}\r\n`,
    spreadsheet: `\ufeffOst;Nord;Höhe\r\n${lines(rows, ";").replaceAll(".", ",")}\n;;\n`,
    grouped: lines(
      rows.map((row) => row.map((value) => value.toLocaleString("en"))),
      "\t",
    ),
    groupedInGerman: lines(
      rows.map((row) => row.map((value) => value.toLocaleString("de"))),
      ";",
    ),
    northingFirst: `Survey of 2024\nnorthing,easting,elevation\n${lines(
      rows.map(([x, y, z]) => [y, x, z]),
      ",",
    )}`,
    remarks: `x,y,z,remarks\n${lines(
      rows.map((row) => [...row, "checked twice, by me"]),
      ",",
    )}`,
    utf16: Buffer.from(`\ufeff${lines(rows, "\t")}`, "utf16le"),
  };
  for (const [name, content] of Object.entries(variants)) assert.deepEqual(read(text(content, "a.csv")), wanted, name);
  assert.ok(Number.isNaN(read(text(lines(rows.toSpliced(9, 1)), "a.xyz")).heights[9]));
  assert.throws(
    () =>
      read(
        text(
          lines(
            valuesOf(1, 9, () => surveyed.slice(0, 9)),
            ",",
          ),
          "a.csv",
        ),
      ),
    /has 9 numbers/,
  );
  const scattered = rows.map(([x, y, z], index) => [x + Math.sin(index), y + Math.cos(index * index), z]);
  assert.throws(() => read(text(lines(scattered), "a.xyz")), /lie on no grid.*gdal_grid/);
  assert.throws(() => read(text(`${lines(rows)}\n1 2 x`, "a.xyz")), /line 36 must be three numbers/);
  assert.throws(() => read(text(`# A title\nn/a 2 3\n${lines(rows)}`, "a.xyz")), /line 2 must be three numbers/);
});

test("a comma that could group thousands is asked about, and one that must is read so", () => {
  const grid = (write) => text(asciiGrid(3, 2, (column, row) => write(1200 + 7 * column + row)));
  const wanted = read(grid(String)).heights;
  const grouped = grid((metres) => metres.toLocaleString("en"));
  const { message, guess } = question(() => read(grouped));
  assert.match(message, /"1,200" could mark thousands or decimals/);
  assert.deepEqual(read(grouped, guess).heights, wanted);
  assert.equal(read(grouped, { decimalMark: "comma" }).heights[0], Math.fround(1.2));
  for (const locale of ["en", "de"])
    assert.deepEqual(
      read(grid((metres) => metres.toLocaleString(locale, { minimumFractionDigits: 1 }))).heights,
      wanted,
    );
  question(() => read(grid((metres) => (metres - 203).toLocaleString("de"))));
  assert.equal(read(grid((metres) => (metres / 1000).toFixed(3))).heights[0], Math.fround(1.2));
});

test("signed and half-float RAW, and a BIL with no header, are not taken for something else", () => {
  const coast = valuesOf(96, 96, (...place) => whole(...place) - 600);
  for (const name of ["a.raw", "a.bil"]) {
    for (const isLittle of [true, false]) {
      const map = read({ name, bytes: raw(coast, "Int16", isLittle) });
      assert.deepEqual([map.unit, [...map.heights]], ["meter", coast]);
    }
  }
  const tile = {
    name: "n44_w072_3arc_v2.bil",
    bytes: raw(
      valuesOf(1201, 1201, (column, row) => column + row),
      "Int16",
    ),
  };
  assert.deepEqual([read(tile).heights[1200], read(tile).georeference.origin], [1200, [-72, 45]]);
  assert.ok(read({ ...tile, name: "renamed" }).heights[1200] < 1, "it is no SRTM tile");
  for (const scale of [1 / 1100, 1]) {
    const halves = valuesOf(256, 256, (column, row) =>
      DataUtils.toHalfFloat((hills(column / 3, row / 3) - 440) * scale * 1.8),
    );
    const file = { name: "a.raw", bytes: raw(halves, "Uint16") };
    assert.deepEqual([...read(file, question(() => read(file)).guess).heights], halves.map(DataUtils.fromHalfFloat));
  }
  const cliff = valuesOf(64, 64, (column) => (column < 20 ? 0 : 65535));
  assert.equal(read({ name: "a.r16", bytes: raw(cliff, "Uint16") }).heights[63], 1);
});

test("alpha bands and masks make voids, and the notes say how many", () => {
  const isVoid = (column) => column < 7;
  const holed = text(
    asciiGrid(70, 45, (...place) => (isVoid(...place) ? -9999 : whole(...place)), { NODATA_value: -9999 }),
  );
  const masked = ["-mask", "mask", "-a_nodata", "none", "-ot", "UInt16"];
  const cutOut = png(70, 45, (...place) => [grey(...place), isVoid(...place) ? 0 : 255], { depth: 8, channels: 2 });
  for (const files of [
    madeByGdal("gdalwarp", holed, "a.tif", "-dstalpha", "-dstnodata", "None", "-ot", "Float32"),
    translated(holed, "a.tif", ...masked, "--config", "GDAL_TIFF_INTERNAL_MASK", "YES"),
    translated(holed, "a.tif", ...masked, "--config", "GDAL_TIFF_INTERNAL_MASK", "NO"),
    { name: "a.png", bytes: cutOut },
  ]) {
    const map = read(files);
    assert.deepEqual(Array.from(map.heights, Number.isNaN), valuesOf(70, 45, isVoid));
    assert.match(map.notes.join(), /315 samples have no height.*10% of the map/);
  }
});

test("turned and mirrored grids come out with north up, as gdalwarp has them", () => {
  for (const degrees of [180, 90, 270, 30]) {
    const [sine, cosine] = [Math.sin, Math.cos].map((part) => 30 * part((degrees * Math.PI) / 180));
    const bare = throughGdal(survey, "a.tif", "-ot", "Float32", ...options("PROFILE=BASELINE"));
    const world = text([cosine, sine, sine, -cosine, 5e5, 5e6].map((part) => part.toFixed(9)).join("\r\n"), "a.tfw");
    const tagged = withGdal([bare, world], (run, folder) => {
      run("gdal_translate", "a.tif", "b.tif");
      return { name: "b.tif", bytes: readFileSync(join(folder, "b.tif")) };
    });
    const map = read(tagged);
    assert.equal(largestGap(read([bare, world]).heights, map.heights), 0);
    const [west, north] = map.georeference.origin;
    const box = [west - 15, north + 15 - 30 * map.height, west - 15 + 30 * map.width, north + 15];
    const warped = read(
      madeByGdal(
        "gdalwarp",
        tagged,
        "c.tif",
        "-te",
        ...box,
        "-ts",
        map.width,
        map.height,
        "-r",
        "bilinear",
        "-wo",
        "XSCALE=1",
        "-wo",
        "YSCALE=1",
        "-dstnodata",
        "nan",
      ),
    );
    const gaps = map.heights
      .map((height, at) => Math.abs(height - warped.heights[at]))
      .filter((gap) => !Number.isNaN(gap));
    assert.ok(gaps.length > 0.98 * 70 * 45 && gaps.every((gap) => gap < 1.5), `${degrees}°: ${Math.max(...gaps)}`);
  }
});

test("declared units and every kind of Mercator become metres on the ground", () => {
  for (const [unit, metres] of Object.entries({ cm: 0.01, millimetres: 0.001, dm: 0.1, km: 1000, ft: 0.3048 })) {
    const declared = text(
      `<PAMDataset><PAMRasterBand band="1"><UnitType>${unit}</UnitType></PAMRasterBand></PAMDataset>`,
      "placed.tif.aux.xml",
    );
    const tagged = withGdal([utm, declared], (run, folder) => {
      run("gdal_translate", utm.name, "b.tif");
      return { name: "b.tif", bytes: readFileSync(join(folder, "b.tif")) };
    });
    for (const files of [tagged, [utm, declared]]) near(read(files).heights[0], metres * surveyed[0], 1e-6);
  }
  near(read(placedIn("EPSG:3395", [0, 8_362_700], 2)).cellSize[0], 1.0025, 1e-3);
  const own = placedIn("+proj=merc +lat_ts=60 +lon_0=20 +datum=WGS84", [0, 4_191_900], 2);
  for (const files of [own, translated(own, "a.asc")]) near(read(files).cellSize[0], 2, 1e-3);
  const towered = text(asciiGrid(70, 45, (column, row) => (column + row === 0 ? 25_000 : whole(column, row))));
  assert.equal(read(towered, { heightUnit: "centimeter" }).heights[0], 250);
  const tall = throughGdal(text(asciiGrid(70, 45, deep)), "a.tif", "-ot", "UInt16");
  assert.match(question(() => read(tall)).message, /too high for metres/);
  near(read(tall, { heightUnit: "centimeter" }).heights[0], deep(0, 0) / 100, 1e-6);
});

/** Uncompressed, with a float channel for each name. */
function exr(width, height, channels) {
  const names = Object.keys(channels).sort();
  const words = (...values) => raw(values, "Int32");
  const attribute = (name, type, ...parts) => [
    Buffer.from(`${name}\0${type}\0`),
    words(Buffer.concat(parts).length),
    ...parts,
  ];
  const window = words(0, 0, width - 1, height - 1);
  const header = Buffer.concat([
    words(20_000_630, 2),
    ...attribute(
      "channels",
      "chlist",
      ...names.flatMap((name) => [Buffer.from(`${name}\0`), words(2, 0, 1, 1)]),
      Buffer.of(0),
    ),
    ...attribute("compression", "compression", Buffer.of(0)),
    ...attribute("dataWindow", "box2i", window),
    ...attribute("displayWindow", "box2i", window),
    Buffer.of(0),
  ]);
  const bytes = 4 * width * names.length;
  const line = (row) => [
    words(row, bytes),
    ...names.map((name) =>
      raw(
        valuesOf(width, 1, (column) => channels[name](column, row)),
        "Float32",
      ),
    ),
  ];
  const starts = valuesOf(1, height, (_, row) => words(header.length + 8 * height + row * (8 + bytes), 0));
  return {
    name: "a.exr",
    bytes: Buffer.concat([header, ...starts, ...valuesOf(1, height, (_, row) => line(row)).flat()]),
  };
}

test("an EXR's heights are found by their channel's name, and the user is asked if none says", () => {
  const other = () => 0.5;
  for (const name of ["height", "Terrain.Elevation", "Displacement.R"]) {
    const map = read(exr(70, 45, { [name]: whole, mask: other, R: other, wear: other }));
    assert.deepEqual([[...map.heights], map.notes], [surveyed, [`Of its channels, “${name}” was read.`]]);
  }
  const unnamed = exr(70, 45, { flow: other, ground: whole });
  assert.match(question(() => read(unnamed)).message, /1 is “flow”, 2 is “ground”/);
  assert.deepEqual([...read(unnamed, { band: 2 }).heights], surveyed);
  const overshot = exr(70, 45, { Y: (...place) => hills(...place) / 900 });
  assert.equal(read(overshot, question(() => read(overshot)).guess).unit, "fraction");
});

test("a download's heights are told from its thumbnails and masks, and the notes name the entry", () => {
  const thumbnail = throughGdal(picture, "ned_thumb.jpg");
  const mask = { name: "AUX/Copernicus_DSM_N50_EDM.tif", bytes: throughGdal(picture, "a.tif").bytes };
  const heights = { ...utm, name: "DEM/Copernicus_DSM_N50_DEM.tif" };
  const tar = withGdal([utm, thumbnail], (run, folder) => {
    run("tar", "-cf", "a.tar", utm.name, thumbnail.name);
    return readFileSync(join(folder, "a.tar"));
  });
  for (const [file, entry] of [
    [zipped([thumbnail, ...translated(utm, "ned.flt", "-of", "EHdr", "-ot", "Float32")]), "ned.flt"],
    [zipped([mask, heights]), heights.name],
    [{ name: "a.tar", bytes: tar }, utm.name],
    [{ name: "a.tgz", bytes: gzipSync(tar) }, utm.name],
    [[thumbnail, mask, heights], heights.name],
  ]) {
    const map = read(file);
    assert.deepEqual([[...map.heights], map.notes[0].match(/, (.*) was read/)[1]], [surveyed, entry]);
  }
  assert.throws(() => read(zipped([thumbnail, throughGdal(utm, "ned.img")])), /ned.img: it is an ERDAS Imagine file/);
  const rivals = zipped([
    { ...exr(70, 45, { Y: () => 0.5 }), name: "Flow.exr" },
    { ...picture, name: "Height.png" },
  ]);
  assert.equal(question(() => read(rivals)).guess.entry, "Height.png");
  const doubtful = zipped([thumbnail, throughGdal(utm, "points.txt", "-of", "XYZ")]);
  const { message, guess } = question(() => read(doubtful));
  assert.match(message, /ned_thumb.jpg may be only a preview of points.txt/);
  assert.deepEqual([...read(doubtful, guess).heights], surveyed);
  assert.throws(() => read({ name: "a.tar", bytes: tar.subarray(0, 2000) }), /tar file is cut short/);
});

test("other known formats are refused by name, with a command that does convert them", () => {
  for (const [title, name, ...words] of [
    ["netCDF", "a.nc"],
    ["ERDAS", "a.img"],
    ["GeoPackage", "a.gpkg", "-ot", "Float32"],
    ["Surfer", "a.grd", "-of", "GSAG"],
    ["LERC", "a.tif", ...options("COMPRESS=LERC")],
  ]) {
    const file = throughGdal(utm, name, ...words);
    const convert = ({ message }) => {
      assert.ok(message.includes(title), message);
      const [, given, made] = message.match(/gdal_translate (\S+) (\S+)$/);
      return given === name && largestGap(read(throughGdal(file, made)).heights, surveyed) === 0;
    };
    assert.throws(() => read(file), convert);
  }
  assert.throws(() => read(text("CDF\x01", "a; rm b.nc")), /gdal_translate FILE converted/);
});

test("the seams of tiles decide which way their numbers count, and how far they overlap", () => {
  const island = (column, row) => Math.max(0, deep(column, row) - 60 * Math.hypot(column - 30, row - 20) ** 2.3);
  const names = [
    (x, y) => `x${x}_y${y}`,
    (x, y) => `x${x}_y${1 - y}`,
    (x, y) => `${y}_${x}`,
    (x, y) => `${7 - y}_${x + 3}`,
  ];
  for (const heightAt of [deep, (...place) => Math.round(island(...place))]) {
    for (const overlap of [0, 1, 4]) {
      for (const nameOf of names) {
        // The columns differ in width.
        const starts = [0, 22, 37, 60];
        const tiles = valuesOf(3, 2, (x, y) => ({
          name: `land_${nameOf(x, y)}.png`,
          bytes: png(starts[x + 1] - starts[x] + overlap, 20 + overlap, (column, row) =>
            heightAt(starts[x] + column, 20 * y + row),
          ),
        }));
        const wanted = Float32Array.from(valuesOf(60 + overlap, 40 + overlap, heightAt), (value) => value / 65535);
        assert.equal(largestGap(read(tiles).heights, wanted), 0, `${nameOf}, overlapping by ${overlap}`);
      }
    }
  }
  const apart = valuesOf(2, 2, (x, y) => ({
    name: `x${x}_y${y}.png`,
    bytes: png(20, 20, (...place) => deep(...place) / (1 + x + 2 * y)),
  }));
  assert.equal(read(apart, question(() => read(apart)).guess).width, 40);

  const web = (nameOf) =>
    read(valuesOf(2, 2, (x, y) => ({ name: nameOf(1067 + x, 728 + y), bytes: tileFile([11, 1067 + x, 728 + y]) })));
  const usual = web((x, y) => `11/${x}/${y}.png`);
  for (const other of [web((x, y) => `11/${x}/${2047 - y}.png`), web((x, y) => `11/${y}/${x}.png`)])
    assert.deepEqual([other.heights, other.georeference], [usual.heights, usual.georeference]);
});

test("tiles whose cells differ, or that lie across the date line, join into smooth land", () => {
  const slope = (columns, north) => {
    const header = { xllcorner: 10, yllcorner: north, cellsize: undefined, dx: 0.06 / columns, dy: 0.001 };
    return text(
      asciiGrid(columns, 10, (column) => 100 + (600 * (column + 0.5)) / columns, header),
      `${columns}.asc`,
    );
  };
  const map = read([slope(60, 49.99), slope(40, 50)]);
  assert.deepEqual([map.width, map.height], [60, 20]);
  assert.match(map.notes.join(), /grids differ/);
  const terrain = Terrain.from({ ...map, cellSize: [1, 1] });
  assert.ok(largestGap(terrain.heights.slice(1, 59), terrain.heights.slice(-59, -1)) < 1e-3);
  const beside = (west, name) =>
    text(
      asciiGrid(10, 10, () => west, { xllcorner: west, yllcorner: -17, cellsize: 0.001 }),
      name,
    );
  const system = (name) => text("Projection GEOGRAPHIC\nDatum WGS84", name);
  assert.equal(read([beside(179.99, "a.asc"), system("a.prj"), beside(-180, "b.asc")]).width, 20);
  assert.throws(
    () => read([utm, { ...placedIn("EPSG:32632", [0, 0], 30), name: "b.tif" }]),
    /EPSG:32633, and b.tif in EPSG:32632/,
  );
});

test("a sea that is stored as 0 m is water, as a project and as a layer, and its heights are kept", () => {
  const coast = text(asciiGrid(70, 45, (column) => Math.max(0, column - 20)));
  const terrain = Terrain.from(read(coast));
  const inlaid = new Project({ size: 70, extent: terrain.extent, aspect: 69 / 44 });
  inlaid.addLayer({ operation: "inlay", parameters: { image: terrain } });
  for (const project of [Project.fromTerrain(terrain), inlaid]) {
    const isWet = Array.from(project.build().channel("waterLevel"), (level) => !Number.isNaN(level));
    assert.deepEqual(
      isWet,
      valuesOf(70, 45, (column) => column <= 20),
    );
  }
  assert.equal(terrain.heights[0], 0);
  const deepened = Project.fromTerrain(Terrain.from(read(coast), { deepenSea: true }));
  const line = [...deepened.build().heights.subarray(0, 70)];
  assert.deepEqual([deepened.seaLevel, line.slice(21)], [0, [...terrain.heights.subarray(21, 70)]]);
  assert.ok(line[0] < -20 && line[20] < 0 && line.every((height, column) => !(height <= line[column - 1])), `${line}`);
  assert.equal(read(text(asciiGrid(70, 45, (column) => column - 20))).seaLevel, undefined);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { decode } from "fast-png";
import { init, Project, readHeightmap, Terrain } from "terrasketch";
import { png } from "../helpers.js";

await init();

test("16-bit and 8-bit pictures give fractions, north row first", () => {
  const deep = readHeightmap(png(3, 2, (column, row) => 65535 * row - (row ? column : -column)));
  assert.deepEqual([deep.width, deep.height, deep.unit, deep.notes], [3, 2, "fraction", []]);
  assert.deepEqual(
    deep.heights,
    Float32Array.of(0, 1, 2, 65535, 65534, 65533).map((value) => value / 65535),
  );
  const grey = readHeightmap(png(2, 2, (column) => 51 * column, { depth: 8 }).slice().buffer);
  assert.deepEqual(grey.heights, Float32Array.of(0, 0.2, 0, 0.2));
});

test("grey saved with alpha or as color reads as the plain file does", () => {
  for (const depth of [8, 16]) {
    const grey = (column, row) => 100 + 7 * column + row;
    const plain = readHeightmap(png(4, 3, grey, { depth }));
    for (const channels of [2, 3, 4]) {
      const pixel = (column, row) =>
        Array.from({ length: channels }, (_, at) => (at === channels - 1 && channels !== 3 ? 9 : grey(column, row)));
      assert.deepEqual(readHeightmap(png(4, 3, pixel, { depth, channels })), plain);
    }
  }
});

test("map tiles that pack metres into their colors give metres, with a stray pixel filled", () => {
  const metres = (column) => 500 + 3 * column;
  for (const pack of [(height) => (height + 10_000) * 10, (height) => (height + 32_768) * 256]) {
    const color = (value) => [value >> 16, (value >> 8) & 255, value & 255];
    const pixel = (column, row) => (column === 8 && row === 8 ? [255, 255, 255] : color(pack(metres(column))));
    const map = readHeightmap(png(17, 17, pixel, { depth: 8, channels: 3 }));
    assert.deepEqual([map.unit, map.heights[5], map.heights[8 * 17 + 8]], ["meter", 515, Number.NaN]);
    assert.equal(Terrain.from(map).heights[8 * 17 + 8], 524);
  }
});

test("Terrain.from places fractions in metres, and makes cells square", () => {
  const map = readHeightmap(png(13, 2, (column) => (column === 0 ? 0 : 65535)));
  assert.deepEqual(Terrain.from(map).range(), { min: 0, max: 2 });
  const placed = Terrain.from(map, { min: -50, max: 250, cellSize: 4 });
  assert.deepEqual([placed.range(), placed.extent], [{ min: -50, max: 250 }, 48]);
  const square = Terrain.from({ ...map, unit: "meter", cellSize: [10, 30] });
  assert.deepEqual([square.width, square.height, square.cellSize], [13, 4, 10]);
});

test("damaged, empty, foreign and oversized files are refused by name", () => {
  const good = png(64, 64, (column, row) => (column * 7919 + row * row * 31) % 65536);
  const withSize = (side) => {
    const file = Buffer.from(good);
    file.writeUInt32BE(side, 16);
    file.writeUInt32BE(side, 20);
    file.writeUInt32BE(crc32(file.subarray(12, 29)), 29);
    return file;
  };
  for (const [bytes, cause] of [
    [good.subarray(0, 20), /cut short/],
    [good.subarray(0, good.length / 2), /cut short/],
    [good.map((byte, index) => (index === 3000 ? ~byte : byte)), /damaged/],
    [new Uint8Array(0), /empty/],
    [Buffer.from("GIF89a"), /a GIF file/],
    [Buffer.from("Hello"), /not a PNG/],
    [withSize(60_000), /at most 134217728 cells, but is 60000 × 60000/],
    [withSize(11_000), /cut short/],
    [png(1, 5, () => 0), /from 2 to/],
  ]) {
    assert.throws(
      () => readHeightmap(bytes, { name: "land.png" }),
      new RegExp(`cannot read land.png: .*${cause.source}`),
    );
  }
});

test("exports come back within half a step, through another library", () => {
  const shapes = {
    rough: (terrain) => terrain.jaggie({ amplitude: 900 }),
    flat: () => {},
    sunken: (terrain) => terrain.bicubic({ min: -900, max: -100 }),
  };
  for (const [name, shape] of Object.entries(shapes)) {
    // Large enough that the PNG needs many chunks.
    const terrain = new Terrain({ width: 701, height: 400, cellSize: 2 });
    shape(terrain);
    const picture = terrain.export("png16");
    const raw = terrain.export("r16");
    const { data, width, height, depth, channels } = decode(picture.files[0].bytes, { checkCrc: true });
    assert.deepEqual([width, height, depth, channels], [701, 400, 16, 1]);
    assert.ok(Buffer.from(data.buffer).equals(raw.files[0].bytes), name);
    const { min, max } = picture.settings;
    const step = (max - min) / 65535;
    assert.ok(
      step > 0 &&
        terrain.heights.every((metres, cell) => Math.abs(min + data[cell] * step - metres) <= 0.500001 * step),
      name,
    );
  }
});

test("a chosen range is kept, and a project adds its sea level", () => {
  const project = new Project({ size: 5, extent: 40, seaLevel: 3 });
  const { files, settings } = project.export("r16", { min: -1, max: 3, size: 3 });
  assert.deepEqual(settings, { min: -1, max: 3, width: 3, height: 3, cellSize: 20, seaLevel: 3 });
  assert.deepEqual(new Uint16Array(files[0].bytes.buffer), new Uint16Array(9).fill(16384));
});

test("erosion maps export as pictures", () => {
  const terrain = Project.fromPreset("hills").build({ size: 129 });
  for (const name of ["flow", "wear", "sediment"]) {
    const { files, settings } = terrain.export(name);
    const map = terrain.erosionMap(name);
    const largest = Math.max(...map);
    assert.equal(decode(files[0].bytes).data[map.indexOf(largest)], 65535);
    assert.equal(settings.max.toPrecision(5), (name === "flow" ? Math.log10(largest) : largest).toPrecision(5));
  }
});

// Makes and reads files without our own code, for the tests and the benchmark.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setUpGdal } from "../scripts/gdal.js";

let hasGdal = false;

/** Calls `use(run, folder)` in a scratch folder that holds a file, or a list of them. */
export function withGdal(files, use) {
  if (!hasGdal) setUpGdal();
  hasGdal = true;
  const folder = mkdtempSync(join(tmpdir(), "terrasketch-"));
  try {
    for (const { name, bytes } of [files].flat()) writeFileSync(join(folder, name), bytes);
    return use(
      (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" }),
      folder,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** `file`, as gdal_translate saves it under another name. */
export function throughGdal(file, name, ...words) {
  return withGdal(file, (run, folder) => {
    run("gdal_translate", "-q", ...words.map(String), file.name, name);
    return { name, bytes: readFileSync(join(folder, name)) };
  });
}

/** Every file that one of GDAL's programs makes of `file`. The one named `name` is first. */
export function madeByGdal(program, file, name, ...words) {
  return withGdal(file, (run, folder) => {
    run(program, "-q", ...words.map(String), file.name, name);
    const others = readdirSync(folder).filter((other) => other !== name && other !== file.name);
    return [name, ...others].map((name) => ({ name, bytes: readFileSync(join(folder, name)) }));
  });
}

/** What gdalinfo says of the first file. */
export function infoOf(files) {
  return withGdal(files, (run) => JSON.parse(run("gdalinfo", "-json", [files].flat()[0].name)));
}

export function valuesOf(width, height, valueAt) {
  return Array.from({ length: width * height }, (_, cell) => valueAt(cell % width, Math.floor(cell / width)));
}

/** Smooth, and different in every corner and along both axes. */
export function hills(column, row) {
  return 700 + 3 * column - 2 * row + 90 * Math.sin(column / 9) * Math.cos(row / 13);
}

/** 100 on the letter L as it reads on a map with north up, and 0 elsewhere. The arguments are shares of the sides. */
export function letterL(east, south) {
  const isStem = east > 0.1 && east < 0.3 && south > 0.1 && south < 0.9;
  return isStem || (east > 0.1 && east < 0.7 && south > 0.7 && south < 0.9) ? 100 : 0;
}

/** Places on and off the L, no two of which swap under a mirror or a turn. */
export const PLACES_OF_L = [
  [0.2, 0.2],
  [0.2, 0.5],
  [0.5, 0.8],
  [0.8, 0.8],
  [0.8, 0.2],
  [0.5, 0.2],
  [0.8, 0.5],
];

/** A terrain whose heights are `heightAt(column, row)`. */
export function filled(terrain, heightAt) {
  terrain.heights.set(valuesOf(terrain.width, terrain.height, heightAt));
  return terrain;
}

/** `type` is one of DataView's, such as "Uint16". */
export function raw(values, type, isLittleEndian = true) {
  const size = globalThis[`${type}Array`].BYTES_PER_ELEMENT;
  const view = new DataView(new ArrayBuffer(values.length * size));
  for (const [index, value] of values.entries()) view[`set${type}`](index * size, value, isLittleEndian);
  return new Uint8Array(view.buffer);
}

export function srtm(heightAt, width = 1201, height = 1201) {
  return raw(valuesOf(width, height, heightAt), "Int16", false);
}

export function asciiGrid(width, height, heightAt, header = {}) {
  const keys = { ncols: width, nrows: height, xllcorner: 500_000, yllcorner: 4_000_000, cellsize: 30, ...header };
  const lines = Object.entries(keys).flatMap(([key, value]) => (value === undefined ? [] : [`${key} ${value}`]));
  for (let row = 0; row < height; row++) lines.push(valuesOf(width, 1, (column) => heightAt(column, row)).join(" "));
  return `${lines.join("\n")}\n`;
}

/** 24 bits, bottom row first. */
export function bmp(width, height, greyAt) {
  const stride = 4 * Math.ceil((3 * width) / 4);
  const file = Buffer.alloc(54 + stride * height);
  file.write("BM");
  file.set(raw([file.length, 0, 54, 40, width, height, 1 + (24 << 16)], "Uint32"), 2);
  valuesOf(width, height, (column, row) => {
    const at = 54 + (height - 1 - row) * stride + 3 * column;
    return file.fill(greyAt(column, row), at, at + 3);
  });
  return file;
}

/** The greatest difference between two lists of one length. NaN matches only NaN. */
export function largestGap(found, wanted) {
  if (found.length !== wanted.length) return Number.POSITIVE_INFINITY;
  const gap = (value, index) => (Object.is(value, wanted[index]) ? 0 : Math.abs(value - wanted[index]));
  return found.reduce((largest, value, index) => Math.max(largest, gap(value, index)), 0);
}

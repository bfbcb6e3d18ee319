// `node scripts/check-data.js FOLDER`: reads real elevation files, and compares each with the folder's expected.json,
// which holds what GDAL, numpy or OpenEXR read from them. Run `npm run build` first.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { init, readHeightmap, Terrain } from "terrasketch";
import { fail } from "./shell.js";

/** Colored and transparent pictures have no one right height. */
const ONLY_OPENED = /basn3p08|basi3p04|basn4a16|tbwn0g16/;
/** As a share of the greatest height: what 32-bit floats lose. */
const ROUNDING = 1e-6;
/** As a share of the cell size. Degrees are turned into metres in slightly different ways. */
const CELL_SIZE_SLACK = 0.01;

/** The figures in `readHeightmap`'s units, and how far from them it may be. */
function wanted(name, stored) {
  const truth = stored.decoded_metres ?? stored.undeclared_nodata ?? stored.palette_resolved?.R ?? stored;
  const isFraction = /\.(png|bmp|jpe?g|raw)$/.test(name) && !stored.decoded_metres;
  const largest = isFraction ? 2 ** (stored.bit_depth ?? Number(stored.dtype.replace("uint", ""))) - 1 : 1;
  const corner = ([key, value]) => [key, truth.corners_that_are_nodata?.includes(key) ? Number.NaN : value / largest];
  const heights = { min: truth.min / largest, max: truth.max / largest, mean: truth.mean / largest };
  return {
    heights: { ...heights, ...Object.fromEntries(Object.entries(truth.corners).map(corner)) },
    slack: (stored.max_rgb_spread ?? 0) / largest + ROUNDING * Math.max(-heights.min, heights.max),
    voids: stored.undeclared_nodata?.count ?? stored.nodata_count + (stored.nan_count ?? 0),
  };
}

function differences(name, stored, map) {
  const { width, height, heights, cellSize } = map;
  const known = heights.filter((value) => !Number.isNaN(value));
  const found = {
    min: known.reduce((a, b) => Math.min(a, b)),
    max: known.reduce((a, b) => Math.max(a, b)),
    mean: known.reduce((a, b) => a + b, 0) / known.length,
    top_left: heights[0],
    top_right: heights[width - 1],
    bottom_left: heights.at(-width),
    bottom_right: heights.at(-1),
  };
  const want = wanted(name, stored);
  const checks = [
    ["width", width, stored.width, 0],
    ["height", height, stored.height, 0],
    ["voids", heights.length - known.length, want.voids, 0],
    ...Object.entries(ONLY_OPENED.test(name) ? {} : want.heights).map(([key, value]) => [
      key,
      found[key],
      value,
      want.slack,
    ]),
    ...(stored.cell_meters ?? []).map((metres, axis) => [
      "cell size",
      cellSize?.[axis],
      metres,
      CELL_SIZE_SLACK * metres,
    ]),
  ];
  return checks
    .filter(([, value, right, slack]) => !Object.is(value, right) && !(Math.abs(value - right) <= slack))
    .map(([what, value, right]) => `${what} is ${value}, not ${right}`);
}

function check(folder, name, stored) {
  try {
    const map = readHeightmap(readFileSync(join(folder, name)), { name });
    Terrain.from(map).dispose();
    return differences(name, stored, map);
  } catch (error) {
    return [error.message];
  }
}

const folder = process.argv[2] ?? fail("Give the folder that holds the files and their expected.json.");
await init();
const files = Object.entries(JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")).files);
const wrong = files.filter(([name, stored]) => {
  const problems = check(folder, name, stored);
  console.log(problems.length > 0 ? `✖ ${name}: ${problems.join("; ")}` : `✔ ${name}`);
  return problems.length > 0;
});
if (wrong.length > 0) fail(`${wrong.length} of ${files.length} files disagree.`);
console.log(`\nAll ${files.length} files agree.`);

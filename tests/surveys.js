// One small survey, and ways to read what is made of it.

import assert from "node:assert/strict";
import { AmbiguousFileError, readTiles } from "terrasketch";
import { asciiGrid, hills, throughGdal, valuesOf } from "./files.js";

export const read = (files, options) => readTiles([files].flat(), options);
export const text = (content, name = "land.asc") => ({ name, bytes: Buffer.from(content) });
export const whole = (column, row) => Math.round(hills(column, row));
export const deep = (column, row) => Math.round(50 * hills(column, row));
export const survey = text(asciiGrid(70, 45, whole));
export const surveyed = valuesOf(70, 45, whole);
/** GDAL's creation options. */
export const options = (...settings) => settings.flatMap((setting) => ["-co", setting]);

export function near(value, wanted, share = 0.01) {
  assert.ok(Math.abs(value / wanted - 1) < share, `${value} is not ${wanted}`);
}

/** The survey as a GeoTIFF with this north-west corner. */
export function placedIn(system, [west, north], step, ...more) {
  const corners = [west, north, west + 70 * step, north - 45 * step];
  return throughGdal(survey, "placed.tif", "-a_srs", system, "-a_ullr", ...corners, ...more);
}

export function question(work) {
  try {
    work();
  } catch (error) {
    assert.ok(error instanceof AmbiguousFileError, error.message);
    return error;
  }
  assert.fail("it was read with no question");
}

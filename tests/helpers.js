// Shared by the package and page tests.

import { encode } from "fast-png";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { output } from "../scripts/shell.js";
import { setUp } from "../scripts/toolchain.js";

/** A PNG written by another library. `valueAt(column, row)` gives one value, or one for each channel. */
export function png(width, height, valueAt, { depth = 16, channels = 1 } = {}) {
  const values = Array.from({ length: width * height }, (_, cell) => valueAt(cell % width, Math.floor(cell / width)));
  return encode({
    width,
    height,
    depth,
    channels,
    data: (depth === 16 ? Uint16Array : Uint8Array).from(values.flat()),
  });
}

/** What the native build gives for every operation. */
export function nativeFingerprints() {
  setUp();
  return JSON.parse(output("cargo", "run", "--quiet", "--locked", "--profile", "checked", "--example", "fingerprints"));
}

/** The same hashes from the package at `entry`. It uses nothing from outside, so that it can run in a page. */
export async function fingerprints({ entry, cases }) {
  const { init, Terrain } = await import(entry);
  await init();
  return cases.map(({ frame, steps }) => {
    const terrain = new Terrain(frame);
    for (const [name, parameters] of steps) {
      const given = Object.entries(parameters).map(([key, value]) => [key, value.asset ? terrain : value]);
      terrain.apply(name, Object.fromEntries(given));
    }
    const bits = new Uint32Array(terrain.heights.slice().buffer);
    terrain.dispose();
    return {
      frame,
      steps,
      hash: bits.reduce((hash, word) => Math.imul(((hash << 5) | (hash >>> 27)) ^ word, 0x01000193) >>> 0, 0),
    };
  });
}

/** A copy of the heights of a project, or of a terrain, which is disposed of. */
export function heightsOf(source) {
  const terrain = source.build?.() ?? source;
  const heights = terrain.heights.slice();
  terrain.dispose();
  return heights;
}

export function draw(project, settings, ...places) {
  const stroke = project.beginStroke(settings);
  for (const [x, y] of places) stroke.moveTo({ x, y, time: 0 });
  stroke.end();
}

/** A project file whose JSON has been through `edit`. */
export function withManifest(file, edit) {
  const entries = unzipSync(file);
  const manifest = JSON.parse(strFromU8(entries["project.json"]));
  edit(manifest);
  return zipSync({ ...entries, "project.json": strToU8(JSON.stringify(manifest)) });
}

export function featuresOf(project, options) {
  return JSON.parse(strFromU8(project.export("features", options).files[0].bytes));
}

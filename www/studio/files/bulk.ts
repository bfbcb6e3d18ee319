// How much a streamed export will write, in words.

import type { ExportPlan } from "../../library/index.js";

/** A streamed export ends with these, so a folder that has them is complete. */
export const LAST_FILES = ["README.txt", "settings.json"];
/** By the first that a file's name matches. Those of compressed files are what alpine land at 1 m comes to. */
const BYTES_A_SAMPLE: [RegExp, number][] = [
  [/\.(raw|r16)$/, 2],
  [/^control/, 1.1],
  [/\.(r32|exr|tif)$/, 4],
  [/\.asc$/, 10],
  [/^splat/, 0.4],
  [/^weight/, 0.15],
  [/^(color|normal)/, 2],
  [/\.png$/, 1.3],
];
const TERRAIN_MESH = /^terrain.*\.(glb|obj|stl)$/;
const WEB_TILE_PIXELS = 256 ** 2;

export const isWebTile = (name: string) => /^\d+\//.test(name);

/** Nothing where the land is a mesh, whose size depends on the land. */
export function bytesOf({ files, width, height }: ExportPlan): number | undefined {
  if (files.some((name) => TERRAIN_MESH.test(name))) return undefined;
  const samples = (name: string) => (isWebTile(name) ? WEB_TILE_PIXELS : width * height);
  const bytesASample = (name: string) => BYTES_A_SAMPLE.find(([pattern]) => pattern.test(name))?.[1] ?? 0;
  return files.reduce((sum, name) => sum + samples(name) * bytesASample(name), 0);
}

export function sizeInWords(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ["GB", 1e9] : ["MB", 1e6];
  return `${(bytes / size).toLocaleString("en", { maximumSignificantDigits: 2 })} ${unit}`;
}

export function countOf(count: number, thing: string): string {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}

// How much a streamed export will write, in words.

import type { ExportPlan } from "../../library/index.js";

/** By a file's ending. Those of compressed files are what eroded land comes to. */
const BYTES_A_SAMPLE: Record<string, number> = { raw: 2, r16: 2, r32: 4, exr: 4, tif: 4, tiff: 4, asc: 8, png: 1.2 };
const MESH_ENDING = /\.(glb|obj|stl)$/;

/** Nothing where there are meshes, whose size depends on the land. */
export function bytesOf({ files, width, height }: ExportPlan): number | undefined {
  if (files.some((name) => MESH_ENDING.test(name))) return undefined;
  const bytesASample = (name: string) => BYTES_A_SAMPLE[name.slice(name.lastIndexOf(".") + 1)] ?? 0;
  return width * height * files.reduce((sum, name) => sum + bytesASample(name), 0);
}

export function sizeInWords(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ["GB", 1e9] : ["MB", 1e6];
  return `${(bytes / size).toLocaleString("en", { maximumSignificantDigits: 2 })} ${unit}`;
}

export function countOf(count: number, thing: string): string {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}

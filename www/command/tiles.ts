// The record of the tiles that the command wrote in a folder, by which a later export knows its stale ones.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";

export const RECORD_NAME = ".terrasketch-tiles.json";

/** By file name. A streamed export gives all of its files its `identity`. */
export type TileRecord = Record<string, { target: string; sha256: string; identity?: string } | undefined>;

const TILE_NUMBERS = /_x?\d+_y?\d+(?=\.\w+$)/;
const SIZE = /_\d+x\d+/;

export function isTile(name: string): boolean {
  return TILE_NUMBERS.test(name);
}

/** What the tiles of one map have in common: "heightmap.r16" for "heightmap_65x65_x0_y1.r16". */
export function familyOf(name: string): string {
  return name.replace(TILE_NUMBERS, "").replace(SIZE, "");
}

export function checksum(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** A record that is missing or damaged vouches for no file. */
export async function readRecord(folder: string): Promise<TileRecord> {
  const record = await readFile(join(folder, RECORD_NAME), "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  return { ...record };
}

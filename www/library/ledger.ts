// The ledger of the files that exports wrote in a folder, by which a later one knows its own from the user's.

import type { ImportStep } from "../core/export.js";

export const LEDGER_NAME = ".terrasketch-tiles.json";
/** Of no bytes. A browser makes an empty file before it fills it, and a closed tab can leave that behind. */
const EMPTY_SHA256 = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
const TILE_NUMBERS = /_x?\d+_y?\d+(?=\.\w+$)/;
const SIZE = /_\d+x\d+/;

export interface File {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** What an engine was last told of an export. */
export interface Numbers {
  range: [number, number];
  steps: ImportStep[];
  /** These two of the project tell whether it has been scaled since. */
  extent: number;
  cellSize: number;
}

export interface LedgerEntry {
  /** The export's format. A zip is a target of its own, as it stands beside loose files. */
  target: string;
  sha256: string;
  /** Of the file that this one replaces. The entry is written first, so either may be there. */
  former?: string;
  /** A streamed export gives it to all of its files. */
  identity?: string;
  /** The project that keeps this file up to date, if one does. */
  source?: string;
  /** On the last file of such an export. */
  numbers?: Numbers;
}

/** By file name. */
export type Ledger = Map<string, LedgerEntry>;

/** A folder, in a page or in Node. A name may have slashes. */
export interface Disk {
  textOf(name: string): Promise<string | undefined>;
  /** Nothing if the name is free. What can never be ours, such as a link, has one that no bytes have. */
  checksumOf(name: string): Promise<string | undefined>;
  /** Under its name there is then all of it, or what there was before. */
  write(file: File): Promise<void>;
  remove(name: string): Promise<void>;
}

export function isTile(name: string): boolean {
  return TILE_NUMBERS.test(name);
}

/** What the tiles of one map have in common: "heightmap.r16" for "heightmap_65x65_x0_y1.r16". */
export function familyOf(name: string): string {
  return name.replace(TILE_NUMBERS, "").replace(SIZE, "");
}

export async function checksum(bytes: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Whether a file with that checksum is as we wrote it. */
export function vouches(entry: LedgerEntry | undefined, sha256: string): boolean {
  return entry !== undefined && [entry.sha256, entry.former, entry.source && EMPTY_SHA256].includes(sha256);
}

/** A ledger may come with someone else's folder, so it must not name a hidden file, or one outside. */
function isInside(name: string): boolean {
  return name.split("/").every((part) => /^[^.\\:][^\\:]*$/.test(part));
}

/** One that is missing or damaged vouches for no file. */
export function parseLedger(text = "{}"): Ledger {
  try {
    const entries = Object.entries<LedgerEntry | null>(JSON.parse(text));
    const isSound = (pair: (typeof entries)[number]): pair is [string, LedgerEntry] =>
      isInside(pair[0]) && typeof pair[1]?.sha256 === "string";
    return new Map(entries.filter(isSound));
  } catch {
    return new Map();
  }
}

export async function readLedger(disk: Disk): Promise<Ledger> {
  return parseLedger(await disk.textOf(LEDGER_NAME));
}

export function jsonFile(name: string, value: unknown): File {
  return { name, bytes: new TextEncoder().encode(JSON.stringify(value, null, 2)) };
}

export function ledgerFile(ledger: Ledger): File {
  return jsonFile(LEDGER_NAME, Object.fromEntries([...ledger].sort(([one], [other]) => (one < other ? -1 : 1))));
}

/** Sorts files that an export no longer has into those that are ours to remove, and those that are not. */
export async function sortLeftovers(
  disk: Disk,
  ledger: Ledger,
  names: string[],
): Promise<Record<"stale" | "foreign", string[]>> {
  const stale: string[] = [];
  const foreign: string[] = [];
  for (const name of names) {
    const found = await disk.checksumOf(name);
    if (found !== undefined) (vouches(ledger.get(name), found) ? stale : foreign).push(name);
  }
  return { stale, foreign };
}

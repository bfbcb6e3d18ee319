// Decides what an export may overwrite or remove in its folder, and writes it there.

import { access, constants, readdir, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import {
  checksum,
  type File,
  familyOf,
  isTile,
  LEDGER_NAME,
  type Ledger,
  ledgerFile,
  readLedger,
  sortLeftovers,
} from "../library/ledger.js";
import { identityOf, OutputFolder } from "./disk.js";
import { replaceFiles } from "./replace.js";
import { failure } from "./wording.js";

export interface Destination {
  folder: string;
  /** As the ledger has it. */
  target: string;
  inputs: string[];
  isForced: boolean;
}

/** What is in the folder already, by name. */
interface Contents {
  /** Files that the export will replace. */
  replaced: string[];
  /** Tiles that an earlier run wrote, and this export makes out of date. */
  stale: string[];
  /** Files that look like stale tiles, but are not ours to remove. */
  foreign: string[];
  /** Of the files that stay. */
  ledger: Ledger;
}

/** The names in a folder that can be written to, or none if it can be made. */
async function namesIn(folder: string): Promise<string[]> {
  let nearest = resolve(folder);
  while (!(await identityOf(nearest)) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  if (!(await stat(nearest).catch(failure("write to", folder))).isDirectory())
    throw new Error(`cannot write to ${folder}: ${nearest} is not a folder`);
  await access(nearest, constants.W_OK).catch(failure("write to", folder));
  return nearest === resolve(folder) ? readdir(folder).catch(failure("read", folder)) : [];
}

/** What writing files of these names would meet. Throws if one is an input or a folder. */
export async function contentsOf(destination: Destination, names: string[]): Promise<Contents> {
  const disk = new OutputFolder(destination);
  const present = await namesIn(destination.folder);
  const replaced: string[] = [];
  // Asked of the system and not of `present`, since some systems ignore case.
  for (const name of [...names, LEDGER_NAME]) if (await disk.isTaken(name)) replaced.push(name);
  const ledger = await readLedger(disk);
  const families = new Set(names.map(familyOf));
  const own = new Set(names);
  const tiles = present.filter((name) => isTile(name) && !own.has(name));
  const isOutdated = (name: string) => ledger.get(name)?.target === destination.target || families.has(familyOf(name));
  const { stale, foreign } = await sortLeftovers(disk, ledger, tiles.filter(isOutdated));
  const staying = new Set(tiles.filter((name) => !isOutdated(name)));
  for (const [name, { source }] of ledger) {
    const isWatched = source !== undefined && !own.has(name) && !stale.includes(name);
    if (!isWatched && !staying.has(name)) ledger.delete(name);
  }
  return { replaced, stale, foreign, ledger };
}

/** Throws if any of these files would be lost unasked. */
export function checkLosses({ folder, isForced }: Destination, names: string[]): void {
  const clash = names.find((name) => name !== LEDGER_NAME);
  if (clash && !isForced)
    throw new Error(`${join(folder, clash)} is already there: choose another folder, or add --force`);
}

/** Throws if files of these names may not be written. */
export async function checkRoom(destination: Destination, names: string[]): Promise<Contents> {
  const contents = await contentsOf(destination, names);
  checkLosses(destination, [...contents.replaced, ...contents.stale]);
  return contents;
}

/** Gives the paths of the files that were written, of the stale tiles that were removed, and of those left alone. */
export async function writeExport(
  destination: Destination,
  files: File[],
  signal?: AbortSignal,
): Promise<Record<"files" | "removed" | "left", string[]>> {
  const { folder, target } = destination;
  const names = files.map(({ name }) => name);
  // The folder may have changed during the build.
  const { replaced, stale, foreign, ledger } = await checkRoom(destination, names);
  for (const { name, bytes } of files) {
    if (isTile(name)) ledger.set(name, { target, sha256: await checksum(bytes) });
  }
  await replaceFiles(folder, ledger.size > 0 ? [...files, ledgerFile(ledger)] : files, [...replaced, ...stale], signal);
  const pathOf = (name: string) => join(folder, name);
  return { files: names.map(pathOf), removed: stale.map(pathOf), left: foreign.map(pathOf) };
}

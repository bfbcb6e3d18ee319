// Decides what an export may overwrite or remove in its folder, and writes it there.

import { access, constants, lstat, readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { type File, replaceFiles } from "./replace.js";
import { checksum, familyOf, isTile, RECORD_NAME, readRecord, type TileRecord } from "./tiles.js";
import { failure } from "./wording.js";

export interface Destination {
  folder: string;
  /** The export's format. A zip is a target of its own, as it stands beside loose files. */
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
  /** Of the tiles that stay. */
  record: TileRecord;
}

/** The same for every path and link to one file. */
async function identityOf(path: string): Promise<string | undefined> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  return found && `${found.dev} ${found.ino}`;
}

async function inputAt(path: string, inputs: string[]): Promise<string | undefined> {
  const identity = await identityOf(path);
  const identities = await Promise.all(inputs.map(identityOf));
  return identity && inputs[identities.indexOf(identity)];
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

async function isOurs(path: string, sha256: string | undefined, inputs: string[]): Promise<boolean> {
  if (!sha256 || !(await lstat(path)).isFile() || (await inputAt(path, inputs))) return false;
  return checksum(await readFile(path).catch(failure("read", path))) === sha256;
}

/** What writing files of these names would meet. Throws if one is an input or a folder. */
export async function contentsOf({ folder, target, inputs }: Destination, names: string[]): Promise<Contents> {
  const present = await namesIn(folder);
  const contents: Contents = { replaced: [], stale: [], foreign: [], record: {} };
  for (const name of [...names, RECORD_NAME]) {
    const path = join(folder, name);
    // Asked of the system and not of `present`, since some systems ignore case.
    if (!(await lstat(path).catch(() => false))) continue;
    const input = await inputAt(path, inputs);
    if (input) throw new Error(`cannot write ${path}: it is the input ${input}, so choose another folder`);
    if ((await stat(path).catch(() => undefined))?.isDirectory())
      throw new Error(`cannot write ${path}: it is a folder`);
    contents.replaced.push(name);
  }
  const record = await readRecord(folder);
  const families = new Set(names.map(familyOf));
  const own = new Set(names);
  for (const name of present.filter((name) => isTile(name) && !own.has(name))) {
    const entry = record[name];
    if (entry?.target !== target && !families.has(familyOf(name))) contents.record[name] = entry;
    else if (await isOurs(join(folder, name), entry?.sha256, inputs)) contents.stale.push(name);
    else contents.foreign.push(name);
  }
  return contents;
}

/** Throws if any of these files would be lost unasked. */
export function checkLosses({ folder, isForced }: Destination, names: string[]): void {
  const clash = names.find((name) => name !== RECORD_NAME);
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
  const { replaced, stale, foreign, record } = await checkRoom(destination, names);
  for (const { name, bytes } of files) {
    if (isTile(name)) record[name] = { target, sha256: checksum(bytes) };
  }
  const recordFile = { name: RECORD_NAME, bytes: Buffer.from(JSON.stringify(record, null, 2)) };
  const hasTiles = Object.values(record).some(Boolean);
  await replaceFiles(folder, hasTiles ? [...files, recordFile] : files, [...replaced, ...stale], signal);
  const pathOf = (name: string) => join(folder, name);
  return { files: names.map(pathOf), removed: stale.map(pathOf), left: foreign.map(pathOf) };
}

// Reads the command's input as a project.

import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { engine } from "../core/engine.js";
import { type Heightmap, type Placement, Project, type ReadOptions, readTiles, Terrain } from "../library/index.js";
import { failure } from "./wording.js";

const MOST_BYTES = 2 ** 31 - 1;

export interface Input {
  project: Project;
  /** What the reader had to decide. */
  notes: string[];
  /** What the file held, if it was no project. */
  map?: Omit<Heightmap, "heights" | "notes">;
}

export async function checkReadable(path: string): Promise<void> {
  const found = await stat(path).catch(failure("read", path));
  if (!found.isFile()) throw new Error(`cannot read ${path}: it is not a file`);
  if (found.size > MOST_BYTES) throw new Error(`cannot read ${path}: it is larger than 2 GiB`);
}

async function read(path: string): Promise<{ name: string; bytes: Uint8Array }> {
  await checkReadable(path);
  return { name: basename(path), bytes: await readFile(path).catch(failure("read", path)) };
}

/** The files beside these that describe them, such as .hdr and .prj, and were not named. */
export async function companions(paths: string[]): Promise<string[]> {
  const found = new Set<string>();
  for (const folder of new Set(paths.map(dirname))) {
    const others = await readdir(folder).catch(() => []);
    for (const path of paths.filter((path) => dirname(path) === folder))
      for (const name of engine().Functions.companions(basename(path), others)) found.add(resolve(folder, name));
  }
  for (const path of paths) found.delete(resolve(path));
  return [...found];
}

export function projectOf(map: Omit<Heightmap, "notes">, name: string | undefined, placement?: Placement): Project {
  const terrain = Terrain.from(map, placement);
  const project = Project.fromTerrain(terrain, { name });
  terrain.dispose();
  return project;
}

export async function readProject(paths: string[], options: ReadOptions & Placement): Promise<Input> {
  const files = await Promise.all(paths.map(read));
  const saved = files.find(({ name, bytes }) => Project.isFile(bytes, name));
  if (saved && (files.length > 1 || Object.keys(options).length > 0))
    throw new Error(`${saved.name} is a project, so it takes no other input and no --input options`);
  if (saved) return { project: Project.open(saved.bytes, { name: saved.name }), notes: [] };
  const { min, max, cellSize, deepenSea, ...reading } = options;
  const beside = await Promise.all((await companions(paths)).map(read));
  const { heights, notes, ...map } = readTiles([...files, ...beside], reading);
  const project = projectOf({ heights, ...map }, files[0]?.name, { min, max, cellSize, deepenSea });
  if (beside.length > 0) notes.unshift(`Also read: ${beside.map(({ name }) => name).join(", ")}.`);
  if (!map.cellSize && cellSize === undefined)
    notes.push("It does not say how wide it is, so its samples were set 1 m apart; cellSize can say otherwise.");
  if (map.unit === "fraction" && max === undefined)
    notes.push("It does not say how high it is, so white was set at a sixth of its width; max can say otherwise.");
  return { project, notes, map };
}

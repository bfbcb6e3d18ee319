// Reads the command's input as a project.

import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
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

async function read(path: string): Promise<{ name: string; bytes: Uint8Array }> {
  const found = await stat(path).catch(failure("read", path));
  if (!found.isFile()) throw new Error(`cannot read ${path}: it is not a file`);
  if (found.size > MOST_BYTES) throw new Error(`cannot read ${path}: it is larger than 2 GiB`);
  return { name: basename(path), bytes: await readFile(path).catch(failure("read", path)) };
}

export async function readProject(paths: string[], options: ReadOptions & Placement): Promise<Input> {
  const files = await Promise.all(paths.map(read));
  const saved = files.find(({ name, bytes }) => Project.isFile(bytes, name));
  if (saved && (files.length > 1 || Object.keys(options).length > 0))
    throw new Error(`${saved.name} is a project, so it takes no other input and no --input options`);
  if (saved) return { project: Project.open(saved.bytes, { name: saved.name }), notes: [] };
  const { min, max, cellSize, ...reading } = options;
  const { heights, notes, ...map } = readTiles(files, reading);
  const terrain = Terrain.from({ heights, ...map }, { min, max, cellSize });
  const project = Project.fromTerrain(terrain, { name: files[0]?.name });
  terrain.dispose();
  return { project, notes, map };
}

// Exports a project into a folder: all at once if it can be held, and otherwise as a stream.

import { availableParallelism } from "node:os";
import { beginStream } from "../library/export-stream.js";
import type { ExportFormat, Project, StreamOptions } from "../library/index.js";
import { type File, jsonFile } from "../library/ledger.js";
import { SETTINGS_NAME } from "../library/live-export.js";
import { UsageError } from "./flags.js";
import { checkRoom, type Destination, writeExport } from "./output.js";
import { writeStream } from "./streaming.js";

const BYTES_A_WORKER = 2 ** 31;

/** From `--shard` and `--threads`. */
export function sharing({ shard = "1/1", threads }: Record<string, unknown>): StreamOptions {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(String(shard))?.map(Number) ?? [];
  if (index < 1 || index > count) throw new UsageError(`--shard must be such as 2/8, but is "${shard}"`);
  const room = Math.floor(process.availableMemory() / BYTES_A_WORKER);
  const workers = Number(threads ?? Math.max(1, Math.min(availableParallelism(), room)));
  if (!Number.isInteger(workers) || workers < 1)
    throw new UsageError(`--threads must be a whole number from 1, but is ${threads}`);
  return { shard: [index, count], workers };
}

/** After the export, so that it keeps that one's numbers. */
async function projectFiles(project: Project, name: string | undefined, { signal }: StreamOptions): Promise<File[]> {
  return name ? [{ name, bytes: await project.saveAsync({ heights: false, signal }) }] : [];
}

/** `names` are the export's own. With a `projectName`, the project's file goes with them. */
export async function held(
  project: Project,
  target: ExportFormat,
  options: StreamOptions,
  destination: Destination,
  names: string[],
  projectName?: string,
) {
  const described = options.zip ? [] : [SETTINGS_NAME];
  await checkRoom(destination, [...names, ...described, ...(projectName ? [projectName] : [])]);
  const exported = await project.exportAsync(target, options);
  const settings = described.map((name) => jsonFile(name, exported.settings));
  const extras = await projectFiles(project, projectName, options);
  return {
    exported,
    paths: await writeExport(destination, [...exported.files, ...settings, ...extras], options.signal),
  };
}

export async function streamed(
  project: Project,
  target: ExportFormat,
  options: StreamOptions,
  destination: Destination,
  projectName?: string,
) {
  // A folder that cannot be written to is refused before anything is built.
  await checkRoom(destination, []);
  const stream = await project[beginStream](target, options);
  try {
    const extras = await projectFiles(project, options.shard?.[0] === 1 ? projectName : undefined, options);
    return { exported: stream.exported, paths: await writeStream(destination, stream, extras) };
  } finally {
    stream.stop();
  }
}

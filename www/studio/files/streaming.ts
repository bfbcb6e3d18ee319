// Writes an export that is too large to hold, a file at a time.

import { beginStream } from "../../library/export-stream.js";
import type { Export, ExportedFile, ExportFormat, Project, StreamOptions } from "../../library/index.js";
import type { Activity } from "../state/activity.js";
import { countOf } from "./bulk.js";

/** What an export gave, with the name of its file or the words for where its files went. */
export type Done = Omit<Export, "files"> & { file: string; length?: number };

/** Where the files go. */
export interface Destination {
  /** What is left after a stop, as a sentence without its full stop. */
  readonly remains: string;
  write(file: ExportedFile): Promise<void>;
  /** Gives where the files went, as words that follow "Exported". */
  finish(): Promise<string>;
}

/** A failure says what is kept. After Cancel, the `activity` says that instead. */
export async function streamExport(
  project: Project,
  format: ExportFormat,
  options: StreamOptions,
  destination: Destination,
  activity: Activity,
): Promise<Done> {
  try {
    const stream = await project[beginStream](format, options);
    const { files: _, ...facts } = stream.exported;
    const { tileCount } = stream;
    const count = () =>
      tileCount > 1 && activity.detail(options.signal, `${stream.tilesDone} of ${countOf(tileCount, "tile")}`);
    count();
    for await (const file of stream.files()) {
      await destination.write(file);
      count();
    }
    return { ...facts, file: await destination.finish() };
  } catch (error) {
    if (!options.signal?.aborted)
      throw new Error(`${(error as Error).message}. ${destination.remains}.`, { cause: error });
    activity.say(`The export was cancelled. ${destination.remains}.`);
    throw error;
  }
}

// Writes an export that is too large to hold, a file at a time.

import { beginStream } from "../../library/export-stream.js";
import type { Export, ExportedFile, ExportFormat, Project, StreamOptions } from "../../library/index.js";

/** What an export gave, with the name of its file or the words for where its files went. */
export type Done = Omit<Export, "files"> & { file: string };

/** Where the files go. */
export interface Destination {
  /** What is left after a stop, as a sentence without its full stop. */
  readonly remains: string;
  write(file: ExportedFile): Promise<void>;
  /** Gives where the files went, as words that follow "Exported". */
  finish(): Promise<string>;
}

/** A failure says what is kept. After Cancel, `say` is told that instead. */
export async function streamExport(
  project: Project,
  format: ExportFormat,
  options: StreamOptions,
  destination: Destination,
  say: (text: string) => void,
): Promise<Done> {
  try {
    const stream = await project[beginStream](format, options);
    const { files: _, ...facts } = stream.exported;
    for await (const file of stream.files()) await destination.write(file);
    return { ...facts, file: await destination.finish() };
  } catch (error) {
    if (!options.signal?.aborted)
      throw new Error(`${(error as Error).message}. ${destination.remains}.`, { cause: error });
    say(`The export was cancelled. ${destination.remains}.`);
    throw error;
  }
}

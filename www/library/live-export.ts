// One round of an export that is kept up to date in a folder, by the studio or by the command.

import type { Export, ExportFormat, ImportStep } from "../core/export.js";
import { planExport } from "../core/functions.js";
import { beginStream, type StreamOptions } from "./export-stream.js";
import { type Changes, type Claim, type Supply, updateFolder } from "./folder-update.js";
import { type Disk, jsonFile, type Numbers } from "./ledger.js";
import { inBackground, type Project } from "./project.js";

export const SETTINGS_NAME = "settings.json";
/** A stream ends with these. They tell of the export before it, so they would change when the land has not. */
const DESCRIPTIONS = ["README.txt", SETTINGS_NAME];

export type Round = Omit<Export, "files"> & Changes;

export function numbersOf({ settings, steps }: Omit<Export, "files">, { extent, frame }: Project): Numbers {
  return { range: [settings.min, settings.max], steps, extent, cellSize: frame.cellSize };
}

/** Whether there is anything to type again, for one who has followed the `earlier` steps. */
export function haveNewFigures(steps: ImportStep[], earlier: ImportStep[]): boolean {
  const figuresOf = (steps: ImportStep[]) =>
    JSON.stringify(steps.flatMap(({ figures }) => figures.map(({ label, value }) => [label, value])));
  return figuresOf(steps) !== figuresOf(earlier);
}

/** An abort ends the build. Files that are held are then still written, so that the folder is of one piece. */
export async function exportInto(
  disk: Disk,
  project: Project,
  format: ExportFormat,
  { workers, ...options }: StreamOptions,
  claim: Claim,
): Promise<Round> {
  const update = async ({ files, ...facts }: Export, stream?: Supply["stream"]) => {
    const { changed: _, ...settings } = facts.settings;
    const own = stream ? [] : files;
    const held = options.zip ? own : [...own, jsonFile(SETTINGS_NAME, settings)];
    return { ...facts, ...(await updateFolder(disk, { held, stream, numbers: numbersOf(facts, project) }, claim)) };
  };
  const { signal, onProgress, ...chosen } = options;
  if (!planExport(project, format, chosen).isStreamed)
    return update(await project.exportAsync(format, { ...options, [inBackground]: true }));
  const stream = await project[beginStream](format, { ...options, workers });
  try {
    return await update(stream.exported, {
      names: stream.names.filter((name) => !DESCRIPTIONS.includes(name)),
      identity: stream.identity,
      files: (skip) => stream.files((name) => DESCRIPTIONS.includes(name) || skip(name)),
    });
  } finally {
    stream.stop();
  }
}

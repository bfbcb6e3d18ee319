// What the command can do.

import { join } from "node:path";
import { sizeOf } from "../core/frame.js";
import {
  type Export,
  type ExportFormat,
  exportFormats,
  optionParameters,
  type PresetName,
  Project,
  planExport,
  presets,
  type TaskOptions,
  type Terrain,
} from "../library/index.js";
import type { Round } from "../library/live-export.js";
import { held, sharing, streamed } from "./exporting.js";
import { type Action, type Flag, type Given, type Report, type Result, UsageError } from "./flags.js";
import { checkReadable, type Input, readProject } from "./input.js";
import type { Destination } from "./output.js";
import { fetchProject, placeFlags } from "./place.js";
import { serve } from "./serve.js";
import { watch } from "./watching.js";
import { flagOf, inWords, withFlags } from "./wording.js";

/** More files than this are only counted. */
const MOST_LISTED = 200;

const readingFlags = (): Flag[] => [
  ...optionParameters.ReadParameters,
  { name: "entry", kind: "text", help: "The file to take from an archive." },
  { name: "min", kind: "number", help: "The metres of black, or a map's new lowest height." },
  { name: "max", kind: "number", help: "The metres of white, or a map's new highest height." },
  { name: "cellSize", kind: "number", help: "The metres between samples." },
  { name: "deepenSea", kind: "flag", help: "Gives a sea that was stored as 0 m a sloping floor." },
];

const writingFlags = (): Flag[] => [
  { name: "out", kind: "text", help: "The folder to write to. It is made if need be." },
  {
    name: "target",
    kind: "choice",
    options: exportFormats().map(({ name }) => name),
    help: "An engine or a format. Default: png16.",
  },
  { name: "seaLevel", kind: "number", help: "The height of the sea, in metres." },
  { name: "shard", kind: "text", help: "Writes one share of the tiles, such as 2/8 for the second of eight." },
  { name: "threads", kind: "number", help: "How many tiles of a large map are built at once. Default: one a core." },
  {
    name: "force",
    kind: "flag",
    help: "Overwrites files that are already there, and removes the stale tiles of an earlier export.",
  },
];

const WATCH: Flag = {
  name: "watch",
  kind: "flag",
  help: "Exports again whenever the input is saved, until Ctrl+C. Only the files that have changed are written.",
};

async function read({ inputs, input }: Given): Promise<Input> {
  const reword = (text: string) => withFlags(text, readingFlags(), "input");
  try {
    const read = await readProject(inputs, input);
    return { ...read, notes: read.notes.map(reword) };
  } catch (error) {
    const failure = error as Error;
    failure.message = reword(failure.message);
    throw failure;
  }
}

/** What the last build could not do as asked, each under its layer's name. */
function warningsOf({ warnings, layers }: Project): string[] {
  return warnings.map(({ layer, message }) => {
    const name = layers.find(({ id }) => id === layer)?.name;
    return name ? `${name}: ${inWords(message)}` : inWords(message);
  });
}

/** Of a large map, an overview. */
async function landOf(project: Project, task: TaskOptions): Promise<Terrain> {
  if (project.levels > 0) {
    await project.refresh(task);
    return project.build({ size: sizeOf(project.refreshNow().frame) });
  }
  return project.isCurrent ? project.build() : project.buildAsync(task);
}

function checkOptions(target: ExportFormat, options: object): void {
  const taken = ["size", "zip", ...(exportFormats().find(({ name }) => name === target)?.options ?? [])];
  const stray = Object.keys(options).find((name) => !taken.includes(name));
  if (!stray) return;
  const flagFor = (name: string) => `--${flagOf(name, "output")}`;
  const flags = optionParameters.ExportParameters.map(({ name }) => name).filter((name) => taken.includes(name));
  throw new Error(`--target ${target} takes no ${flagFor(stray)}, only ${flags.map(flagFor).join(", ")}`);
}

function requestOf({ own, output, inputs }: Given): { target: ExportFormat; destination: Destination } {
  if (typeof own.out !== "string" || own.out === "") throw new UsageError("name a folder with --out");
  const target = (own.target ?? "png16") as ExportFormat;
  checkOptions(target, output);
  const destination = { folder: own.out, target: output.zip ? "zip" : target, inputs, isForced: own.force === true };
  return { target, destination };
}

function wrote(paths: string[], { folder }: Destination): string[] {
  return (paths.length > MOST_LISTED ? [`${paths.length} files in ${folder}`] : paths).map((what) => `Wrote ${what}`);
}

/** An export's steps, and those of its notes that are not warnings too. */
function instructions({ steps, notes }: Pick<Export, "steps" | "notes">, project: Project): string[] {
  const repeatsWarning = (note: string) => project.warnings.some(({ message }) => note.includes(message));
  return [
    "",
    ...steps.flatMap(({ text, figures }) => [text, ...figures.map(({ label, value }) => `  ${label}: ${value}`)]),
    ...notes.filter((note) => !repeatsWarning(note)),
  ];
}

async function write(project: Project, given: Given, task: TaskOptions, projectName?: string): Promise<Result> {
  const { own, output } = given;
  const { target, destination } = requestOf(given);
  project.update({ seaLevel: own.seaLevel as number | undefined });
  const plan = planExport(project, target, output);
  const isStreamed = plan.isStreamed || own.shard !== undefined || plan.files.some((name) => name.includes("/"));
  const { paths, exported } = isStreamed
    ? await streamed(project, target, { ...output, ...task, ...sharing(own) }, destination, projectName)
    : await held(project, target, { ...output, ...task }, destination, plan.files, projectName);
  const { settings, steps, notes } = exported;
  return {
    data: { ...paths, settings, steps, notes },
    lines: [
      ...wrote(paths.files, destination),
      ...("kept" in paths && paths.kept.length > 0
        ? [`Kept ${paths.kept.length} files that were finished already`]
        : []),
      ...paths.removed.map((path) => `Removed ${path}, a tile of an earlier export`),
      ...paths.left.map((path) => `Left ${path} alone, though it is no part of this export`),
      ...instructions(exported, project),
    ],
    warnings: warningsOf(project),
  };
}

/** Gives the paths as `write` does. */
function changesOf(round: Round, destination: Destination): Result {
  const pathsOf = (names: string[]) => names.map((name) => join(destination.folder, name));
  const files = pathsOf(round.written);
  const edited = pathsOf(round.edited);
  const removed = pathsOf(round.removed);
  const left = pathsOf(round.left);
  return {
    data: { files, kept: pathsOf(round.kept), edited, removed, left },
    lines: [
      ...wrote(files, destination),
      ...removed.map((path) => `Removed ${path}, which is no longer part of the export`),
      ...[...edited, ...left].map((path) => `Left ${path} alone, as it has been edited`),
    ],
  };
}

async function keepWriting(given: Given, task: TaskOptions, report: Report): Promise<undefined> {
  const { own, output, inputs } = given;
  if (own.shard !== undefined) throw new UsageError("--watch writes the whole export, so it takes no --shard");
  const { target, destination } = requestOf(given);
  const { workers } = sharing(own);
  for (const path of inputs) await checkReadable(path);
  let inputNotes: string[] = [];
  await watch({
    destination,
    format: target,
    options: { ...output, ...task, workers },
    async read() {
      const { project, notes } = await read(given);
      inputNotes = notes;
      try {
        project.update({ seaLevel: own.seaLevel as number | undefined });
      } catch (error) {
        project.dispose();
        throw error;
      }
      return project;
    },
    onRound(round, project, isNew) {
      const { settings, steps, notes } = round;
      const { data, lines } = changesOf(round, destination);
      const guide = isNew ? [...inputNotes, ...instructions(round, project), ""] : [];
      report({
        data: { ...data, settings, steps, notes, inputNotes },
        lines: [...lines, ...guide, `${destination.folder} is up to date. Watching for the next save; Ctrl+C ends it.`],
        warnings: warningsOf(project),
      });
    },
    onFailure: report,
  });
}

export const actions: Record<string, Action> = {
  serve: {
    usage: "[serve] [--port N]",
    help: "Serves the studio on this computer only.",
    takesInput: false,
    flags: () => ({
      own: [{ name: "port", kind: "number", help: "Default: 4173. The browser keeps projects for each port." }],
    }),
    async run({ own }) {
      const address = await serve(own.port as number | undefined);
      return { data: { address }, lines: [`The studio is at ${address}`] };
    },
  },
  generate: {
    usage: "generate --preset NAME --seed N --out DIR",
    help: "Builds a preset, and writes its export and its project file.",
    takesInput: false,
    flags: () => ({
      own: [
        { name: "preset", kind: "choice", options: presets.map(({ name }) => name), help: "Default: island." },
        { name: "seed", kind: "number", help: "Another number gives other land. Default: 1." },
        { name: "extent", kind: "number", help: "The map's side in metres. Default: the preset's own." },
        ...writingFlags(),
      ],
      output: optionParameters.ExportParameters,
    }),
    run(given, task) {
      const { preset = "island", seed, extent } = given.own as { preset?: PresetName; seed?: number; extent?: number };
      return write(Project.fromPreset(preset, { seed, extent }), given, task, `${preset}.terrasketch`);
    },
  },
  export: {
    usage: "export INPUT... --target NAME --out DIR",
    help: "Exports a project, a heightmap or its tiles for an engine, or in another format.",
    takesInput: true,
    flags: () => ({
      own: [...writingFlags(), WATCH],
      output: optionParameters.ExportParameters,
      input: readingFlags(),
    }),
    async run(given, task, report) {
      if (given.own.watch) return keepWriting(given, task, report);
      const { project, notes } = await read(given);
      const { data, lines, warnings } = await write(project, given, task);
      return { data: { ...data, inputNotes: notes }, lines: [...notes, ...lines], warnings };
    },
  },
  fetch: {
    usage: 'fetch --at "LATITUDE, LONGITUDE" --extent METRES --out DIR',
    help: "Fetches a real place from elevation tiles, and writes its export and its project file.",
    takesInput: false,
    flags: () => ({ own: [...placeFlags(), ...writingFlags()], output: optionParameters.ExportParameters }),
    async run(given, task) {
      if (!given.own.out) throw new UsageError("name a folder with --out");
      const { project, notes } = await fetchProject(given.own, task);
      const { data, lines, warnings } = await write(project, given, task, "place.terrasketch");
      const credits = project.credits.map((credit) => credit.replace(/\n.*/s, ""));
      return { data: { ...data, inputNotes: notes }, lines: [...credits, ...notes, ...lines], warnings };
    },
  },
  info: {
    usage: "info INPUT...",
    help: "Describes a project or a heightmap.",
    takesInput: true,
    flags: () => ({ input: readingFlags() }),
    async run(given, task) {
      const { project, notes, map } = await read(given);
      const { name, frame, extent, seaLevel, layers, markers } = project;
      const { min, max } = (await landOf(project, task)).range();
      const round = (metres: number) => `${Number(metres.toPrecision(6))} m`;
      const unit = map?.unit === "meter" ? "heights in metres" : "fractions";
      const listed = map ? notes : layers.map((layer) => `Layer: ${layer.name} (${layer.operation ?? layer.kind})`);
      const lines = [
        name,
        `  Size: ${frame.width} × ${frame.height} samples, ${round(frame.cellSize)} apart, ${round(extent)} along the longer side`,
        `  Heights: ${round(min)} to ${round(max)}`,
        map ? `  In the file: ${map.width} × ${map.height} ${unit}` : `  Sea level: ${round(seaLevel)}`,
        ...listed.map((line) => `  ${line}`),
      ];
      const details = map ? { kind: "heightmap", file: map, notes } : { kind: "project", seaLevel, layers, markers };
      return { data: { name, ...frame, extent, min, max, ...details }, lines, warnings: warningsOf(project) };
    },
  },
};

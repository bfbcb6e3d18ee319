// The export that a studio's user has chosen, and what it gave.

import {
  type ChangeEvent,
  type Export,
  type ExportedFile,
  type ExportFormat,
  type ExportOptions,
  type ExportPlan,
  exportFormats,
  type FormatInfo,
  type Frame,
  type Mask,
  type Project,
  planExport,
  type TaskOptions,
} from "../../library/index.js";
import type { Deliver } from "../common/browser.js";
import type { Redraw } from "../common/widgets.js";
import { namedWarning, type Titles, worded } from "../common/wording.js";
import type { Activity } from "../state/activity.js";
import type { Builds } from "../state/builds.js";
import type { Editor } from "../state/editor.js";
import type { Preferences } from "../storage/preferences.js";
import { Filling, Folder } from "./folder.js";
import type { LiveFolder } from "./live-folder.js";
import { type MaskChoice, maskChoices } from "./mask-choices.js";
import { ZippedParts } from "./parts.js";
import { type Destination, type Done, streamExport } from "./streaming.js";

/** What the dialog calls its options, where that is not their declared title. */
export const TITLES: Titles = {
  min: "Lowest height",
  max: "Highest height",
  refit: "New height range",
  maps: "Maps and objects",
  maxError: "Greatest error",
  maxTriangles: "Most triangles",
  maxObjects: "Most objects",
  green: "Green faces",
};

const KEY = "export";
/** These suit the user's engine or printer. The rest suit one map, so they are not carried to the next. */
const LASTING: string[] = ["maps", "instancing", "green", "altitude", "azimuth", "width", "base"];
const OUTGROWN_NOTE = "At this size the land did not fit the numbers that were shown before. Use these instead.";

type OptionsByFormat = Partial<Record<ExportFormat, ExportOptions>>;

function only(names: string[], options: ExportOptions | undefined): ExportOptions {
  return Object.fromEntries(Object.entries(options ?? {}).filter(([name]) => names.includes(name)));
}

function lasting(options: OptionsByFormat = {}): OptionsByFormat {
  return Object.fromEntries(Object.entries(options).map(([format, options]) => [format, only(LASTING, options)]));
}

/** The same for options that mean the same. */
function keyOf(options: ExportOptions): string {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return JSON.stringify(given.sort(([one], [other]) => (one < other ? -1 : 1)));
}

function planOrRefusal(plan: () => ExportPlan): ExportPlan | Error {
  try {
    return plan();
  } catch (error) {
    return error as Error;
  }
}

interface Parts {
  activity: Activity;
  builds: Builds;
  deliver: Deliver;
  editor: Editor;
  liveFolder: LiveFolder;
  preferences: Preferences;
  redraw: Redraw;
}

/** Lasts as long as the project that is open. */
export class Exporting {
  readonly project: Project;
  readonly formats = exportFormats();
  format: FormatInfo;
  isRunning = false;
  /** The label of the figure that was last copied. */
  copied: string | undefined;
  /** A folder that waits for the user's leave to replace what it has of these. */
  clash: { folder: Folder; names: string[] } | undefined;
  readonly #parts: Parts;
  /** By their options. A plan of thousands of files is too slow to make for each step of a progress bar. */
  readonly #plans = new Map<string, ExportPlan | Error>();
  readonly #options: OptionsByFormat;
  #done: Done | undefined;
  #maskKey: string | undefined;
  #heights: { min: number; max: number } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.project = parts.editor.project;
    const { format, options } = (parts.preferences.get(KEY) ?? {}) as {
      format?: string;
      options?: OptionsByFormat;
    };
    this.format = this.formats.find(({ name }) => name === format) ?? (this.formats[0] as FormatInfo);
    this.#options = lasting(options);
    this.#takeLiveChoices();
    const forget = ({ isExport }: ChangeEvent) => {
      this.#plans.clear();
      if (isExport) return;
      this.#done = undefined;
      this.#heights = undefined;
      this.clash = undefined;
    };
    this.project.addEventListener("change", forget, { signal: parts.editor.closing });
  }

  get options(): ExportOptions {
    // Another version of the page may have remembered an option that this one would refuse.
    const chosen = only(["size", ...this.format.options], this.#options[this.format.name]);
    return { ...chosen, ...this.mask?.options };
  }

  /** The mask to export, if the format takes one. It follows the project's edits. */
  get mask(): MaskChoice | undefined {
    const choices = this.format.options.includes("mask") ? maskChoices(this.project) : [];
    return choices.find(({ key }) => key === this.#maskKey) ?? choices[0];
  }

  chooseMask(key: string): void {
    this.#maskKey = key;
    this.choose(this.format);
  }

  /** Downloads a mask, or a visible layer's with its strokes, as a picture at the map's own size. */
  downloadMask(mask: Mask | { layer: number }, title: string): Promise<void> {
    const { activity, deliver } = this.#parts;
    const options = "layer" in mask ? mask : { mask };
    return activity.task("Exporting the mask", async (task) => {
      const { files, ...facts } = await this.project.exportAsync("mask", { ...options, ...task });
      // The picture alone, without any credits of the land that it was drawn on.
      const named = files.slice(0, 1).map(({ name, bytes }) => ({ name: this.#downloadName(name, title), bytes }));
      deliver({ ...facts, files: named }, "mask");
    });
  }

  /** The last export, until the project or the choices change. */
  get done() {
    return this.#done;
  }

  /** Whether the live folder has the chosen format and options. */
  get isLive(): boolean {
    const { link } = this.#parts.liveFolder;
    return link?.format === this.format.name && keyOf(link.options) === keyOf(this.options);
  }

  /** What the live folder holds, if that is the chosen export. */
  get liveRound(): Pick<Export, "steps" | "notes"> | undefined {
    const { round, needsRetyping } = this.#parts.liveFolder;
    const isOutdated = round?.settings.changed && !needsRetyping;
    return round && this.isLive && !isOutdated ? { ...round, notes: shownNotes(round, null) } : undefined;
  }

  /** Shows the live folder's format and options. */
  chooseLive(): void {
    this.#takeLiveChoices();
    this.choose(this.format);
  }

  /** Keeps the chosen export up to date in a folder. With no `handle`, it asks for one. */
  goLive(handle?: FileSystemDirectoryHandle): void {
    const { activity, editor, liveFolder } = this.#parts;
    activity.perform(async () => {
      const chosen = handle ?? (await Folder.choose()).handle;
      // The host may have opened another project while the picker was up.
      if (editor.project !== this.project) return;
      liveFolder.start(chosen, this.format.name, { ...this.options, keep: this.#acceptedPlan().range ?? undefined });
      this.choose(this.format, { refit: undefined });
    });
  }

  /** The height range that the project keeps for the chosen engine. */
  get keptRange(): readonly [number, number] | undefined {
    return this.project.exportRanges[this.format.name];
  }

  choose(format: FormatInfo, changes: ExportOptions = {}): void {
    this.format = format;
    const { keptRange } = this;
    const options = this.#options[format.name] ?? {};
    // A typed end is kept once it is exported, and would come back if its field were merely emptied.
    const isDropped = (end: "min" | "max", index: number) =>
      end in changes && changes[end] === undefined && keptRange !== undefined && options[end] === keptRange[index];
    const dropping = isDropped("min", 0) || isDropped("max", 1) ? { refit: true } : {};
    this.#options[format.name] = { ...options, ...dropping, ...changes };
    this.#done = undefined;
    this.copied = undefined;
    this.clash = undefined;
    this.#parts.preferences.set(KEY, { format: format.name, options: lasting(this.#options) });
    this.#parts.redraw();
  }

  copy(label: string, value: unknown): void {
    this.#parts.activity.attempt(async () => {
      await navigator.clipboard.writeText(String(value));
      this.copied = label;
    });
  }

  /** The plan, or the reason that there is none. */
  plan(): ExportPlan | Error {
    const { project, format, keptRange } = this;
    const heights = format.options.includes("keep") ? this.#measure() : undefined;
    const land = heights && { ...heights, seaLevel: project.seaLevel, origin: project.origin, keptRange };
    const previous = project.exportSteps[format.name];
    const plan = this.#planOf(project, { ...this.options, previous }, land);
    if (plan instanceof Error) return plan;
    const warnings = project.warnings.map((warning) => namedWarning(project, warning));
    const { failure } = this.#parts.builds;
    const failures = failure ? [`The map cannot be built. ${worded(failure)}.`] : [];
    return { ...plan, notes: [...failures, ...plan.notes, ...warnings] };
  }

  /** A bare plan, to see what another size or count of tiles would give. */
  planWith(options: ExportOptions): ExportPlan | Error {
    return this.#planOf(this.project.frame, { ...this.mask?.options, ...options });
  }

  /** Downloads the export: in parts, if it is streamed. */
  download(): Promise<void> {
    const { format } = this;
    const deliver = (bytes: ExportedFile["bytes"], number: number) => {
      const name = this.#downloadName(`${format.name}_part${number}.zip`, this.mask?.name);
      this.#parts.deliver({ files: [{ name, bytes }] }, format.name);
    };
    return this.#run((task) => new ZippedParts(deliver, task.signal));
  }

  /** Asks for a folder, and streams the export into it unless that would replace anything. */
  chooseFolder(): Promise<void> {
    return this.#parts.activity.attempt(async () => {
      const folder = await Folder.choose();
      const names = await folder.clashes(this.#acceptedPlan().files);
      if (names.length > 0) this.clash = { folder, names };
      else await this.writeInto(folder);
    });
  }

  writeInto(folder: Folder): Promise<void> {
    return this.#run(() => new Filling(folder));
  }

  #takeLiveChoices(): void {
    const { link } = this.#parts.liveFolder;
    const format = this.formats.find(({ name }) => name === link?.format);
    if (!link || !format) return;
    const { mask, layer, ...options } = link.options;
    this.format = format;
    this.#options[format.name] = options;
    this.#maskKey = maskChoices(this.project).find((choice) => keyOf(choice.options) === keyOf({ mask, layer }))?.key;
  }

  #planOf(map: Project | Frame, options: ExportOptions, land?: Parameters<typeof planExport>[3]): ExportPlan | Error {
    const key = JSON.stringify([this.format.name, map === this.project, options, land]);
    const plan = this.#plans.get(key) ?? planOrRefusal(() => planExport(map, this.format.name, options, land));
    this.#plans.set(key, plan);
    return plan;
  }

  #acceptedPlan(): ExportPlan {
    const plan = this.plan();
    if (plan instanceof Error) throw plan;
    return plan;
  }

  /** Only a streamed export has a destination. */
  async #run(destinationOf: (task: Required<TaskOptions>) => Destination): Promise<void> {
    const { activity, redraw } = this.#parts;
    const { format } = this;
    this.choose(format);
    this.isRunning = true;
    activity.say(undefined);
    await activity.task(`Exporting for ${format.title}`, (task) =>
      this.#export(task, destinationOf(task)).catch((error) => {
        throw task.signal.aborted ? error : new Error(worded(error.message, TITLES), { cause: error });
      }),
    );
    this.isRunning = false;
    redraw();
  }

  async #export(task: Required<TaskOptions>, destination: Destination): Promise<void> {
    const { project, format, options } = this;
    const { activity } = this.#parts;
    const { files, range, isStreamed } = this.#acceptedPlan();
    // With the plan's range, the numbers on show are the export's.
    const request = { ...options, ...task, keep: range ?? undefined };
    const done = isStreamed
      ? await streamExport(project, format.name, request, destination, activity)
      : await this.#exportWhole({ ...request, zip: format.group === "engine" || files.length > 1 });
    const areChoicesSame = this.format === format && JSON.stringify(this.options) === JSON.stringify(options);
    if (done && areChoicesSame) this.#done = { ...done, notes: shownNotes(done, range) };
    this.#options[format.name] = { ...this.#options[format.name], refit: undefined };
  }

  async #exportWhole(request: ExportOptions & TaskOptions): Promise<Done | undefined> {
    const { project, format, mask } = this;
    const {
      files: [file],
      ...facts
    } = await project.exportAsync(format.name, request);
    if (!file) return undefined;
    const name = this.#downloadName(file.name, mask?.name);
    this.#parts.deliver({ ...facts, files: [{ name, bytes: file.bytes }] }, format.name);
    return { ...facts, file: name, length: file.bytes.length };
  }

  #downloadName(file: string, maskName?: string): string {
    const project = stemOf(this.project.name.replace(/\.\w{2,7}$/, "")) || "terrain";
    return [project, stemOf(maskName ?? ""), file.replace(/^terrain_/, "")].filter(Boolean).join("_");
  }

  /**
   * The lowest and highest points, once the land is built. The surface's own bounds also hold strokes that were undone.
   * A large map is never built whole, so the engine chooses its range.
   */
  #measure(): { min: number; max: number } | undefined {
    if (!this.#heights && this.project.isCurrent && this.project.levels === 0) {
      const terrain = this.project.build();
      this.#heights = terrain.range();
      terrain.dispose();
    }
    return this.#heights;
  }
}

function shownNotes({ notes, settings }: Omit<Export, "files">, planned: ExportPlan["range"]): string[] {
  // Wording would round the numbers to type.
  const listsChanges = (note: string) => settings.changed?.some(({ label }) => note.includes(`${label} from `));
  const shown = notes.map((note) => (listsChanges(note) ? note : worded(note, TITLES)));
  const isOutgrown = planned && (settings.min !== planned[0] || settings.max !== planned[1]);
  return isOutgrown ? [OUTGROWN_NOTE, ...shown] : shown;
}

/** A user's words, fit to be part of a file's name. */
function stemOf(name: string): string {
  return name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
}

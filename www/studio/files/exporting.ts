// The export that a studio's user has chosen, and what it gave.

import {
  type Export,
  type ExportFormat,
  type ExportOptions,
  type ExportPlan,
  exportFormats,
  type FormatInfo,
  type Mask,
  type Project,
  planExport,
  type TaskOptions,
} from "../../library/index.js";
import type { Deliver } from "../common/browser.js";
import type { Redraw } from "../common/widgets.js";
import { namedWarning, type Titles, worded } from "../common/wording.js";
import type { Activity } from "../state/activity.js";
import type { Editor } from "../state/editor.js";
import type { Preferences } from "../storage/preferences.js";
import { type MaskChoice, maskChoices } from "./mask-choices.js";

/** What the dialog calls its options, where that is not their declared title. */
export const TITLES: Titles = {
  min: "Lowest height",
  max: "Highest height",
  refit: "New height range",
  maps: "Maps and objects",
  maxError: "Greatest error",
  maxTriangles: "Most triangles",
  green: "Green faces",
};

const KEY = "export";
/** These suit the user's engine or printer. The rest suit one map, so they are not carried to the next. */
const LASTING: string[] = ["maps", "green", "altitude", "azimuth", "width", "base"];
const OUTGROWN_NOTE = "At this size the land did not fit the numbers that were shown before. Use these instead.";

type OptionsByFormat = Partial<Record<ExportFormat, ExportOptions>>;

function only(names: string[], options: ExportOptions | undefined): ExportOptions {
  return Object.fromEntries(Object.entries(options ?? {}).filter(([name]) => names.includes(name)));
}

function lasting(options: OptionsByFormat = {}): OptionsByFormat {
  return Object.fromEntries(Object.entries(options).map(([format, options]) => [format, only(LASTING, options)]));
}

interface Parts {
  activity: Activity;
  deliver: Deliver;
  editor: Editor;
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
  readonly #parts: Parts;
  readonly #options: OptionsByFormat;
  #done: (Omit<Export, "files"> & { file: string }) | undefined;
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
    const forget = () => {
      this.#done = undefined;
      this.#heights = undefined;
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
    this.#parts.preferences.set(KEY, { format: format.name, options: lasting(this.#options) });
    this.#parts.redraw();
  }

  copy(label: string, value: unknown): void {
    this.#parts.activity.attempt(async () => {
      await navigator.clipboard.writeText(String(value));
      this.copied = label;
    });
  }

  /** Throws if the options are refused. */
  plan(): ExportPlan {
    const { project, format, keptRange } = this;
    const heights = format.options.includes("keep") ? this.#measure() : undefined;
    const land = heights && { ...heights, seaLevel: project.seaLevel, origin: project.origin, keptRange };
    const previous = project.exportSteps[format.name];
    const plan = planExport(project, format.name, { ...this.options, previous }, land);
    const warnings = project.warnings.map((warning) => namedWarning(project, warning));
    return { ...plan, notes: [...plan.notes, ...warnings] };
  }

  async run(): Promise<void> {
    const { activity, redraw } = this.#parts;
    const { format } = this;
    this.choose(format);
    this.isRunning = true;
    activity.say(undefined);
    await activity.task(`Exporting for ${format.title}`, (task) =>
      this.#export(task).catch((error) => {
        throw task.signal.aborted ? error : new Error(worded(error.message, TITLES), { cause: error });
      }),
    );
    this.isRunning = false;
    redraw();
  }

  async #export(task: TaskOptions): Promise<void> {
    const { project, format, options, mask } = this;
    const { files, range } = this.plan();
    const zip = format.group === "engine" || files.length > 1;
    // With the plan's range, the numbers on show are the export's.
    const request = { ...options, keep: range ?? undefined, zip };
    const {
      files: [file],
      ...facts
    } = await project.exportAsync(format.name, { ...request, ...task });
    if (!file) return;
    const name = this.#downloadName(file.name, mask?.name);
    this.#parts.deliver({ ...facts, files: [{ name, bytes: file.bytes }] }, format.name);
    const areChoicesSame = this.format === format && JSON.stringify(this.options) === JSON.stringify(options);
    if (areChoicesSame) this.#done = { ...facts, notes: shownNotes(facts, range), file: name };
    this.#options[format.name] = { ...this.#options[format.name], refit: undefined };
  }

  #downloadName(file: string, maskName?: string): string {
    const project = stemOf(this.project.name.replace(/\.\w{2,7}$/, "")) || "terrain";
    return [project, stemOf(maskName ?? ""), file.replace(/^terrain_/, "")].filter(Boolean).join("_");
  }

  /** The lowest and highest points, once the land is built. The surface's own bounds also hold strokes that were undone. */
  #measure(): { min: number; max: number } | undefined {
    if (!this.#heights && this.project.isCurrent) {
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

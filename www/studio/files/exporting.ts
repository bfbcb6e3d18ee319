// The export that a studio's user has chosen, and what it gave.

import {
  type Export,
  type ExportFormat,
  type ExportOptions,
  type ExportPlan,
  exportFormats,
  type FormatInfo,
  type Project,
  planExport,
} from "../../library/index.js";
import type { Session } from "../session.js";

const KEY = "export";
/** These are in one map's metres, so they are not carried to the next. */
const OF_ONE_MAP = { min: undefined, max: undefined, maxError: undefined };

type OptionsByFormat = Partial<Record<ExportFormat, ExportOptions>>;

export class Exporting {
  readonly formats = exportFormats();
  format: FormatInfo;
  isRunning = false;
  /** The label of the figure that was last copied. */
  copied: string | undefined;
  readonly #options: OptionsByFormat;
  #done: (Omit<Export, "files"> & { file: string; basis: unknown[] }) | undefined;

  constructor(
    readonly session: Session,
    readonly project: Project,
  ) {
    const { format, options } = (session.keeper.remembered(KEY) ?? {}) as {
      format?: string;
      options?: OptionsByFormat;
    };
    this.format = this.formats.find(({ name }) => name === format) ?? (this.formats[0] as FormatInfo);
    this.#options = { ...options };
  }

  get options(): ExportOptions {
    // Another version of the page may have remembered an option that this one would refuse.
    const isTaken = ([name]: [string, unknown]) => ["size", ...this.format.options].includes(name);
    return Object.fromEntries(Object.entries(this.#options[this.format.name] ?? {}).filter(isTaken));
  }

  /** The last export, while it still stands for the project and the choices. */
  get done() {
    return this.#done?.basis.every((part, index) => part === this.#basis[index]) ? this.#done : undefined;
  }

  get #basis(): unknown[] {
    const { layers, seaLevel, frame } = this.project;
    return [this.format, JSON.stringify([this.options, layers, seaLevel, frame])];
  }

  choose(format: FormatInfo, changes: ExportOptions = {}): void {
    this.format = format;
    this.#options[format.name] = { ...this.options, ...changes };
    this.copied = undefined;
    const lasting = Object.entries(this.#options).map(([name, options]) => [name, { ...options, ...OF_ONE_MAP }]);
    this.session.keeper.remember(
      KEY,
      JSON.parse(JSON.stringify({ format: format.name, options: Object.fromEntries(lasting) })),
    );
    this.session.changed();
  }

  /** Throws if the options are refused. */
  plan(options = this.options): ExportPlan {
    const { frame, surface, isCurrent, seaLevel, exportRanges } = this.project;
    const land = surface && isCurrent ? { min: surface.bounds[0], max: surface.bounds[1], seaLevel } : undefined;
    return planExport(frame, this.format.name, { ...options, keep: exportRanges[this.format.name] }, land);
  }

  async run({ files, range }: ExportPlan): Promise<void> {
    const { session, project, format, options } = this;
    const basis = this.#basis;
    this.choose(format);
    this.isRunning = true;
    session.say(undefined);
    await session.task(`Exporting for ${format.title}`, async (task) => {
      // With the plan's range, the numbers on show are the export's.
      const request = { ...options, keep: range, zip: format.group === "engine" || files.length > 1 };
      const {
        files: [file],
        ...facts
      } = await project.exportAsync(format.name, { ...request, ...task });
      if (!file) return;
      const stem =
        project.name
          .replace(/\.\w{2,7}$/, "")
          .replace(/[^\p{L}\p{N}]+/gu, "-")
          .replace(/^-|-$/g, "") || "terrain";
      const name = `${stem}_${file.name.replace(/^terrain_/, "")}`;
      session.deliver({ ...facts, files: [{ name, bytes: file.bytes }] }, format.name);
      this.#done = { ...facts, file: name, basis };
    });
    this.isRunning = false;
    session.changed();
  }
}

const states = new WeakMap<Session, Exporting>();

export function exportingOf(session: Session): Exporting {
  const known = states.get(session);
  const state = known?.project === session.project ? known : new Exporting(session, session.project);
  states.set(session, state);
  return state;
}

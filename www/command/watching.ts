// Keeps an export up to date in a folder, for as long as its input goes on being saved.

import { unwatchFile, watchFile } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { engine } from "../core/engine.js";
import { type Claim, Clash, numbersIn } from "../library/folder-update.js";
import { type ExportFormat, exportFormats, type Project, planExport, type StreamOptions } from "../library/index.js";
import type { Numbers } from "../library/ledger.js";
import { exportInto, haveNewFigures, numbersOf, type Round, SETTINGS_NAME } from "../library/live-export.js";
import { Rounds } from "../library/rounds.js";
import { identityOf, OutputFolder } from "./disk.js";
import { companions } from "./input.js";
import { checkRoom, type Destination } from "./output.js";

/** Paths are polled, since the system's events follow a file and not its name, and miss shared drives. */
const POLL_MILLISECONDS = 50;
/** The inputs must have been still for this long, so that a save is not read halfway. */
const STILL_MILLISECONDS = 150;

/** It ends the watch. */
class Refusal extends Error {}

export interface Watch {
  destination: Destination;
  format: ExportFormat;
  /** Its signal ends the watch. */
  options: StreamOptions;
  /** The project is disposed of after its round. */
  read(): Promise<Project>;
  /** `isNew` says that the steps have figures that have not been shown yet. */
  onRound(round: Round, project: Project, isNew: boolean): void;
  onFailure(error: Error): void;
}

/** The next round would read the export's settings as the input's own. */
async function checkApart({ folder, inputs }: Destination): Promise<void> {
  for (const input of inputs) {
    const isDescribed = engine().Functions.companions(basename(input), [SETTINGS_NAME]).length > 0;
    if (isDescribed && (await identityOf(dirname(input))) === (await identityOf(folder)))
      throw new Error(
        `cannot write ${join(folder, SETTINGS_NAME)}: it would describe ${input}, so choose another folder`,
      );
  }
}

/** It rejects only if the folder cannot be taken over at the start. */
export async function watch(given: Watch): Promise<void> {
  await checkRoom(given.destination, []);
  await checkApart(given.destination);
  await new Watcher(given).run();
}

class Watcher {
  readonly #watch: Watch;
  readonly #claim: Claim;
  readonly #rounds = new Rounds((signal) => this.#round(signal));
  readonly #watched = new Set<string>();
  #refuse: (error: Error) => void = () => {};
  /** Those of the last round that was written. The project's file cannot keep them. */
  #numbers: Numbers | undefined;
  /** What was last said of a failure, which its retries do not say again. */
  #complaint: string | undefined;

  constructor(watch: Watch) {
    const { folder, target, inputs, isForced } = watch.destination;
    // From the folder, so that both can be moved together.
    const source = relative(folder, inputs.toSorted()[0] ?? "").replaceAll(sep, "/");
    this.#watch = watch;
    this.#claim = { target, source, mayReplace: () => isForced && !this.#numbers };
  }

  async run(): Promise<void> {
    const { options, destination } = this.#watch;
    try {
      await new Promise((resolve, reject) => {
        options.signal?.throwIfAborted();
        options.signal?.addEventListener("abort", resolve);
        this.#refuse = reject;
        this.#follow(destination.inputs);
        this.#rounds.request(0);
      });
    } finally {
      const ending = this.#rounds.cancel();
      for (const path of this.#watched) unwatchFile(path);
      await ending;
    }
  }

  #follow(paths: string[]): void {
    for (const path of paths.map((path) => resolve(path)).filter((path) => !this.#watched.has(path))) {
      this.#watched.add(path);
      watchFile(path, { interval: POLL_MILLISECONDS }, () => {
        this.#complaint = undefined;
        this.#rounds.request(STILL_MILLISECONDS);
      });
    }
  }

  async #round(signal: AbortSignal): Promise<void> {
    const { destination, format, read, onRound } = this.#watch;
    let project: Project | undefined;
    try {
      const beside = await companions(destination.inputs);
      signal.throwIfAborted();
      this.#follow(beside);
      project = await read();
      const disk = new OutputFolder({ ...destination, inputs: [...this.#watched] });
      if (!this.#numbers) await this.#checkNames(project, disk);
      const options = this.#optionsFor(project, this.#numbers ?? (await numbersIn(disk, this.#claim)));
      const round = await exportInto(disk, project, format, { ...options, signal }, this.#claim);
      const isNew = !this.#numbers || haveNewFigures(round.steps, this.#numbers.steps);
      this.#numbers = numbersOf(round, project);
      this.#complaint = undefined;
      onRound(round, project, isNew);
    } catch (error) {
      if (!signal.aborted) this.#fail(error as Error);
    } finally {
      project?.dispose();
    }
  }

  /** No save will help if the export needs the place of an input or of a folder. */
  async #checkNames(project: Project, disk: OutputFolder): Promise<void> {
    const { signal, onProgress, workers, ...options } = this.#watch.options;
    const { files } = planExport(project, this.#watch.format, options);
    try {
      for (const name of files) await disk.isTaken(name);
    } catch (error) {
      throw new Refusal((error as Error).message);
    }
  }

  /** `--keep` and `--refit` are for the first round. A map that has been scaled needs a new range, as in the studio. */
  #optionsFor({ extent, frame }: Project, last: Numbers | undefined): StreamOptions {
    const { format, options } = this.#watch;
    const keepsRange = exportFormats().some(({ name, options }) => name === format && options.includes("keep"));
    if (!last || !keepsRange) return options;
    if (!this.#numbers && (options.keep || options.refit)) return { ...options, previous: last.steps };
    const isScaled = extent !== last.extent && frame.cellSize !== last.cellSize;
    return { ...options, previous: last.steps, keep: isScaled ? undefined : last.range, refit: false };
  }

  #fail(error: Error): void {
    const failure = error instanceof Clash ? this.#explained(error) : error;
    if (error instanceof Refusal || (error instanceof Clash && !this.#numbers)) {
      this.#refuse(failure);
      return;
    }
    if (failure.message !== this.#complaint) this.#watch.onFailure(failure);
    this.#complaint = failure.message;
    this.#rounds.retry();
  }

  #explained({ names: [first = "", ...others] }: Clash): Error {
    const path = join(this.#watch.destination.folder, first);
    const more = others.length > 0 ? ` (and ${others.length} more)` : "";
    const advice = this.#numbers
      ? "move it away, or start again with --force"
      : "choose another folder, or add --force";
    return new Error(`${path}${more} has been edited, or was not written from this input: ${advice}`);
  }
}

// Runs one project's tasks in a worker, and chooses the previews that come ahead of its builds.

import { encode } from "../core/encode.js";
import type { Packed, Task, TaskResults } from "../core/generated/terrasketch.js";
import { inner } from "../core/handle.js";
import type { ProjectState } from "../core/project-state.js";
import type { TaskOptions } from "../core/types.js";
import { runAlone, TaskWorker } from "./client.js";
import type { Job } from "./messages.js";
import { threadsFor } from "./pool.js";
import type { Builder } from "./scheduler.js";

const PREVIEW_SIZE = 193;
/** With nothing on show yet, a yet coarser preview comes first. */
const FIRST_SIGHT_SIZE = 129;
/** About what a screen shows of a whole map. A larger build traces its rivers at this size, so it costs little more. */
const SCREEN_SIZE = 1025;

interface RunOptions extends TaskOptions {
  size?: number;
  /** An urgent task goes before all others, and a patient one after them. */
  isUrgent?: boolean;
  isPatient?: boolean;
}

/** Stops the worker of a project that was dropped without `dispose`. */
const dropped = new FinalizationRegistry<TaskWorker>((worker) => worker.stop());

export class ProjectWorker implements Builder {
  readonly #project: ProjectState;
  readonly #onShown: () => void;
  #worker: TaskWorker | undefined;

  constructor(project: ProjectState, onShown: () => void) {
    this.#project = project;
    this.#onShown = onShown;
  }

  run<Given extends Task>(
    task: Given,
    { isUrgent, isPatient, size = this.#project.size, ...options }: RunOptions = {},
  ): Promise<TaskResults[keyof Given & keyof TaskResults]> {
    if (!this.#worker) {
      this.#worker = new TaskWorker();
      dropped.register(this, this.#worker);
    }
    const prepare = (isFirst: boolean): Job => {
      const update = this.#project[inner].update(isFirst);
      return { kind: "project", update, task: encode(task), isUrgent, isPatient };
    };
    return this.#worker.run(prepare, { ...options, size });
  }

  stop(reason: unknown): void {
    this.#worker?.stop(reason);
  }

  isCurrent(): boolean {
    return this.#project.isCurrent;
  }

  hasSurface(): boolean {
    return this.#project.surface !== undefined;
  }

  slowKey(): bigint {
    return this.#project[inner].slow_key();
  }

  build(options: TaskOptions): Promise<void> {
    return this.#show(() => this.run({ build: { target: {} } }, options));
  }

  async preview(options: TaskOptions): Promise<void> {
    if (this.#project.size <= 1.5 * PREVIEW_SIZE || this.#project[inner].lacks_only_water()) return;
    const at = (size: number) => this.run({ build: { target: { size } } }, { ...options, isUrgent: true });
    // The project's own worker may have to wait for the threaded engine's download, and a first sight must not.
    const apart = (size: number) => {
      const task = encode({ build: { target: { size } } } satisfies Task);
      return runAlone<Packed>(() => ({ kind: "project", update: this.#project[inner].whole(), task }), options);
    };
    if (!this.hasSurface()) await this.#show(() => (threadsFor(this.#project.size) > 1 ? apart : at)(FIRST_SIGHT_SIZE));
    await this.#show(() => at(PREVIEW_SIZE));
    // Not waited for, as a dragged slider wants the next coarse preview sooner. The signal ends it.
    const isSlow = this.#project.size > 2 * (SCREEN_SIZE - 1) && this.#project.levels === 0;
    if (isSlow) this.#show(() => at(SCREEN_SIZE)).catch(() => {});
  }

  async #show(build: () => Promise<Packed>): Promise<void> {
    const strokeCount = this.#project[inner].stroke_count();
    const built = await build();
    this.#project[inner].show(built, strokeCount);
    this.#onShown();
  }
}

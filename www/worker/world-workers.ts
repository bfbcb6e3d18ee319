// The workers that make one world's chunks. Each keeps the land around its last ones, and makes one at a time.

import type { PackedChunk } from "../core/generated/terrasketch.js";
import type { TaskOptions } from "../core/types.js";
import { TaskWorker } from "./client.js";

/** Each erodes the same basins for itself and has its own memory, so more would gain little. */
const MOST_WORKERS = 3;

interface Waiting {
  start(worker: TaskWorker): void;
  reject(reason: unknown): void;
}

export class WorldWorkers {
  readonly #world: string;
  readonly #all: TaskWorker[];
  readonly #busy = new Set<TaskWorker>();
  /** The one that has waited longest is first. */
  readonly #waiting = new Set<Waiting>();

  /** `world` is its options, as JSON. No worker starts before it is needed. */
  constructor(world: string) {
    const spareCores = (globalThis.navigator?.hardwareConcurrency ?? 2) - 1;
    const length = Math.max(1, Math.min(spareCores, MOST_WORKERS));
    this.#world = world;
    this.#all = Array.from({ length }, () => new TaskWorker({ isKept: false }));
  }

  async run(chunk: string, { signal, onProgress }: TaskOptions = {}): Promise<PackedChunk> {
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abort = () => this.#waiting.delete(waiting) && reject(signal?.reason);
      const waiting: Waiting = {
        reject,
        start: (worker) => {
          signal?.removeEventListener("abort", abort);
          this.#busy.add(worker);
          worker
            .run<PackedChunk>(() => ({ kind: "chunk", world: this.#world, chunk }), { signal, onProgress })
            .finally(() => {
              this.#busy.delete(worker);
              this.#startNext();
            })
            .then(resolve, reject);
        },
      };
      signal?.addEventListener("abort", abort, { once: true });
      this.#waiting.add(waiting);
      this.#startNext();
    });
  }

  stop(reason: unknown): void {
    for (const waiting of this.#waiting) waiting.reject(reason);
    this.#waiting.clear();
    for (const worker of this.#all) worker.stop(reason);
  }

  #startNext(): void {
    const [waiting] = this.#waiting;
    const worker = this.#all.find((worker) => !this.#busy.has(worker));
    if (!waiting || !worker) return;
    this.#waiting.delete(waiting);
    waiting.start(worker);
  }
}

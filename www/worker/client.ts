// The calling thread's side of a worker. One that fails is replaced, and its jobs are tried once more.

import type * as Engine from "../core/generated/terrasketch.js";
import { answer } from "../core/hosting.js";
import type { TaskOptions } from "../core/types.js";
import { buffersOf, type Job, type Reply, type Thread } from "./messages.js";
import { threadsFor } from "./pool.js";
import { spawn } from "./thread.js";

/** An idle worker holds only a cache, so those of projects that a host has dropped or set aside are let go. */
const MOST_IDLE = 2;

/** The one that has waited longest is first. */
const idle = new Set<TaskWorker>();

class WorkerFailure extends Error {}

interface RunOptions extends TaskOptions {
  /** Samples along the longer side of the job's map. A large one is worth more threads. */
  size?: number;
}

interface Pending extends TaskOptions {
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

/** Gives the job. `isFirst` says that the worker has been sent nothing yet. */
type Prepare = (isFirst: boolean) => Job;

/** Only an update is made afresh for a second try, so the rest is copied. But a zip's files would take too long to copy. */
function buffersToMove(job: Job): ArrayBuffer[] {
  if (job.kind === "project") return buffersOf(job.update);
  return job.kind === "call" && job.name === "zip_files" ? buffersOf(job.parameters) : [];
}

export class TaskWorker {
  #thread: Thread | undefined;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #threads = 1;
  #isFirst = true;
  readonly #isKept: boolean;

  /** One that is not kept is stopped by its owner after its job. */
  constructor({ isKept = true } = {}) {
    this.#isKept = isKept;
  }

  run<Result>(prepare: Prepare, options: RunOptions = {}): Promise<Result> {
    const attempt = () => this.#attempt(prepare, options) as Promise<Result>;
    return attempt().catch((error) => (error instanceof WorkerFailure ? attempt() : Promise.reject(error)));
  }

  /** The next job starts a new worker. */
  stop(reason: unknown = new Error("the worker was stopped")): void {
    idle.delete(this);
    this.#thread?.stop();
    this.#thread = undefined;
    for (const pending of this.#pending.values()) pending.reject(reason);
  }

  async #attempt(prepare: Prepare, { signal, onProgress, size = 0 }: RunOptions): Promise<unknown> {
    signal?.throwIfAborted();
    const thread = this.#start(size);
    const id = ++this.#lastId;
    const abort = () => this.#pending.get(id)?.reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    try {
      return await new Promise((resolve, reject) => {
        const job = prepare(this.#isFirst);
        this.#isFirst = false;
        this.#pending.set(id, { resolve, reject, signal, onProgress });
        this.#noteLoad();
        thread.send({ type: "job", id, job }, buffersToMove(job));
      });
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#pending.delete(id);
      this.#thread?.send({ type: "cancel", id });
      this.#noteLoad();
    }
  }

  #noteLoad(): void {
    const isBusy = this.#pending.size > 0;
    this.#thread?.setBusy(isBusy);
    idle.delete(this);
    if (this.#thread && !isBusy && this.#isKept) idle.add(this);
    for (const worker of [...idle].slice(0, -MOST_IDLE)) worker.stop();
  }

  #start(size: number): Thread {
    if (threadsFor(size) > this.#threads && this.#pending.size === 0) this.stop();
    if (this.#thread) return this.#thread;
    const fail = (cause: string) =>
      this.#thread === thread && this.stop(new WorkerFailure(`the worker failed: ${cause}`));
    const thread = spawn(
      (reply) => (reply.type === "failed" && reply.isFatal ? fail(reply.message) : this.#receive(reply)),
      fail,
      size,
    );
    this.#thread = thread;
    this.#threads = threadsFor(size);
    this.#isFirst = true;
    return thread;
  }

  #receive(reply: Reply): void {
    const pending = reply.type === "locked" ? undefined : this.#pending.get(reply.id);
    if (reply.type === "done") pending?.resolve(reply.result);
    else if (reply.type === "failed") pending?.reject(Object.assign(new Error(reply.message), reply.details));
    else if (reply.type === "call" && pending) {
      const outcome = answer(reply.call);
      this.#thread?.send({ type: "answer", id: reply.id, answer: outcome }, buffersOf(outcome));
    } else if (reply.type === "progress" && pending && !pending.signal?.aborted) {
      try {
        pending.onProgress?.(reply.share);
      } catch (error) {
        pending.reject(error);
      }
    }
  }
}

/** Runs one job in a worker of its own, so that an abort stops it at once and its memory is given back. */
export function runAlone<Result>(prepare: Prepare, options?: RunOptions): Promise<Result> {
  const worker = new TaskWorker({ isKept: false });
  return worker.run<Result>(prepare, options).finally(() => worker.stop());
}

/** Calls one of the engine's free functions in a worker of its own. */
export function callAlone<
  Name extends "import_heightmap" | "join_area" | "read_lines" | "read_terrain" | "unpack_project" | "zip_files",
>(
  name: Name,
  parameters: Parameters<(typeof Engine)[Name]>,
  options?: TaskOptions,
): Promise<ReturnType<(typeof Engine)[Name]>> {
  return runAlone(() => ({ kind: "call", name, parameters }), options);
}

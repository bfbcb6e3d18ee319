// The calling thread's side of the worker. One that fails is replaced at the next build.

import { instance } from "../core/engine.js";
import type { ProjectHandle } from "../core/generated/terrasketch.js";
import type { TaskOptions } from "../core/types.js";
import { buffersOf, type PackedTerrain, type Reply, type Request } from "./messages.js";

export type Built = Extract<Reply, { type: "built" }>;

interface Thread {
  send(request: Request, transfer?: ArrayBuffer[]): void;
  /** An idle worker must not keep Node from exiting. */
  setBusy(isBusy: boolean): void;
  stop(): void;
}

function spawn(onReply: (reply: Reply) => void, onFailure: (cause: string) => void): Thread {
  const threads = globalThis.Worker ? undefined : process.getBuiltinModule("node:worker_threads");
  if (threads) {
    // A variable, so that bundlers leave this address alone. The host's own flags may not suit a worker.
    const script = "./main.js";
    const worker = new threads.Worker(new URL(script, String(import.meta.url)), { execArgv: [] });
    worker.on("message", onReply).on("error", (error) => onFailure(error.message));
    return {
      send: (request, transfer) => worker.postMessage(request, transfer),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      stop: () => worker.terminate(),
    };
  }
  const worker = new Worker(new URL("./main.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = (event) => onFailure(event.message ?? "its script did not load");
  return {
    send: (request, transfer = []) => worker.postMessage(request, transfer),
    setBusy: () => {},
    stop: () => worker.terminate(),
  };
}

interface Pending extends TaskOptions {
  resolve(built: Built): void;
  reject(reason: unknown): void;
}

export class BuildWorker {
  #thread: Thread | undefined;
  readonly #sentAssets = new Set<string>();
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;

  async build(project: ProjectHandle, target: string, { signal, onProgress }: TaskOptions): Promise<Built> {
    signal?.throwIfAborted();
    const [recipe, thread, id] = [project.recipe(target), this.#start(), ++this.#lastId];
    for (const asset of project.asset_ids().filter((asset) => !this.#sentAssets.has(asset))) {
      const terrain = project.pack_asset(asset) as PackedTerrain;
      thread.send({ type: "asset", asset, terrain }, buffersOf(terrain));
      this.#sentAssets.add(asset);
    }
    const abort = () => this.#pending.get(id)?.reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    try {
      return await new Promise<Built>((resolve, reject) => {
        this.#pending.set(id, { resolve, reject, signal, onProgress });
        thread.setBusy(true);
        thread.send({ type: "build", id, recipe });
      });
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#pending.delete(id);
      this.#thread?.send({ type: "cancel", id });
      this.#thread?.setBusy(this.#pending.size > 0);
    }
  }

  stop(reason: Error): void {
    this.#thread?.stop();
    this.#thread = undefined;
    this.#sentAssets.clear();
    for (const pending of this.#pending.values()) pending.reject(reason);
  }

  #start(): Thread {
    if (!this.#thread) {
      this.#thread = spawn(
        (reply) => this.#receive(reply),
        (cause) => this.stop(new Error(`the worker failed: ${cause}`)),
      );
      this.#thread.send({ type: "start", module: instance().module });
    }
    return this.#thread;
  }

  #receive(reply: Reply): void {
    const pending = this.#pending.get(reply.id);
    if (reply.type === "built") pending?.resolve(reply);
    else if (reply.type === "failed" && reply.isFatal) this.stop(new Error(`the worker failed: ${reply.message}`));
    else if (reply.type === "failed") pending?.reject(new Error(reply.message));
    else if (pending && !pending.signal?.aborted) {
      try {
        pending.onProgress?.(reply.share);
      } catch (error) {
        pending.reject(error);
      }
    }
  }
}

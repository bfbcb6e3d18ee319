// Starts the worker, in a page or in Node.

import { leftBehind } from "../core/address.js";
import { instance } from "../core/engine.js";
import type { Reply, Thread } from "./messages.js";
import { threadsFor, withPool } from "./pool.js";

/** `size` is the samples along the longer side of the map that it is for. */
export function spawn(onReply: (reply: Reply) => void, onFailure: (cause: string) => void, size = 0): Thread {
  const lock = globalThis.Worker && navigator.locks ? `terrasketch worker ${crypto.randomUUID()}` : undefined;
  const start = { type: "start", module: instance().module, lock } as const;
  if (threadsFor(size) > 1) {
    return withPool((onFailure) => inPage(onReply, onFailure, lock), start, threadsFor(size), onFailure);
  }
  const thread = globalThis.Worker ? inPage(onReply, onFailure, lock) : inNode(onReply, onFailure);
  thread.send(start);
  return thread;
}

function inNode(onReply: (reply: Reply) => void, onFailure: (cause: string) => void): Thread {
  // A variable, so that bundlers leave this address alone. The host's own flags may not suit a worker.
  const script = "./main.js";
  const threads = process.getBuiltinModule("node:worker_threads");
  const worker = new threads.Worker(new URL(script, String(import.meta.url)), { execArgv: [] });
  worker.on("message", onReply).on("error", (error) => onFailure(error.message));
  worker.on("exit", () => onFailure("it stopped"));
  return {
    send: (request, transfer) => worker.postMessage(request, transfer as ArrayBuffer[]),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    stop: () => worker.terminate(),
  };
}

/** Workers whose scripts are loading before they are needed. */
const spares = new Set<Worker>();

/** Lets a worker start while the engine is still on its way. It is stopped with `signal`, unless a task has taken it. */
export function startSpare(signal: AbortSignal): void {
  if (signal.aborted) return;
  const worker = createWorker();
  const drop = () => spares.delete(worker) && worker.terminate();
  spares.add(worker);
  // The task that would have had it starts another, and reports the failure.
  worker.onerror = (event) => {
    event.preventDefault();
    drop();
  };
  signal.addEventListener("abort", drop);
}

function createWorker(): Worker {
  return fromAnyOrigin(() => {
    const address = leftBehind("worker/main.js");
    return address
      ? new Worker(address, { type: "module" })
      : new Worker(new URL("./main.js", import.meta.url), { type: "module" });
  });
}

function inPage(onReply: (reply: Reply) => void, onFailure: (cause: string) => void, lock?: string): Thread {
  const [worker = createWorker()] = spares;
  spares.delete(worker);
  // A worker that is killed says nothing, but it does let go of its lock.
  worker.onmessage = ({ data }: MessageEvent<Reply>) =>
    data.type === "locked" && lock ? navigator.locks.request(lock, () => onFailure("it stopped")) : onReply(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onFailure(event.message ?? "its script did not load");
  };
  return {
    send: (request, transfer = []) => worker.postMessage(request, transfer),
    setBusy: () => {},
    stop: () => worker.terminate(),
  };
}

/**
 * A worker's script must have the page's origin, but may import one that does not. Bundlers rewrite the address only
 * where it stands inside `new Worker`, so the constructor is stood in for during that one call.
 */
function fromAnyOrigin(create: () => Worker): Worker {
  const Native = Worker;
  function construct(address: URL, options?: WorkerOptions): Worker {
    if (address.origin === location.origin) return new Native(address, options);
    const quoted = JSON.stringify(address.href);
    const script = options?.type === "module" ? `import ${quoted};` : `importScripts(${quoted});`;
    const stub = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    const worker = new Native(stub, options);
    // Safari reads the address only as the worker starts.
    for (const name of ["message", "error"])
      worker.addEventListener(name, () => URL.revokeObjectURL(stub), { once: true });
    return worker;
  }
  try {
    Object.assign(globalThis, { Worker: construct });
    return create();
  } finally {
    Object.assign(globalThis, { Worker: Native });
  }
}

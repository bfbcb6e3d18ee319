// Gives a worker the threaded engine and helpers, where the page is cross-origin isolated and the map is large.

import { leftBehind } from "../core/address.js";
import { compile } from "../core/engine.js";
import type { Request, Thread } from "./messages.js";

/** A smaller map is done before helpers could start. */
const LEAST_SIZE = 1000;
/** More would mostly wait for memory. */
const MOST_THREADS = 8;

let loading: Promise<WebAssembly.Module | undefined> | undefined;
/** Once threads have failed, the plain engine does everything. */
let hasFailed = false;

export function threadsFor(size: number): number {
  // WebKitGTK isolates a page, but shares no memory.
  const canShare =
    globalThis.crossOriginIsolated && "SharedArrayBuffer" in globalThis && "Worker" in globalThis && !hasFailed;
  return canShare && size >= LEAST_SIZE ? Math.min(navigator.hardwareConcurrency, MOST_THREADS) : 1;
}

async function download(): Promise<WebAssembly.Module | undefined> {
  const module = await compile(
    leftBehind("core/generated/threaded_bg.wasm") ?? new URL("../core/generated/threaded_bg.wasm", import.meta.url),
  );
  // A toolchain that cannot build it leaves the plain engine in its place, which has a memory of its own.
  return WebAssembly.Module.imports(module).some(({ kind }) => kind === "memory") ? module : undefined;
}

/** This thread starts the helpers too, so that they stop with their worker, and it never holds their memory. */
export function withPool(
  create: (onFailure: (cause: string) => void) => Thread,
  start: Request & { type: "start" },
  threads: number,
  onFailure: (cause: string) => void,
): Thread {
  const worker = create(onFailure);
  const helpers: Thread[] = [];
  let isStopped = false;
  const addHelper = () => {
    const { port1, port2 } = new MessageChannel();
    const helper = create((cause) => {
      hasFailed = true;
      onFailure(cause);
    });
    helper.send({ type: "help", line: port1 }, [port1]);
    helpers.push(helper);
    return port2;
  };
  loading ??= download().catch(() => undefined);
  const started = loading.then((module) => {
    hasFailed ||= !module;
    const pool = module && !isStopped ? { module, helpers: Array.from({ length: threads - 1 }, addHelper) } : undefined;
    worker.send({ ...start, pool }, pool?.helpers);
  });
  return {
    send: (request, transfer) =>
      started.then(() => worker.send(request, transfer)).catch((error) => onFailure(error.message)),
    setBusy: worker.setBusy,
    stop() {
      isStopped = true;
      for (const thread of [worker, ...helpers]) thread.stop();
    },
  };
}

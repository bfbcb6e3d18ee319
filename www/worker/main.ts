// Builds a project's recipes in its own wasm instance, which holds the layer cache.

import { engine, init } from "../core/engine.js";
import type { Builder, JobHandle } from "../core/generated/terrasketch.js";
import { pause } from "../core/pause.js";
import { buffersOf, type PackedTerrain, type Reply, type Request } from "./messages.js";

const SLICE_MILLISECONDS = 15;

const port = (globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort ??
  globalThis) as unknown as MessagePort;
/** The newest runs first, so that a quick preview overtakes the full build that it stands in for. */
const jobs = new Map<number, JobHandle>();
let builder: Promise<Builder>;
let isWorking = false;

function reply(message: Reply, transfer: ArrayBuffer[] = []): void {
  port.postMessage(message, transfer);
}

function drop(id: number): void {
  jobs.get(id)?.free();
  jobs.delete(id);
}

function fail(id: number, error: unknown, isFatal = error instanceof WebAssembly.RuntimeError): void {
  reply({ type: "failed", id, message: (error as Error).message, isFatal });
}

function advance(id: number, job: JobHandle): void {
  try {
    const isDone = job.advance(SLICE_MILLISECONDS);
    reply({ type: "progress", id, share: job.progress() });
    if (!isDone) return;
    const [key, terrain] = [job.key(), job.pack() as PackedTerrain];
    reply({ type: "built", id, key, terrain }, buffersOf(terrain));
  } catch (error) {
    fail(id, error);
  }
  drop(id);
}

async function work(): Promise<void> {
  isWorking = true;
  for (let newest = [...jobs].at(-1); newest; newest = [...jobs].at(-1)) {
    advance(...newest);
    await pause();
  }
  isWorking = false;
}

port.addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  if (data.type === "start") builder = init(data.module).then(() => new (engine().Builder)());
  try {
    const ready = await builder;
    if (data.type === "asset") ready.add_asset(data.asset, engine().TerrainHandle.unpack(data.terrain));
    if (data.type === "cancel") drop(data.id);
    if (data.type === "build") jobs.set(data.id, ready.start(data.recipe));
  } catch (error) {
    fail(0, error, true);
  }
  if (!isWorking) await work();
});

// Runs jobs in its own wasm instance, which holds a mirror of the project and the layer cache.

import type { HostAnswer, MirrorHandle, TaskHandle, WorldHandle } from "../core/generated/terrasketch.js";
import { engine, help, load } from "./engines.js";
import { buffersOf, type Job, type Reply, type Request } from "./messages.js";
import { pause } from "./pause.js";

const SLICE_MILLISECONDS = 15;

type Steps = Pick<TaskHandle, "advance" | "progress" | "free"> & Partial<Pick<TaskHandle, "take_call" | "answer">>;

interface Running {
  id: number;
  steps: Steps;
  isUrgent?: boolean;
  isPatient?: boolean;
  /** For the calling thread to run one of the host's operations. */
  isWaiting?: boolean;
}

const port = (globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort ??
  globalThis) as unknown as MessagePort;
let jobs: Running[] = [];
let loading: Promise<MirrorHandle>;
let world: WorldHandle | undefined;
let isWorking = false;

function reply(message: Reply, transfer: ArrayBuffer[] = []): void {
  port.postMessage(message, transfer);
}

function drop(id: number): void {
  jobs.find((job) => job.id === id)?.steps.free();
  jobs = jobs.filter((job) => job.id !== id);
}

function fail(id: number, error: unknown, isFatal = error instanceof WebAssembly.RuntimeError): void {
  reply({ type: "failed", id, message: (error as Error).message, details: { ...(error as object) }, isFatal });
}

function stepsOf(mirror: MirrorHandle, job: Job): Steps {
  switch (job.kind) {
    case "project":
      return mirror.start(job.task);
    case "operate":
      return engine.operate(job.terrains, job.name, job.parameters);
    case "chunk":
      world ??= new engine.WorldHandle(job.world);
      return world.start(job.chunk);
    case "call":
      return { advance: () => Reflect.get(engine, job.name)(...job.parameters), progress: () => 1, free: () => {} };
  }
}

function start(mirror: MirrorHandle, id: number, job: Job): void {
  if (job.kind === "project" && job.update) mirror.update(job.update);
  try {
    const { isUrgent, isPatient }: Partial<Running> = job.kind === "project" ? job : {};
    jobs.push({ id, steps: stepsOf(mirror, job), isUrgent, isPatient });
  } catch (error) {
    fail(id, error);
  }
}

function advance(job: Running): void {
  const { id, steps } = job;
  try {
    const result = steps.advance(SLICE_MILLISECONDS);
    reply({ type: "progress", id, share: steps.progress() });
    const call = steps.take_call?.();
    job.isWaiting = call !== undefined;
    if (call) reply({ type: "call", id, call }, buffersOf(call.terrain));
    if (result === undefined) return;
    reply({ type: "done", id, result }, buffersOf(result));
  } catch (error) {
    fail(id, error);
  }
  drop(id);
}

function resume(id: number, answer: HostAnswer): void {
  const job = jobs.find((job) => job.id === id);
  if (!job) return;
  job.steps.answer?.(answer);
  job.isWaiting = false;
}

/** Otherwise the newest, which is what the user is waiting for. Patient ones take their turns in order. */
function nextJob(): Running | undefined {
  const next = jobs.find(({ isUrgent }) => isUrgent) ?? jobs.filter(({ isPatient }) => !isPatient).at(-1) ?? jobs[0];
  // The others would come to the same step, and have the host run it again for each.
  return next?.isWaiting ? undefined : next;
}

async function work(): Promise<void> {
  isWorking = true;
  for (let job = nextJob(); job; job = nextJob()) {
    advance(job);
    await pause();
  }
  isWorking = false;
}

port.addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  if (data.type === "help") return help(data.line);
  if (data.type === "start") {
    loading = load(data.module, data.pool).then(() => new engine.MirrorHandle());
    // A sandboxed frame refuses locks, and then only a worker that reports its own failure is noticed.
    if (data.lock)
      navigator.locks.request(data.lock, () => new Promise(() => reply({ type: "locked" }))).catch(() => {});
  }
  try {
    const mirror = await loading;
    if (data.type === "job") start(mirror, data.id, data.job);
    if (data.type === "answer") resume(data.id, data.answer);
    if (data.type === "cancel") drop(data.id);
  } catch (error) {
    // The mirror may now differ from the project.
    fail(0, error, true);
  }
  if (!isWorking) await work();
});

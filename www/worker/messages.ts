// What the calling thread and its worker say to each other.

import type { HostAnswer, HostCall, Packed } from "../core/generated/terrasketch.js";

export type Job =
  /** A `Task` as JSON, for the worker's mirror of a project, after the `update` that it lacks. */
  | { kind: "project"; update?: Packed; task: string; isUrgent?: boolean; isPatient?: boolean }
  | { kind: "operate"; terrains: Packed; name: string; parameters: string }
  /** The options of a world and of one chunk, as JSON. A worker is only ever given one world. */
  | { kind: "chunk"; world: string; chunk: string }
  /** One of the engine's free functions, which runs in one step. */
  | { kind: "call"; name: string; parameters: unknown[] };

/** The threaded engine, and a line to each of the workers that help with it. */
export interface Pool {
  module: WebAssembly.Module;
  helpers: MessagePort[];
}

export type Request =
  /** The worker holds the lock for as long as it lives. */
  | { type: "start"; module: WebAssembly.Module; lock?: string; pool?: Pool }
  /** Makes a worker a helper, which takes no other request. */
  | { type: "help"; line: MessagePort }
  | { type: "job"; id: number; job: Job }
  | { type: "answer"; id: number; answer: HostAnswer }
  | { type: "cancel"; id: number };

export type Reply =
  | { type: "locked" }
  | { type: "progress"; id: number; share: number }
  /** The job waits until the host's operation has been run. */
  | { type: "call"; id: number; call: HostCall }
  | { type: "done"; id: number; result: unknown }
  /** `details` holds the error's own fields, which posting it would drop. */
  | { type: "failed"; id: number; message: string; details: object; isFatal: boolean };

export interface Thread {
  send(request: Request, transfer?: Transferable[]): void;
  /** An idle worker must not keep Node from exiting. */
  setBusy(isBusy: boolean): void;
  stop(): void;
}

/** The buffers of the typed arrays within a value, to be moved instead of copied. */
export function buffersOf(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(buffersOf) : [];
}

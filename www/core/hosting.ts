// Runs a host's operation for the engine, on a terrain of its own, and catches all that it may do wrong.

import { running, runs } from "./defined.js";
import { engine, instance } from "./engine.js";
import type { HostAnswer, HostCall } from "./generated/terrasketch.js";
import { Terrain } from "./terrain.js";

/** Each one after the first has room for twice what the last took. */
const MOST_TRIES = 4;
const PROMISED = "it returned a promise, but must finish its work before it returns";

class LentTerrain extends Terrain {
  #firstView: Float32Array | undefined;
  wasDisposed = false;

  override get heights(): Float32Array {
    const view = super.heights;
    this.#firstView ??= view;
    return view;
  }

  /** Whether the memory has grown since `heights` was read, so that writes may have gone to an empty view. */
  get hasLostView(): boolean {
    return this.#firstView?.length === 0;
  }

  /** It is not freed, as the operation may go on writing to it. */
  override dispose(): void {
    this.wasDisposed = true;
  }

  free(): void {
    super.dispose();
  }
}

/** It never throws, as the engine may be in the middle of a call. */
export function answer(call: HostCall): HostAnswer {
  if (running.includes(call.name)) return "it applies itself";
  running.push(call.name);
  try {
    for (let tries = 1; ; tries++) {
      const outcome = attempt(call, tries < MOST_TRIES);
      if (outcome !== undefined) return outcome;
    }
  } catch (error) {
    return causeOf(error);
  } finally {
    running.pop();
  }
}

/** Gives nothing if it must be tried again. */
function attempt({ name, parameters, terrain: packed }: HostCall, canRetry: boolean): HostAnswer | undefined {
  const { memory } = instance();
  const terrain = new LentTerrain(engine().TerrainHandle.unpack(packed));
  const { width, height, cellSize } = terrain;
  const bytes = memory.buffer.byteLength;
  let fault: string | undefined;
  try {
    fault = faultOf(runs.get(name)?.(terrain as never, structuredClone(parameters) as never), terrain);
  } catch (error) {
    fault = causeOf(error);
  }
  if (terrain.wasDisposed) fault = "it disposed of its terrain, which is not its own";
  if (terrain.width !== width || terrain.height !== height || terrain.cellSize !== cellSize)
    fault = "it changed the size of its terrain";
  const mustRetry = canRetry && terrain.hasLostView;
  try {
    if (!mustRetry) return fault ?? terrain.heights.slice();
    engine().Definitions.make_room(2 * (memory.buffer.byteLength - bytes));
    return undefined;
  } finally {
    // This empties every view, so that code which is still going cannot write to memory that has been freed.
    if (fault === PROMISED) memory.grow(0);
    terrain.free();
  }
}

function faultOf(result: unknown, terrain: Terrain): string | undefined {
  if (isPromise(result)) return PROMISED;
  const isOtherTerrain = result instanceof Terrain && result !== terrain;
  const isOtherArray = ArrayBuffer.isView(result) && result.byteLength > 0 && result.buffer !== terrain.heights.buffer;
  return isOtherTerrain || isOtherArray
    ? "it returned new heights, but must change terrain.heights in place"
    : undefined;
}

/** If it is, its failure is not reported as well. */
export function isPromise(result: unknown): boolean {
  const isThenable = typeof (result as Promise<unknown> | undefined)?.then === "function";
  if (isThenable) Promise.resolve(result).catch(() => {});
  return isThenable;
}

export function causeOf(error: unknown): string {
  try {
    return String((error as Error | undefined)?.message || error);
  } catch {
    return "it threw something that cannot be shown";
  }
}

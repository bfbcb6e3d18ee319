// Turns a call's options into JSON for the engine, which does all the checking.

import { engine, steady } from "./engine.js";
import type { AssetBundle, TerrainHandle } from "./generated/terrasketch.js";
import { inner } from "./handle.js";
import type { Frame } from "./types.js";

/** JSON would drop these values or turn them into null, and the engine could then not refuse them. */
function keepVisible(value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (!ArrayBuffer.isView(value)) return value;
  const items = value as Float32Array;
  return items.length <= 64 ? Array.from(items) : `a ${value.constructor.name}`;
}

export function encode(options: unknown): string {
  return JSON.stringify(options ?? null, (_key, value) => keepVisible(value));
}

/** For calls that hosts make in loops, where JSON would cost more than the work. The glue would turn null into 0. */
export function numberOf(name: string, value: number): number {
  if (typeof value === "number") return value;
  throw new Error(`${name} must be a number, but is ${value === undefined ? "missing" : encode(value)}`);
}

/** A file's bytes, safe to hand to the engine. */
export function bytesOf(name: string, bytes: Uint8Array | ArrayBuffer): Uint8Array {
  const file = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (file instanceof Uint8Array) return steady(file);
  throw new Error(`${name} must be a Uint8Array or an ArrayBuffer, but is ${Object.prototype.toString.call(bytes)}`);
}

const MASK_KEYS = ["mask", "not", "rampMask", "paint"];

interface Destination {
  /** What a mask must cover. */
  frame(): Frame;
  /** Whether the grids must outlive the call. */
  isKept: boolean;
  /** The terrain that the call changes. */
  target?: TerrainHandle;
}

/** `value` with a copy of each mask that views wasm memory, which adding another grid could empty. */
function withSteadyMasks(value: unknown): unknown {
  if (value instanceof Float32Array) return steady(value);
  // Node's Buffer would turn itself into JSON before it could be seen.
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (Array.isArray(value)) return value.map(withSteadyMasks);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withSteadyMasks(part)]));
}

/** As `encode`, for options that may hold terrains and mask arrays. */
export function withGrids<Result>(
  options: unknown,
  destination: Destination,
  call: (json: string, grids: AssetBundle) => Result,
): Result {
  const steadied = withSteadyMasks(options ?? null);
  const grids = engine().AssetBundle.empty(destination.isKept);
  const maskLists = new Set<unknown>();
  function replace(this: unknown, key: string, value: unknown): unknown {
    if (key === "all" || key === "any") maskLists.add(value);
    if (value instanceof Float32Array && (MASK_KEYS.includes(key) || maskLists.has(this))) {
      const { width, height } = destination.frame();
      return { by: "image", image: { asset: grids.add_mask(value, width, height) } };
    }
    if (key === "texture" && (value instanceof Uint8Array || value instanceof ArrayBuffer)) {
      return { asset: grids.add_texture(bytesOf(key, value)) };
    }
    const terrain: TerrainHandle | undefined = Object(value)[inner];
    return terrain ? { asset: grids.add_terrain(terrain, terrain === destination.target) } : keepVisible(value);
  }
  try {
    return call(JSON.stringify(steadied, replace), grids);
  } finally {
    grids.free();
  }
}

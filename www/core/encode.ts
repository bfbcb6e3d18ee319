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

interface Destination {
  frame: Frame;
  /** Whether the grids must outlive the call. */
  isKept: boolean;
  /** The terrain that the call changes. */
  target?: TerrainHandle;
}

/** As `encode`, for options that may hold terrains and mask arrays. */
export function withGrids<Result>(
  options: unknown,
  { frame, isKept, target }: Destination,
  call: (json: string, grids: AssetBundle) => Result,
): Result {
  const masks = new Map<unknown, Float32Array>();
  const isMask = (key: string, value: unknown) => key === "mask" && value instanceof Float32Array;
  const isTerrain = (value: unknown): value is { [inner]: TerrainHandle } => inner in Object(value);
  // Masks are secured before anything allocates, which could detach one that views wasm memory.
  const nested = options as { mask?: unknown; parameters?: { mask?: unknown } } | undefined;
  for (const mask of [nested?.mask, nested?.parameters?.mask]) {
    if (mask instanceof Float32Array) masks.set(mask, steady(mask));
  }
  const grids = new (engine().AssetBundle)(isKept);
  try {
    const json = JSON.stringify(options ?? null, (key, value) => {
      if (isTerrain(value)) return { asset: grids.add_terrain(value[inner], value[inner] === target) };
      if (!isMask(key, value)) return keepVisible(value);
      return { by: "image", image: { asset: grids.add_mask(masks.get(value) ?? value, frame.width, frame.height) } };
    });
    return call(json, grids);
  } finally {
    grids.free();
  }
}

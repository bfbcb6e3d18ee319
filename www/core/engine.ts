// Loads the wasm module, once.

import { leftBehind } from "./address.js";
import instantiate, * as glue from "./generated/terrasketch.js";

export type EngineSource = URL | string | BufferSource | WebAssembly.Module;

let loading: Promise<void> | undefined;
let loaded: { module: WebAssembly.Module; memory: WebAssembly.Memory } | undefined;

const waiting: (() => void)[] = [];

/** Loads the engine. Call it before anything else; more calls are harmless. */
export function init(
  source: EngineSource = leftBehind("core/generated/terrasketch_bg.wasm") ??
    new URL("./generated/terrasketch_bg.wasm", import.meta.url),
): Promise<void> {
  loading ??= load(source).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function load(source: EngineSource): Promise<void> {
  const module = await compile(source);
  loaded = { module, memory: (await instantiate({ module_or_path: module })).memory };
  while (waiting.length > 0) waiting.shift()?.();
}

/** Does it at once if the engine is loaded. What it throws later goes to `onLateError`, or else is thrown by `init`. */
export function whenLoaded(action: () => void, onLateError?: (error: Error) => void): void {
  const later = () => {
    try {
      action();
    } catch (error) {
      if (!onLateError) throw error;
      onLateError(error as Error);
    }
  };
  if (loaded) action();
  else waiting.push(later);
}

export async function compile(source: EngineSource): Promise<WebAssembly.Module> {
  if (typeof source === "string" || source instanceof URL) return download(source);
  return source instanceof WebAssembly.Module ? source : WebAssembly.compile(source as BufferSource);
}

async function download(url: URL | string): Promise<WebAssembly.Module> {
  // Node's fetch refuses files. Asking for the module this way hides it from bundlers.
  const files = String(url).startsWith("file:") && globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (files) return WebAssembly.compile(await files.readFile(new URL(url)));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load the engine from ${url}: HTTP ${response.status}`);
  // Compiling as it arrives needs this type, which not every server gives.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));
}

export function instance(): NonNullable<typeof loaded> {
  if (!loaded) throw new Error("the engine is not loaded: call and await init() first");
  return loaded;
}

/** Pass-through for a call into the glue, which fails obscurely if the engine is not loaded. */
export function engine(): typeof glue {
  instance();
  return glue;
}

/** The array, copied if it views wasm memory: that could grow during the call and leave the view empty. */
export function steady<Items extends Float32Array | Uint8Array>(array: Items): Items {
  return array.buffer === instance().memory.buffer ? (array.slice() as Items) : array;
}

/** A view of floats in wasm memory. `last` is given back while it is still live. */
export function floatsAt(address: number, length: number, last?: Float32Array): Float32Array {
  const { buffer } = instance().memory;
  const isLive = last?.buffer === buffer && last.byteOffset === address >>> 0 && last.length === length;
  return isLive ? last : new Float32Array(buffer, address >>> 0, length);
}

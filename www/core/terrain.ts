// A heightmap in wasm memory.

import { copyHeights } from "./copy.js";
import { runs } from "./defined.js";
import { encode, withGrids } from "./encode.js";
import { engine, floatsAt, steady } from "./engine.js";
import { extentOf, sizeOf } from "./frame.js";
import type { OperationName, Placement, Sun, TerrainOptions } from "./generated/declared.js";
import { TerrainMethods } from "./generated/terrain-methods.js";
import { type Packed, TerrainHandle } from "./generated/terrasketch.js";
import { Handle, inner } from "./handle.js";
import { describe, type Heightmap } from "./heightmap.js";
import type { Frame, ParametersOf, Rectangle, TaskOptions } from "./types.js";

/** @internal Runs an operation on another thread. */
export type Operator = (
  call: { terrains: Packed; name: string; parameters: string },
  options: TaskOptions & { size: number },
) => Promise<Packed>;

let operator: Operator;

/** @internal The workers are built on this folder, so it cannot import them. */
export function setOperator(given: Operator): void {
  operator = given;
}

/** Keeps a terrain from being collected, and its memory reused, while a host still holds its heights. */
const viewOwners = new WeakMap<Float32Array, Terrain>();

/** Heights in metres. Sample (column, row) lies column · cellSize east and row · cellSize south of the corner. */
export class Terrain extends TerrainMethods implements Frame {
  readonly width: number;
  readonly height: number;
  readonly cellSize: number;
  readonly #handle: Handle<TerrainHandle>;
  #view: Float32Array | undefined;
  #isBusy = false;

  /** Level ground at height zero. */
  constructor(options: TerrainOptions);
  /** @internal */
  constructor(handle: TerrainHandle);
  constructor(source: TerrainOptions | TerrainHandle) {
    super();
    const handle = source instanceof TerrainHandle ? source : engine().TerrainHandle.level(encode(source));
    this.#handle = new Handle(handle, "Terrain");
    ({ width: this.width, height: this.height, cellSize: this.cellSize } = handle.frame());
  }

  /** Makes the cells square and fills the voids. It keeps the map's georeference, sea level and credits. */
  static from(map: Omit<Heightmap, "notes">, placement?: Placement): Terrain {
    if (!(map?.heights instanceof Float32Array)) {
      throw new Error("map must be a result of readHeightmap, with a Float32Array of heights");
    }
    return new Terrain(engine().terrain_from_heightmap(describe(map), steady(map.heights), encode(placement)));
  }

  get [inner](): TerrainHandle {
    return this.#handle.inner;
  }

  /**
   * The heights themselves, row by row, north row first: not a copy, and writable.
   * Any call into the engine can grow its memory and empty an earlier view, so read this afresh each time.
   */
  get heights(): Float32Array {
    this.#view = floatsAt(this[inner].address(), this.width * this.height, this.#view);
    viewOwners.set(this.#view, this);
    return this.#view;
  }

  /** The longer side in metres. */
  get extent(): number {
    return extentOf(this);
  }

  /** Runs an operation by name, and gives the rectangle that it changed. */
  apply<Name extends OperationName | (string & {})>(name: Name, parameters?: ParametersOf<Name>): Rectangle {
    const target = this.#idle();
    if (runs.has(name)) return this.#applyHosted(name, parameters);
    const destination = { frame: () => this, isKept: false, target };
    return withGrids(parameters, destination, (json, grids) => target.apply(String(name), json, grids));
  }

  /** On copies, so that the engine holds nothing that the host's code can reach. */
  #applyHosted(name: string, parameters: unknown): Rectangle {
    const destination = { frame: () => this, isKept: true };
    return withGrids(parameters, destination, (json, grids) => {
      const copy = this[inner].duplicate();
      try {
        const changed = copy.apply(name, json, grids);
        this[inner].take_heights(copy);
        return changed;
      } finally {
        copy.free();
      }
    });
  }

  /** As `apply`, in a worker unless it is a host's. If it is cancelled or fails, the terrain is as it was. */
  async applyAsync<Name extends OperationName | (string & {})>(
    name: Name,
    parameters?: ParametersOf<Name>,
    options?: TaskOptions,
  ): Promise<Rectangle> {
    const target = this.#idle();
    if (runs.has(name)) {
      options?.signal?.throwIfAborted();
      const changed = this.#applyHosted(name, parameters);
      options?.onProgress?.(1);
      return changed;
    }
    const destination = { frame: () => this, isKept: false };
    const packed = withGrids(parameters, destination, (json, grids) => ({ json, terrains: target.pack(grids) }));
    this.#isBusy = true;
    try {
      const call = { terrains: packed.terrains, name: String(name), parameters: packed.json };
      const operated = await operator(call, { ...options, size: sizeOf(this) });
      return this[inner].commit(operated);
    } finally {
      this.#isBusy = false;
    }
  }

  #idle(): TerrainHandle {
    if (this.#isBusy) throw new Error("applyAsync is still running on this Terrain: await or abort it first");
    return this[inner];
  }

  /** Copies a rectangle of the heights, or all, to the same places in a host's own array of the same size. */
  copyTo(target: Float32Array, rectangle?: Rectangle): void {
    copyHeights(this, target, rectangle);
  }

  clone(): Terrain {
    return new Terrain(this[inner].duplicate());
  }

  /** A new terrain: cubic, corner on corner, with the same extent from east to west. Shrinking does not alias. */
  resample(size: { width: number; height: number }): Terrain {
    return new Terrain(this[inner].resample(encode(size)));
  }

  protected analyze(name: string, sun?: Sun): Float32Array {
    return this[inner].analyze(name, encode(sun));
  }

  /** Frees the memory at once. Views of `heights` must not be used afterwards. */
  dispose(): void {
    this.#handle.dispose();
  }
}

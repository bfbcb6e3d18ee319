// A heightmap in wasm memory.

import { copyHeights } from "./copy.js";
import { encode, numberOf, withGrids } from "./encode.js";
import { engine, floatsAt, steady } from "./engine.js";
import type { Export, ExportFormat, ExportOptions, Mesh } from "./export.js";
import { extentOf, sizeOf } from "./frame.js";
import {
  type MeshOptions,
  type OperationName,
  type ParametersByOperation,
  type Placement,
  type Sun,
  TerrainMethods,
} from "./generated/declared.js";
import { type Packed, TerrainHandle } from "./generated/terrasketch.js";
import { Handle, inner } from "./handle.js";
import type { Heightmap } from "./heightmap.js";
import type { ErosionMapName, Frame, Rectangle, TaskOptions } from "./types.js";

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

export interface TerrainOptions {
  /** Samples from west to east, 2 to 8193. */
  width: number;
  /** Samples from north to south, 2 to 8193. */
  height: number;
  /** Metres between samples. Default: 1. */
  cellSize?: number;
}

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
    const handle = source instanceof TerrainHandle ? source : new (engine().TerrainHandle)(encode(source));
    this.#handle = new Handle(handle, "Terrain");
    ({ width: this.width, height: this.height, cellSize: this.cellSize } = handle.frame());
  }

  /** Makes the cells square and fills the voids. */
  static from(map: Omit<Heightmap, "notes">, placement?: Placement): Terrain {
    if (!(map?.heights instanceof Float32Array)) {
      throw new Error("map must be a result of readHeightmap, with a Float32Array of heights");
    }
    const { width, height, unit, cellSize, step } = map;
    const description = encode({ width, height, unit, cellSize, step, notes: [] });
    return new Terrain(engine().terrain_from_heightmap(description, steady(map.heights), encode(placement)));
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
  apply<Name extends OperationName>(name: Name, parameters?: ParametersByOperation[Name]): Rectangle {
    const target = this.#idle();
    const destination = { frame: () => this, isKept: false, target };
    return withGrids(parameters, destination, (json, grids) => target.apply(String(name), json, grids));
  }

  /** As `apply`, in a worker. If it is cancelled or fails, the terrain is as it was. */
  async applyAsync<Name extends OperationName>(
    name: Name,
    parameters?: ParametersByOperation[Name],
    options?: TaskOptions,
  ): Promise<Rectangle> {
    const target = this.#idle();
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

  /** The lowest and highest heights. */
  range(): { min: number; max: number } {
    return this[inner].range();
  }

  /** The height between samples, at metres east and south of the corner. */
  heightAt(x: number, y: number): number {
    return this[inner].height_at(numberOf("x", x), numberOf("y", y));
  }

  protected analyze(name: string, sun?: Sun): Float32Array {
    return this[inner].analyze(name, encode(sun));
  }

  /** What erosion left: the area drained in square metres, or the depth removed or laid down in metres. */
  erosionMap(name: ErosionMapName): Float32Array {
    return this[inner].channel(String(name));
  }

  /** The sum over the square that reaches `size` samples each way, clipped to the map, without its center. */
  neighborSum(column: number, row: number, size = 1): number {
    return this.#neighbors(column, row, size).sum;
  }

  /** The mean of the samples in `neighborSum`. */
  neighborAverage(column: number, row: number, size = 1): number {
    return this.#neighbors(column, row, size).mean;
  }

  #neighbors(column: number, row: number, size: number) {
    return this[inner].neighbors(numberOf("column", column), numberOf("row", row), numberOf("size", size));
  }

  /** As few triangles as keep within `maxError` metres of every sample, or the best that `maxTriangles` can do. */
  mesh(options?: MeshOptions): Mesh {
    return this[inner].mesh(encode(options));
  }

  /** `files[0]` holds the heights, and `settings` the numbers that read them back. */
  export(format: ExportFormat, options?: ExportOptions): Export {
    return this[inner].export(String(format), encode(options));
  }

  /** Frees the memory at once. Views of `heights` must not be used afterwards. */
  dispose(): void {
    this.#handle.dispose();
  }
}

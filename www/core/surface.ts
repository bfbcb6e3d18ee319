// The terrain that a project has on show, for a renderer.

import { copyHeights } from "./copy.js";
import { encode } from "./encode.js";
import { floatsAt } from "./engine.js";
import type {
  Findings,
  Heightfield,
  OverviewHandle,
  Probe,
  ProjectHandle,
  Region,
  SurfaceState,
} from "./generated/terrasketch.js";
import { Handle } from "./handle.js";
import type { Frame, Rectangle } from "./types.js";

export type Vector = readonly [number, number, number];

export type { Findings, Rules } from "./generated/terrasketch.js";

/** Follows its project. During a build it may be a coarse preview, with a frame of its own. */
export class Surface {
  readonly #project: Handle<ProjectHandle>;
  readonly #state: () => SurfaceState;
  #view: Float32Array | undefined;

  /** @internal */
  constructor(project: Handle<ProjectHandle>, state: () => SurfaceState) {
    this.#project = project;
    this.#state = state;
  }

  get frame(): Frame {
    return this.#state().frame;
  }

  /** A range that holds every height. */
  get bounds(): readonly [number, number] {
    return this.#state().bounds;
  }

  /** The color map's size, and the samples from one of its texels to the next. */
  get colorMap(): SurfaceState["colorMap"] {
    return this.#state().colorMap;
  }

  /** These change with any setting that the materials and holes follow, and with any that the objects follow. */
  get keys(): { look: number; objects: number } {
    const { lookKey, objectsKey } = this.#state();
    return { look: lookKey, objects: objectsKey };
  }

  /** A view of wasm memory, to be read afresh each time and never written. */
  get heights(): Float32Array {
    const { address, frame } = this.#state();
    this.#view = floatsAt(address, frame.width * frame.height, this.#view);
    return this.#view;
  }

  /** Looks over the whole map as it is now, for its lakes and its tree and snow lines. Dispose of the result. */
  survey(): Overview {
    return new Overview(this.#project);
  }

  /** Copies a rectangle of the heights, or all, to the same places in a host's own array of the same size. */
  copyTo(target: Float32Array, rectangle?: Rectangle): void {
    copyHeights({ ...this.frame, heights: this.heights }, target, rectangle);
  }

  /** A copy of the heights, or of a rectangle of them, as Rapier's heightfield collider takes them. */
  heightfield(rectangle?: Rectangle): Heightfield {
    return this.#project.inner.heightfield(encode(rectangle));
  }

  /** As `probe`, for the height alone, which is far quicker. */
  heightAt(x: number, y: number): number {
    return this.#project.inner.height_at(x, y);
  }

  /** The height in metres, the slope in degrees and the unit normal, at metres east and south of the corner. */
  probe(x: number, y: number): Probe {
    return this.#project.inner.probe(x, y);
  }

  /**
   * Where a ray first meets the ground, leaving out a stroke under way. The axes are glTF's: x east, y up, z south.
   * Holes let it through, unless the ground is taken as `solid`.
   */
  castRay(origin: Vector, direction: Vector, { solid = false } = {}): Vector | undefined {
    return this.#project.inner.cast_ray(Float64Array.from(origin), Float64Array.from(direction), solid) ?? undefined;
  }

  /**
   * The surfaces of rivers and lakes, as triangles. Each corner has eight numbers: metres east, up and south; its foam,
   * from 0 to 1; its current east and south, in metres a second; and its place across and down its river.
   */
  waterMesh(): Float32Array {
    return this.#project.inner.water_mesh();
  }

  /**
   * Roads, as triangles. Each corner has eight numbers: metres east, up and south; 0 for a span's paving, 1 for concrete
   * or 2 for a tunnel's lining; its normal; and its place across its road, from 0 to 1. Stretches on the ground have
   * 3, a place on their center line with no height, and for a normal the metres from there to their edge.
   */
  roadMesh(): Float32Array {
    return this.#project.inner.road_mesh();
  }

  /** The height of the highest bridge at metres east and south, if there is one. */
  deckAt(x: number, y: number): number | undefined {
    return this.#project.inner.deck_at(x, y);
  }

  /** The RGBA bytes of a material's texture, 512 pixels a side. */
  texture(asset: string): Uint8Array {
    return this.#project.inner.texture(asset);
  }
}

/** The ground's materials, water and objects, as exports have them. It reads the heights afresh at each call. */
export class Overview {
  readonly findings: Findings;
  readonly #project: Handle<ProjectHandle>;
  readonly #handle: Handle<OverviewHandle>;

  /** @internal */
  constructor(project: Handle<ProjectHandle>) {
    this.#project = project;
    this.#handle = new Handle(project.inner.survey(), "Survey");
    this.findings = this.#handle.inner.findings(project.inner);
  }

  /** The level of the theme's lake in each block. Where there is none it is far below any ground. */
  levels(): Float32Array {
    return this.#handle.inner.levels();
  }

  /** The level of the lake or river at metres east and south. Where there is none it is far below any ground. */
  levelAt(x: number, y: number): number {
    return this.#handle.inner.level_at(x, y);
  }

  /** The part of the color map that an earlier survey of the same frame would give otherwise. */
  changedSince(earlier: Overview): Rectangle {
    return this.#handle.inner.changed_since(this.#project.inner, earlier.#handle.inner);
  }

  /**
   * RGBA pictures of a rectangle of the color map, one after another: the color, and how solid the ground is, which is
   * below a half in a hole; the normal's parts east and south, with the shares of forest and of water; and then the
   * weights of four materials in each, as `splat` exports them.
   * A texel stands for `stride` samples each way; by default, the surface's `colorMap.stride`.
   */
  texels(area: Rectangle, stride?: number): Uint8Array {
    return this.#handle.inner.texels(this.#project.inner, encode(area), stride);
  }

  /** As `project.objectsOf`, for those that stand in a region, but not on its east or south border. */
  objects(id: number, region: Region): Float32Array {
    return this.#handle.inner.objects(this.#project.inner, id, encode(region));
  }

  dispose(): void {
    this.#handle.dispose();
  }
}

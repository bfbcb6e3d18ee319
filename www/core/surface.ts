// The terrain that a project has on show, for a renderer.

import { floatsAt } from "./engine.js";
import type { ProjectHandle } from "./generated/terrasketch.js";
import type { Handle } from "./handle.js";
import type { Frame, Rectangle } from "./types.js";

export type Vector = readonly [number, number, number];

export interface SurfaceState {
  frame: Frame;
  address: number;
  bounds: [number, number];
  colorMap: { width: number; height: number; stride: number };
  changed: Rectangle;
}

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

  /** A view of wasm memory, to be read afresh each time and never written. */
  get heights(): Float32Array {
    const { address, frame } = this.#state();
    this.#view = floatsAt(address, frame.width * frame.height, this.#view);
    return this.#view;
  }

  /** RGBA bytes for a rectangle of the color map. */
  colors({ column, row, width, height }: Rectangle): Uint8Array {
    return this.#project.inner.surface_colors(column, row, width, height);
  }

  /** The height in metres and the slope in degrees, at metres east and south of the corner. */
  probe(x: number, y: number): { height: number; slope: number } {
    const [height = 0, slope = 0] = this.#project.inner.surface_probe(x, y);
    return { height, slope };
  }

  /** Where a ray first meets the ground, leaving out a stroke under way. The axes are glTF's: x east, y up, z south. */
  castRay(origin: Vector, direction: Vector): Vector | undefined {
    const hit = this.#project.inner.surface_ray(Float64Array.from(origin), Float64Array.from(direction));
    return hit && ([...hit] as unknown as Vector);
  }
}

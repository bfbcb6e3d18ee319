// Calls that belong to no terrain or project.

import { encode } from "./encode.js";
import { engine } from "./engine.js";

/** A fresh seed. Operations never pick one themselves, so the same call always gives the same land. */
export function randomSeed(): number {
  return engine().random_seed();
}

/** The y values of a cubic curve through the points, every `step` from the first x to the last. */
export function cubicInterpolate(xs: ArrayLike<number>, ys: ArrayLike<number>, step: number): Float64Array {
  return engine().cubic_interpolate(Float64Array.from(xs), Float64Array.from(ys), step);
}

/** A weighted quadratic through the nearest `span` of the points, at each position in `at`. */
export function loessFit(
  xs: ArrayLike<number>,
  ys: ArrayLike<number>,
  at: ArrayLike<number>,
  options?: { span?: number },
): Float64Array {
  return engine().loess_fit(Float64Array.from(xs), Float64Array.from(ys), Float64Array.from(at), encode(options));
}

/** `count` colors for an elevation map, from the lowest to the highest, as RGBA bytes. */
export function palette(name: "terrain" | "topo", count = 256): Uint8Array {
  return engine().palette(String(name), encode({ count }));
}

// Rays that meet only the top of the ground. To the engine a map is a solid block, but here it has no walls.

import { sidesOf } from "../core/frame.js";
import type { Frame, Surface, Vector } from "../library/index.js";
import { along } from "../view/box.js";

/** Within this share of a cell, a point is on the ground or on the border. */
const NEARNESS = 1e-3;

/** `cast` follows the ray from any point of it. `direction` is of unit length. */
export function castOnTop(
  ground: Pick<Surface, "heightAt">,
  frame: Frame,
  origin: Vector,
  direction: Vector,
  cast: (from: Vector) => Vector | undefined,
): Vector | undefined {
  const [east, south] = sidesOf(frame);
  const nearness = NEARNESS * frame.cellSize;
  const isWithin = ([x, , z]: Vector, margin: number) => Math.min(x, east - x, z, south - z) >= margin;
  const isBuried = ([x, y, z]: Vector) => y < ground.heightAt(x, z) - nearness;
  const hit = cast(origin);
  if (!hit) return undefined;
  // Any other hit is on top, though a stroke under way may have buried it.
  const mayBeWithinBlock = isBuried(origin) || !isWithin(hit, nearness);
  if (!mayBeWithinBlock || !isBuried(hit)) return hit;
  // It goes on unseen beneath the ground, and may meet another slope once it has come out.
  const stride = frame.cellSize / 2;
  const strides = Math.hypot(east, south) / stride;
  for (let step = 1; step <= strides; step++) {
    const point = along(hit, direction, step * stride);
    if (!isWithin(point, 0)) break;
    if (point[1] > ground.heightAt(point[0], point[2])) return cast(point);
  }
  return undefined;
}

// Boxes along the axes: how far away one is, and whether it is in sight.

import type { mat4 } from "gl-matrix";
import type { Vector } from "../library/index.js";

export interface Box {
  low: Vector;
  high: Vector;
}

export function distanceTo({ low, high }: Box, point: Vector): number {
  const gap = (axis: 0 | 1 | 2) => Math.max(low[axis] - point[axis], 0, point[axis] - high[axis]);
  return Math.sqrt(gap(0) ** 2 + gap(1) ** 2 + gap(2) ** 2);
}

/** A test for the four sides of the view. `viewProjection` takes offsets from `eye`. */
export function sightTest(viewProjection: mat4, eye: Vector): (box: Box) => boolean {
  const planes = [0, 1].flatMap((row) =>
    [1, -1].map((sign) => {
      const part = (axis: number) => (viewProjection[4 * axis + 3] ?? 0) + sign * (viewProjection[4 * axis + row] ?? 0);
      return [part(0), part(1), part(2), part(3)] as const;
    }),
  );
  return ({ low, high }) =>
    planes.every(
      ([x, y, z, room]) =>
        x * ((x > 0 ? high : low)[0] - eye[0]) +
          y * ((y > 0 ? high : low)[1] - eye[1]) +
          z * ((z > 0 ? high : low)[2] - eye[2]) >=
        -room,
    );
}

export function along(start: Vector, direction: Vector, distance: number): Vector {
  return [start[0] + direction[0] * distance, start[1] + direction[1] * distance, start[2] + direction[2] * distance];
}

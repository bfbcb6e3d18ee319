// Works out the shadows and the occlusion of a large map's small shapes, on a square around the camera.

import { heights, screen } from "./common.js";

export const vertex = screen;

export const fragment = /* glsl */ `${heights}
uniform vec3 nearSquare;
in vec2 share;
out vec4 pixel;

#ifdef RICH
const int SUN_STEPS = 16, WAYS = 6, WAY_STEPS = 3;
#else
const int SUN_STEPS = 8, WAYS = 4, WAY_STEPS = 2;
#endif
// In the overview's cells. The whole map's light knows of all that is farther off.
const float SUN_REACH = 4.0, SKY_REACH = 0.8;

// The rise toward the ground that far along a direction.
float rise(vec2 origin, float here, vec2 direction, float away) {
  return (heightBetween(origin + direction * away) - here) / (away * cellSize);
}

void main() {
  vec2 origin = (nearSquare.xy + share * nearSquare.z) / cellSize;
  float near = min(1.5 * dFdx(origin.x), SKY_REACH);
  float here = max(heightBetween(origin), seaLevel);
  vec2 sunward = sun.xz / max(length(sun.xz), 1e-4);
  float steepest = -1.0;
  for (int step = 0; step < SUN_STEPS; step++)
    steepest = max(steepest, rise(origin, here, sunward, near * pow(SUN_REACH / near, float(step) / float(SUN_STEPS - 1))));
  // Opposite ways cancel on a plain slope, which leaves only what a hollow hides.
  float hidden = 0.0;
  for (int way = 0; way < WAYS; way++) {
    float angle = 6.2831853 * float(way) / float(WAYS) + 0.3;
    for (int step = 0; step < WAY_STEPS; step++)
      hidden += atan(rise(origin, here, vec2(cos(angle), sin(angle)), near * pow(SKY_REACH / near, float(step) / float(WAY_STEPS))));
  }
  vec2 seen = vec2(1.0 - smoothstep(-0.05, 0.07, atan(steepest) - asin(sun.y)), 1.0 - 1.6 * max(0.0, hidden) / float(WAYS * WAY_STEPS));
  pixel = vec4(mix(seen, vec2(1.0), smoothstep(0.4 * SKY_REACH, SKY_REACH, near)), 0.0, 1.0);
}
`;

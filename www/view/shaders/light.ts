// Works out, once for each change of the land or the sun, how much sun and sky each place sees.

import { clouds } from "./air.js";
import { heights, patterns, screen } from "./common.js";

export const vertex = screen;

export const fragment = /* glsl */ `${heights}${patterns}${clouds}
uniform vec2 lightSize;
out vec4 pixel;

#ifdef RICH
const int SUN_STEPS = 44, WAYS = 10, WAY_STEPS = 5;
#else
const int SUN_STEPS = 20, WAYS = 6, WAY_STEPS = 3;
#endif

// The steepest rise toward the samples along one direction, looked at ever more sparsely.
float horizon(vec2 origin, float here, vec2 direction, float away, float farthest, int steps) {
  float steepest = -1.0;
  float growth = pow(farthest / away, 1.0 / float(steps - 1));
  for (int step = 0; step < steps; step++) {
    vec2 there = round(origin + direction * away);
    if (!isOnMap(there)) break;
    steepest = max(steepest, (heightOf(ivec2(there)) - here) / (max(1.0, distance(there, origin)) * cellSize));
    away *= growth;
  }
  return steepest;
}

void main() {
  vec2 origin = floor(gl_FragCoord.xy) / (lightSize - 1.0) * lastSample;
  float here = max(heightBetween(origin), seaLevel);
  float samples = extent / cellSize;
  float near = max(1.5, 1.2 * lastSample.x / lightSize.x);
  float level = max(length(sun.xz), 1e-4);
  float reach = clamp((cloudLevel - here) * level / max(sun.y, 0.02) / cellSize, 2.0 * near, samples + 2.0 * near);
  float blocked = atan(horizon(origin, here, sun.xz / level, 1.4 * near, reach, SUN_STEPS));
  float sunlit = 1.0 - smoothstep(-0.05, 0.07, blocked - asin(sun.y));
  float shaded = smoothstep(-0.03, 0.12, vapor(origin * cellSize + sun.xz / max(sun.y, 0.3) * (cloudLevel - here)));
  float hidden = 0.0;
  for (int way = 0; way < WAYS; way++) {
    float angle = 6.2831853 * float(way) / float(WAYS) + 0.3;
    float rise = max(0.0, horizon(origin, here, vec2(cos(angle), sin(angle)), near, max(2.0 * near, samples / 22.0), WAY_STEPS));
    hidden += rise * inversesqrt(1.0 + rise * rise) / float(WAYS);
  }
  pixel = vec4(sunlit * (1.0 - 0.62 * shaded * step(0.001, cloudiness)), 1.0 - 1.3 * hidden, 0.0, 1.0);
}
`;

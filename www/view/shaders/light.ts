// Works out, once for each change of the land, how much sun and sky each place sees.

import { heights } from "./common.js";

/** A strip of two triangles over the whole map, for this pass and for the water. */
export const corners = /* glsl */ `${heights}
out vec2 place;

vec2 corner() {
  vec2 share = vec2(gl_VertexID >> 1, gl_VertexID & 1);
  place = share * lastSample;
  return share;
}
`;

export const vertex = /* glsl */ `${corners}
void main() {
  gl_Position = vec4(corner() * 2.0 - 1.0, 0.0, 1.0);
}
`;

export const fragment = /* glsl */ `${heights}
in vec2 place;
out vec4 pixel;

// The steepest rise toward the samples along one direction, looked at ever more sparsely.
float horizon(ivec2 origin, float here, vec2 direction, float away, float growth, int steps) {
  float steepest = -1.0;
  for (int step = 0; step < steps; step++) {
    vec2 offset = round(direction * away), there = vec2(origin) + offset;
    if (there != clamp(there, vec2(0.0), lastSample)) break;
    steepest = max(steepest, (heightOf(ivec2(there)) - here) / (length(offset) * cellSize));
    away *= growth;
  }
  return steepest;
}

void main() {
  ivec2 origin = ivec2(round(place));
  float here = max(heightOf(origin), seaLevel), near = max(2.0, extent / cellSize / 300.0);
  float sunRise = sun.y / length(sun.xz);
  float sunlit = 1.0 - smoothstep(-0.1, 0.1, horizon(origin, here, normalize(sun.xz), near, 1.25, 22) - sunRise);
  float hidden = 0.0;
  for (int way = 0; way < 6; way++) {
    float angle = 1.0472 * float(way) + 0.3;
    float rise = max(0.0, horizon(origin, here, vec2(cos(angle), sin(angle)), 1.5 * near, 2.8, 3));
    hidden += rise * inversesqrt(1.0 + rise * rise) / 6.0;
  }
  pixel = vec4(sunlit, 1.0 - 1.1 * hidden, 0.0, 1.0);
}
`;

// The brush's outline, draped on the ground. It is drawn over the finished scene, so moving it costs almost nothing.

import { heights } from "./common.js";

export const RING_SEGMENTS = 256;

/** The instances are the rim, the edge of full effect, and the dot in the middle. */
export const vertex = /* glsl */ `${heights}
// East, south, radius, and the radius of full effect, in metres.
uniform vec4 brush;
uniform bool isSquare;
// In CSS pixels.
uniform vec2 canvasSize;
out float across, opacity;

vec2 way(int step) {
  float angle = float(step) * ${(2 * Math.PI) / RING_SEGMENTS};
  return vec2(cos(angle), sin(angle));
}

vec2 placeAt(int step) {
  vec2 direction = way(step);
  float radius = vec3(brush.zw, 0.0)[gl_InstanceID];
  return (brush.xy + direction * radius / (isSquare ? max(abs(direction.x), abs(direction.y)) : 1.0)) / cellSize;
}

vec4 projected(vec2 place) {
  return viewProjection * vec4(fromEye(place, heightBetween(place)), 1.0);
}

void main() {
  int step = gl_VertexID >> 1;
  vec2 place = placeAt(step);
  vec4 before = projected(placeAt(step - 1));
  vec4 after = projected(placeAt(step + 1));
  vec2 along = (after.xy / after.w - before.xy / before.w) * canvasSize;
  across = float(gl_VertexID & 1) * 2.0 - 1.0;
  vec2 pixels = normalize(vec2(-along.y, along.x) + 1e-9) * across * (gl_InstanceID == 0 ? 2.2 : 1.4);
  opacity = float(isOnMap(place) && before.w > 0.0 && after.w > 0.0) * (gl_InstanceID == 1 ? 0.55 : 1.0);
  if (gl_InstanceID == 2) {
    across = max(across, 0.0);
    pixels = way(step) * across * 4.5;
  }
  // It shows faintly behind a ridge.
  vec3 point = fromEye(place, heightBetween(place)) + eye;
  vec3 toEye = normalize(eye - point);
  float hidden = 0.0;
  float away = 0.004 * extent + cellSize;
  for (int look = 0; look < 14 && away < distance(eye, point); look++, away *= 1.45) {
    vec3 there = point + toEye * away;
    if (isOnMap(there.xz / cellSize) && heightBetween(there.xz / cellSize) > there.y + 0.03 * away) hidden = 1.0;
  }
  opacity *= gl_InstanceID == 2 ? 1.0 : 1.0 - 0.7 * hidden;
  gl_Position = projected(place);
  gl_Position.xy += 2.0 * pixels / canvasSize * gl_Position.w;
}
`;

export const fragment = /* glsl */ `
uniform float ringOpacity;
in float across, opacity;
out vec4 pixel;

void main() {
  // A dark fringe keeps it clear on sand and snow.
  vec3 color = vec3(1.0, 0.72, 0.28) * (1.0 - smoothstep(0.4, 0.8, abs(across)));
  pixel = vec4(color, ringOpacity * opacity * (1.0 - smoothstep(0.45, 1.0, abs(across))));
}
`;

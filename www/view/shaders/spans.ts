// Bridges, and the mouths of tunnels.

import { air } from "./air.js";
import { heights } from "./common.js";

export const vertex = /* glsl */ `${heights}
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 facing;
out vec3 position, offset, normal;
out float finish;

void main() {
  position = corner.xyz;
  finish = corner.w;
  normal = facing.xyz;
  offset = fromEye(corner.xz / cellSize, corner.y);
  gl_Position = viewProjection * vec4(offset, 1.0);
}
`;

export const fragment = /* glsl */ `${air}
uniform vec3 roadColor;
in vec3 position, offset, normal;
in float finish;
out vec4 pixel;

void main() {
  vec2 place = position.xz / cellSize;
  float above = position.y - heightBetween(place);
  float grit = texture(crags, (position.xz + position.y) / 23.0).z - 0.5;
  vec3 color = finish < 0.5 ? roadColor : vec3(0.66, 0.64, 0.6);
  // Daylight fades within a tunnel, and a deck has more of the sky than the gorge beneath it.
  float daylight = finish > 1.5 ? 0.05 : finish > 0.5 ? 1.0 : smoothstep(-7.0, 0.0, above);
  vec2 seen = mix(openness(place), vec2(1.0), smoothstep(0.0, 60.0, above)) * daylight;
  vec3 radiance = lit(linear(color * (1.0 + 0.25 * grit)), normalize(normal), sun, seen);
  pixel = vec4(seenThroughAir(radiance, offset, normalize(-offset)), 1.0);
}
`;

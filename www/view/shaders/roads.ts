// Roads at their true width, which the ground's own materials would blur, with their bridges and tunnels.

import { air } from "./air.js";
import { heights, overlays } from "./common.js";
import { roadCorner, roadSurface } from "./road-surface.js";

export const vertex = /* glsl */ `${heights}${roadCorner}
uniform float focalLength;
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 facing;
out vec3 position, offset, normal;
out float finish, across;

void main() {
  position = corner.xyz;
  finish = corner.w;
  normal = facing.xyz;
  across = 2.0 * facing.w - 1.0;
  float nearer = 1.0;
  if (finish > 2.5) {
    position = draped(position, normal, focalLength);
    normal = vec3(0.0, 1.0, 0.0);
    // The ground is drawn from fewer samples the farther off it is, and would cover it.
    nearer = 0.985;
  }
  offset = fromEye(position.xz / cellSize, position.y);
  gl_Position = viewProjection * vec4(nearer * offset, 1.0);
}
`;

export const fragment = /* glsl */ `${air}${overlays}${roadSurface}
in vec3 position, offset, normal;
in float finish, across;
out vec4 pixel;

void main() {
  vec2 place = position.xz / cellSize;
  Road road = roadAt(position, normal, finish, across);
  // A deck has more of the sky than the gorge beneath it.
  vec2 seen = mix(exposure(place), vec2(1.0), smoothstep(0.0, 60.0, road.above)) * road.daylight;
  vec3 radiance = lit(road.albedo, normalize(normal), sun, seen);
  pixel = vec4(overlaid(seenThroughAir(radiance, offset, normalize(-offset)), place), road.opacity);
  if (!isOnMap(place)) discard;
}
`;

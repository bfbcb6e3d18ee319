// Roads at their true width, which the ground's own materials would blur, with their bridges and tunnels.

import { air } from "./air.js";
import { heights, overlays } from "./common.js";

export const vertex = /* glsl */ `${heights}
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
    position.y = heightBetween(corner.xz / cellSize);
    float away = length(fromEye(corner.xz / cellSize, position.y));
    position += normal * max(1.0, 0.8 * away / focalLength / length(normal));
#ifdef CLOSEUPS
    // The edge of a sharp embankment lies below the deck, which would then show through.
    position.y = max(position.y, heightBetween(position.xz / cellSize));
#else
    position.y = heightBetween(position.xz / cellSize);
#endif
    normal = vec3(0.0, 1.0, 0.0);
    // The ground is drawn from fewer samples the farther off it is, and would cover it.
    nearer = 0.985;
  }
  offset = fromEye(position.xz / cellSize, position.y);
  gl_Position = viewProjection * vec4(nearer * offset, 1.0);
}
`;

export const fragment = /* glsl */ `${air}${overlays}
uniform vec4 roadColor;
in vec3 position, offset, normal;
in float finish, across;
out vec4 pixel;

void main() {
  vec2 place = position.xz / cellSize;
  float above = position.y - heightBetween(place);
  bool isOnGround = finish > 2.5;
  bool isPaving = isOnGround || finish < 0.5;
  vec2 at = normal.y > 0.5 ? position.xz : vec2(position.x + position.z, position.y);
  float grit = texture(crags, at / 23.0).z + texture(crags, at / 3.1).z - 1.0;
  float ruts = 1.0 - smoothstep(0.0, 0.25, abs(abs(across) - 0.42));
  // Packed gravel is greyer than the verge of the same earth.
  vec3 gravel = mix(roadColor.rgb, vec3(dot(roadColor.rgb, vec3(0.31))), 0.6);
  vec3 color = isPaving ? gravel * (0.95 + 0.14 * ruts) : vec3(0.66, 0.64, 0.6);
  // A deck has more of the sky than the gorge beneath it, and daylight fades within a tunnel.
  vec2 seen = mix(exposure(place), vec2(1.0), smoothstep(0.0, 60.0, above));
  seen *= isOnGround ? 1.0 : isPaving ? smoothstep(-7.0, 0.0, above) : finish > 1.5 ? 0.05 : 1.0;
  vec3 radiance = lit(linear(color * (1.0 + 0.2 * grit)), normalize(normal), sun, seen);
  float edge = 1.0 - smoothstep(0.8, 1.0, abs(across) + 0.15 * grit);
  float opacity = isOnGround ? roadColor.a * edge * step(0.5, colorAt(place).a) : 1.0;
  pixel = vec4(overlaid(seenThroughAir(radiance, offset, normalize(-offset)), place), opacity);
  if (!isOnMap(place)) discard;
}
`;

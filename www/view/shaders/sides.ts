// The walls of cut earth, and of water, that make the map a solid block.

import { air, waves } from "./air.js";
import { heights, random } from "./common.js";
import { PATCH_QUADS, patchVertex } from "./patch.js";

/** One strip for each border of a patch, with its top on the patch's own vertices. */
export const vertex = /* glsl */ `${heights}${patchVertex}
uniform float floorLevel;
uniform bool isWater;
out vec3 position, offset;
out float ground;
out vec3 normal;

void main() {
  bool runsEast = placement.w < 2.0;
  bool isTop = (gl_VertexID & 1) == 1;
  float far = mod(placement.w, 2.0);
  vec2 index = vec2(gl_VertexID >> 1, far * ${PATCH_QUADS}.0);
  vec3 point = patchVertex(runsEast ? index : index.yx);
  normal = (runsEast ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0)) * (2.0 * far - 1.0);
  ground = point.z;
  float level = isWater ? (isTop ? seaLevel : min(ground, seaLevel)) : (isTop ? ground : floorLevel);
  position = vec3(point.x * cellSize, level, point.y * cellSize);
  offset = fromEye(point.xy, level);
  gl_Position = viewProjection * vec4(offset, 1.0);
}
`;

export const fragment = /* glsl */ `${air}${waves}${random}
uniform bool isWater;
uniform float floorLevel;
uniform vec3 rockColor;
in vec3 position, offset;
in float ground;
in vec3 normal;
out vec4 pixel;

void main() {
  vec2 at = vec2(position.x + position.z, position.y) / extent;
  float buried = max(0.0, ground - position.y) / extent;
  vec4 grit = texture(crags, at * vec2(5.0, 8.0)) - 0.5;
  // Beds lie nearly level, and buckle a little.
  float fold = texture(lumps, vec2(at.x * 0.35, at.y * 0.3)).w * 0.022 + grit.w * 0.001;
  float level = (at.y + fold) * 75.0;
  float layer = level + 0.6 * sine(level * 1.3) + 0.2 * sine(level * 3.1);
  // Each bed has a color of its own, and a dark seam beneath it.
  float seam = smoothstep(0.0, 0.1 + 1.5 * fwidth(layer), fract(layer));
  vec3 bed = mix(random(ivec2(floor(layer) - 1.0, 3)), random(ivec2(floor(layer), 3)), seam) - 0.5;
  vec3 color = mix(vec3(0.5, 0.41, 0.33), rockColor * 0.85, 0.4) + vec3(0.07, 0.02, -0.03) * bed.y;
  color *= 1.0 + 0.34 * bed.x - 0.5 * seam * (1.0 - seam) + 0.3 * grit.z + 0.25 * grit.y;
  color = mix(vec3(0.21, 0.16, 0.12), color, smoothstep(0.0008, 0.0035, buried + grit.w * 0.002));
  float sunk = max(0.0, seaLevel - position.y) / min(0.001 * extent, 12.0);
  vec3 albedo = isWater ? mix(linear(deepColor) * 0.9, linear(shallowColor) * 0.4, exp(-sunk * 0.3)) : linear(color);
  vec3 radiance = albedo * (sunColor * (0.22 + 0.5 * max(0.0, dot(normal, sun))) + skyColor * 0.7);
  radiance *= 0.6 + 0.4 * smoothstep(0.0, 0.02, (position.y - floorLevel) / extent);
  pixel = vec4(seenThroughAir(radiance, offset, normalize(-offset)), 1.0);
}
`;

// The four walls of cut earth, or of water, that make the map a solid block.

import { heights, shading } from "./common.js";

export const vertex = /* glsl */ `${heights}
uniform ivec2 quads;
uniform float floorLevel;
uniform bool isWater;
out vec3 position;
out float ground;
flat out vec3 normal;

// One strip for each wall, with its top on the same samples as the ground's border.
void main() {
  bool runsEast = gl_InstanceID < 2;
  float far = float(gl_InstanceID & 1);
  float share = min(1.0, float(gl_VertexID >> 1) / float(runsEast ? quads.x : quads.y));
  vec2 place = round((runsEast ? vec2(share, far) : vec2(far, share)) * lastSample);
  normal = (runsEast ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0)) * (2.0 * far - 1.0);
  ground = heightOf(ivec2(place));
  bool isTop = (gl_VertexID & 1) == 1;
  float level = isWater ? (isTop ? seaLevel : min(ground, seaLevel)) : (isTop ? ground : floorLevel);
  position = vec3(place.x * cellSize, level, place.y * cellSize);
  gl_Position = viewProjection * vec4(position, 1.0);
}
`;

export const fragment = /* glsl */ `${shading}
uniform bool isWater;
in vec3 position;
in float ground;
flat in vec3 normal;

void main() {
  vec3 radiance = SUNLIGHT * (0.12 + 0.55 * max(0.0, dot(normal, sun))) + SKYLIGHT * 0.55;
  if (isWater) {
    if (dot(normal, eye - position) < 0.0) discard;
    float depth = (seaLevel - position.y) / extent;
    pixel = vec4(develop(mix(vec3(0.03, 0.2, 0.28), vec3(0.01, 0.06, 0.13), 1.0 - exp(-depth * 70.0)) * radiance), 0.85);
    return;
  }
  // Beds follow the surface a little, as folded rock does.
  float bed = (position.y - 0.3 * ground) / extent * 420.0;
  float shade = 0.5 + 0.22 * sin(bed) + 0.16 * sin(2.3 * bed + 1.0) + 0.1 * sin(5.1 * bed);
  vec3 earth = mix(vec3(0.105, 0.075, 0.055), vec3(0.19, 0.145, 0.105), shade);
  earth *= mix(0.55, 1.0, smoothstep(0.0, 0.005, (ground - position.y) / extent));
  pixel = vec4(develop(earth * radiance), 1.0);
}
`;

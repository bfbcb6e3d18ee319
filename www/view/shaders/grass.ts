// Blades around a walker's feet. Each instance is a lattice twice as wide and sparse as the one before.

import { air } from "./air.js";
import { overlays, random } from "./common.js";
import { materials } from "./materials.js";

export const BLADES_ACROSS = 176;

export const vertex = /* glsl */ `${air}${random}${materials}
uniform vec3 screenRight;
uniform float turf;
out vec3 offset, radiance;
out vec2 place;

void main() {
  int blade = gl_VertexID / 3;
  int end = gl_VertexID - 3 * blade;
  float spacing = 0.05 * exp2(float(gl_InstanceID));
  float reach = spacing * ${BLADES_ACROSS / 2}.0;
  vec2 middle = eye.xz + vec2(screenRight.z, -screenRight.x) * reach * 0.8;
  ivec2 cell = ivec2(floor(middle / spacing)) + ivec2(blade % ${BLADES_ACROSS}, blade / ${BLADES_ACROSS}) - ${BLADES_ACROSS / 2};
  vec3 own = random(cell + 7919 * gl_InstanceID);
  vec3 bend = random(cell.yx) - 0.5;
  vec2 metres = (vec2(cell) + own.xy * 2.0) * spacing;
  place = metres / cellSize;
  vec2 at = onColorMap(place);
  lookCloser(place, 0.0);
  vec4 base = closerColor(textureLod(colors, at, 0.0));
  vec4 relief = closerRelief(textureLod(reliefs, onReliefMap(place), 0.0));
  vec4 patches = textureLod(crags, metres / 23.0, 1.0);
  vec4 soft, hard;
  readWeights(at);
  sumDetails(soft, hard);
  float bare = 1.0 - soft.x - 0.7 * soft.y + hard.w + step(base.a, 0.55);
#ifdef LISTED
  // A blade is of one material, not of a mix.
  sharpen(vec4(2.0, 2.0, 0.0, 0.0), vec4(0.0), vec4(bend, own.x - 0.5), 1.0, 1.0);
  base.rgb = reweighted(base.rgb);
#endif
  float ground = heightBetween(place);
  float height = (0.07 + 0.2 * own.z * own.z) * (0.2 + 2.0 * patches.w) * (1.0 - smoothstep(0.6, 1.0, distance(metres, middle) / reach));
  height *= step(bend.z + 0.5, turf * (1.0 - smoothstep(0.3, 0.55, bare))) * float(isOnMap(place) && ground > waterline);
  float tip = float(end == 2);
  vec3 across = screenRight * (float(end) * 2.0 - 1.0) * (1.0 - tip) * spacing * 0.17 * step(0.001, height);
  offset = fromEye(place, ground - 0.02) + across + vec3(bend.x * 1.3, 1.0, bend.y * 1.3) * height * tip;
  vec3 color = base.rgb * (0.5 + 0.33 * tip + 0.25 * own.x + 0.25 * patches.w) + vec3(0.3, 0.18, 0.1) * max(0.0, 0.6 * own.y + patches.z - 0.78) * tip;
  vec2 seen = exposure(place);
  radiance = lit(linear(color), normalize(normalOf(relief) + bend.xzy * 0.6), sun, seen);
  gl_Position = viewProjection * vec4(offset, 1.0);
}
`;

export const fragment = /* glsl */ `${air}${overlays}
in vec3 offset, radiance;
in vec2 place;
out vec4 pixel;

void main() {
  pixel = vec4(overlaid(develop(max(radiance, 0.0)), place), 1.0);
}
`;

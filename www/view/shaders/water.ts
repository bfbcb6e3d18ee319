// Seas, lakes and rivers, in the studio's own daylight: a mirror at a low angle.

import { air, waves } from "./air.js";
import { heights, overlays } from "./common.js";
import { holes } from "./holes.js";
import { PATCH_QUADS, patchVertex } from "./patch.js";
import { levels, waterSurface } from "./water-surface.js";

/**
 * On a flat map an instance is a level sheet: its north-west corner, its side in samples, and its height. On the
 * globe such a sheet would sag through the seabed between its vertices, so the water lies on the ground's own patches.
 * Rivers and lakes that have been laid are `INLAND`, and bring their own triangles.
 */
export const vertex = /* glsl */ `${heights}${levels}
out vec2 place;
out vec3 offset;
out float sheetLevel;
#ifdef INLAND
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 motion;
// The current, and the foam.
out vec3 rush;
// In widths from the middle of a river.
out float across;

void main() {
  place = corner.xz / cellSize;
  sheetLevel = corner.y;
  rush = vec3(motion.xy, corner.w);
  across = motion.z - 0.5;
  offset = fromEye(place, sheetLevel);
  gl_Position = viewProjection * vec4(offset, 1.0);
}
#else
${patchVertex}
void main() {
  vec2 lattice = vec2(gl_VertexID % ${PATCH_QUADS + 1}, gl_VertexID / ${PATCH_QUADS + 1});
#ifdef GLOBE
  vec3 ground = patchVertex(lattice);
  place = ground.xy;
  sheetLevel = max(ground.z, levelAt(place));
#else
  place = min(placement.xy + lattice / ${PATCH_QUADS}.0 * placement.z, lastSample);
  sheetLevel = placement.w;
#endif
  offset = fromEye(place, sheetLevel);
  gl_Position = viewProjection * vec4(offset, 1.0);
}
#endif
`;

export const fragment = /* glsl */ `${air}${waves}${overlays}${holes}${waterSurface}
in vec2 place;
in vec3 offset;
in float sheetLevel;
out vec4 pixel;
vec3 landAt(vec2 there) {
  vec3 color = textureLod(colors, onColorMap(there), 1.0).rgb;
  return lit(linear(color), normalOf(textureLod(reliefs, onReliefMap(there), 1.0)), sun, openness(there));
}

// Follows the reflected ray over the land, in ever longer steps.
vec3 reflection(vec3 origin, vec3 direction) {
  // Seen from high above, mirrored clouds would only look like smudges.
  vec3 seen = mix(sky(origin, direction), clearSky(direction), smoothstep(0.15, 0.45, direction.y));
#if defined(MIRROR) && !defined(GLOBE)
  float away = 0.7 * cellSize;
  float growth = pow(extent / away, 1.0 / 36.0);
  float before = 0.0;
  float clearance = 1e-6;
  for (int step = 0; step < 36; step++) {
    vec3 point = origin + direction * away;
    if (!isOnMap(point.xz / cellSize) || point.y > cloudLevel) break;
    float above = point.y - heightOf(ivec2(point.xz / cellSize + 0.5));
    if (above < 0.0) {
      vec3 land = landAt((origin + direction * mix(before, away, clearance / (clearance - above))).xz / cellSize);
      return mix(land, horizonColor, 0.04 + 0.15 * away / extent);
    }
    before = away;
    clearance = above;
    away *= growth;
  }
#endif
  return seen;
}

void main() {
#ifdef INLAND
  float level = sheetLevel;
#else
  float level = levelAt(place);
#endif
  vec3 position = vec3(place.x * cellSize, level, place.y * cellSize);
  vec3 up = vec3(0.0, 1.0, 0.0);
  vec3 toEye = normalize(-offset) * axes(place);
  vec3 sunward = sun * axes(place);
  Water water = waterAt(place, position, toEye, length(offset));
  vec2 seen = openness(place);
  vec3 below = lit(water.albedo, normalize(water.normal * vec3(1.8, 1.0, 1.8)), sunward, vec2(0.3 + 0.7 * seen.x, 1.0));
  vec3 radiance = glazed(below, reflection(position, mirrored(toEye, water.normal)), water.normal, toEye, sunward, seen.x);
  radiance = mix(radiance, lit(FOAM, up, sunward, seen), water.foam);
  pixel = vec4(overlaid(seenThroughAir(radiance, offset, toEye), place), water.opacity);
#ifdef HOLES
  pixel.rgb = holed(pixel.rgb, place);
#endif
#if !defined(GLOBE) && !defined(INLAND)
  if (isOtherSheet(sheetLevel, level)) discard;
#endif
  if (water.depth <= 0.0) discard;
}
`;

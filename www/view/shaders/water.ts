// Seas, lakes and rivers: clear over the shallows, darker with depth, and a mirror at a low angle.

import { air, waves } from "./air.js";
import { heights, overlays } from "./common.js";
import { holes } from "./holes.js";
import { PATCH_QUADS, patchVertex } from "./patch.js";

const levels = /* glsl */ `
uniform sampler2D lakeLevels;
uniform float blockSize;

// The level of the lake at a place, or else of the sea.
float levelAt(vec2 place) {
  ivec2 block = clamp(ivec2(place * cellSize / blockSize), ivec2(0), textureSize(lakeLevels, 0) - 1);
  return max(seaLevel, texelFetch(lakeLevels, block, 0).r);
}
`;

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

export const fragment = /* glsl */ `${air}${waves}${overlays}${holes}${levels}
uniform vec3 riverColor;
in vec2 place;
in vec3 offset;
in float sheetLevel;
out vec4 pixel;
#ifdef INLAND
uniform float seconds;
in vec3 rush;
in float across;

// A pattern of some size, carried downstream. Two copies take turns, so that neither is drawn out (Vlachos 2010).
vec4 carried(vec2 metres, float size) {
  vec2 phase = fract(seconds * 12.0 / size + vec2(0.0, 0.5));
  vec2 drift = rush.xy / 12.0;
  vec4 first = texture(crags, metres / size - drift * phase.x);
  return mix(first, texture(crags, metres / size - drift * phase.y + 0.37), abs(2.0 * phase.x - 1.0)) - 0.502;
}
#endif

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
  vec3 normal = ripples(position.xz);
#ifdef INLAND
  vec4 waves = carried(position.xz, 14.0) + 0.7 * carried(position.xz, 60.0);
  normal = normalize(normal + vec3(waves.x, 0.0, waves.y) * 0.12 * min(length(rush.xy), 2.5));
#endif
  // Depths count in a unit that grows with the map, so that a model of any size has its shallows.
  float depth = level - heightBetween(place);
  float unit = min(0.001 * extent, 12.0);
  float deep = max(depth, 0.0) / unit;
  // A lake is murkier than the sea, and has the color of the rivers that feed it.
  float fresh = float(level != seaLevel);
  deep *= 1.0 + 2.0 * fresh;
#ifdef INLAND
  // A river is as murky in a metre as a lake is in several. From afar even a brook must look like water.
  deep += (max(depth, 0.0) * 2.5 + 3.5 * smoothstep(40.0, 500.0, length(offset))) * min(1.0, 3.0 * length(rush.xy));
#endif
  vec2 seen = openness(place);
  vec2 bedPlace = place + (normal.xz * 2.0 - toEye.xz * 0.7) * min(depth, 4.0 * unit) / cellSize;
  vec3 bed = linear(colorAt(bedPlace).rgb);
  vec3 shallows = linear(mix(shallowColor, riverColor, 0.7 * fresh));
  vec3 clear = exp(-deep * (0.22 + 0.9 * (1.0 - shallows / max(shallows.g, shallows.b))));
  vec3 body = mix(linear(mix(deepColor, riverColor * 0.55, 0.6 * fresh)), shallows * 0.45, exp(-deep * 0.33));
  vec3 below = lit(mix(body, bed * 0.8, clear), normalize(normal * vec3(1.8, 1.0, 1.8)), sunward, vec2(0.3 + 0.7 * seen.x, 1.0));
  vec3 radiance = glazed(below, reflection(position, mirrored(toEye, normal)), normal, toEye, sunward, seen.x);

  float churn = texture(crags, position.xz / (45.0 * unit)).w - 0.5;
  float surf = deep + churn * 0.3;
#ifdef RICH
  float lace = texture(crags, position.xz / 11.0).z + texture(lumps, position.xz / 3.0).z - 1.0;
#else
  float lace = 0.0;
#endif
  float foam = (1.0 - smoothstep(0.0, 0.1, surf)) * (0.55 + 0.45 * sine(surf * 110.0) * (1.0 - smoothstep(0.01, 0.04, fwidth(surf))));
  foam = smoothstep(0.15, 1.0, foam * (1.0 - 1.6 * lace)) * 0.7 * (1.0 - fresh);
#ifdef INLAND
  foam = smoothstep(0.0, 0.6, rush.z * 0.75 - 0.12 + (0.5 + rush.z) * (waves.z + 0.5 * waves.w)) * min(1.0, 12.0 * rush.z) * 0.8;
#endif
  radiance = mix(radiance, lit(vec3(0.8), up, sunward, seen), foam);
  pixel = vec4(overlaid(seenThroughAir(radiance, offset, toEye), place), smoothstep(0.0, min(0.25, 0.05 * unit), depth));
#ifdef INLAND
  // A stream's bed is never narrower than the grid can hold, but its water is.
  float blur = 0.15 + fwidth(across);
  pixel.a = smoothstep(0.0, min(0.05, 0.01 * unit), depth) * smoothstep(-blur, blur, 0.6 - abs(across));
#endif
#ifdef HOLES
  pixel.rgb = holed(pixel.rgb, place);
#endif
#if !defined(GLOBE) && !defined(INLAND)
  // The sheet of another lake may pass over this place. Interpolation blurs a sheet's level a little.
  if (abs(sheetLevel - level) > 1e-4 * abs(level) + 1e-6 * extent) discard;
#endif
  if (depth <= 0.0) discard;
}
`;

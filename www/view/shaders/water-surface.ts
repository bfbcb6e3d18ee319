// What water is like at a pixel, before any light: clear over the shallows, darker with depth, and foaming where it breaks.

export const levels = /* glsl */ `
uniform sampler2D lakeLevels;
uniform float blockSize;

// The level of the lake at a place, or else of the sea.
float levelAt(vec2 place) {
  ivec2 block = clamp(ivec2(place * cellSize / blockSize), ivec2(0), textureSize(lakeLevels, 0) - 1);
  return max(seaLevel, texelFetch(lakeLevels, block, 0).r);
}
`;

/** Goes after `land` and `ripples`. With `INLAND` it reads the current of a river's own triangles. */
export const waterSurface = /* glsl */ `${levels}
uniform vec3 riverColor;
const vec3 FOAM = vec3(0.8);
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

// The sheet of another lake may pass over a place. Interpolation blurs a sheet's level a little.
bool isOtherSheet(float sheetLevel, float level) {
  return abs(sheetLevel - level) > 1e-4 * abs(level) + 1e-6 * extent;
}

// The albedo is linear, and holds what shows of the bed.
struct Water { vec3 albedo, normal; float depth, foam, opacity; };

// The position is on the water, in metres, and so many of them away from the eye.
Water waterAt(vec2 place, vec3 position, vec3 toEye, float away) {
  vec3 normal = ripples(position.xz);
#ifdef INLAND
  vec4 waves = carried(position.xz, 14.0) + 0.7 * carried(position.xz, 60.0);
  normal = normalize(normal + vec3(waves.x, 0.0, waves.y) * 0.12 * min(length(rush.xy), 2.5));
#endif
  // Depths count in a unit that grows with the map, so that a model of any size has its shallows.
  float depth = position.y - heightBetween(place);
  float unit = min(0.001 * extent, 12.0);
  float deep = max(depth, 0.0) / unit;
  // A lake is murkier than the sea, and has the color of the rivers that feed it.
  float fresh = float(position.y != seaLevel);
  deep *= 1.0 + 2.0 * fresh;
#if defined(INLAND)
  float running = min(1.0, 3.0 * length(rush.xy));
#elif defined(CHUNK)
  // A world's chunk does not tell its rivers from its lakes.
  float running = fresh;
#else
  float running = 0.0;
#endif
  // A river is as murky in a metre as a lake is in several. From afar even a brook must look like water.
  deep += (max(depth, 0.0) * 2.5 + 3.5 * smoothstep(40.0, 500.0, away)) * running;
  vec2 bedPlace = place + (normal.xz * 2.0 - toEye.xz * 0.7) * min(depth, 4.0 * unit) / cellSize;
  vec3 bed = linear(colorAt(bedPlace).rgb);
  vec3 shallows = linear(mix(shallowColor, riverColor, 0.7 * fresh));
  vec3 clear = exp(-deep * (0.22 + 0.9 * (1.0 - shallows / max(shallows.g, shallows.b))));
  vec3 body = mix(linear(mix(deepColor, riverColor * 0.55, 0.6 * fresh)), shallows * 0.45, exp(-deep * 0.33));

  float churn = texture(crags, position.xz / (45.0 * unit)).w - 0.5;
  float surf = deep + churn * 0.3;
#ifdef RICH
  float lace = texture(crags, position.xz / 11.0).z + texture(lumps, position.xz / 3.0).z - 1.0;
#else
  float lace = 0.0;
#endif
  float foam = (1.0 - smoothstep(0.0, 0.1, surf)) * (0.55 + 0.45 * sine(surf * 110.0) * (1.0 - smoothstep(0.01, 0.04, fwidth(surf))));
  foam = smoothstep(0.15, 1.0, foam * (1.0 - 1.6 * lace)) * 0.7 * (1.0 - fresh);
  float opacity = smoothstep(0.0, min(0.25, 0.05 * unit), depth);
#ifdef INLAND
  foam = smoothstep(0.0, 0.6, rush.z * 0.75 - 0.12 + (0.5 + rush.z) * (waves.z + 0.5 * waves.w)) * min(1.0, 12.0 * rush.z) * 0.8;
  // A stream's bed is never narrower than the grid can hold, but its water is.
  float blur = 0.15 + fwidth(across);
  opacity = smoothstep(0.0, min(0.05, 0.01 * unit), depth) * smoothstep(-blur, blur, 0.6 - abs(across));
#endif
  return Water(mix(body, bed * 0.8, clear), normal, depth, foam, opacity);
}
`;

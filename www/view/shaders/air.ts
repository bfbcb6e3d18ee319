// Daylight: the sky and its clouds, the light on a surface, haze, and the film that it all falls on.

import { DIRECTORY } from "./closeup.js";
import { land, ripples } from "./common.js";

/** Goes after `patterns`. */
export const clouds = /* glsl */ `
uniform float cloudiness, cloudLevel;

// Above zero inside a cloud.
float vapor(vec2 metres) {
  return texture(lumps, metres / (1.15 * extent) + vec2(0.13, 0.58)).w - 0.84 + 0.52 * cloudiness;
}
`;

export const air = /* glsl */ `${land}${clouds}
uniform sampler2D light, objectShadows;
uniform vec3 sunColor, skyColor, zenithColor, horizonColor;
// Haze for each metre, the distance at which it starts, and the height at which it is thickest.
uniform vec3 haze;
// The north-west corner and the side of the square that holds the objects' shadows, in metres.
uniform vec3 shadedSquare;
#ifdef CLOSEUPS
// The light of small shapes, and its square.
uniform sampler2D nearLight;
uniform vec3 nearSquare;
#endif

// The share of the sun, and of the sky, that a place sees from above the objects.
vec2 openness(vec2 place) {
  vec2 size = vec2(textureSize(light, 0));
  vec2 seen = textureLod(light, (place / lastSample * (size - 1.0) + 0.5) / size, 0.0).rg;
#ifdef CLOSEUPS
  vec2 share = (place * cellSize - nearSquare.xy) / nearSquare.z;
  vec2 edge = min(share, 1.0 - share);
  // Where an edit has hidden the closeups, their shadows are out of date too.
  float strength = smoothstep(0.0, 0.2, min(edge.x, edge.y)) * min(1.0, sharpnessAt(place, ${DIRECTORY.heights}));
  seen *= mix(vec2(1.0), textureLod(nearLight, share, 0.0).rg, strength);
#endif
#ifdef GLOBE
  seen.x = 1.0;
#endif
  return seen;
}

// The same on the ground.
vec2 exposure(vec2 place) {
#ifdef OBJECTS
  vec2 share = (place * cellSize - shadedSquare.xy) / shadedSquare.z;
  vec2 edge = min(share, 1.0 - share);
  float shaded = textureLod(objectShadows, share, 0.0).r * smoothstep(0.0, 0.04, min(edge.x, edge.y));
  return openness(place) * (1.0 - shaded * vec2(0.92, 0.25));
#else
  return openness(place);
#endif
}

vec3 lit(vec3 albedo, vec3 normal, vec3 sunward, vec2 seen) {
  // Sunlit ground lights the slopes that face away from the sun.
  float bounce = 0.075 * max(0.0, sunward.y) * (1.0 - normal.y + max(0.0, -dot(normal.xz, sunward.xz)));
  float direct = max(0.0, dot(normal, sunward)) * seen.x;
#ifdef GLOBE
  direct *= smoothstep(-0.15, 0.1, sunward.y);
  seen.y *= 0.2 + 0.8 * smoothstep(-0.3, 0.5, sunward.y);
#endif
  return albedo * (sunColor * (direct + bounce * seen.y) + skyColor * (0.6 + 0.4 * normal.y) * seen.y);
}

vec3 clearSky(vec3 direction) {
  float toward = max(0.0, dot(direction, sun));
  float low = 1.0 / (1.0 + 4.0 * max(0.0, direction.y));
  toward *= toward * toward;
  return mix(zenithColor, horizonColor, low * low * low) + sunColor * toward * toward * (0.015 + 0.13 * low * low * low);
}

vec3 sky(vec3 origin, vec3 direction) {
  vec2 metres = origin.xz + direction.xz / (max(direction.y, 0.0) + 0.09) * max(cloudLevel - origin.y, 0.15 * extent);
  float density = vapor(metres);
  float beyond = vapor(metres + sun.xz * 0.018 * extent);
  // A cloud is bright on the side of the sun, and grey where it is thick.
  float bright = clamp(0.62 + 4.0 * (density - beyond) - 2.2 * max(density, 0.0), 0.1, 1.0);
  float cover = smoothstep(-0.03, 0.1, density) * smoothstep(0.0, 0.13, direction.y) * step(0.001, cloudiness);
  return mix(clearSky(direction), skyColor * 0.7 + sunColor * (0.03 + 0.5 * bright) * (0.45 + 0.55 * min(1.0, 2.5 * sun.y)), cover);
}

vec3 develop(vec3 radiance) {
  radiance = mix(radiance, vec3(dot(radiance, vec3(0.25, 0.65, 0.1))), 0.08);
  return sqrt(clamp(radiance * (2.4 * radiance + 0.16) / (radiance * (2.3 * radiance + 0.85) + 0.15), 0.0, 1.0));
}

// The pixel for light that leaves a place at that offset from the eye.
vec3 seenThroughAir(vec3 radiance, vec3 offset, vec3 toEye) {
#ifdef GLOBE
  float rim = 1.0 - abs(toEye.y);
  float share = 0.02 + 0.6 * rim * rim * rim;
  vec3 glow = mix(zenithColor, horizonColor, rim * 0.6) * (0.12 + smoothstep(-0.3, 0.6, dot(normalize(offset + eye), sun)));
#else
  float thinning = 1.0 / (1.0 + 6.0 * max(0.0, offset.y + eye.y - haze.z) / extent);
  float share = 1.0 - exp(-haze.x * thinning * max(0.0, length(offset) - haze.y));
  vec3 glow = mix(zenithColor * 1.2, clearSky(vec3(-toEye.x, 0.0, -toEye.z)), 0.45 + 0.55 * share);
#endif
  return develop(mix(radiance, glow, share));
}
`;

/** The surface of seas, lakes and rivers. */
export const waves = /* glsl */ `${ripples}
vec3 mirrored(vec3 toEye, vec3 normal) {
  vec3 direction = reflect(-toEye, normal);
  return vec3(direction.x, abs(direction.y), direction.z);
}

// Light from below the surface, with the reflection and the sun's glitter on top.
vec3 glazed(vec3 below, vec3 reflection, vec3 normal, vec3 toEye, vec3 sunward, float sunlit) {
  float grazing = 1.0 - max(0.0, dot(normal, toEye));
  float square = grazing * grazing;
  float aligned = max(0.0, dot(normal, normalize(toEye + sunward)));
  float glitter = 0.7 * pow(aligned, 700.0) + 0.035 * pow(aligned, 40.0);
  return mix(below, reflection, 0.035 + 0.8 * square * square * grazing) + sunColor * glitter * sunlit;
}
`;

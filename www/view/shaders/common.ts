// The heights, and where a place on the map lies in space. A place is a column and a row, with fractions.

import { closeupHeights, closeupTexels, DIRECTORY } from "./closeup.js";

export const heights = /* glsl */ `
uniform sampler2DArray heightPages;
uniform ivec2 pageSize;
uniform int pagesAcross;
uniform vec2 lastSample;
uniform float cellSize, extent, seaLevel;
// Ground lower than this counts as under the sea. It lies a hair below sea level.
uniform float waterline;
uniform vec3 eye, sun;
// From offsets to the eye, which keep their precision on a large map.
uniform mat4 viewProjection;

float heightOf(ivec2 at) {
  at = clamp(at, ivec2(0), ivec2(lastSample));
  // A map has at most three pages each way, and comparing is cheaper than dividing.
  ivec2 page = ivec2(greaterThanEqual(at, pageSize)) + ivec2(greaterThanEqual(at, 2 * pageSize));
  return texelFetch(heightPages, ivec3(at - page * pageSize, page.y * pagesAcross + page.x), 0).r;
}

float overviewHeight(vec2 place) {
  ivec2 at = ivec2(floor(place));
  vec2 share = fract(place);
  float north = mix(heightOf(at), heightOf(at + ivec2(1, 0)), share.x);
  return mix(north, mix(heightOf(at + ivec2(0, 1)), heightOf(at + 1), share.x), share.y);
}
${closeupHeights}
bool isOnMap(vec2 place) {
  return place == clamp(place, vec2(0.0), lastSample);
}

#ifdef GLOBE
// The radius, the height that lies on it, and how much heights are shrunk.
uniform vec3 globe;

// East, up and south.
mat3 axes(vec2 place) {
  vec2 angle = (place / lastSample - 0.5) * vec2(6.2831853, -3.1415927);
  vec2 sines = sin(angle);
  vec2 cosines = cos(angle);
  vec3 east = vec3(cosines.x, 0.0, -sines.x);
  vec3 up = vec3(cosines.y * sines.x, sines.y, cosines.y * cosines.x);
  return mat3(east, up, cross(east, up));
}

vec3 fromEye(vec2 place, float height) {
  return axes(place)[1] * (globe.x + (height - globe.y) * globe.z) - eye;
}
#else
mat3 axes(vec2 place) {
  return mat3(1.0);
}

vec3 fromEye(vec2 place, float height) {
  return vec3(place.x * cellSize, height, place.y * cellSize) - eye;
}
#endif
`;

/** The rise for each metre east and south, from the full heights. */
export const gradient = /* glsl */ `
// The slopes at the four samples around the pixel, blended. From afar the samples are taken farther apart.
vec2 gradient(vec2 place, float footprint) {
#ifdef CLOSEUPS
  vec2 reach = vec2(max(cellOf(sharpnessAt(place, ${DIRECTORY.heights})), 0.5 * footprint), 0.0);
  vec2 ahead = vec2(heightBetween(place + reach), heightBetween(place + reach.yx));
  return (ahead - vec2(heightBetween(place - reach), heightBetween(place - reach.yx))) / (2.0 * reach.x * cellSize);
#else
  float spacing = max(1.0, floor(0.5 * footprint));
  ivec2 at = ivec2(floor(place / spacing) * spacing);
  ivec2 east = ivec2(spacing, 0);
  ivec2 south = east.yx;
  vec2 share = fract(place / spacing);
  vec4 inner = vec4(heightOf(at), heightOf(at + east), heightOf(at + south), heightOf(at + east + south));
  vec4 across = vec4(inner.y - heightOf(at - east), heightOf(at + 2 * east) - inner.x,
    inner.w - heightOf(at + south - east), heightOf(at + south + 2 * east) - inner.z);
  vec4 down = vec4(inner.z - heightOf(at - south), inner.w - heightOf(at + east - south),
    heightOf(at + 2 * south) - inner.x, heightOf(at + east + 2 * south) - inner.y);
  vec4 weights = vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4(vec2(1.0 - share.y), vec2(share.y));
  return vec2(dot(across, weights), dot(down, weights)) / (2.0 * spacing * cellSize);
#endif
}
`;

/** Goes after `heights`. */
export const colorMap = /* glsl */ `
// Its alpha is below a half in a hole.
uniform sampler2D colors;
uniform float colorStride;

vec2 onColorMap(vec2 place) {
  return (place / colorStride + 0.5) / vec2(textureSize(colors, 0));
}
${closeupTexels}
// A macro, as a vertex shader has no derivatives.
#define colorAt(place) colorWithin(texture(colors, onColorMap(place)), place, sqrt(length(dFdx(place)) * length(dFdy(place))))

vec4 colorWithin(vec4 overview, vec2 place, float footprint) {
  lookCloser(place, footprint);
  return closerColor(overview);
}
`;

/** Goes after `land`. */
export const grain = /* glsl */ `
// A relief's slope and height, and a smooth noise, each about zero.
struct Grain { vec3 slope; float height, noise; };

vec4 signed(sampler2D pattern, vec2 at) {
  return texture(pattern, at) * 2.0 - 1.004;
}

// How far a surface faces along each axis. They sum to one.
vec3 facingOf(vec3 normal) {
  vec3 facing = normal * normal * normal * normal;
  return facing / (facing.x + facing.y + facing.z);
}

// Projected along all three axes, so that nothing stretches on a cliff.
Grain solid(vec3 at, vec3 facing) {
  vec4 x = signed(crags, at.zy) * facing.x;
  vec4 y = signed(crags, at.xz) * facing.y;
  vec4 z = signed(crags, at.xy + 0.5) * facing.z;
  return Grain(vec3(y.x + z.x, x.y + z.y, x.x + y.y), x.z + y.z + z.z, x.w + y.w + z.w);
}
`;

/** Some GPUs' own `sin` gives bands, or zero, far from the origin. */
export const sine = /* glsl */ `
float sine(float angle) {
  return sin(6.2831853 * (fract(angle / 6.2831853 + 0.5) - 0.5));
}
`;

/** Those of fine detail, which textures.ts makes. */
export const patterns = /* glsl */ `
uniform sampler2D crags, lumps;
`;

/** All that is known of the land before any light falls on it. */
export const land = /* glsl */ `${heights}${colorMap}${sine}${patterns}
uniform sampler2D reliefs;
uniform float reliefStride;

vec2 onReliefMap(vec2 place) {
  return (place / reliefStride + 0.5) / vec2(textureSize(reliefs, 0));
}

vec3 normalOf(vec4 relief) {
  vec2 lean = (relief.xy * 255.0 - 128.0) / 127.0;
  return vec3(lean.x, sqrt(max(0.002, 1.0 - dot(lean, lean))), lean.y);
}

// Close to sRGB, at a fraction of its cost.
vec3 linear(vec3 color) {
  return color * color * (0.7 + 0.3 * color);
}
`;

/** The waves of seas, lakes and rivers. Goes after `land`. */
export const ripples = /* glsl */ `
uniform vec3 shallowColor, deepColor;

vec3 ripples(vec2 metres) {
  vec2 lean = (texture(crags, mat2(0.8, 1.5, -0.6, 2.0) * metres / (0.2 * extent)).xy - 0.502) * 0.16;
#ifdef RICH
  lean += (texture(crags, mat2(0.9, -0.8, 0.4, 1.8) * metres / 83.0).xy - 0.502) * 0.14;
  lean += (texture(crags, metres / vec2(9.0, 5.0)).xy - 0.502) * 0.12;
#endif
  return normalize(vec3(lean.x, 1.0, lean.y));
}
`;

export const random = /* glsl */ `
// Three numbers from 0 to 1, for each pair of whole ones.
vec3 random(ivec2 at) {
  uvec3 bits = (uint(at.x) * 0x9e3779b1u ^ uint(at.y) * 0x85ebca77u) + uvec3(1u, 0x68e31da4u, 0xb5297a4du);
  bits = (bits ^ bits >> 15u) * 0x2c1b3c6du;
  return vec3((bits ^ bits >> 13u) * 0x297a2d39u >> 8u) / 16777216.0;
}
`;

/** One triangle over the whole target. */
export const screen = /* glsl */ `
out vec2 share;

void main() {
  share = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(share * 2.0 - 1.0, 1.0, 1.0);
}
`;

/** What tools lay over the finished colors. */
export const overlays = /* glsl */ `
uniform sampler2D tint, trace;
uniform float traceOpacity, gridSpacing;

// 1 on the whole numbers and 0 between, in lines so many pixels wide that fade where they crowd.
float lines(float value, float width) {
  float pixel = max(length(vec2(dFdx(value), dFdy(value))), 1e-9);
  float line = clamp(0.5 + 0.5 * width - abs(fract(value + 0.5) - 0.5) / pixel, 0.0, 1.0);
  return line * (1.0 - smoothstep(0.22, 0.7, pixel));
}

vec3 overlaid(vec3 color, vec2 place) {
#ifdef OVERLAID
  vec2 size = vec2(textureSize(tint, 0));
  vec2 grid = place * cellSize / max(gridSpacing, 1e-9);
  vec4 tinted = texture(tint, (place / lastSample * (size - 1.0) + 0.5) / size);
  vec4 traced = texture(trace, place / lastSample);
  color = mix(color, traced.rgb, traced.a * traceOpacity) * (1.0 - tinted.a) + tinted.rgb;
  float line = gridSpacing > 0.0 ? max(lines(grid.x, 1.0), lines(grid.y, 1.0)) : 0.0;
  color = mix(color, vec3(color.g > 0.65 ? 0.0 : 1.0), 0.4 * line);
#endif
  return color;
}
`;

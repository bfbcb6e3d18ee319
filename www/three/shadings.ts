// The studio's surfaces, as three.js's standard material takes them. A world's are `CHUNK`s.

import { heights, land, random, ripples } from "../view/shaders/common.js";
import { VANISHED } from "../view/shaders/objects.js";
import { morphing, PATCH_QUADS } from "../view/shaders/patch.js";
import { roadCorner, roadSurface } from "../view/shaders/road-surface.js";
import { surface } from "../view/shaders/surface.js";
import { waterSurface } from "../view/shaders/water-surface.js";
import type { Shading } from "./finish.js";

/** The patches in each row of the texture that places them. */
export const PATCHES_A_ROW = 1024;
/** A chunk's samples each way. Its vertices have one more all round, for a skirt. */
export const CHUNK_SIZE = 129;
/** In cells. A skirt hides the cracks beside a chunk of another level. */
export const SKIRT = 6;
/** The level of water where there is none. */
export const DRY = -1e30;
/** A road on the ground is drawn this share of the way nearer, or coarse ground would cover it. */
const ROAD_LIFT = 0.006;

const fragmentHead = /* glsl */ `${land}${ripples}
uniform mat3 normalMatrix;
uniform float focalLength;
// Where a chunk lies among the patterns.
uniform vec3 patternOrigin;
in vec3 point;
`;

/** Gives a chunk's vertex its sample. A skirt's lie outside the chunk, and have the border's. */
const chunkVertex = /* glsl */ `
  ivec2 outer = ivec2(gl_VertexID % ${CHUNK_SIZE + 2}, gl_VertexID / ${CHUNK_SIZE + 2}) - 1;
  ivec2 at = clamp(outer, 0, ${CHUNK_SIZE - 1});
`;

export const ground: Shading = {
  name: "ground",
  vertexHead: /* glsl */ `${heights}
uniform sampler2D placements;
vec4 placement;
${morphing}
out vec3 point;
`,
  vertex: /* glsl */ `
#ifdef CHUNK
  ${chunkVertex}
  vec3 vertex = vec3(at, heightOf(at));
#ifndef SHADOW
  // A skirt's shadow would draw a line along the border.
  if (at != outer) vertex.z -= ${SKIRT}.0 * cellSize;
#endif
#else
  placement = texelFetch(placements, ivec2(gl_InstanceID % ${PATCHES_A_ROW}, gl_InstanceID / ${PATCHES_A_ROW}), 0);
  vec3 vertex = patchVertex(vec2(gl_VertexID % ${PATCH_QUADS + 1}, gl_VertexID / ${PATCH_QUADS + 1}));
#endif
  transformed = point = vec3(vertex.x * cellSize, vertex.z, vertex.y * cellSize);
`,
  fragmentHead: fragmentHead + surface,
  fragment: /* glsl */ `
  Surface ground = surfaceAt(point.xz / cellSize, point + patternOrigin, focalLength / distance(point, eye));
  diffuseColor.rgb *= ground.albedo * (1.0 - 0.3 * ground.water);
  normal = normalize(normalMatrix * mix(ground.normal, ground.wave, ground.water));
  roughnessFactor *= ground.roughness;
#ifdef HOLES
  float solidity = colorAt(point.xz / cellSize).a;
#endif
`,
  surroundings: /* glsl */ `
  irradiance *= ground.skyShare;
`,
  gaps: /* glsl */ `
#ifdef HOLES
  if (solidity < 0.5) discard;
#endif
`,
  shadowGaps: /* glsl */ `
#ifdef HOLES
  if (colorAt(point.xz / cellSize).a < 0.5) discard;
#endif
`,
};

/** Level sheets over the sea and the theme's lakes, or `INLAND` the triangles of rivers and lakes that have been laid. */
export const water: Shading = {
  name: "water",
  vertexHead: /* glsl */ `${heights}
out vec3 point;
#if defined(INLAND)
in float foam;
in vec4 motion;
out vec3 rush;
out float across;
#elif defined(CHUNK)
out float wetness;

float levelOf(ivec2 at) {
  return texelFetch(heightPages, ivec3(clamp(at, 0, ${CHUNK_SIZE - 1}), 1), 0).r;
}

// Water goes on for one sample into its banks, which cut its outline.
float bankLevel(ivec2 at) {
  float lowest = ${-DRY};
  for (int index = 0; index < 9; index++) {
    float level = levelOf(at + ivec2(index % 3, index / 3) - 1);
    if (level > ${DRY / 2}) lowest = min(lowest, level);
  }
  return lowest < ${-DRY / 2} ? lowest : heightOf(at);
}
#endif
`,
  vertex: /* glsl */ `
#if defined(INLAND)
  rush = vec3(motion.xy, foam);
  across = motion.z - 0.5;
#elif defined(CHUNK)
  ${chunkVertex}
  wetness = float(levelOf(at) > ${DRY / 2});
  transformed = vec3(float(at.x) * cellSize, wetness > 0.0 ? levelOf(at) : bankLevel(at), float(at.y) * cellSize);
#endif
  point = transformed;
`,
  fragmentHead: /* glsl */ `${fragmentHead}${waterSurface}
#ifdef CHUNK
in float wetness;
#endif
`,
  fragment: /* glsl */ `
  vec2 place = point.xz / cellSize;
#if defined(INLAND) || defined(CHUNK)
  float level = point.y;
#else
  float level = levelAt(place);
#endif
  Water water = waterAt(place, vec3(point.x, level, point.z) + patternOrigin, normalize(eye - point), distance(point, eye));
  diffuseColor *= vec4(mix(water.albedo, FOAM, water.foam), water.opacity);
  normal = normalize(normalMatrix * water.normal);
  roughnessFactor = mix(roughnessFactor, 1.0, water.foam);
`,
  // With no environment to mirror, it mirrors a sky as bright as the light from all around.
  surroundings: /* glsl */ `
#ifndef USE_ENVMAP
  radiance += irradiance * RECIPROCAL_PI;
#endif
`,
  gaps: /* glsl */ `
#if defined(CHUNK)
  if (wetness <= 0.0) discard;
#elif !defined(INLAND)
  if (isOtherSheet(point.y, level)) discard;
#endif
  if (water.depth <= 0.0) discard;
`,
};

export const roads: Shading = {
  name: "roads",
  vertexHead: /* glsl */ `${heights}${roadCorner}
uniform float focalLength;
in float finish;
in vec4 facing;
out vec3 point, outward;
out vec2 paving;
`,
  vertex: /* glsl */ `
  bool isOnGround = finish > 2.5;
  transformed = point = isOnGround ? draped(position, facing.xyz, focalLength) : position;
  outward = isOnGround ? vec3(0.0, 1.0, 0.0) : facing.xyz;
  paving = vec2(finish, 2.0 * facing.w - 1.0);
`,
  projected: /* glsl */ `
  if (isOnGround) gl_Position = projectionMatrix * modelViewMatrix * vec4(mix(point, eye, ${ROAD_LIFT}), 1.0);
`,
  fragmentHead: /* glsl */ `${fragmentHead}${roadSurface}
in vec3 outward;
in vec2 paving;
`,
  fragment: /* glsl */ `
  Road road = roadAt(point, outward, paving.x, paving.y);
  diffuseColor *= vec4(road.albedo, road.opacity);
  normal = normalize(normalMatrix * outward);
`,
  surroundings: /* glsl */ `
  irradiance *= road.daylight;
`,
  gaps: /* glsl */ `
  if (road.opacity <= 0.0 || !isOnMap(point.xz / cellSize)) discard;
`,
  shadowGaps: /* glsl */ `
  if (paving.x > 2.5 || !isOnMap(point.xz / cellSize)) discard;
`,
};

/** They shrink away where they are too small to make out, or where room for them runs out. */
export const objects: Shading = {
  name: "objects",
  vertexHead: /* glsl */ `${random}
// Those of the camera that they are placed for.
uniform vec3 placedFor;
uniform vec2 fading;
// The distance at which the tallest is as small as any is drawn.
uniform float vanishing;
out vec3 tone;
`,
  vertex: /* glsl */ `
  vec3 foot = instanceMatrix[3].xyz;
  transformed *= smoothstep(${VANISHED}, 1.0, vanishing / distance(foot, placedFor));
  transformed *= 1.0 - smoothstep(fading.x, fading.y, distance(foot.xz, placedFor.xz));
  vec3 own = random(floatBitsToInt(foot.xz));
  tone = 0.72 + 0.56 * own.x + vec3(0.2, 0.05, -0.15) * (own.y - 0.5);
`,
  fragmentHead: /* glsl */ `
uniform float variety;
in vec3 tone;
`,
  fragment: /* glsl */ `
  diffuseColor.rgb *= mix(vec3(1.0), tone, variety);
`,
};

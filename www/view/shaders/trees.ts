// A tree is a trunk and clumps of leaves that face the eye: one clump from afar, and ever more and smaller ones nearer.

import { air } from "./air.js";
import { overlays, random } from "./common.js";
import { objects } from "./objects.js";

/** A tree this many pixels high has one clump, and from there the count grows with its height to the power of 1.5. */
export const ONE_CLUMP_PIXELS = 6;

export const vertex = /* glsl */ `${air}${random}${objects}
uniform float clumpScale;
uniform vec3 foliage[2];
out vec2 corner, pattern, place;
out vec3 offset, outward, albedo;
// The share of sun and sky, how far the clump narrows to a tip, and how ragged it is; negative for a trunk.
out vec4 look;

// A crown's radius and half its height, as shares of the height of a broadleaf, a conifer and a shrub.
const vec2 CROWNS[3] = vec2[3](vec2(0.38, 0.42), vec2(0.21, 0.46), vec2(0.75, 0.66));

void main() {
  int quad = gl_VertexID >> 2;
  int member = quad / quadsEach;
  // The trunk comes second, as a tree of one quad has none.
  int part = quad - member * quadsEach;
  float index = float(max(0, part - 1));
  Object tree = objectOf(member);
  float height = tree.height;
  float kind = tree.kind;
  vec3 own = random(floatBitsToInt(tree.metres));
  float clumps = clamp(pow(tree.pixels * clumpScale, 1.5), 1.0, float(max(1, quadsEach - 1)));
  float single = inversesqrt(clumps);
  if (index >= clumps || height == 0.0) {
    gl_Position = NOWHERE;
    return;
  }

  // Any first few of this sequence are spread evenly.
  vec3 spot = fract(own.zxy + index * vec3(0.8191725, 0.6710436, 0.5497005));
  float angle = 6.2831853 * spot.x + tree.turn;
  float isConifer = float(kind == 1.0);
  vec2 around = vec2(cos(angle), sin(angle));
  vec2 crown = height * CROWNS[int(kind)] * vec2(0.85 + 0.3 * own.x, 1.0);
  float rise = 2.0 * spot.y - 1.0;
  float girth = sqrt(1.0 - rise * rise);
  float depth = 0.45 + 0.55 * sqrt(spot.z);
  float size = 1.0;
  if (kind == 1.0) {
    girth = pow(spot.y, 0.62);
    // Boughs come in whorls, and droop.
    rise = 1.0 - 2.0 * (girth + 0.012 * sine(girth * 75.0) + 0.07 * girth * depth * depth);
    size = 0.42 + 0.75 * girth;
  } else {
    depth *= 0.88 + 0.2 * sin(3.0 * angle + 9.0 * own.y + 3.0 * rise) * sin(5.0 * rise + 2.0 * angle + 7.0 * own.x);
    rise *= depth;
  }
  vec3 within = vec3(around * girth * depth, rise).xzy * (1.0 - single);
  vec3 center = vec3(0.0, height - crown.y, 0.0) + within * crown.xyx;
  mat3 facing = facingFrom(tree.foot + center);
  vec3 right = facing[0], up = facing[1], back = facing[2];
  float side = 1.0 - back.y * back.y;
  float tall = mix(1.0, crown.y / crown.x, side * sqrt(single));
  vec2 halves = crown.x * 1.12 * pow(single, 0.64) * mix(size, 1.0, single) * vec2(1.0, tall) * min(1.0, clumps - index);
  corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0;
  // A conifer's sprays are flat, and slope away from its trunk.
  float bough = isConifer * (1.0 - sqrt(single)) * side;
  float droop = -0.55 * bough * dot(around, right.xz);
  vec3 reach = center + (right + up * droop) * corner.x * halves.x * (1.0 + 0.35 * bough) + up * corner.y * halves.y * (1.0 - 0.4 * bough);
  pattern = spot.xz * 9.0 + corner * mix(vec2(0.09), vec2(0.2, 0.045), isConifer) * (1.0 - 0.65 * sqrt(single));
  vec3 rounded = right * corner.x + up * corner.y + back * 0.6;
  outward = rounded * (0.4 + 0.35 * single) + vec3(within.x, mix(within.y, 0.35, isConifer), within.z) * 1.3 + vec3(0.0, 0.3, 0.0);
  place = tree.metres / cellSize;
  // Inner and lower leaves lie in the shade of the rest, and of the neighbors.
  float open = clamp(reach.y / height, 0.0, 1.0);
  float outer = mix(depth * depth, 0.9, single);
  look = vec4(openness(place) * vec2(smoothstep(0.05, 0.75, open * 0.8 + outer * 0.45 - 0.15), (0.4 + 0.7 * open) * (0.5 + 0.6 * outer)),
    isConifer * side * sqrt(single), smoothstep(2.0, 10.0, tree.pixels) * (1.0 - 0.45 * single));
  float tone = own.y * own.y * 0.8 + 1.3 * (textureLod(crags, tree.metres / 2300.0, 2.0).w - 0.5) + 0.25 * (spot.z - 0.5) * (1.0 - single);
  albedo = linear(mix(foliage[0], foliage[1], clamp(mix(tone + 0.25, tone * 0.6, isConifer), 0.0, 1.2))) * mix(0.45 + 0.7 * outer, 1.0, single);
  // A quad still faces the eye, so only its center turns with the tree, and the rest is sheared.
  reach += leaned(center, tree.up) - center + (tree.up - vec3(0.0, 1.0, 0.0)) * (reach.y - center.y);
  if (part == 1) {
    float top = corner.y * 0.5 + 0.5;
    reach = right * corner.x * height * mix(0.016, 0.003, top) * smoothstep(1.0, 5.0, clumps) + tree.up * height * mix(-0.07, 0.8, top);
    outward = right * corner.x + vec3(back.x, 0.0, back.z) * 0.7;
    pattern = vec2(corner.x * 0.08, top * 0.9) + own.xy;
    albedo = vec3(0.1, 0.075, 0.055);
    look = vec4(openness(place) * vec2(0.4, 0.7), 0.0, -1.0);
  }
  offset = tree.foot + reach;
  gl_Position = projected(tree, reach);
}
`;

export const fragment = /* glsl */ `${air}${overlays}
in vec2 corner, pattern, place;
in vec3 offset, outward, albedo;
in vec4 look;
out vec4 pixel;

void main() {
  vec4 leaves = texture(lumps, pattern) * 2.0 - 1.0;
#ifdef WALK
  // Within reach, each spray is of smaller leaves.
  leaves += (texture(lumps, pattern * 3.7) * 2.0 - 1.0) * vec4(0.8, 0.8, 0.9, 0.0);
#endif
  float outline = mix(length(corner), max(abs(corner.x) / max(0.55 - 0.5 * corner.y, 0.01), -corner.y), look.z);
  float ragged = max(look.w, 0.0);
  bool isGap = outline > 1.0 - ragged * (0.36 - min(leaves.z, 0.36)) || leaves.z * ragged < -0.42;
#ifdef SHADOW
  pixel = vec4(1.0);
#else
  vec3 normal = normalize(outward + leaves.xwy * 1.1 * abs(look.w));
  vec3 toEye = normalize(-offset);
  vec3 color = albedo * (1.0 + 0.8 * leaves.z * abs(look.w));
  // Some sunlight passes through leaves.
  vec3 radiance = lit(color, normal, sun, max(look.xy, 0.0)) + color * vec3(1.0, 1.1, 0.5) * sunColor * max(look.x, 0.0) * 0.13;
  pixel = vec4(overlaid(seenThroughAir(radiance, offset, toEye), place), 1.0);
#endif
  // Last, as the pixels beside a discarded one have no derivatives on some GPUs.
  if (look.w >= 0.0 && isGap) discard;
}
`;

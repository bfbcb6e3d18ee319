// Boulders and stand-ins. Each is a cube of quads, which a boulder's own random planes cut to shape.

import { air } from "./air.js";
import { grain, overlays, random } from "./common.js";
import { objects } from "./objects.js";

export const vertex = /* glsl */ `${air}${random}${objects}
uniform bool isBox;
uniform vec3 rockColor;
// With an alpha of zero, boulders are of the map's rock.
uniform vec4 ownColor;
out vec2 place, seen;
out vec3 offset, outward, albedo, onCube, pattern;
// As a share of its height.
out float aboveGround;

const int PLANES = 12;
// Half the width, height and length, as shares of the height. A box goes on below the ground, for slopes.
const vec3 BOX = vec3(0.3, 0.7, 0.5);

// From -1 to 1 each way.
vec3 cubePoint(int face, vec2 within) {
  vec3 point = vec3(within, 1.0) * (face > 2 ? -1.0 : 1.0);
  if (face % 3 == 1) return point.yzx;
  return face % 3 == 2 ? point.zxy : point;
}

// Where a ray from the center leaves the planes. A high power of its distance to each rounds their edges.
vec3 boulderPoint(vec3 direction, ivec2 seed, out vec3 normal) {
  float sum = 0.03;
  normal = 0.03 * direction;
  for (int plane = 0; plane < PLANES; plane++) {
    vec3 own = random(seed + ivec2(plane, 0));
    float rise = 1.0 - 2.0 * (float(plane) + own.x) / float(PLANES);
    float angle = 2.39996 * float(plane) + 1.9 * own.y;
    vec3 facet = vec3(vec2(cos(angle), sin(angle)) * sqrt(1.0 - rise * rise), rise).xzy / (0.56 + 0.36 * own.z);
    float power = pow(max(dot(direction, facet), 0.1), 29.0);
    sum += power * max(dot(direction, facet), 0.0);
    normal += power * facet;
  }
  return direction * pow(sum, -1.0 / 30.0);
}

void main() {
  int quad = gl_VertexID >> 2;
  int member = quad / quadsEach;
  int part = quad - member * quadsEach;
  Object object = objectOf(member);
  if (object.height == 0.0) {
    gl_Position = NOWHERE;
    return;
  }
  ivec2 seed = floatBitsToInt(object.metres);
  vec3 own = random(seed - 1);
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
  vec3 ground = groundNormalAt(object);
  vec3 reach;
  if (quadsEach == 1) {
    mat3 facing = facingFrom(object.foot);
    corner = corner * 2.0 - 1.0;
    reach = facing * vec3(corner * vec2(isBox ? 0.42 : 0.58, 0.48), 0.5) + 0.45 * object.up;
    outward = facing * vec3(corner * 1.2, 0.6) + 0.3 * object.up;
    onCube = vec3(0.0);
  } else {
    int across = int(sqrt(float(quadsEach / 6)) + 0.5);
    int face = part / (across * across);
    onCube = cubePoint(face, (vec2(part % across, part / across % across) + corner) / float(across) * 2.0 - 1.0);
    if (isBox) {
      reach = onCube * BOX + vec3(0.0, 1.0 - BOX.y, 0.0);
      outward = cubePoint(face, vec2(0.0));
    } else {
      vec3 stretch = vec3(0.75 + 0.3 * own.x, 0.82 + 0.16 * own.z, 0.9 + 0.5 * own.y);
      reach = boulderPoint(normalize(tan(onCube * 0.7854)), seed, outward) * stretch + vec3(0.0, 0.17, 0.0);
      outward = normalize(outward / stretch);
    }
    mat2 turning = mat2(cos(object.turn), sin(object.turn), -sin(object.turn), cos(object.turn));
    reach = leaned(vec3(turning * reach.xz, reach.y).xzy, object.up);
    outward = leaned(vec3(turning * outward.xz, outward.y).xzy, object.up);
  }
  place = object.metres / cellSize;
  offset = object.foot + reach * object.height;
  pattern = reach * 0.2 + own * 7.0;
  aboveGround = dot(reach, ground);
  gl_Position = projected(object, reach * object.height);
#ifndef SHADOW
  vec3 stone = mix(rockColor * 1.12, textureLod(colors, onColorMap(place), 0.0).rgb, 0.12);
  albedo = mix(stone, ownColor.rgb, ownColor.a);
  if (!isBox) albedo *= 0.84 + 0.3 * own.z + vec3(0.05, 0.0, -0.06) * (own.x - 0.5);
  // Its own shadow lies beneath it, so the shade of others is looked for a little way toward the sun.
  seen = vec2(exposure(place + normalize(sun.xz + 1e-6) * 1.4 * object.height / cellSize).x, openness(place).y);
  // A speck is there to be found, on any ground and in any light.
  albedo = mix(albedo, sqrt(albedo), 0.75 * object.speck * (1.0 - ownColor.a));
  seen = mix(seen, vec2(1.0), 0.6 * object.speck);
#endif
}
`;

export const fragment = /* glsl */ `${air}${overlays}${grain}
uniform bool isBox;
uniform float graininess;
in vec2 place, seen;
in vec3 offset, outward, albedo, onCube, pattern;
in float aboveGround;
out vec4 pixel;

void main() {
#ifdef SHADOW
  pixel = vec4(1.0);
#else
  vec3 normal = normalize(outward);
  vec3 facing = facingOf(normal);
  Grain broad = solid(pattern, facing);
  Grain fine = solid(pattern * 4.3, facing);
#ifdef WALK
  Grain grit = solid(pattern * 17.0, facing);
  fine = Grain(fine.slope + 0.8 * grit.slope, fine.height + 0.5 * grit.height, fine.noise + grit.noise);
#endif
  vec3 color = albedo;
  // An arrow on a box's lid points to its front, which is marked too.
  float arrow = min(0.55 * (onCube.z + 0.8) - 0.6 * abs(onCube.x), 0.1 + 0.3 * abs(onCube.x) - onCube.z);
  float marked = max(smoothstep(0.0, fwidth(arrow) + 1e-6, arrow) * step(0.999, onCube.y), step(onCube.z, -0.999));
  if (isBox) {
    color = mix(color, color * 0.45 + (color.g < 0.3 ? 0.4 : 0.0), marked);
  } else {
    vec3 bump = (0.6 * broad.slope + 0.4 * fine.slope) * graininess;
    float lichen = smoothstep(0.1, 0.3, broad.noise + 0.6 * fine.noise) * smoothstep(0.0, 0.8, normal.y);
    color *= 1.0 + (0.22 * broad.height + 0.2 * fine.height + 0.16 * fine.noise + lichen * vec3(0.08, 0.1, -0.03)) * graininess;
    normal = normalize(normal - (bump - normal * dot(bump, normal)));
  }
  // Little light reaches in where it meets the ground.
  float open = smoothstep(-0.1, 0.3, aboveGround);
  vec3 radiance = lit(linear(max(color, 0.0)), normal, sun, seen * mix(vec2(0.7, 0.45), vec2(1.0, 1.15), open));
  pixel = vec4(overlaid(seenThroughAir(radiance, offset, normalize(-offset)), place), 1.0);
#endif
}
`;

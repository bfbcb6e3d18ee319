// What plants and solids share: reading an object of a batch, the size that it is shown at, and its shadow.

/** The objects in one instance. */
export const BATCH = 32;
export const BATCHES_A_ROW = 32;
/** Objects shrink away, and are left out at this share of the quality's least size. */
export const VANISHED = 0.6;
/** The height of a speck in CSS pixels. */
const SPECK_PIXELS = 2.4;

/** Goes after `air`. */
export const objects = /* glsl */ `
// The batch's slot in the texture, the number of its objects, and how many of the first are never less than specks.
layout(location = 0) in vec4 placement;
uniform sampler2D objects;
uniform int quadsEach;
uniform float focalLength, leastPixels;
uniform vec2 fading;
uniform vec3 screenRight;

// The height is as it is shown, and zero for one that is not. The foot counts from the eye.
// A speck is an object that is shown larger than it is, from 0 to 1.
struct Object { vec2 metres; vec3 foot, up; float height, pixels, speck, turn, kind; };

Object objectOf(int member) {
  int slot = int(placement.x);
  ivec2 at = ivec2(2 * (slot % ${BATCHES_A_ROW} * ${BATCH} + member), slot / ${BATCHES_A_ROW});
  vec4 first = texelFetch(objects, at, 0);
  vec4 second = texelFetch(objects, at + ivec2(1, 0), 0);
  vec3 foot = first.xzy - eye;
  float pixel = max(length(foot), 1e-3) / focalLength;
  float height = first.w * smoothstep(leastPixels * ${VANISHED}, leastPixels, first.w / pixel);
  if (float(member) < placement.z) height = max(first.w, ${SPECK_PIXELS} * pixel);
  height *= (1.0 - smoothstep(fading.x, fading.y, length(foot.xz))) * float(float(member) < placement.y);
  vec3 up = vec3(second.y, sqrt(max(0.0, 1.0 - dot(second.yz, second.yz))), second.z);
  float speck = smoothstep(1.0, 3.0, height / first.w);
  return Object(first.xy, foot, up, height, first.w / pixel, speck, radians(second.x), second.w);
}

// Turns what stands upright the shortest way to stand along that unit vector.
vec3 leaned(vec3 reach, vec3 up) {
  vec3 axis = vec3(up.z, 0.0, -up.x);
  return reach * up.y + cross(axis, reach) + axis * dot(axis, reach) / (1.0 + up.y);
}

vec3 groundNormalAt(Object object) {
  return normalOf(textureLod(reliefs, onReliefMap(object.metres / cellSize), 0.0));
}

// Right, up and back, for a quad that faces the eye, or the sun if it is to cast a shadow.
mat3 facingFrom(vec3 offset) {
#ifdef SHADOW
  vec3 back = sun;
  vec3 right = normalize(vec3(sun.z, 0.0, -sun.x) + vec3(1e-5, 0.0, 0.0));
#else
  vec3 back = normalize(-offset);
  vec3 right = normalize(screenRight - back * dot(screenRight, back));
#endif
  return mat3(right, cross(back, right), back);
}

// For a point at that reach from its foot.
vec4 projected(Object object, vec3 reach) {
#ifdef SHADOW
  vec3 ground = groundNormalAt(object);
  vec2 metres = object.metres + reach.xz - sun.xz * max(0.0, dot(reach, ground)) / max(dot(sun, ground), 0.2);
  return vec4((metres - shadedSquare.xy) / shadedSquare.z * 2.0 - 1.0, 0.0, 1.0);
#else
  return viewProjection * vec4(object.foot + reach, 1.0);
#endif
}

const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);
`;

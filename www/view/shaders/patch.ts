// Places the vertices of the patches that patches.ts chooses.

export const PATCH_QUADS = 16;
/** The share of its range at which a patch starts to turn into the next coarser one. */
const MORPH_START = 0.75;

/** Goes after a `placement`: the north-west corner, and the samples from one vertex to the next. A wall adds its side. */
export const morphing = /* glsl */ `
// The eye's place, its height above all ground in samples, and how much the distance along the ground counts.
uniform vec4 focus;
// How many of its own quads away a patch gives way to a coarser one.
uniform float range;

vec3 sampled(vec2 index) {
  vec2 place = min(placement.xy + index * placement.z, lastSample);
#if defined(WALK) || defined(CLOSEUPS)
  return vec3(place, heightBetween(place));
#else
  return vec3(place, heightOf(ivec2(place)));
#endif
}

// The place and height of a vertex. With distance, each odd one slides onto an even neighbor (Strugar, 2009).
vec3 patchVertex(vec2 index) {
  vec3 fine = sampled(index);
  float away = length(vec3((fine.xy - focus.xy) * focus.w, focus.z)) / (range * placement.z);
  float morph = clamp((away - ${MORPH_START}) / ${0.99 - MORPH_START}, 0.0, 1.0);
  vec3 coarse = sampled(index - mod(index, 2.0));
  return morph < 1.0 ? fine + (coarse - fine) * morph : coarse;
}
`;

export const patchVertex = /* glsl */ `
layout(location = 0) in vec4 placement;
${morphing}`;

export const vertex = /* glsl */ `${patchVertex}
out vec2 place, lattice;
out vec3 offset;
out float height;

void main() {
  lattice = vec2(gl_VertexID % ${PATCH_QUADS + 1}, gl_VertexID / ${PATCH_QUADS + 1});
  vec3 point = patchVertex(lattice);
  place = point.xy;
  height = point.z;
  offset = fromEye(place, height);
  gl_Position = viewProjection * vec4(offset, 1.0);
}
`;

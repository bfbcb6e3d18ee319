// Reads a large map's closeups, and blends them with each other and with the overview.

/** A tile has one more sample than this each way. */
export const TILE_CELLS = 256;
/** The bytes of a sharpness map count so many to a level. */
export const STEPS_A_LEVEL = 36;
export const MOST_LEVELS = 7;
/** The layers of the directory: how sharp the heights are, how sharp the materials are, and where each tile is held. */
export const DIRECTORY = { heights: 0, materials: 1, slots: 2 };
/** The first pictures of a tile. Those of weights follow. */
const PICTURES = { colors: 0, reliefs: 1, weights: 2 };

/** Part of `heights`. A sharpness counts the levels beneath the overview that can be drawn at a place. */
export const closeupHeights = /* glsl */ `
#ifdef CLOSEUPS
uniform sampler2DArray directory, closeupHeights;
uniform int levelCount, nodesATile;
// The map's own cells in one of the overview's.
uniform float fineness;
uniform vec2 lastOfLevel[${MOST_LEVELS}];

float sharpnessAt(vec2 place, int layer) {
  vec2 node = place * fineness * float(nodesATile) / ${TILE_CELLS}.0;
  vec2 at = (node + 0.5) / vec2(textureSize(directory, 0).xy);
  // A whole number of levels must not round up into one that is not there.
  return max(0.0, textureLod(directory, vec3(at, layer), 0.0).r * ${255 / STEPS_A_LEVEL} - 0.002);
}

// The column and row within the tile that holds a place, and that tile's slot.
vec3 inTile(vec2 place, int sharpness) {
  int level = levelCount - sharpness;
  vec2 at = clamp(place * fineness / float(1 << level), vec2(0.0), lastOfLevel[level]);
  ivec2 tile = min(ivec2(at), ivec2(lastOfLevel[level]) - 1) / ${TILE_CELLS};
  ivec2 entry = (tile * nodesATile << level) + ivec2(level & 3, level >> 2);
  return vec3(at - vec2(tile * ${TILE_CELLS}), round(255.0 * texelFetch(directory, ivec3(entry, ${DIRECTORY.slots}), 0).r));
}

float heightInLevel(vec2 place, int sharpness) {
  if (sharpness == 0) return overviewHeight(place);
  vec3 within = inTile(place, sharpness);
  ivec3 at = min(ivec3(within), ivec3(${TILE_CELLS - 1}, ${TILE_CELLS - 1}, 255));
  vec2 share = within.xy - vec2(at.xy);
  float north = mix(texelFetch(closeupHeights, at, 0).r, texelFetch(closeupHeights, at + ivec3(1, 0, 0), 0).r, share.x);
  float south = mix(texelFetch(closeupHeights, at + ivec3(0, 1, 0), 0).r, texelFetch(closeupHeights, at + ivec3(1, 1, 0), 0).r, share.x);
  return mix(north, south, share.y);
}

// It depends on the place alone, so patches that meet agree on it.
float heightBetween(vec2 place) {
  float sharpness = sharpnessAt(place, ${DIRECTORY.heights});
  int finer = int(ceil(sharpness));
  float height = heightInLevel(place, finer);
  float coarserShare = float(finer) - sharpness;
  return coarserShare < 0.004 ? height : mix(height, heightInLevel(place, finer - 1), coarserShare);
}

// The side of a cell of that sharpness, in the overview's cells.
float cellOf(float sharpness) {
  return mix(1.0, exp2(float(levelCount) - sharpness) / fineness, min(sharpness, 1.0));
}
#else
float heightBetween(vec2 place) {
  return overviewHeight(place);
}
#endif
`;

/** Part of `colorMap`. `lookCloser` chooses the texels that the other functions put in the place of the overview's. */
export const closeupTexels = /* glsl */ `
#ifdef CLOSEUPS
uniform sampler2DArray closeupTexels;

// Places in the tiles of two levels, the finer one's share, and the sharpness that they make.
struct Blend { vec3 finer, coarser; float share, sharpness; };
Blend ofMaterials, ofRelief;

Blend blendAt(vec2 place, float sharpness) {
  int finer = max(1, int(ceil(sharpness)));
  return Blend(inTile(place, finer), inTile(place, max(1, finer - 1)), sharpness - float(finer - 1), sharpness);
}

// Tiles have no mipmaps, so a pixel whose footprint is wide reads a coarser level.
void lookCloser(vec2 place, float footprint) {
  float useful = max(0.0, float(levelCount) - log2(max(footprint * fineness, 1.0)));
  float materials = min(useful, sharpnessAt(place, ${DIRECTORY.materials}));
  float relief = min(useful, sharpnessAt(place, ${DIRECTORY.heights}));
  ofRelief = ofMaterials = blendAt(place, materials);
  if (relief != materials) ofRelief = blendAt(place, relief);
}

vec4 tileTexel(vec3 within, int picture) {
  vec2 texel = within.xy + vec2(picture * ${TILE_CELLS + 1}, 0) + 0.5;
  return textureLod(closeupTexels, vec3(texel / vec2(textureSize(closeupTexels, 0).xy), within.z), 0.0);
}

vec4 blended(vec4 overview, Blend blend, int picture) {
  if (blend.sharpness == 0.0) return overview;
  vec4 coarser = blend.sharpness > 1.0 ? tileTexel(blend.coarser, picture) : overview;
  return mix(coarser, tileTexel(blend.finer, picture), blend.share);
}

#define closerColor(overview) blended(overview, ofMaterials, ${PICTURES.colors})
#define closerRelief(overview) blended(overview, ofRelief, ${PICTURES.reliefs})
#define closerWeights(overview, group) blended(overview, ofMaterials, ${PICTURES.weights} + group)
#else
#define lookCloser(place, footprint)
#define closerColor(overview) overview
#define closerRelief(overview) overview
#define closerWeights(overview, group) overview
#endif
`;

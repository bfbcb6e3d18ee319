// The materials at a place: their weights, in groups of four, the details that they add up to, and their colors.

export const TEXTURE_SIDE = 512;

/** A loop written out, which software rendering runs much faster. */
const eachGroup = (statements: (group: number) => string) => `
  ${statements(0)}
  ${statements(1)}
#ifdef LISTED
  ${statements(2)}
  ${statements(3)}
#endif`;

/** Goes after `land`. Soft details are grass, forest, sand and dirt. Hard ones are rock, scree, snow and water. */
export const materials = /* glsl */ `
#ifdef LISTED
const int GROUPS = 4;
#else
// A theme's two groups are the soft details and the hard ones.
const int GROUPS = 2;
#endif
uniform sampler2DArray weightMaps;
uniform int groupCount;
// These have a column for each material: its mean color, how much that varies, and its detail.
uniform mat4 tones[GROUPS], variances[GROUPS], softDetails[GROUPS], hardDetails[GROUPS];
// 1 for a material whose detail does not tell its edges from another's.
uniform vec4 ownEdges[GROUPS];

// As the map has them, and as they are shown.
vec4 mapped[GROUPS], weights[GROUPS];

vec4 weightsAt(vec2 at, int group) {
#ifdef LISTED
  if (group >= groupCount) return vec4(0.0);
#endif
  return closerWeights(texture(weightMaps, vec3(at, group)), group);
}

void readWeights(vec2 at) {
  ${eachGroup((group) => `weights[${group}] = mapped[${group}] = weightsAt(at, ${group});`)}
}

void sumDetails(out vec4 soft, out vec4 hard) {
#ifdef LISTED
  soft = vec4(0.0);
  hard = vec4(0.0);
  ${eachGroup((group) => `soft += softDetails[${group}] * weights[${group}];`)}
  ${eachGroup((group) => `hard += hardDetails[${group}] * weights[${group}];`)}
#else
  soft = weights[0];
  hard = weights[1];
#endif
}

// Each detail has a lead of its own, and each material with its own edges adds up the noises with other signs.
vec4 leadsOf(int group, vec4 softLead, vec4 hardLead, vec4 noises) {
#ifdef LISTED
  vec4 own = vec4(-1.0, 1.0, -1.0, 1.0) * noises.x + vec4(-1.0, -1.0, 1.0, 1.0) * noises.y;
  own += dot(vec2(group & 1, group >> 1) * 2.0 - 1.0, noises.zw);
  return softLead * softDetails[group] + hardLead * hardDetails[group] + own * ownEdges[group];
#else
  return group == 0 ? softLead : hardLead;
#endif
}

vec4 fourthPower(vec4 values) {
  values *= values;
  return values * values;
}

void sumToOne() {
  vec4 sum = vec4(1e-30);
  ${eachGroup((group) => `sum += weights[${group}];`)}
  float scale = 1.0 / dot(sum, vec4(1.0));
  ${eachGroup((group) => `weights[${group}] *= scale;`)}
}

// Lets the leading material win, by that share. Leads count doublings.
void sharpen(vec4 softLead, vec4 hardLead, vec4 noises, float share, float crispness) {
  ${eachGroup((group) => `weights[${group}] = fourthPower(mapped[${group}] * exp2(leadsOf(${group}, softLead, hardLead, noises)));`)}
  sumToOne();
#ifdef LISTED
  // Between colors as far apart as a list's may be, even that is a blur up close. So it is done over.
  ${eachGroup((group) => `weights[${group}] = mix(weights[${group}], fourthPower(weights[${group}]), crispness);`)}
  sumToOne();
#endif
  ${eachGroup((group) => `weights[${group}] = mix(mapped[${group}], weights[${group}], share);`)}
}

// The map's color is the mix of the mean colors, and something more. That is shared out among the materials by how
// much each varies, so that one's shade does not spill over its edge onto another.
vec3 reweighted(vec3 color) {
  vec4 mean = vec4(0.0), mappedMean = vec4(0.0), owned = vec4(0.0), whole = vec4(1e-12);
  ${eachGroup((group) => `mean += tones[${group}] * weights[${group}];`)}
  ${eachGroup((group) => `mappedMean += tones[${group}] * mapped[${group}];`)}
  ${eachGroup((group) => `owned += variances[${group}] * (weights[${group}] * mapped[${group}]);`)}
  ${eachGroup((group) => `whole += variances[${group}] * (mapped[${group}] * mapped[${group}]);`)}
  return mean.rgb + (color - mappedMean.rgb) * min(owned.rgb / whole.rgb, 2.5);
}
`;

/** Goes after `materials`. */
export const textures = /* glsl */ `
#ifdef TEXTURED
uniform sampler2DArray textures;
// A negative layer is no texture.
uniform vec4 textureLayers[GROUPS], textureSizes[GROUPS];
const mat3 TURNED = mat3(0.8, 0.0, 0.6, 0.0, 1.0, 0.0, -0.6, 0.0, 0.8);

// From the three axes, so that nothing stretches on a cliff. The columns are a point and its steps to the next pixels.
vec3 tiled(float layer, mat3 at, vec3 facing) {
  vec3 sum = vec3(0.0);
  if (facing.x > 0.0) sum += facing.x * textureGrad(textures, vec3(at[0].z, -at[0].y, layer), at[1].zy, at[2].zy).rgb;
  if (facing.y > 0.0) sum += facing.y * textureGrad(textures, vec3(at[0].xz, layer), at[1].xz, at[2].xz).rgb;
  if (facing.z > 0.0) sum += facing.z * textureGrad(textures, vec3(at[0].x, -at[0].y, layer), at[1].xy, at[2].xy).rgb;
  return sum;
}

// Multiplies each material's part of the color by its texture over that texture's mean.
vec3 textured(vec3 color, vec3 position, vec3 facing, vec2 noises) {
  mat3 at = mat3(position, dFdx(position), dFdy(position));
  float pixel = sqrt(length(at[1]) * length(at[2]));
  facing = max(facing * facing / dot(facing, facing) - 0.1, 0.0);
  facing /= facing.x + facing.y + facing.z;
  vec3 plain = vec3(0.0), patterned = vec3(0.0);
  for (int index = 0; index < 4 * min(groupCount, GROUPS); index++) {
    int group = index >> 2, member = index & 3;
    float layer = textureLayers[group][member];
    float size = textureSizes[group][member];
    vec3 part = (tones[group][member].rgb + 0.004) * weights[group][member];
    plain += part;
    if (layer < 0.0 || weights[group][member] < 0.004) continue;
    vec3 mean = textureLod(textures, vec3(0.5, 0.5, layer), ${Math.log2(TEXTURE_SIDE)}.0).rgb;
    // Small tiles would show as a grid. They give way, unevenly, to patches of a larger and fainter copy, and then to the mean.
    float octaves = log2(size / pixel) + 0.8 * noises.x;
    float near = smoothstep(2.4, 5.0, octaves);
    float far = 0.5 * (1.0 - smoothstep(2.6, 4.0, octaves)) * smoothstep(-0.5, 2.5, octaves) * smoothstep(-0.4, 0.3, noises.y);
    vec3 change = vec3(0.0);
    if (near > 0.0) change += near * (tiled(layer, at / size, facing) - mean);
    if (far > 0.0) change += far * (tiled(layer, TURNED * at / (4.3 * size), facing) - mean);
    patterned += part * change / max(mean, 0.02);
  }
  return color * (1.0 + patterned / plain);
}
#endif
`;

// What the ground is like at a pixel, before any light. Its materials and colors come from the engine; this adds finer detail.

import { DIRECTORY } from "./closeup.js";
import { gradient, grain } from "./common.js";
import { materials, textures } from "./materials.js";

/** Goes after `land` and `ripples`. */
export const surface = /* glsl */ `${gradient}${grain}${materials}${textures}
uniform vec3 scrubColor;
uniform vec2 canopyFading;
uniform float strata, graininess, turf;

struct Surface {
  // Linear.
  vec3 albedo;
  // With its fine detail, without that, and as water would have it.
  vec3 normal, upright, wave;
  float roughness;
  // From 0 to 1: the share of water, how far it faces up, and how solid it is, which is below a half in a hole.
  float water, levelness, solidity;
  // How much lighter its rock is than the mean, and how much of the sky its cracks see against level ground.
  float rockShade, skyShare;
};

// The position is in metres, and places the patterns.
Surface surfaceAt(vec2 place, vec3 position, float pixelsAMetre) {
  vec2 across = dFdx(place);
  vec2 down = dFdy(place);
  vec2 wavered = place;
  float footprint = sqrt(length(across) * length(down));
#ifdef CLOSEUPS
  float texel = colorStride * cellOf(sharpnessAt(place, ${DIRECTORY.materials}));
  float finestTexel = 1.0 / fineness;
#else
  float texel = colorStride, finestTexel = colorStride;
#endif
  float nearness = 1.0 - smoothstep(0.1, 0.7, footprint / texel);
#ifdef RICH
  // A wavering look-up hides the map's grid.
  wavered += signed(crags, place / finestTexel / 37.0).zw * 0.22 * nearness * graininess * finestTexel;
#endif
  lookCloser(wavered, footprint);
  vec4 base = closerColor(texture(colors, onColorMap(wavered)));
  vec4 relief = closerRelief(texture(reliefs, onReliefMap(wavered)));
  vec3 color = base.rgb;
  vec3 normal = normalOf(relief);
#ifdef FINE
  vec2 slope = gradient(place, footprint);
  normal = normalize(mix(vec3(-slope.x, 1.0, -slope.y) * inversesqrt(1.0 + dot(slope, slope)), normal, smoothstep(0.4, 1.0, footprint / reliefStride)));
#endif
  vec3 upright = normal;
  // Grass, forest, sand and dirt; then rock, scree, snow and water.
  vec4 soft, hard;
  readWeights(onColorMap(wavered));
  sumDetails(soft, hard);

  vec3 facing = facingOf(normal);
  float span = min(0.13 * extent, 3000.0);
  Grain broad = solid(position / span, facing);
#ifdef CLOSEUPS
  // Crowns that grew with so wide a map would be blots on its sharp ground.
  float canopySpan = max(420.0, 800.0 * cellSize / fineness);
#else
  float canopySpan = max(420.0, 0.1 * extent);
#endif
  vec4 crowns = signed(lumps, position.xz / canopySpan);
  float bed = signed(crags, vec2((position.x + position.z) / (9.0 * span), (position.y + broad.noise * span * 0.006) / (0.7 * span))).w;
  vec3 crag = broad.slope;
  vec3 bump = broad.slope * (0.1 * (soft.x + hard.y) + 0.2 * hard.z);
  // Shades of grass, forest, sand, dirt, rock, scree and snow.
  vec4 softShade = vec4(0.13, 0.1, 0.04, 0.06) * broad.noise;
  vec3 hardShade = vec3(0.22 * broad.height + 0.1 * broad.noise + 0.3 * strata * bed, 0.14 * broad.noise, 0.0);
  float plainShade = 0.025 * broad.noise;
  float coarseShade = hardShade.x;

#ifdef RICH
  Grain middle = solid(position / 71.0, facing);
  Grain fine = solid(position / 8.3 + 0.03 * vec3(middle.noise, middle.height, broad.noise), facing);
  vec4 stones = signed(lumps, position.xz / 13.0);
  vec4 grit = signed(lumps, position.xz / 1.7);
  // Up close, one material ends where the next begins, along a ragged line.
  float ragged = (middle.noise + 0.6 * fine.noise) * graininess;
  float jutting = middle.height + 0.8 * broad.height + 0.5 * fine.height + 0.4 * broad.noise;
  vec4 softLead = vec4(0.0, 0.8, -0.7, 0.4) * ragged;
  vec4 hardLead = vec4(3.2 * jutting, 1.8 * ragged + 1.5 * stones.z, -1.5 * jutting, 0.0) * graininess;
  vec4 noises = vec4(middle.noise, middle.height, middle.slope.xz) + 0.5 * vec4(fine.height, fine.noise, fine.noise, stones.w) + 0.1 * grit.z;
  float crispness = 1.0 - smoothstep(0.02, 0.25, footprint / texel);
  sharpen(softLead, hardLead, 0.7 * noises * graininess, nearness, crispness);
  sumDetails(soft, hard);
  color = reweighted(color);
  float detailed = dot(soft + hard, vec4(1.0));
  plainShade += 0.03 * middle.noise + 0.04 * fine.noise + 0.05 * grit.z;

  crag += 0.9 * middle.slope + 0.9 * fine.slope;
  vec3 rubble = vec3(stones.x + 0.5 * grit.x, 0.0, stones.y + 0.5 * grit.y);
  bump += (middle.slope + fine.slope) * (0.04 + 0.03 * detailed + 0.1 * (soft.x + soft.y + hard.y + hard.z)) + rubble * (0.6 * hard.y + 0.1 * (soft.w + soft.y));
  softShade += vec4(0.13, 0.2, 0.08, 0.1) * middle.noise + vec4(0.15, 0.3, 0.07, 0.13) * fine.noise + vec4(0.2, 0.35, 0.06, 0.12) * grit.z;
  float thinBed = signed(crags, vec2((position.x - position.z) / 900.0, (position.y + middle.noise * 0.5 + broad.noise * 4.0) / 55.0)).w;
  hardShade.x += 0.16 * middle.height + 0.1 * middle.noise + 0.24 * fine.height + 0.13 * fine.noise + 0.2 * strata * thinBed;
  hardShade.y += 0.1 * middle.noise + 0.1 * fine.noise + 0.3 * stones.z + 0.15 * grit.z;
  // Thresholds keep ledges and facets crisp, however near they are.
  float ledge = smoothstep(-0.04, 0.04, thinBed + 0.12 * fine.height) - 0.5;
  float facet = smoothstep(-0.03, 0.03, middle.height + 0.3 * fine.height) - 0.5;
  hardShade.x += (0.1 * strata * ledge + 0.09 * facet - 0.35 * coarseShade) * nearness;
  crag += vec3(0.0, strata * (thinBed + 0.3 * ledge), 0.0) - 0.2 * broad.slope * nearness;
  // Turf has dry patches, and open ground has scrub and loose stones.
  vec4 scrub = signed(lumps, mat2(0.8, 0.6, -0.6, 0.8) * position.xz / 97.0);
  float bushes = smoothstep(0.5, 0.68, scrub.z + 0.5 * scrub.w + 0.25 * (broad.noise + fine.noise + stones.z)) * (soft.x + 0.3 * soft.z * strata);
  float pebbles = smoothstep(0.56, 0.64, max(grit.z, stones.z - 0.12) + 0.35 * fine.noise + 0.3 * middle.noise) * (1.0 - turf * soft.x) * (detailed - hard.z - hard.w);
  color += vec3(0.055, 0.022, 0.018) * (soft.x + soft.y) * (middle.height + 0.5 * fine.height + 0.6 * broad.height) * graininess;
  vec3 bushColor = scrubColor;
#ifdef LISTED
  // A list's grass may be wheat, or the moss of another world, so its scrub is a darker shade of itself.
  bushColor = color * vec3(0.5, 0.58, 0.55);
#endif
  color = mix(color, bushColor * (1.0 + 0.5 * stones.z), 0.6 * bushes * graininess) * (1.0 - 0.3 * pebbles * graininess);
  bump += rubble * (bushes + 2.0 * pebbles);
  // Wind and waves leave ripples on sand.
  float ripple = dot(position.xz, vec2(17.0, 9.0)) + 9.0 * fine.noise + 40.0 * middle.noise + 2.0 * grit.w;
  bump.xz += vec2(0.17, 0.09) * sine(ripple) * soft.z * smoothstep(-0.2, 0.3, middle.height) * (1.0 - smoothstep(0.6, 2.0, fwidth(ripple)));
#endif
#ifdef TEXTURED
  color = textured(color, position, facing, vec2(broad.noise, broad.height));
#endif
  // Where single trees can be made out, they take over from the painted canopy.
  float canopy = 1.0 - smoothstep(canopyFading.x, canopyFading.y, pixelsAMetre);
#ifdef GLOBE
  canopy = 1.0;
#endif
  color += soft.y * (1.0 - canopy) * vec3(0.09, 0.05, 0.02) * graininess;
  softShade.y += 0.45 * crowns.z * canopy;
  color *= 1.0 + (dot(soft, softShade) + dot(hard.xyz, hardShade) + plainShade * (1.0 - dot(soft + hard, vec4(1.0)))) * graininess;
  crag.y += 1.2 * strata * bed;
  bump += crag * 0.95 * hard.x + vec3(crowns.x, 0.0, crowns.y) * 1.1 * soft.y * canopy;
  normal = normalize(normal - (bump - normal * dot(bump, normal)) * graininess);
  vec3 wave = vec3(0.0, 1.0, 0.0);
#ifdef RICH
  wave = ripples(position.xz * 3.0);
#endif
  float roughness = 1.0 - dot(hard, vec4(0.15, 0.05, 0.35, 0.8));
  // Cracks see less of the sky, which gives rock in shadow its form.
  float skyShare = 1.0 + hard.x * graininess * hardShade.x * 0.9;
  return Surface(linear(max(color, 0.0)), normal, upright, wave, roughness, hard.w, facing.y, base.a, hardShade.x, skyShare);
}
`;

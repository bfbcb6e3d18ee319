// The numbers that the shaders take from a list of materials, and from their kind of country.

import type { Findings, Rules } from "../library/index.js";
import type { MaterialTextures } from "./material-textures.js";

type Material = Findings["materials"][number];
type Detail = Material["detail"];

export const MOST_MATERIALS = 16;
const SOFT_DETAILS: Detail[] = ["grass", "forest", "sand", "dirt"];
const HARD_DETAILS: Detail[] = ["rock", "scree", "snow", "water"];
const THEME_DETAILS = [...SOFT_DETAILS, ...HARD_DETAILS].join();
/** How far the engine's shading takes a color from its own, as a share of it. */
const SHADING = { plain: 0.005, other: 0.08 };
/** A road hides this much of the ground beneath it, unless that has a texture of the user's. */
const ROAD_OPACITY = 0.8;

export const rgb = (color: number) => [16, 8, 0].map((shift) => ((color >> shift) & 255) / 255);

/** A list with one material of each detail, in the theme's order, has a shorter shader. */
export function isLikeTheme(materials: Material[]): boolean {
  return materials.map(({ detail }) => detail).join() === THEME_DETAILS;
}

/** Of each channel of its color, from place to place. */
function varianceOf({ color, colors, detail }: Material): number[] {
  const shading = detail === "plain" ? SHADING.plain : SHADING.other;
  return rgb(color).map((mean, channel) => {
    const squares = colors.reduce((sum, own) => sum + ((rgb(own)[channel] ?? 0) - mean) ** 2, 0);
    return squares / colors.length + (shading * Math.max(mean, 0.1)) ** 2;
  });
}

export function materialUniforms(
  { materials, paving, tints }: Pick<Findings, "materials" | "paving" | "tints">,
  country: Rules["country"],
  textures: Pick<MaterialTextures, "texture" | "layerOf">,
) {
  const table = (width: number, row: (material: Material, index: number) => number[]) => {
    const numbers = new Float32Array(width * MOST_MATERIALS);
    for (const [index, material] of materials.entries()) numbers.set(row(material, index), width * index);
    return numbers;
  };
  const firstOf = (wanted: Detail) => materials.findIndex(({ detail }) => detail === wanted);
  const choice = (details: Detail[]) => table(4, ({ detail }) => details.map((own) => Number(own === detail)));
  return {
    groupCount: Math.ceil(materials.length / 4),
    tones: table(4, ({ color }) => rgb(color)),
    variances: table(4, varianceOf),
    softDetails: choice(SOFT_DETAILS),
    hardDetails: choice(HARD_DETAILS),
    ownEdges: table(1, ({ detail }, index) => [Number(detail === "plain" || firstOf(detail) < index)]),
    textures: textures.texture,
    textureLayers: table(1, ({ texture }) => [textures.layerOf(texture)]),
    textureSizes: table(1, ({ textureSize }) => [textureSize]),
    scrubColor: rgb(tints.scrub),
    rockColor: rgb(tints.rock),
    roadColor: [...rgb(tints.road), materials[paving]?.texture ? 0 : ROAD_OPACITY],
    riverColor: rgb(tints.river),
    shallowColor: rgb(country.water[0]),
    deepColor: rgb(country.water[1]),
    strata: country.strata,
    graininess: country.roughness,
    turf: country.turf,
  };
}

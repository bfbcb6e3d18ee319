// What a new material or set of objects can start as.

import type { Mask, Material, Project, Scatter } from "../../../library/index.js";
import { freeName } from "../../common/names.js";
import type { Condition } from "../../controls/mask-tree.js";
import type { Values } from "../../controls/parts.js";
import { sized } from "../../tools/tool.js";
import { Land } from "./land.js";

type Colors = readonly [first: string, second: string];

export interface MaterialStarter extends Pick<Material, "name" | "detail" | "roads"> {
  hint: string;
  colors: Colors;
  mask(land: Land, project: Project): Mask;
}

export interface ScatterStarter extends Pick<Scatter, "name" | "kind" | "scale" | "lean" | "clumping"> {
  hint: string;
  /** As a share of the extent, and the fewest metres. */
  spacing: { share: number; least: number };
  mask(land: Land, project: Project): Mask;
  /** The settings of the Objects brush, for a set that only the brush places. */
  brush?(project: Project): Values;
}

/** Leaves the rivers in sight. */
const NO_RIVER: Mask = { by: "theme", cover: "water", invert: true };

/** Well within the verge, which objects keep off. */
const CURB_METRES = 1;

/** The width of a hedgerow, as a share of a field's side. */
const HEDGEROW = 0.06;
/** Farmland reaches up its neighbors' foothills and down its beaches, but its fields do not. */
const PLOWED: Mask[] = [
  { by: "slope", max: 7, softness: 4 },
  { by: "theme", cover: "sand", invert: true },
];

/** Along the sides of the farmland's own fields. A map with none gets fields on its gentle ground. */
function betweenFields(land: Land, project: Project): Mask {
  const regions = project.regions.filter(({ landscape }) => landscape === "farmland").map(({ id }) => id);
  const own = project.materials
    .map(({ rampMask }) => rampMask as Condition | undefined)
    .find((mask) => mask?.by === "parcels");
  const { seed, size = sized(project, 0.03) } = (own ?? {}) as { seed?: number; size?: number };
  const sides: Mask = { by: "parcels", seed, size, coverage: 1, gap: Math.ceil(HEDGEROW * size), invert: true };
  const ground =
    regions.length > 0 ? [{ by: "region", regions } as Mask, ...PLOWED] : [land.meeting(land.gentlest(0.3))];
  return { all: [...ground, land.patches(0.55, 0.04), sides] };
}

export const MATERIAL_STARTERS: readonly MaterialStarter[] = [
  {
    name: "field",
    hint: "Gentle, low ground",
    colors: ["#d2b95e", "#b3963f"],
    detail: "grass",
    mask: (land) => land.meeting(land.lowest(0.6), land.gentlest(0.3), land.patches(0.45, 0.05), NO_RIVER),
  },
  {
    name: "meadow",
    hint: "Gentle ground",
    colors: ["#7fa646", "#a3b85a"],
    detail: "grass",
    mask: (land) => land.meeting(land.gentlest(0.5), ...land.ashore, land.patches(0.35, 0.09, 0.25), NO_RIVER),
  },
  {
    name: "heath",
    hint: "High ground",
    colors: ["#74505a", "#6a5f42"],
    detail: "grass",
    mask: (land) => land.meeting(land.highest(0.35), land.gentlest(0.8), land.patches(0.4, 0.07, 0.4)),
  },
  {
    name: "gravel",
    hint: "Along the valleys",
    colors: ["#b5b0a6", "#96918a"],
    detail: "scree",
    mask: (land) => land.meeting(land.lowest(0.2), land.patches(0.35, 0.03, 0.3), NO_RIVER),
  },
  {
    name: "cliff",
    hint: "The steepest ground",
    colors: ["#a8795a", "#75503e"],
    detail: "rock",
    mask: (land) => land.meeting(land.steepest(0.1)),
  },
  {
    name: "paving",
    hint: "Roads and pads",
    colors: ["#585b62", "#484a50"],
    detail: "plain",
    roads: true,
    mask(land, project) {
      const beside = (to: "road" | "pad", max: number): Mask => ({ by: "distance", to, max });
      const isBuilt = (to: "road" | "pad") =>
        project.previewMask(beside(to, project.extent)).weights.some((weight) => weight > 0);
      const built = (["road", "pad"] as const).find(isBuilt);
      return built
        ? beside(built, CURB_METRES)
        : land.meeting(land.gentlest(0.1), ...land.ashore, land.patches(0.15, 0.04, 0));
    },
  },
];

export const SCATTER_STARTERS: readonly ScatterStarter[] = [
  {
    name: "trees",
    hint: "Groves of conifers",
    kind: "conifer",
    spacing: { share: 1 / 700, least: 7 },
    scale: [0.5, 1.1],
    lean: 0.05,
    clumping: 0.4,
    mask: (land) => land.meeting(land.lowest(0.7), land.gentlest(0.7), land.patches(0.3, 0.06, 0.3)),
  },
  {
    name: "bushes",
    hint: "In clumps",
    kind: "bush",
    spacing: { share: 1 / 700, least: 4 },
    scale: [0.6, 1.5],
    lean: 0.3,
    clumping: 0.75,
    mask: (land) => land.meeting(land.gentlest(0.6), land.patches(0.25, 0.12, 0.3)),
  },
  {
    name: "hedge",
    hint: "Only where you brush",
    kind: "bush",
    spacing: { share: 1 / 2000, least: 2 },
    scale: [0.7, 1],
    lean: 0,
    clumping: 0,
    mask: () => ({ by: "nowhere" }),
    brush: (project) => ({ radius: sized(project, 1 / 1000, 1), strength: 1, falloff: 0, invert: false }),
  },
  {
    name: "hedgerows",
    hint: "Trees between fields",
    kind: "broadleaf",
    spacing: { share: 1 / 2000, least: 6 },
    scale: [0.35, 0.9],
    lean: 0.05,
    clumping: 0.3,
    mask: betweenFields,
  },
  {
    name: "rocks",
    hint: "Strewn over slopes",
    kind: "rock",
    spacing: { share: 1 / 600, least: 5 },
    scale: [0.5, 3],
    lean: 0.8,
    clumping: 0.6,
    mask: (land) => land.meeting(land.steepest(0.2), land.patches(0.5, 0.1, 0.3)),
  },
  {
    name: "stand-in",
    hint: "For your own props",
    kind: "standIn",
    spacing: { share: 1 / 200, least: 12 },
    scale: [1, 1],
    lean: 0,
    clumping: 0,
    mask: (land) => land.meeting(land.gentlest(0.3)),
  },
];

/** How much darker or lighter a starter is made when another material has its color, the slightest change first. */
const SHADES = [1, 0.85, 1.15, 0.7, 1.3, 0.55, 1.45, 0.4, 1.6, 0.25, 1.9, 2.2];
/** Colors nearer than this, in steps of red, green and blue, are hard to tell apart. */
const LEAST_CONTRAST = 24;

const partsOf = (color: string) => [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));

function shaded(color: string, shade: number): string {
  const parts = partsOf(color).map((part) => Math.min(255, Math.round(shade * part)));
  return `#${parts.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

function contrast(first: string, second: string): number {
  const others = partsOf(second);
  return Math.hypot(...partsOf(first).map((part, index) => part - (others[index] as number)));
}

/** The starter's own, or else the nearest shade of them that no material has. */
export function distinctColors({ colors: [first, second] }: MaterialStarter, { materials }: Project): Colors {
  const isFree = (shade: number) =>
    materials.every(({ color }) => contrast(color, shaded(first, shade)) >= LEAST_CONTRAST);
  const shade = SHADES.find(isFree) ?? 1;
  return [shaded(first, shade), shaded(second, shade)];
}

/** Names that differ only in case count as the same. */
export function freshName(title: string, others: readonly { name: string }[]): string {
  const lowered = others.map(({ name }) => ({ name: name.toLowerCase() }));
  const number = freeName(title.toLowerCase(), lowered).slice(title.toLowerCase().length);
  return title + number;
}

export function newMaterial(starter: MaterialStarter, project: Project): Material {
  const { materials } = project;
  const [color, secondColor] = distinctColors(starter, project);
  const mask = starter.mask(new Land(project, materials.length), project);
  const { detail, roads } = starter;
  return { name: freshName(starter.name, materials), color, secondColor, detail, roads, mask };
}

export function newScatter(starter: ScatterStarter, project: Project): Scatter {
  const { scatters } = project;
  const { kind, scale, lean, clumping } = starter;
  const spacing = Math.max(sized(project, starter.spacing.share, 0), starter.spacing.least);
  const mask = starter.mask(new Land(project, scatters.length), project);
  return { name: freshName(starter.name, scatters), kind, spacing, scale, lean, clumping, mask };
}

// What each rule of a mask is called, and a condition in one line of plain words.

import {
  ArrowDownUp,
  Blend,
  BrickWall,
  ChartSpline,
  CircleOff,
  Compass,
  Droplets,
  type IconNode,
  Image,
  LandPlot,
  Layers2,
  Palette,
  Pentagon,
  Pickaxe,
  Route,
  SwatchBook,
  Tag,
  TreePine,
  TriangleRight,
} from "lucide";
import { type ChannelName, type MaskRule, maskRules } from "../../library/index.js";
import { type Condition, listOf, negationOf } from "./mask-tree.js";

export type RuleName = MaskRule["by"];

type Wording = { title: string; icon: IconNode };

const CHANNELS: Record<ChannelName, Wording> = {
  flow: { title: "Flow", icon: Droplets },
  wear: { title: "Wear", icon: Pickaxe },
  sediment: { title: "Sediment", icon: Layers2 },
  hardness: { title: "Hardness", icon: Pickaxe },
  ice: { title: "Ice", icon: Pickaxe },
  gullies: { title: "Gullies", icon: Pickaxe },
  outcrop: { title: "Bare rock", icon: TriangleRight },
  scree: { title: "Scree", icon: Layers2 },
  alluvium: { title: "Fans", icon: Layers2 },
  sand: { title: "Sand", icon: Layers2 },
  snow: { title: "Snow", icon: Layers2 },
  rain: { title: "Rain", icon: Droplets },
  bank: { title: "Banks", icon: Droplets },
  waterLevel: { title: "Water level", icon: Droplets },
};

export const isChannel = (by: RuleName) => by in CHANNELS;

/** In the order of the menu. */
export const RULES: Record<RuleName, Wording> = {
  height: { title: "Height", icon: ArrowDownUp },
  slope: { title: "Slope", icon: TriangleRight },
  aspect: { title: "Facing", icon: Compass },
  curvature: { title: "Curvature", icon: ChartSpline },
  distance: { title: "Distance", icon: Route },
  outline: { title: "Outline", icon: Pentagon },
  ...CHANNELS,
  region: { title: "Region", icon: LandPlot },
  noise: { title: "Patches", icon: Blend },
  parcels: { title: "Parcels", icon: BrickWall },
  image: { title: "Picture", icon: Image },
  theme: { title: "Theme", icon: Palette },
  material: { title: "Material", icon: SwatchBook },
  woods: { title: "Woods", icon: TreePine },
  mask: { title: "Named mask", icon: Tag },
  nowhere: { title: "Nowhere", icon: CircleOff },
};

const COMPASS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
const FIGURES = 4;

export const ruleOf = ({ by }: Condition) => maskRules.find(({ name }) => name === by);

const figure = (value: unknown) => Number(value).toLocaleString("en", { maximumSignificantDigits: FIGURES });

function range(condition: Condition): string {
  const { min, max } = condition;
  const end = ruleOf(condition)?.parameters.find(({ name }) => name === "min");
  const unit = end?.kind === "number" ? end.unit.replace(/^1\//, "/").replace(/^[a-z]/, " $&") : "";
  if (min === undefined) return max === undefined ? "any" : `up to ${figure(max)}${unit}`;
  return max === undefined ? `over ${figure(min)}${unit}` : `${figure(min)} to ${figure(max)}${unit}`;
}

function compassPoint(degrees: number): string | undefined {
  return COMPASS.at(Math.round((degrees / 360) * COMPASS.length) % COMPASS.length);
}

function ruleInWords(rule: Condition): string {
  const by = rule.by as RuleName;
  const { title } = RULES[by];
  switch (by) {
    case "aspect":
      return `${title}: ${compassPoint(Number(rule.toward))} ± ${figure(rule.within)}°`;
    case "distance":
      return `From ${rule.to === "sea" ? "the" : "a"} ${rule.to}: ${range(rule)}`;
    case "outline":
      return `${title}: ${(rule.points as unknown[]).length} corners`;
    case "noise":
    case "parcels":
      return `${title}: ${Math.round(100 * Number(rule.coverage))}% of the map`;
    case "theme":
      return `The theme's ${rule.cover}`;
    case "mask":
      return `Mask: ${rule.name}`;
    case "material":
      return `${title}: ${rule.name}`;
    case "image":
    case "region":
    case "woods":
    case "nowhere":
      return title;
    default:
      return `${title}: ${range(rule)}`;
  }
}

/** A range with one soft end, from where it is 0 to where it is 1. */
export function fadeInWords(rule: Condition): string | undefined {
  const { min, max, softness } = rule;
  if (!softness || (min === undefined) === (max === undefined)) return undefined;
  const start = min === undefined ? Number(max) + Number(softness) : Number(min) - Number(softness);
  return ruleInWords({ ...rule, min: start, max: min ?? max });
}

/** Leaves out the condition's own Not, which has a button beside it. */
export function inWords(condition: Condition): string {
  const list = listOf(condition);
  if (!list) return ruleInWords(condition);
  const lead = condition.not ? "The opposite of" : { all: "All of", any: "Any of" }[list.joining];
  const titles = list.parts.map((part) => {
    const { subject, isNot } = negationOf(part);
    return (isNot ? "not " : "") + (RULES[subject.by as RuleName]?.title.toLowerCase() ?? "a list");
  });
  return `${lead}: ${titles.join(", ")}`;
}

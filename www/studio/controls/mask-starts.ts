// Fits a mask's rules to the open map: which of them can do anything, what each starts as, and what its sliders span.

import { type Layer, type Mask, maskRules, type Project, randomSeed } from "../../library/index.js";
import type { MaskOwner, Span } from "../state/mask-editing.js";
import { asMask, type Condition } from "./mask-tree.js";
import { isChannel, RULES, type RuleName } from "./mask-words.js";

/** Shares of the ground: what a new rule takes, what lies beyond a slider's end, and the least that is worth a look. */
const SHARES = { start: 1 / 3, tail: 0.005, flowTail: 0.04, visible: 0.02 };
/** A channel is zero on much of the map, so its rule takes at most this share of the rest. */
const MOST_OF_A_CHANNEL = 0.5;
/** As shares of the extent. A scale is also at least two cells. */
const LENGTHS = { slope: 0.005, curvature: 0.01, patches: 0.15, farthest: 0.08 };
/** As a share of a threshold, or for heights of the relief. */
const SOFTNESS = { threshold: 0.3, relief: 0.05 };
const FACING = { toward: 180, within: 50, softness: 20 };
const HALVINGS = 8;
const STEEPEST_DEGREES = 90;

const rounded = (value: number) => Number(value.toPrecision(2));

/** The land that a mask looks at. A project stands for its finished land. */
interface Land {
  previewMask(mask: Mask, options: { coarse: boolean }): { weights: Float32Array };
}

const landOf = (project: Project, { layer }: MaskOwner): Land =>
  layer === undefined ? project : { previewMask: (mask) => project.previewMask(mask, { layer }) };

const weightsOf = (land: Land, mask: Condition, coarse = true) => land.previewMask(asMask(mask), { coarse }).weights;

/** A coarse look could miss a small pad. */
const takesAny = (land: Land, mask: Condition) => weightsOf(land, mask, false).some((weight) => weight > 0);

/** Measures how much of some ground a mask takes. That is the first of `grounds` that there is enough of, or the map. */
export function shareMeter(land: Land, ...grounds: Condition[]): (mask: Condition) => number {
  const sum = (weights: Float32Array) => weights.reduce((total, weight) => total + weight, 0);
  const ground = grounds
    .map((mask) => weightsOf(land, mask))
    .find((weights) => sum(weights) > SHARES.visible * weights.length);
  const whole = ground && sum(ground);
  return (mask) => {
    const weights = weightsOf(land, mask);
    const taken = ground ? weights.reduce((total, weight, at) => total + weight * (ground[at] ?? 0), 0) : sum(weights);
    return taken / (whole ?? weights.length);
  };
}

/** The value at which `isPast` turns true. */
export function search([low, high]: Span, isPast: (value: number) => boolean): number {
  let below = low;
  let above = high;
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (below + above) / 2;
    if (isPast(middle)) above = middle;
    else below = middle;
  }
  return (below + above) / 2;
}

/** As `search`, for a value whose order of magnitude is not known. */
function searchWidely([low, high]: Span, isPast: (value: number) => boolean): number {
  return rounded(Math.exp(search([Math.log(low), Math.log(high)], (power) => isPast(Math.exp(power)))));
}

/** From the least that matters to more than any land has. */
function magnitudesOf({ extent, frame }: Project, by: string | undefined): Span {
  if (by === "slope") return [1, STEEPEST_DEGREES];
  if (by === "curvature") return [0.01 / extent, 1e4 / extent];
  if (by === "hardness" || by === "outcrop") return [0.01, 1];
  if (by === "flow") return [frame.cellSize ** 2, extent ** 2];
  return by === "distance" ? [frame.cellSize, extent] : [1e-7 * extent, extent];
}

/** The lowest and the highest ground. Only those of the finished land are known, so any others are searched for. */
function heightsOf(project: Project, owner: MaskOwner): Span {
  const [low, high] = project.surface?.bounds ?? [0, 0];
  if (owner.layer === undefined) return [low, high];
  const land = landOf(project, owner);
  const isAboveAll = (min: number) => !takesAny(land, { by: "height", min });
  const isAboveAny = (max: number) => takesAny(land, { by: "height", max });
  let margin = Math.max(high - low, project.frame.cellSize) / 2;
  while (!isAboveAll(high + margin) || isAboveAny(low - margin)) margin *= 2;
  const narrowed = (span: Span): Span => {
    const slack = (span[1] - span[0]) / 2 ** HALVINGS;
    return [search(span, isAboveAny) - slack, search(span, isAboveAll) + slack];
  };
  return narrowed([low - margin, high + margin]);
}

function choicesOf(by: RuleName): readonly string[] {
  const choice = maskRules.find(({ name }) => name === by)?.parameters.find(({ kind }) => kind === "choice");
  return choice?.kind === "choice" ? choice.options.map(String) : [];
}

function firstLandmark(project: Project, land: Land): string | undefined {
  return choicesOf("distance").find((to) => takesAny(land, { by: "distance", to, max: project.frame.cellSize }));
}

function hasChannel(project: Project, land: Land, by: RuleName): boolean {
  try {
    return takesAny(land, { by, min: magnitudesOf(project, by)[0] });
  } catch {
    // The engine refuses it to a layer with nothing beneath that leaves it.
    return false;
  }
}

/** The named masks that an owner's mask can refer to. */
export function namesFor({ masks }: Project, owner: MaskOwner): string[] {
  const uses = (condition: Condition | undefined): boolean => {
    if (condition?.by === "mask") return isOwn(String(condition.name));
    return (condition?.all ?? condition?.any ?? (condition?.not ? [condition.not] : [])).some(uses);
  };
  const isOwn = (name: string) =>
    name === owner.maskName || uses(masks.find((mask) => mask.name === name)?.mask as Condition | undefined);
  return masks.map(({ name }) => name).filter((name) => !isOwn(name));
}

/** The rules that are allowed in an owner's mask, and have something to go by. */
export function rulesFor(project: Project, owner: MaskOwner): RuleName[] {
  const land = landOf(project, owner);
  // Level ground may yet be sculpted, but not that beneath the bottom layer.
  const isBottom = ({ id, layers }: Layer): boolean => id === owner.layer || (layers ?? []).slice(0, 1).some(isBottom);
  const hasLand = !project.layers.slice(0, 1).some(isBottom);
  const isOffered = (by: RuleName) => {
    switch (by) {
      case "height":
      case "slope":
      case "aspect":
      case "curvature":
      case "theme":
        return hasLand;
      case "distance":
        return hasLand && firstLandmark(project, land) !== undefined;
      case "material":
      case "woods":
        return owner.seesMaterials === true;
      case "mask":
        return namesFor(project, owner).length > 0;
      case "region":
        return project.regions.some(({ id }) => id !== owner.layer);
      case "nowhere":
        return owner.brush !== undefined;
      default:
        return !isChannel(by) || hasChannel(project, land, by);
    }
  };
  return (Object.keys(RULES) as RuleName[]).filter(isOffered);
}

/** A rule that takes about a third of the dry land that is `undecided`, which is where a list leaves it any say. */
export function startOf(project: Project, owner: MaskOwner, by: RuleName, undecided?: Condition): Condition {
  const { extent, frame, seaLevel } = project;
  const land = landOf(project, owner);
  const dry = { by: "height", min: seaLevel };
  const shareOf = shareMeter(land, ...(undecided ? [{ all: [dry, undecided] }] : []), dry);
  const scaled = (share: number) => ({ by, scale: rounded(Math.max(share * extent, 2 * frame.cellSize)) });
  const magnitudes = magnitudesOf(project, by);
  const ending = (rule: Condition, end: string, value: number) => ({
    ...rule,
    [end]: value,
    softness: rounded(SOFTNESS.threshold * value),
  });
  const upTo = (rule: Condition, span = magnitudes) =>
    searchWidely(span, (max) => shareOf(ending(rule, "max", max)) > SHARES.start);
  const over = (rule: Condition, share: number) =>
    ending(
      rule,
      "min",
      searchWidely(magnitudes, (min) => shareOf(ending(rule, "min", min)) < share),
    );
  const mostTelling = (rules: Condition[]) => {
    const misses = rules.map((rule) => Math.abs(shareOf(rule) - SHARES.start));
    return rules[misses.indexOf(Math.min(...misses))] as Condition;
  };
  switch (by) {
    case "height": {
      const [low, high] = heightsOf(project, owner);
      const softness = rounded(SOFTNESS.relief * (high - Math.max(low, high > seaLevel ? seaLevel : low)));
      const min = search([low, high], (min) => shareOf({ by, min, softness }) < SHARES.start);
      const step = 10 ** Math.floor(Math.log10(softness || 1));
      return { by, min: Number((Math.round(min / step) * step).toPrecision(12)), softness };
    }
    case "slope":
      return ending(scaled(LENGTHS.slope), "max", upTo(scaled(LENGTHS.slope)));
    case "aspect":
      return { ...scaled(LENGTHS.curvature), ...FACING };
    case "curvature":
      return over(scaled(LENGTHS.curvature), SHARES.start);
    case "distance": {
      const rule = { by, to: firstLandmark(project, land) };
      return ending(rule, "max", upTo(rule, [frame.cellSize, Math.max(LENGTHS.farthest * extent, frame.cellSize)]));
    }
    case "noise":
      return { by, seed: randomSeed(), wavelength: rounded(LENGTHS.patches * extent), coverage: 0.4 };
    case "parcels":
      return { by, coverage: 0.4 };
    case "theme":
      return mostTelling(choicesOf(by).map((cover) => ({ by, cover })));
    case "material":
      return mostTelling(project.materials.map(({ name }) => ({ by, name })));
    case "region":
      return { by, regions: project.regions.slice(-1).map(({ id }) => id) };
    case "mask":
      return { by, name: namesFor(project, owner).at(-1) };
    default:
      if (!isChannel(by)) return { by };
      return over({ by }, Math.min(SHARES.start, MOST_OF_A_CHANNEL * shareOf({ by, min: magnitudes[0] })));
  }
}

/** What the land has of the quantity that a rule takes a range of, widened to hold the rule's own ends. */
export function spanOf(project: Project, owner: MaskOwner, rule: Condition): Span | undefined {
  const { by, scale } = rule;
  const declared = maskRules.find(({ name }) => name === by)?.parameters;
  if (!project.surface || by === "distance" || !declared?.some(({ name }) => name === "min")) return undefined;
  const ends = [rule.min, rule.max].filter((end) => typeof end === "number");
  const holding = (...values: number[]): Span => [Math.min(...values, ...ends), Math.max(...values, ...ends)];
  if (by === "height") {
    const [low, high] = heightsOf(project, owner);
    return holding(Math.floor(low), Math.floor(high) + 1);
  }
  const shareOf = shareMeter(landOf(project, owner));
  // Trunk rivers carry so much that a slider long enough for them could not tell the brooks apart.
  const tail = by === "flow" ? SHARES.flowTail : SHARES.tail;
  const most = searchWidely(magnitudesOf(project, by), (min) => shareOf({ by, scale, min }) < tail);
  return holding(by === "curvature" ? -most : 0, most);
}

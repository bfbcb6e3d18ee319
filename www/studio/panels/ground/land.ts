// Finds masks that take a fair part of this map's dry land, so that a new material or set of objects shows at once.

import type { Mask, Project } from "../../../library/index.js";
import { search, shareMeter } from "../../controls/mask-starts.js";
import type { Condition } from "../../controls/mask-tree.js";
import { sized } from "../../tools/tool.js";

type End = "min" | "max";

const STEEPEST_DEGREES = 90;
/** As shares: of the extent, of the slope itself, and of the relief. */
const SLOPE_SCALE = 0.006;
const SLOPE_SOFTNESS = 0.25;
const HEIGHT_SOFTNESS = 0.05;
/** Smaller patches would fall between the samples. */
const LEAST_PATCH_CELLS = 6;
/** The shares of the land between which a mask is noticed, and does not hide all that lies beneath. */
const FAIR = { least: 0.005, most: 0.9 };
/** The share of a material that lies beyond each end of its new gradient. */
const OUTLYING = 0.02;

const rounded = (metres: number) => Number(metres.toPrecision(3));

export class Land {
  readonly #project: Project;
  readonly #seed: number;
  readonly #shareOf: (mask: Mask) => number;
  readonly #hasSea: boolean;
  readonly #low: number;
  readonly #high: number;

  /** Another `seed` gives other patches. */
  constructor(project: Project, seed: number) {
    const { seaLevel } = project;
    const meter = shareMeter(project, { by: "height", min: seaLevel });
    const [low, high] = project.surface?.bounds ?? [0, 0];
    this.#project = project;
    this.#seed = seed;
    this.#shareOf = (mask) => meter(mask as Condition);
    // An open sea has only its bed to go by.
    this.#hasSea = low < seaLevel && seaLevel < high;
    this.#low = this.#hasSea ? seaLevel : low;
    this.#high = high;
  }

  /** `size` is from one patch to the next, as a share of the extent. */
  patches(coverage: number, size: number, softness = 0.1): Mask {
    const wavelength = sized(this.#project, size, LEAST_PATCH_CELLS);
    return { by: "noise", seed: this.#seed, wavelength, coverage, softness };
  }

  /** These four take about that share of the land. */
  gentlest(share: number): Mask {
    return this.#bySlope("max", share);
  }

  steepest(share: number): Mask {
    return this.#bySlope("min", share);
  }

  lowest(share: number): Mask {
    return this.#byHeight("max", share, this.#shore);
  }

  highest(share: number): Mask {
    return this.#byHeight("min", share);
  }

  /** What keeps a mask off the sea's bed, which is nothing on a map with no sea. */
  get ashore(): Mask[] {
    return this.#hasSea ? [{ by: "height", min: this.#shore, softness: this.#softness }] : [];
  }

  /** Runs from 0 on the lowest of a mask's land to 1 on the highest. If it has none, all the land counts. */
  upward(within?: Mask | null): Mask {
    const parts = within && this.#shareOf(within) > 0 ? [within] : [];
    const beneath = (max: number): Mask => ({ all: [...parts, { by: "height", max }] });
    const whole = this.#shareOf(beneath(this.#high));
    const height = (share: number) => rounded(this.#threshold("max", share * whole, beneath, [this.#low, this.#high]));
    const top = height(1 - OUTLYING);
    return { by: "height", min: top, softness: rounded(top - height(OUTLYING)) };
  }

  /** The ground that meets all of these, or all but the first, or else patches: level ground has no cliffs. */
  meeting(first: Mask, ...others: Mask[]): Mask {
    const masks = others.length > 0 ? [{ all: [first, ...others] }, { all: others }] : [first];
    const isFair = (mask: Mask) => {
      const share = this.#shareOf(mask);
      return share >= FAIR.least && share <= FAIR.most;
    };
    return masks.find(isFair) ?? this.patches(0.3, 0.08);
  }

  #bySlope(end: End, share: number): Mask {
    const scale = sized(this.#project, SLOPE_SCALE);
    const rule = (degrees: number): Mask => ({
      by: "slope",
      [end]: degrees,
      softness: SLOPE_SOFTNESS * degrees,
      scale,
    });
    return rule(Math.ceil(this.#threshold(end, share, rule, [0, STEEPEST_DEGREES])));
  }

  get #softness(): number {
    return rounded(HEIGHT_SOFTNESS * (this.#high - this.#low));
  }

  /** The height from which a mask has faded away by the sea's edge, if there is a sea. */
  get #shore(): number | undefined {
    return this.#hasSea ? this.#low + this.#softness : undefined;
  }

  #byHeight(end: End, share: number, min?: number): Mask {
    const least = min ?? this.#low;
    const rule = (height: number): Mask => ({ by: "height", min, [end]: height, softness: this.#softness });
    return rule(Math.max(least, rounded(this.#threshold(end, share, rule, [least, this.#high]))));
  }

  #threshold(end: End, share: number, rule: (value: number) => Mask, span: [number, number]): number {
    return search(span, (value) => {
      const taken = this.#shareOf(rule(value));
      return end === "max" ? taken > share : taken < share;
    });
  }
}

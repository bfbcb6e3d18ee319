// Says what a mask of the theme's means, beside the settings of the look that drive it.

import { html, nothing } from "lit";
import type { Mask } from "../../../library/index.js";
import { type LookParts, lookSettings } from "../../view/look.js";

type Meanings = Record<string, { words: string; settings: string[] }>;

const COVERS: Meanings = {
  forest: { words: "On slopes and in damp hollows, up to the tree line.", settings: ["woodland", "treeLine"] },
  sand: { words: "On dunes and shores, and on a dry country’s flats.", settings: ["rainfall"] },
  rock: {
    words: "On crags and steep ground, and more of it above the tree line.",
    settings: ["rockSlope", "treeLine"],
  },
  scree: { words: "On rubble, river banks, and ground nearly steep enough for rock.", settings: ["rockSlope"] },
  snow: { words: "Where a Snow layer lies, or else above the snow line.", settings: ["snowLine"] },
  water: { words: "In the rivers that erosion has cut.", settings: ["rainfall"] },
};

const RULES: Meanings = {
  woods: { words: "Wherever forest shows, and here and there on grass.", settings: ["treeDensity", "woodland"] },
  nowhere: { words: "Only where you paint it.", settings: [] },
};

/** Nothing, for any other mask. */
export function themeRule(parts: LookParts, mask: Mask | null | undefined): unknown {
  if (!mask || !("by" in mask) || mask.invert) return nothing;
  const rule = mask.by === "theme" ? COVERS[String(mask.cover)] : RULES[mask.by];
  return rule ? html`<p class="hint lies">${rule.words}</p>${lookSettings(parts, rule.settings)}` : nothing;
}

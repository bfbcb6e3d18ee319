// The side panel's Ground tab.

import type { TemplateResult } from "lit";
import { type LookParts, lookControls } from "../../view/look.js";

export type GroundParts = LookParts;

export function groundPanel(parts: GroundParts): TemplateResult {
  return lookControls(parts);
}

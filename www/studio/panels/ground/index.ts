// The side panel's Ground tab. It shows one of its parts at a time, so that none needs a long scroll.

import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { button } from "../../common/widgets.js";
import { GROUND_PARTS, type GroundPart } from "../../state/ground-selection.js";
import { lookControls } from "../../view/look.js";
import { holesPanel } from "./holes.js";
import { materialsPanel } from "./materials.js";
import { objectsPanel } from "./objects.js";
import type { GroundParts } from "./pieces.js";

export type { GroundParts };

const CONTENTS: Record<GroundPart, (parts: GroundParts) => unknown> = {
  Materials: materialsPanel,
  Objects: objectsPanel,
  Holes: holesPanel,
  Look: lookControls,
};

export function groundPanel(parts: GroundParts): TemplateResult {
  const { ground } = parts;
  const choice = (part: GroundPart) => button(part, () => ground.show(part), { isPressed: part === ground.part });
  return html`<div class="segments ground-parts" role="group" aria-label="Parts of the ground">
      ${GROUND_PARTS.map(choice)}
    </div>
    ${keyed(ground.part, CONTENTS[ground.part](parts))}`;
}

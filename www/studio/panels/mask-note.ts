// Says over the view what a mask's tint means, or how to draw its outline, and gives the way out.

import { html, nothing } from "lit";
import { X } from "lucide";
import { button, iconButton } from "../common/widgets.js";
import type { MaskEditing } from "../state/mask-editing.js";
import { finishButton, maskOutline, OUTLINE_HINT } from "../tools/outlining.js";
import type { Toolbox } from "../tools/toolbox.js";

export interface MaskNoteParts {
  maskEditing: MaskEditing;
  toolbox: Toolbox;
}

export function maskNote({ maskEditing, toolbox }: MaskNoteParts): unknown {
  const { isOutlining, shown } = maskEditing;
  if (isOutlining) {
    return html`<div class="message mask-note">
      <span>${OUTLINE_HINT}</span>${finishButton(toolbox.context, maskOutline)}
      ${iconButton("Cancel the outline", X, () => maskEditing.stopOutlining(), { hint: "Escape" })}
    </div>`;
  }
  if (!shown?.tint) return nothing;
  return html`<div class="message mask-note">
    <i class="left-out"></i><span>Left out of <b>${shown.name}</b></span>
    ${button("Done", () => maskEditing.leave(), { hint: "Escape, on the map" })}
  </div>`;
}

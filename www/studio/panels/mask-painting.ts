// Takes up the Mask brush from the side panel.

import type { View } from "../../view/view.js";
import type { MaskEditing } from "../state/mask-editing.js";
import { mask } from "../tools/masking.js";
import type { Toolbox } from "../tools/toolbox.js";

export interface MaskPaintingParts {
  maskEditing: MaskEditing;
  toolbox: Toolbox;
  view: View;
}

/** With no id of a named mask, it paints the selected layer's. */
export function paintMask({ maskEditing, toolbox, view }: MaskPaintingParts, namedId?: number): void {
  // A sheet closes, and would take the focus with it.
  view.focus();
  toolbox.choose(mask);
  maskEditing.paintOn(namedId);
}

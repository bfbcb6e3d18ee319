// Where the ground is left out.

import { html, type TemplateResult } from "lit";
import { Trash2 } from "lucide";
import type { Mask } from "../../../library/index.js";
import { button, iconButton } from "../../common/widgets.js";
import { maskEditor } from "../../controls/mask.js";
import type { MaskOwner } from "../../state/mask-editing.js";
import { hole } from "../../tools/painting.js";
import { type GroundParts, takeUp } from "./pieces.js";

const WHERE = {
  name: "mask",
  title: "Where",
  help: "A hole is open where this is at least a half.",
  automatic: "nowhere",
};

export function holesPanel(parts: GroundParts): TemplateResult {
  const { editor } = parts;
  const { project } = editor;
  const { mask, strokeCount } = project.holes;
  const clearStrokes = () => project.clearStrokes({ holes: true });
  const clear = () =>
    project.together(() => {
      clearStrokes();
      project.setHoles(null);
    });
  const change = (changed: unknown, isContinued: boolean) =>
    editor.editByDrag(isContinued, (options) => project.setHoles(changed as Mask | null, options));
  const owner: MaskOwner = {
    key: "holes",
    name: "holes",
    seesMaterials: true,
    brush: { title: "Hole" },
    clearPaint: strokeCount > 0 ? () => editor.edit(clearStrokes) : undefined,
  };
  return html`<section class="ground-list" aria-label="Holes">
    <div class="heading">
      ${button("Cut a hole", () => takeUp(parts, hole), { icon: hole.icon })}
      <span class="gap"></span>
      ${iconButton("Clear all holes", Trash2, () => editor.edit(clear), { isDisabled: !mask && strokeCount === 0 })}
    </div>
    <p class="hint lies">
      Holes are for the mouths of caves and tunnels. Meshes and engines leave the ground out there.
    </p>
    ${maskEditor(parts, WHERE, mask, change, owner)}
  </section>`;
}

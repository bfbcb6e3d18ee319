// The choice of a map's symmetry, in plain words.

import { html, nothing, type TemplateResult } from "lit";
import type { SymmetryMode } from "../../library/index.js";
import { row, select } from "../controls/fields.js";
import type { Editor } from "../state/editor.js";

const MODES: Record<SymmetryMode, { title: string; meaning: string }> = {
  mirrorX: { title: "Mirror east–west", meaning: "The east mirrors the west." },
  mirrorY: { title: "Mirror north–south", meaning: "The south mirrors the north." },
  mirrorBoth: { title: "Mirror both ways", meaning: "Each quarter mirrors the north-west." },
  rotate2: { title: "Half turn", meaning: "The east is the west, turned about the center." },
  rotate4: { title: "Quarter turns", meaning: "Each quarter is the north-west, turned about the center." },
};

export function symmetryControl(editor: Editor): TemplateResult {
  const { symmetry } = editor.project;
  const choice = select(
    "Symmetry",
    [undefined, ...(Object.keys(MODES) as SymmetryMode[])],
    symmetry,
    (mode) => editor.edit((project) => project.update({ symmetry: mode ?? null })),
    (mode) => (mode ? MODES[mode].title : "None"),
  );
  const help = "Makes a fair map, with the same ground for two or four players.";
  return html`<div class="symmetry">${row({ title: "Symmetry", help }, choice)}</div>
    ${symmetry ? html`<p class="hint">${MODES[symmetry].meaning} Whatever you draw, anywhere, is repeated.</p>` : nothing}`;
}

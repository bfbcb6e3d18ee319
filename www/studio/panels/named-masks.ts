// The project's named masks, each of which opens into its editor.

import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { ChevronDown, ChevronRight, Paintbrush, Plus, Trash2 } from "lucide";
import type { Project } from "../../library/index.js";
import { freeName, typedName } from "../common/names.js";
import { icon, iconButton } from "../common/widgets.js";
import type { Change, ControlParts } from "../controls/control.js";
import { row } from "../controls/fields.js";
import { maskEditor } from "../controls/mask.js";
import { asMask, type Condition } from "../controls/mask-tree.js";
import { textBox } from "../controls/typing.js";
import { type MaskBrush, type MaskOwner, namedKey } from "../state/mask-editing.js";

type NamedMask = Project["masks"][number];

const FIELD = { name: "mask", title: "Where", help: "The ground that the mask takes.", automatic: "nowhere" };

export type NamedMaskParts = ControlParts;

export function namedMasks(parts: NamedMaskParts): TemplateResult {
  const { editor, maskEditing } = parts;
  const { masks } = editor.project;
  const add = () =>
    editor.edit((project) => {
      const name = freeName("Mask", masks);
      project.setMask(name, null);
      maskEditing.openNamed(project.masks.find((mask) => mask.name === name)?.id);
    });
  const items = repeat(
    masks,
    ({ id }) => id,
    (named) => namedItem(parts, named),
  );
  return html`<section class="named-masks" aria-label="Named masks" tabindex="-1">
    <div class="heading"><h2>Named masks</h2>${iconButton("Add a named mask", Plus, add)}</div>
    ${masks.length > 0 ? items : html`<p class="hint">A mask with a name is made once, and used anywhere.</p>`}
  </section>`;
}

function namedItem(parts: NamedMaskParts, named: NamedMask): TemplateResult {
  const { editor, maskEditing } = parts;
  const { id, name, strokeCount } = named;
  const isOpen = id === maskEditing.namedId;
  const brush: MaskBrush = { title: "Mask", namedId: id };
  const remove = () => editor.edit((project) => project.removeMask(name));
  return html`<div class="named-line">
      <button type="button" class="words" aria-expanded=${isOpen}
        @click=${() => maskEditing.openNamed(isOpen ? undefined : id)}>
        ${icon(isOpen ? ChevronDown : ChevronRight)}<span>${name}</span>
        ${strokeCount > 0 ? html`<small>painted</small>` : nothing}
      </button>
      ${isOpen ? nothing : iconButton(`Paint ${name}`, Paintbrush, () => maskEditing.paint(brush))}
      ${iconButton(`Delete ${name}`, Trash2, remove)}
    </div>
    ${isOpen ? namedControls(parts, named, brush) : nothing}`;
}

function namedControls(parts: NamedMaskParts, named: NamedMask, brush: MaskBrush): TemplateResult {
  const { editor } = parts;
  const { project } = editor;
  const { id, name, mask, strokeCount } = named;
  const others = project.masks.filter((other) => other !== named);
  const rename = (text: string) => editor.edit(() => project.renameMask(name, typedName(text, "mask", others)));
  const change: Change<Condition | null> = (changed, isContinued) =>
    editor.editByDrag(isContinued, (options) => project.setMask(name, changed && asMask(changed), options));
  const clearPaint = () => editor.edit(() => project.clearStrokes({ maskName: name }));
  const owner: MaskOwner = { key: namedKey(id), name, maskName: name, brush, ...(strokeCount > 0 && { clearPaint }) };
  return html`<div class="named-body">
    ${row({ title: "Name" }, textBox({ title: "Mask name" }, name, rename))}
    ${maskEditor(parts, FIELD, mask, change, owner)}
  </div>`;
}

// The editor of any mask: its list of conditions, and what can be done with the whole.

import { html, nothing, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import { Eraser, ImageDown, Paintbrush, Tag, X } from "lucide";
import { maskChanges, type ParameterInfo, type Project } from "../../library/index.js";
import { freeName, typedName } from "../common/names.js";
import { iconButton } from "../common/widgets.js";
import { plainText } from "../common/wording.js";
import { type MaskBrush, type MaskOwner, wholeMask } from "../state/mask-editing.js";
import { conditionList } from "./mask-list.js";
import { addButton, ruleMenu } from "./mask-menu.js";
import type { MaskSite } from "./mask-site.js";
import { asMask, type Condition, isPlain, topList } from "./mask-tree.js";
import type { Change, ControlParts, Values } from "./parts.js";
import { plainControls } from "./plain.js";

/** The longest that a suggested name may be, which leaves room for a number. */
const STEM_LENGTH = 50;

type MaskField = Pick<ParameterInfo, "name" | "title" | "help" | "automatic">;

/** A mask that is nothing but a named one is painted by painting that. */
export function brushFor({ masks }: Project, mask: Condition | undefined, owner: MaskOwner): MaskBrush | undefined {
  const isReference = mask?.by === "mask" && isPlain(mask) && !owner.clearPaint && owner.maskName === undefined;
  const named = isReference && masks.find(({ name }) => name === mask.name);
  return named ? { title: "Mask", namedId: named.id } : owner.brush;
}

export function maskEditor(
  parts: ControlParts,
  field: MaskField,
  value: unknown,
  change: Change<Condition | null>,
  owner: MaskOwner,
): TemplateResult {
  const { maskEditing } = parts;
  const mask = (value ?? undefined) as Condition | undefined;
  const key = field.name === "mask" ? owner.key : `${owner.key} ${field.name}`;
  // An owner's strokes lie on its main mask, and not on any other that it has.
  const site: MaskSite = {
    parts,
    key,
    isGradient: field.name === "rampMask",
    owner: field.name === "mask" ? owner : { key, name: owner.name, seesMaterials: owner.seesMaterials === true },
  };
  const { clearPaint } = site.owner;
  const list = topList(mask);
  const enter = () => maskEditing.enter(key);
  const brush = brushFor(parts.editor.project, mask, site.owner);
  maskEditing.note(key, { name: owner.name, tint: wholeMask(site.owner, mask && asMask(mask)), brush });
  const isBare = !mask && !clearPaint;
  const isNaming = mask && maskEditing.unfolded?.key === key && maskEditing.unfolded.isNaming;
  const painted = html`<div class="condition painted">
    <span>${mask ? "Painted over" : "As painted"}</span>${iconButton("Clear the paint", Eraser, () => clearPaint?.())}
  </div>`;
  return html`<div class="mask" role="group" aria-label=${field.title} tabindex="-1" @focusin=${enter}
    @click=${{ handleEvent: enter, capture: true }}>
    <div class="mask-head">
      <span class="mask-title" title=${plainText(field.help)}>${field.title}</span>
      <small>${isBare ? field.automatic : nothing}</small>
      ${isBare ? addButton(site, []) : maskActions(site, mask, brush)}
    </div>
    ${isNaming ? nameForm(site, mask, change) : nothing}
    ${conditionList(site, list, [], change)}
    ${clearPaint ? painted : nothing}
    ${isBare ? nothing : addButton(site, [])}${ruleMenu(site, list, [], change)}
    ${mask && list.parts[0] !== mask ? wholeChanges(parts, mask, change) : nothing}
  </div>`;
}

function maskActions(site: MaskSite, mask: Condition | undefined, brush: MaskBrush | undefined): TemplateResult {
  const { key, owner, parts } = site;
  const isNameable = mask && mask.by !== "mask" && owner.maskName === undefined;
  const name = () => parts.maskEditing.unfold({ key, path: [], isNaming: true });
  const whole = wholeMask(owner, mask && asMask(mask));
  const download = () => whole && parts.maskEditing.download(whole, owner.name);
  return html`${brush ? iconButton("Paint over it", Paintbrush, () => parts.maskEditing.paint(brush)) : nothing}
    ${isNameable ? iconButton("Name this mask", Tag, name, { hint: "to use it elsewhere too" }) : nothing}
    ${iconButton("Export as a picture", ImageDown, download, { isDisabled: !whole })}`;
}

function selectAll(input: Element | undefined): void {
  queueMicrotask(() => {
    if (!(input instanceof HTMLInputElement)) return;
    input.focus();
    input.select();
  });
}

function nameForm({ owner, parts }: MaskSite, mask: Condition, change: Change<Condition>): TemplateResult {
  const { editor, maskEditing } = parts;
  const { project } = editor;
  const close = () => maskEditing.unfold(undefined);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const text = String(new FormData(event.target as HTMLFormElement).get("name"));
    editor.edit(() => {
      const name = typedName(text, "mask", project.masks);
      project.together(() => {
        project.setMask(name, asMask(mask));
        change({ by: "mask", name }, false);
      });
      close();
    });
  };
  const suggested = freeName(`${[...owner.name].slice(0, STEM_LENGTH).join("")} mask`, project.masks);
  return html`<form class="pair naming" @submit=${submit}>
    <input type="text" name="name" aria-label="Mask name" autocomplete="off" value=${suggested} ${ref(selectAll)} />
    <button class="primary">Name it</button>${iconButton("Leave it unnamed", X, close)}
  </form>`;
}

/** What is done to a whole list, after its conditions are joined. */
function wholeChanges(parts: ControlParts, mask: Condition, change: Change<Condition>): TemplateResult {
  const shown = maskChanges.map((parameter) => ({ ...parameter, advanced: false }));
  const edit: Change<Values> = (changes, isContinued) => change({ ...mask, ...changes }, isContinued);
  const applied = [mask.invert && "inverted", mask.grow && "grown", mask.blur && "blurred"].filter(Boolean);
  return html`<details>
    <summary>The whole mask${isPlain(mask) ? "" : `: ${applied.join(", ")}`}</summary>
    ${plainControls(parts, shown, mask, edit)}
  </details>`;
}

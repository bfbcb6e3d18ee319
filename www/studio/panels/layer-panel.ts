// The side panel's Land tab: the stack of layers, and the selected one's controls.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { ArrowDown, ArrowUp, Combine, Contrast, Copy, FolderPlus, LockOpen, Plus, Save, Trash2 } from "lucide";
import { type Layer, mixingParameters, operations } from "../../library/index.js";
import { allLayers, positionOf } from "../common/layer-tree.js";
import { typedName } from "../common/names.js";
import { button, iconButton } from "../common/widgets.js";
import { plainText, worded } from "../common/wording.js";
import { type ControlParts, controls, type Values } from "../controls/control.js";
import { row, select } from "../controls/fields.js";
import { textBox } from "../controls/typing.js";
import type { GroupFiles } from "../files/group-files.js";
import type { Dialogs } from "../state/dialogs.js";
import type { MaskOwner } from "../state/mask-editing.js";
import type { Selection } from "../state/selection.js";
import { readout } from "../tools/planning.js";
import { layerList } from "./layer-list.js";
import { type MaskPaintingParts, paintMask } from "./mask-painting.js";

const KINDS = {
  import: "A heightmap, stretched over the map.",
  strokes: "Brush strokes, kept in metres.",
  group: "Layers that share a strength and a mask.",
  lock: "The ground inside its outline stays as it was when it was locked. Hide it to see that ground unlocked.",
  operation: "",
};

export interface LayerPanelParts extends ControlParts, MaskPaintingParts {
  dialogs: Dialogs;
  groupFiles: GroupFiles;
  selection: Selection;
}

export function layerPanel(parts: LayerPanelParts): TemplateResult {
  const { dialogs, editor, groupFiles, selection } = parts;
  const { layers } = editor.project;
  const { layer } = selection;
  return html`<section class="stack" aria-label="Layers" tabindex="-1" @drop=${groupFiles.takeDrop}>
      <div class="heading">
        <h2>Layers</h2>
        ${button("Add layer", () => dialogs.open("add"), { icon: Plus })}
      </div>
      <div class="scrolls">${layerList(parts, layers)}</div>
      ${layers.length === 0 ? html`<p class="hint">Level ground. Sculpt it, or add a layer.</p>` : nothing}
    </section>
    ${layer ? keyed(layer.id, selectedLayer(parts, layer)) : nothing}`;
}

/** For `ref`: brings the row of a layer that has just been selected into the list's view. */
function showRow(section: Element | undefined): void {
  queueMicrotask(() => {
    const list = section?.parentElement?.querySelector(".stack .scrolls");
    const own = list?.querySelector('[aria-pressed="true"]')?.getBoundingClientRect();
    if (!list || !own) return;
    const { top, bottom } = list.getBoundingClientRect();
    list.scrollTop += Math.min(0, own.top - top) + Math.max(0, own.bottom - bottom);
  });
}

function selectedLayer(parts: LayerPanelParts, layer: Layer): TemplateResult {
  const { editor } = parts;
  const { project } = editor;
  const { id, kind } = layer;
  const help = operations.find(({ name }) => name === layer.operation)?.help ?? KINDS[kind];
  const warning = project.warnings.find((warning) => warning.layer === id)?.message;
  const others = allLayers(project).filter((other) => other !== layer);
  const rename = (text: string) =>
    editor.edit(() => project.updateLayer(id, { name: typedName(text, "layer", others) }));
  const unlock = button("Unlock", () => editor.edit(() => project.removeLayer(id)), { icon: LockOpen });
  return html`<section class="scrolls" aria-label="Selected layer" ${ref(showRow)}>
    <div title="Rename">${textBox({ title: "Layer name", className: "title" }, layer.name, rename)}</div>
    ${kind === "lock" ? nothing : layerActions(parts, layer)}
    <p class="hint">${plainText(help)}</p>
    ${warning ? html`<p class="error">${worded(warning)}.</p>` : nothing}
    ${kind === "lock" ? html`<div class="buttons">${unlock}</div>` : layerControls(parts, layer)}
  </section>`;
}

function maskOwner(parts: LayerPanelParts, { id, name, mask, maskStrokeCount }: Layer): MaskOwner {
  const clearPaint = () =>
    parts.editor.edit((project) =>
      project.together(() => {
        project.clearMask(id);
        if (mask) project.updateLayer(id, { mask });
      }),
    );
  const paint = () => paintMask(parts);
  return { key: `layer ${id}`, name, layer: id, paint, ...(maskStrokeCount > 0 && { clearPaint }) };
}

function layerControls(parts: LayerPanelParts, layer: Layer): TemplateResult {
  const { editor, groupFiles } = parts;
  const { project } = editor;
  const { id } = layer;
  const parameters = operations.find(({ name }) => name === layer.operation)?.parameters ?? mixingParameters;
  // The mask comes last, or the layer's Advanced would seem to be the mask's.
  const masks = parameters.filter(({ kind }) => kind === "mask");
  const settings = parameters.filter(({ kind }) => kind !== "mask");
  const values = layer.parameters ?? { ...layer };
  const change = (parameters: Values, isContinued: boolean) =>
    editor.editByDrag(isContinued, (options) => project.updateLayer(id, { parameters }, options));
  const isLine = layer.visible && project.surface && (layer.operation === "path" || layer.operation === "ramp");
  const save = button("Save to a file", () => groupFiles.save(layer), { icon: Save, hint: "to add to another map" });
  return html`${isLine ? readout(project.measureLayer(id), project.extent) : nothing}${groupChoice(parts, layer)}
    ${controls(parts, settings, values, change)}${controls(parts, masks, values, change, maskOwner(parts, layer))}
    ${layer.kind === "group" ? html`<div class="buttons">${save}</div>` : nothing}`;
}

/** It shows only once there is a group to go in. */
function groupChoice({ editor, selection }: LayerPanelParts, layer: Layer): unknown {
  const { project } = editor;
  const within = [layer, ...allLayers(layer)];
  const groups = allLayers(project).filter((other) => other.kind === "group" && !within.includes(other));
  if (groups.length === 0) return nothing;
  const own = groups.find(({ layers }) => layers?.includes(layer));
  const outermost = project.layers.findIndex((other) => allLayers(other).includes(layer));
  const move = (group: Layer | undefined) =>
    editor.edit(() => {
      project.moveLayer(layer.id, group ? { group: group.id } : { group: 0, index: outermost + 1 });
      selection.unfoldTo(layer.id);
    });
  const choice = select("In group", [undefined, ...groups.toReversed()], own, move, (group) => group?.name ?? "None");
  return row({ title: "In group" }, choice);
}

function layerActions(parts: LayerPanelParts, layer: Layer): TemplateResult {
  const { activity, editor, selection } = parts;
  const { project } = editor;
  const { id } = layer;
  const { group, index, count } = positionOf(project, layer);
  const move = (step: number) => editor.edit(() => project.moveLayer(id, index + step));
  const duplicate = () => editor.edit(() => selection.select(project.duplicateLayer(id)));
  const remove = () => editor.edit(() => project.removeLayer(id));
  const enclose = () =>
    editor.edit(() =>
      project.together(() => {
        const around = project.addGroup({}, { group, index });
        project.moveLayer(id, { group: around });
        selection.select(around);
      }),
    );
  const bake = () =>
    activity.task("Baking", async (options) => selection.select(await project.bakeLayerAsync(id, options)));
  const bakeHint = "turn this layer and those beneath into one heightmap";
  return html`<div class="layer-actions">
    ${iconButton("Move up", ArrowUp, () => move(1), { isDisabled: index === count - 1 })}
    ${iconButton("Move down", ArrowDown, () => move(-1), { isDisabled: index === 0 })}
    ${iconButton("Duplicate", Copy, duplicate)}
    ${iconButton("Put in a new group", FolderPlus, enclose)}
    ${iconButton("Paint its mask", Contrast, () => paintMask(parts))}
    ${iconButton("Bake", Combine, bake, { hint: bakeHint, isDisabled: !layer.visible || group > 0 })}
    <span class="gap"></span>
    ${iconButton("Delete layer", Trash2, remove)}
  </div>`;
}

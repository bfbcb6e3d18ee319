// The stack of layers, and the selected layer's controls.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ArrowDown, ArrowUp, Combine, Contrast, Copy, Eraser, Eye, EyeOff, Plus, Trash2, TriangleAlert } from "lucide";
import { type Layer, mixingParameters, operations } from "../../library/index.js";
import type { View } from "../../view/view.js";
import { allLayers, positionOf } from "../common/layer-tree.js";
import { typedName } from "../common/names.js";
import { button, icon, iconButton } from "../common/widgets.js";
import { plainText, worded } from "../common/wording.js";
import { type ControlParts, controls, type Values } from "../controls/control.js";
import { textBox } from "../controls/typing.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Selection } from "../state/selection.js";
import type { SidePanel } from "../state/side-panel.js";
import { mask } from "../tools/brushes.js";
import { readout } from "../tools/planning.js";
import type { Toolbox } from "../tools/toolbox.js";

const DRAGGED = "application/x-terrasketch-layer";
const KINDS = {
  import: "A heightmap, stretched over the map.",
  strokes: "Brush strokes, kept in metres.",
  group: "Layers that share a strength and a mask.",
  lock: "Ground that stays as it is.",
  operation: "",
};

export interface LayerPanelParts extends ControlParts {
  view: View;
  dialogs: Dialogs;
  sidePanel: SidePanel;
  selection: Selection;
  toolbox: Toolbox;
}

export function layerPanel(parts: LayerPanelParts): TemplateResult {
  const { dialogs, editor, selection } = parts;
  const { layers, warnings } = editor.project;
  const { layer } = selection;
  const warningOf = ({ id }: Layer) => warnings.find((warning) => warning.layer === id)?.message;
  const item = (layer: Layer) => {
    const members = layer.layers?.length ? html`<li class="members">${list(layer.layers)}</li>` : nothing;
    return html`${layerRow(parts, layer, warningOf(layer))}${members}`;
  };
  const list = (layers: readonly Layer[]): TemplateResult => html`<ol>${layers.toReversed().map(item)}</ol>`;
  return html`<section aria-label="Layers" tabindex="-1">
      <div class="heading">
        <h2>Layers</h2>
        ${button("Add layer", () => dialogs.open("add"), { icon: Plus })}
      </div>
      ${list(layers)}
      ${layers.length === 0 ? html`<p class="hint">Level ground. Sculpt it, or add a layer.</p>` : nothing}
    </section>
    ${layer ? keyed(layer.id, layerControls(parts, layer, warningOf(layer))) : nothing}`;
}

function layerRow({ editor, selection }: LayerPanelParts, layer: Layer, warning: string | undefined): TemplateResult {
  const { id, name, visible, strokeCount, maskStrokeCount } = layer;
  const strokes = strokeCount === 1 ? "stroke" : "strokes";
  const toggle = () => editor.edit((project) => project.updateLayer(id, { visible: !visible }));
  const drop = ({ dataTransfer }: DragEvent) => {
    const dragged = dataTransfer?.getData(DRAGGED);
    const { group, index } = positionOf(editor.project, layer);
    if (dragged) editor.edit((project) => project.moveLayer(Number(dragged), { group, index }));
  };
  return html`<li class=${visible ? "" : "hidden-layer"} draggable="true" @drop=${drop}
    @dragstart=${({ dataTransfer }: DragEvent) => dataTransfer?.setData(DRAGGED, String(id))}>
    <button type="button" class="layer" aria-pressed=${id === selection.id} @click=${() => selection.select(id)}>
      <span>${name}</span>
      ${strokeCount === undefined ? nothing : html`<small>${strokeCount} ${strokes}</small>`}
      ${layer.mask || maskStrokeCount > 0 ? html`<small>masked</small>` : nothing}
      ${warning ? icon(TriangleAlert) : nothing}
    </button>
    ${iconButton(`${visible ? "Hide" : "Show"} ${name}`, visible ? Eye : EyeOff, toggle)}
  </li>`;
}

function layerControls(parts: LayerPanelParts, layer: Layer, warning: string | undefined): TemplateResult {
  const { editor } = parts;
  const { project } = editor;
  const { id } = layer;
  const operation = operations.find(({ name }) => name === layer.operation);
  const change = (parameters: Values, isContinued: boolean) =>
    editor.editByDrag(isContinued, (options) => project.updateLayer(id, { parameters }, options));
  const others = allLayers(project).filter((other) => other !== layer);
  const rename = (text: string) =>
    editor.edit(() => project.updateLayer(id, { name: typedName(text, "layer", others) }));
  const clearMask = () => editor.edit(() => project.clearMask(id));
  const isLine = layer.visible && project.surface && (layer.operation === "path" || layer.operation === "ramp");
  return html`<section aria-label="Selected layer">
    <div title="Rename">${textBox({ title: "Layer name", className: "title" }, layer.name, rename)}</div>
    ${layerActions(parts, layer)}
    <p class="hint">${plainText(operation?.help ?? KINDS[layer.kind])}</p>
    ${warning ? html`<p class="error">${worded(warning)}.</p>` : nothing}
    ${isLine ? readout(project.measureLayer(id), project.extent) : nothing}
    ${controls(parts, operation?.parameters ?? mixingParameters, layer.parameters ?? { ...layer }, change)}
    ${layer.maskStrokeCount > 0 ? button("Clear the mask", clearMask, { icon: Eraser }) : nothing}
  </section>`;
}

function layerActions(parts: LayerPanelParts, layer: Layer): TemplateResult {
  const { activity, editor, sidePanel, selection, toolbox, view } = parts;
  const { project } = editor;
  const { id } = layer;
  const { group, index, count } = positionOf(project, layer);
  const move = (step: number) => editor.edit(() => project.moveLayer(id, index + step));
  const duplicate = () => editor.edit(() => selection.select(project.duplicateLayer(id)));
  const remove = () => editor.edit(() => project.removeLayer(id));
  const paintMask = () => {
    // The sheet closes, and would take the focus with it.
    if (sidePanel.isOpen) view.focus();
    toolbox.choose(mask);
  };
  const bake = () =>
    activity.task("Baking", async (options) => selection.select(await project.bakeLayerAsync(id, options)));
  const bakeHint = "turn this layer and those beneath into one heightmap";
  return html`<div class="layer-actions">
    ${iconButton("Move up", ArrowUp, () => move(1), { isDisabled: index === count - 1 })}
    ${iconButton("Move down", ArrowDown, () => move(-1), { isDisabled: index === 0 })}
    ${iconButton("Duplicate", Copy, duplicate)}
    ${iconButton("Paint its mask", Contrast, paintMask)}
    ${iconButton("Bake", Combine, bake, { hint: bakeHint, isDisabled: !layer.visible || group > 0 })}
    <span class="gap"></span>
    ${iconButton("Delete layer", Trash2, remove)}
  </div>`;
}

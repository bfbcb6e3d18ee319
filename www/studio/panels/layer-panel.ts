// The stack of layers, the selected layer's controls, and the map's settings.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ArrowDown, ArrowUp, Combine, Contrast, Copy, Eraser, Eye, EyeOff, Plus, Trash2, TriangleAlert } from "lucide";
import { type Layer, mixingParameters, operations } from "../../library/index.js";
import { controls, type Values } from "../controls/control.js";
import { textBox } from "../controls/typing.js";
import { typedName } from "../names.js";
import type { Session } from "../session.js";
import { mask } from "../tools/brushes.js";
import { readout } from "../tools/planning.js";
import { lookControls } from "../view/index.js";
import { button, icon } from "../widgets.js";
import { plainText, worded } from "../wording.js";
import { mapControls } from "./map-controls.js";

const DRAGGED = "application/x-terrasketch-layer";
const KINDS = {
  import: "A heightmap, stretched over the map.",
  strokes: "Brush strokes, kept in metres.",
  group: "Layers that share a strength and a mask.",
  operation: "",
};

export function layerPanel(session: Session): TemplateResult {
  const { layers, warnings } = session.project;
  const { layer } = session;
  const warningOf = ({ id }: Layer) => warnings.find((warning) => warning.layer === id)?.message;
  return html`<aside class=${session.showsLayers ? "open" : ""} aria-label="Layers" tabindex="-1">
    <section>
      <div class="heading">
        <h2>Layers</h2>
        ${button("Add layer", () => session.set({ dialog: "add" }), { icon: Plus })}
      </div>
      <ol>${layers.toReversed().map((layer) => layerRow(session, layer, warningOf(layer)))}</ol>
      ${layers.length === 0 ? html`<p class="hint">Level ground. Sculpt it, or add a layer.</p>` : nothing}
    </section>
    ${layer ? keyed(layer.id, layerControls(session, layer, warningOf(layer))) : nothing}${mapControls(session)}${lookControls(session)}
  </aside>`;
}

function layerRow(session: Session, layer: Layer, warning: string | undefined): TemplateResult {
  const { id, name, visible, strokeCount, maskStrokeCount } = layer;
  const strokes = strokeCount === 1 ? "stroke" : "strokes";
  const toggle = () => session.edit((project) => project.updateLayer(id, { visible: !visible }));
  const drop = ({ dataTransfer }: DragEvent) => {
    const dragged = dataTransfer?.getData(DRAGGED);
    if (dragged) session.edit((project) => project.moveLayer(Number(dragged), project.layers.indexOf(layer)));
  };
  return html`<li class=${visible ? "" : "hidden-layer"} draggable="true" @drop=${drop}
    @dragstart=${({ dataTransfer }: DragEvent) => dataTransfer?.setData(DRAGGED, String(id))}>
    <button type="button" class="layer" aria-pressed=${id === session.selectedLayer} @click=${() => session.select(id)}>
      <span>${name}</span>
      ${strokeCount === undefined ? nothing : html`<small>${strokeCount} ${strokes}</small>`}
      ${layer.mask || maskStrokeCount > 0 ? html`<small>masked</small>` : nothing}${warning ? icon(TriangleAlert) : nothing}
    </button>
    ${button(`${visible ? "Hide" : "Show"} ${name}`, toggle, { icon: visible ? Eye : EyeOff, isCompact: true })}
  </li>`;
}

function layerControls(session: Session, layer: Layer, warning: string | undefined): TemplateResult {
  const { project } = session;
  const { id } = layer;
  const index = project.layers.indexOf(layer);
  const operation = operations.find(({ name }) => name === layer.operation);
  const move = (step: number) => session.edit(() => project.moveLayer(id, index + step));
  const change = (parameters: Values, isContinued: boolean) =>
    session.editByDrag(isContinued, (options) => project.updateLayer(id, { parameters }, options));
  const others = project.layers.filter((other) => other !== layer);
  const rename = (text: string) =>
    session.edit(() => project.updateLayer(id, { name: typedName(text, "layer", others) }));
  const paintMask = () => {
    // The sheet closes, and would take the focus with it.
    if (session.showsLayers) session.view.focus();
    session.choose(mask);
  };
  const bake = () =>
    session.task("Baking", async (options) => session.select(await project.bakeLayerAsync(id, options)));
  const isLine = layer.visible && project.surface && (layer.operation === "path" || layer.operation === "ramp");
  return html`<section aria-label="Selected layer">
    <div title="Rename">${textBox({ title: "Layer name", className: "title" }, layer.name, rename)}</div>
    <div class="layer-actions">
      ${button("Move up", () => move(1), { icon: ArrowUp, isCompact: true, isDisabled: index === project.layers.length - 1 })}
      ${button("Move down", () => move(-1), { icon: ArrowDown, isCompact: true, isDisabled: index === 0 })}
      ${button("Duplicate", () => session.edit(() => session.select(project.duplicateLayer(id))), { icon: Copy, isCompact: true })}
      ${button("Paint its mask", paintMask, { icon: Contrast, isCompact: true })}
      ${button("Bake", bake, { icon: Combine, isCompact: true, hint: "turn this layer and those beneath into one heightmap", isDisabled: !layer.visible })}
      <span class="gap"></span>
      ${button("Delete layer", () => session.edit(() => project.removeLayer(id)), { icon: Trash2, isCompact: true })}
    </div>
    <p class="hint">${plainText(operation?.help ?? KINDS[layer.kind])}</p>
    ${warning ? html`<p class="error">${worded(warning)}.</p>` : nothing}
    ${isLine ? readout(project.measureLayer(id), project.extent) : nothing}
    ${controls(session, operation?.parameters ?? mixingParameters, layer.parameters ?? { ...layer }, change)}
    ${layer.maskStrokeCount > 0 ? button("Clear the mask", () => session.edit(() => project.clearMask(id)), { icon: Eraser }) : nothing}
  </section>`;
}

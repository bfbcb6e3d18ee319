// The stack of layers, the selected layer's controls, and the map's settings.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ArrowDown, ArrowUp, Eye, EyeOff, Plus, Trash2 } from "lucide";
import { type Layer, mapParameters, operations } from "../../library/index.js";
import { controls, row, select } from "../controls/control.js";
import type { Session } from "../session.js";
import { button, metres } from "../widgets.js";

export const SIZES = [129, 257, 513, 1025, 2049, 4097, 8193];

export function layerPanel(session: Session): TemplateResult {
  const { layers } = session.project;
  const selected = layers.find(({ id }) => id === session.selectedLayer);
  return html`<aside class=${session.showsLayers ? "open" : ""} aria-label="Layers">
    <section>
      <div class="heading">
        <h2>Layers</h2>
        ${button("Add layer", () => session.set({ dialog: "add" }), { icon: Plus })}
      </div>
      <ol>${layers.toReversed().map((layer) => layerRow(session, layer))}</ol>
      ${layers.length === 0 ? html`<p class="hint">Level ground. Sculpt it, or add a layer.</p>` : nothing}
    </section>
    ${selected ? keyed(selected.id, layerControls(session, selected)) : nothing} ${mapControls(session)}
  </aside>`;
}

function layerRow(session: Session, { id, name, visible, strokeCount }: Layer): TemplateResult {
  const toggle = () => session.edit((project) => project.updateLayer(id, { visible: !visible }));
  return html`<li class=${visible ? "" : "hidden-layer"}>
    <button type="button" class="layer" aria-pressed=${id === session.selectedLayer} @click=${() => session.set({ selectedLayer: id })}>
      <span>${name}</span>
      ${strokeCount === undefined ? nothing : html`<small>${strokeCount} ${strokeCount === 1 ? "stroke" : "strokes"}</small>`}
    </button>
    ${button(`${visible ? "Hide" : "Show"} ${name}`, toggle, { icon: visible ? Eye : EyeOff, isCompact: true })}
  </li>`;
}

function layerControls(session: Session, layer: Layer): TemplateResult {
  const { layers } = session.project;
  const [index, operation] = [layers.indexOf(layer), operations.find(({ name }) => name === layer.operation)];
  const move = (step: number) => session.edit((project) => project.moveLayer(layer.id, index + step));
  const change = (parameters: Record<string, unknown>, amend: boolean) =>
    session.edit((project) => project.updateLayer(layer.id, { parameters }, { amend }));
  return html`<section aria-label="Selected layer">
    <div class="heading">
      <h2>${layer.name}</h2>
      ${button("Move up", () => move(1), { icon: ArrowUp, isCompact: true, isDisabled: index === layers.length - 1 })}
      ${button("Move down", () => move(-1), { icon: ArrowDown, isCompact: true, isDisabled: index === 0 })}
      ${button("Delete layer", () => session.edit((project) => project.removeLayer(layer.id)), { icon: Trash2, isCompact: true })}
    </div>
    <p class="hint">${operation?.help.replaceAll("`", "") ?? (layer.kind === "import" ? "A heightmap, stretched over the map." : "Brush strokes, kept in metres.")}</p>
    ${operation ? controls(session, operation.parameters, layer.parameters ?? {}, change) : nothing}
  </section>`;
}

function mapControls(session: Session): TemplateResult {
  const { size, extent, seaLevel, theme, frame } = session.project;
  const sizes = [...new Set([...SIZES, size])].sort((a, b) => a - b);
  const change = (changes: Record<string, unknown>, amend = false) =>
    session.edit((project) => project.update(changes, { amend }));
  return html`<section aria-label="Map">
    <h2>Map</h2>
    <p class="hint">${metres(extent, extent)} across, ${Number(frame.cellSize.toPrecision(3))} m between samples.</p>
    ${row(
      { title: "Size" },
      select(
        "Size",
        sizes,
        size,
        (chosen) => change({ size: chosen }),
        (samples) => `${samples} samples`,
      ),
    )}
    ${controls(
      session,
      mapParameters.filter(({ name }) => name !== "size"),
      { seaLevel, theme },
      change,
    )}
  </section>`;
}

// The brush that paints over a mask: the selected layer's, or a named one.

import { html } from "lit";
import { Contrast } from "lucide";
import { row, select } from "../controls/fields.js";
import { painter } from "./painting.js";
import type { Tool, ToolContext } from "./tool.js";

const namedTarget = ({ editor, maskEditing }: ToolContext) =>
  editor.project.masks.find(({ id }) => id === maskEditing.paintedId);

/** A lock has no mask. */
const layerTarget = ({ selection: { layer } }: ToolContext) => (layer?.kind === "lock" ? undefined : layer);

function targetChoice(context: ToolContext): unknown {
  const { editor, maskEditing } = context;
  const { masks } = editor.project;
  const layer = layerTarget(context);
  if (masks.length === 0)
    return html`<p class="hint">${layer ? html`On <b>${layer.name}</b>` : "Select a layer first."}</p>`;
  const choice = select(
    "Paint on",
    [undefined, ...masks],
    namedTarget(context),
    (named) => {
      maskEditing.leave();
      maskEditing.paintOn(named?.id);
    },
    (named) => (named ? `Mask: ${named.name}` : `Layer: ${layer?.name ?? "none"}`),
  );
  return html`<div class="painted-on">${row({ title: "Paint on" }, choice)}</div>`;
}

const brush = painter({
  title: "Mask",
  icon: Contrast,
  hint: "Paint where a layer acts, or where a named mask lies. The violet is left out.",
  size: 0.08,
  shows: ["radius", "strength", "falloff", "outline"],
  opposite: "Erase",
  laid(context) {
    const named = namedTarget(context);
    const layer = layerTarget(context);
    const { shown } = context.maskEditing;
    if (shown?.tint && !shown.brush) throw new Error("name this mask first, to paint over it");
    if (named) return { brush: "mask", maskName: named.name };
    if (!layer) throw new Error("select the layer whose mask you want to paint");
    return { brush: "mask", layer: layer.id };
  },
  choice: targetChoice,
  clearer: () => undefined,
});

export const mask: Tool = {
  ...brush,
  tint(context) {
    const named = namedTarget(context);
    const layer = layerTarget(context);
    return named ? { mask: { by: "mask", name: named.name } } : layer && { maskOf: layer.id };
  },
};

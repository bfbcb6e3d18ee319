// The stack of layers as a list: to select, hide, fold and drag.

import { html, nothing, type TemplateResult } from "lit";
import { ChevronDown, ChevronRight, Eye, EyeOff, Lock, TriangleAlert } from "lucide";
import type { Layer, Project } from "../../library/index.js";
import { allLayers, positionOf, regionBeneath, regionOf } from "../common/layer-tree.js";
import { icon, iconButton } from "../common/widgets.js";
import type { Builds } from "../state/builds.js";
import type { Editor } from "../state/editor.js";
import type { MaskEditing } from "../state/mask-editing.js";
import type { Selection } from "../state/selection.js";

const DRAGGED = "application/x-terrasketch-layer";
/** A drop on this share of a row's height, at the top, goes above a group and not into it. */
const ABOVE_GROUP = 0.3;

type Landing = "above" | "below" | "into";

export interface LayerListParts {
  builds: Builds;
  editor: Editor;
  maskEditing: MaskEditing;
  selection: Selection;
}

export function layerList(parts: LayerListParts, layers: readonly Layer[]): TemplateResult {
  const { project } = parts.editor;
  const item = (layer: Layer): TemplateResult => {
    const { layers: members } = layer;
    if (!members || parts.selection.isFolded(layer.id)) return html`${layerRow(parts, layer)}${nothing}`;
    const empty = html`<p class="hint">Drag layers onto the group, or add one.</p>`;
    // A region's surface lies above the erosion, but is listed with its ground.
    const ids = regionOf(project, layer.id)?.surfaces;
    const isSurface = (other: Layer) => ids?.includes(other.id) && isListedWithRegion(project, other);
    const surfaces = ids ? allLayers(project).filter(isSurface) : [];
    const inner = html`<li class="members">
      ${surfaces.length > 0 ? html`<ol>${surfaces.toReversed().map(item)}</ol>` : nothing}
      ${members.length > 0 ? layerList(parts, members) : empty}
    </li>`;
    return html`${layerRow(parts, layer)}${inner}`;
  };
  const listed = layers.filter((layer) => !isListedWithRegion(project, layer));
  return html`<ol>${listed.toReversed().map(item)}</ol>`;
}

/** A surface that has been given its own ground to hold stays where it is. */
export function isListedWithRegion(project: Project, layer: Layer): boolean {
  const region = regionBeneath(project, layer.id);
  return region !== undefined && !allLayers(layer).some(({ id }) => regionOf(project, id));
}

function landingOf({ currentTarget, clientY }: DragEvent, takesLayers: boolean): Landing {
  const { top, height } = (currentTarget as Element).getBoundingClientRect();
  const share = (clientY - top) / height;
  if (takesLayers) return share < ABOVE_GROUP ? "above" : "into";
  return share <= 1 / 2 ? "above" : "below";
}

function land({ editor: { project }, selection }: LayerListParts, id: number, target: Layer, landing: Landing): void {
  const dragged = allLayers(project).find((layer) => layer.id === id);
  if (!dragged || dragged.id === target.id) return;
  const from = positionOf(project, dragged);
  const { group, index } = positionOf(project, target);
  // The layers above the dragged one close up behind it.
  const gap = index + Number(landing === "above") - Number(from.group === group && from.index < index);
  project.moveLayer(id, landing === "into" ? { group: target.id } : { group, index: gap });
  selection.unfoldTo(id);
}

function remark({ strokeCount, layers }: Layer, isFolded: boolean): unknown {
  const counted = (count: number, noun: string) => html`<small>${count} ${noun}${count === 1 ? "" : "s"}</small>`;
  if (layers && isFolded) return counted(layers.length, "layer");
  return strokeCount === undefined ? nothing : counted(strokeCount, "stroke");
}

function layerRow(parts: LayerListParts, layer: Layer): TemplateResult {
  const { editor, maskEditing, selection } = parts;
  const { id, kind, name, visible } = layer;
  const isFolded = selection.isFolded(id);
  const isRegion = regionOf(editor.project, id) !== undefined;
  const takesLayers = kind === "group" && !(isRegion && isFolded);
  const hidden = isFolded ? allLayers(layer) : [];
  const isWarned = [layer, ...hidden].some((own) => parts.builds.troublesOf(own).length > 0);
  const toggle = () => editor.edit((project) => project.updateLayer(id, { visible: !visible }));
  const select = () => {
    selection.select(id);
    maskEditing.paintOn(undefined);
  };
  const mark = (event: DragEvent) => {
    const isOver = event.type === "dragover" && event.dataTransfer?.types.includes(DRAGGED);
    (event.currentTarget as HTMLElement).dataset.landing = isOver ? landingOf(event, takesLayers) : "";
  };
  const drop = (event: DragEvent) => {
    const dragged = event.dataTransfer?.getData(DRAGGED);
    const landing = landingOf(event, takesLayers);
    mark(event);
    if (dragged) editor.edit(() => land(parts, Number(dragged), layer, landing));
  };
  const folder = html`<button type="button" class="folder" aria-label="Layers of ${name}" aria-expanded=${!isFolded}
    @click=${() => selection.toggleFold(id)}>${icon(isFolded ? ChevronRight : ChevronDown)}</button>`;
  return html`<li class=${visible ? "" : "hidden-layer"} draggable=${kind === "lock" ? "false" : "true"}
    @dragstart=${({ dataTransfer }: DragEvent) => dataTransfer?.setData(DRAGGED, String(id))}
    @dragover=${mark} @dragleave=${mark} @drop=${drop}>
    ${kind === "group" ? folder : nothing}
    <button type="button" class="layer ${kind}" aria-pressed=${id === selection.id} @click=${select}>
      ${kind === "lock" ? icon(Lock) : nothing}<span>${name}</span>
      ${isRegion ? html`<small>region</small>` : remark(layer, isFolded)}
      ${!isRegion && (layer.mask || layer.maskStrokeCount > 0) ? html`<small>masked</small>` : nothing}
      ${isWarned ? html`<i class="warning">${icon(TriangleAlert)}</i>` : nothing}
    </button>
    ${iconButton(`${visible ? "Hide" : "Show"} ${name}`, visible ? Eye : EyeOff, toggle)}
  </li>`;
}

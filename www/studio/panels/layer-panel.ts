// The side panel's Land tab: the stack of layers, and the selected one's controls.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { ArrowDown, ArrowUp, Combine, Contrast, Copy, FolderPlus, LockOpen, Plus, Save, Trash2 } from "lucide";
import { type Layer, mixingParameters, operations, optionParameters } from "../../library/index.js";
import { allLayers, isRoad, positionOf, regionOf } from "../common/layer-tree.js";
import { typedName } from "../common/names.js";
import { button, iconButton, showSelected } from "../common/widgets.js";
import { plainText, worded } from "../common/wording.js";
import { type ControlParts, controls, type Values } from "../controls/control.js";
import { row, select } from "../controls/fields.js";
import { landscapeNamed } from "../controls/landscape.js";
import { brushFor } from "../controls/mask.js";
import type { Condition } from "../controls/mask-tree.js";
import { textBox } from "../controls/typing.js";
import type { GroupFiles } from "../files/group-files.js";
import type { Builds } from "../state/builds.js";
import type { Dialogs } from "../state/dialogs.js";
import type { MaskOwner } from "../state/mask-editing.js";
import type { Selection } from "../state/selection.js";
import { readout } from "../tools/planning.js";
import { isListedWithRegion, layerList } from "./layer-list.js";
import { regionControls } from "./region-controls.js";
import { roadReadout } from "./road.js";

const KINDS = {
  import: "A heightmap, stretched over the map.",
  strokes: "Brush strokes, kept in metres.",
  group: "Layers that share a strength and a mask.",
  lock: "Holds the heights inside its outline, which fade into the land around over its softness.",
  operation: "",
};

/** The parameters of a path that do nothing with each profile. */
const UNUSED = {
  road: ["depth", "meanders", "joinsWater"],
  river: ["maxGrade", "bankSlope", "maxDepth", "joinsRoads"],
};

const operationOf = (layer: Layer) => layer.declaration ?? operations.find(({ name }) => name === layer.operation);

function unusedBy(layer: Layer): string[] {
  if (layer.operation === "path") return UNUSED[isRoad(layer) ? "road" : "river"];
  return layer.operation === "stamp" && layer.parameters?.image ? ["form"] : [];
}

export interface LayerPanelParts extends ControlParts {
  builds: Builds;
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

function selectedLayer(parts: LayerPanelParts, layer: Layer): TemplateResult {
  const { editor } = parts;
  const { project } = editor;
  const { id, kind } = layer;
  const region = regionOf(project, id);
  const described = operationOf(layer) ?? landscapeNamed(region?.landscape);
  const help = described?.help ?? KINDS[kind];
  const others = allLayers(project).filter((other) => other !== layer);
  const rename = (text: string) =>
    editor.edit(() => project.updateLayer(id, { name: typedName(text, "layer", others) }));
  return html`<section class="scrolls" aria-label="Selected layer" ${ref(showSelected)}>
    <div title="Rename">${textBox({ title: "Layer name", className: "title" }, layer.name, rename)}</div>
    ${kind === "lock" ? nothing : layerActions(parts, layer)}
    <p class="hint">${plainText(help)}</p>
    ${parts.builds.troublesOf(layer).map((message) => html`<p class="error">${worded(message)}.</p>`)}
    ${region ? regionControls(parts, region) : nothing}
    ${kind === "lock" ? lockControls(parts, layer) : layerControls(parts, layer)}
  </section>`;
}

function lockControls(parts: LayerPanelParts, { id, outline }: Layer): TemplateResult {
  const { editor } = parts;
  const { project } = editor;
  const parameters = optionParameters.LockOutline.filter(({ name }) => name === "softness");
  const change = (changes: Values, isContinued: boolean) =>
    editor.editByDrag(isContinued, (options) => project.updateLayer(id, { parameters: changes }, options));
  const unlock = button("Unlock", () => editor.edit(() => project.removeLayer(id)), { icon: LockOpen });
  return html`${controls(parts, parameters, { ...outline }, change)}<div class="buttons">${unlock}</div>`;
}

function maskOwner(parts: LayerPanelParts, { id, name, mask, maskStrokeCount }: Layer): MaskOwner {
  const clearPaint = () =>
    parts.editor.edit((project) =>
      project.together(() => {
        project.clearMask(id);
        if (mask) project.updateLayer(id, { mask });
      }),
    );
  return { key: `layer ${id}`, name, layer: id, brush: { title: "Mask" }, ...(maskStrokeCount > 0 && { clearPaint }) };
}

function layerControls(parts: LayerPanelParts, layer: Layer): TemplateResult {
  const { editor, groupFiles } = parts;
  const { project } = editor;
  const { id } = layer;
  const parameters = operationOf(layer)?.parameters ?? mixingParameters;
  // The mask comes last, or the layer's Advanced would seem to be the mask's.
  const masks = parameters.filter(({ kind }) => kind === "mask");
  const unused = unusedBy(layer);
  const settings = parameters.filter(({ kind, name }) => kind !== "mask" && !unused.includes(name));
  const values = layer.parameters ?? { ...layer };
  const change = (parameters: Values, isContinued: boolean) =>
    editor.editByDrag(isContinued, (options) => project.updateLayer(id, { parameters }, options));
  const save = button("Save to a file", () => groupFiles.save(layer), { icon: Save, hint: "to add to another map" });
  const fixed = settings.filter(({ name }) => layer.isDefined === false && name !== "strength");
  const shownOnly = html`<fieldset class="fixed" disabled>${controls(parts, fixed, values, change)}</fieldset>`;
  const free = settings.filter((parameter) => !fixed.includes(parameter));
  return html`${lineReadout(parts, layer)}${groupChoice(parts, layer)}${fixed.length > 0 ? shownOnly : nothing}
    ${controls(parts, free, values, change)}${controls(parts, masks, values, change, maskOwner(parts, layer))}
    ${layer.kind === "group" ? html`<div class="buttons">${save}</div>` : nothing}`;
}

function lineReadout(parts: LayerPanelParts, layer: Layer): unknown {
  const { project } = parts.editor;
  if (!layer.visible || !project.surface || !["path", "ramp"].includes(layer.operation ?? "")) return nothing;
  return isRoad(layer) ? roadReadout(parts, layer) : readout(project.measureLayer(layer.id), project.extent);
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
  const { group, index, siblings } = positionOf(project, layer);
  // A step goes past a layer that is listed here.
  const listed = siblings.flatMap((other, at) => (isListedWithRegion(project, other) ? [] : [at]));
  const above = listed.find((at) => at > index);
  const below = listed.findLast((at) => at < index);
  const move = (to: number | undefined) => editor.edit(() => project.moveLayer(id, to));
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
  const brush = brushFor(project, layer.mask as Condition | undefined, maskOwner(parts, layer));
  const bakeHint = "turn this layer and those beneath into one heightmap";
  return html`<div class="layer-actions">
    ${iconButton("Move up", ArrowUp, () => move(above), { isDisabled: above === undefined })}
    ${iconButton("Move down", ArrowDown, () => move(below), { isDisabled: below === undefined })}
    ${iconButton("Duplicate", Copy, duplicate)}
    ${iconButton("Put in a new group", FolderPlus, enclose)}
    ${iconButton("Paint its mask", Contrast, () => brush && parts.maskEditing.paint(brush))}
    ${iconButton("Bake", Combine, bake, { hint: bakeHint, isDisabled: !layer.visible || group > 0 })}
    <span class="gap"></span>
    ${iconButton("Delete layer", Trash2, remove)}
  </div>`;
}

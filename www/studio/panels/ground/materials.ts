// The list of materials, and what acts on all of it.

import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { Eraser, ImageUp } from "lucide";
import { button, iconButton } from "../../common/widgets.js";
import type { ListedMaterial } from "../../state/ground-selection.js";
import { hasPaint } from "../../tools/painting.js";
import { materialControls, moveMaterial } from "./material.js";
import { addButton, colorsOf, form, type GroundParts, starterButton, swatch } from "./pieces.js";
import { chooseSplats, splatForm } from "./splats.js";
import { distinctColors, MATERIAL_STARTERS, type MaterialStarter, newMaterial } from "./starters.js";

const DRAGGED = "application/x-terrasketch-material";
const STEPS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1 };

export function materialsPanel(parts: GroundParts): TemplateResult {
  const { editor } = parts;
  const { project } = editor;
  const clear = () => editor.edit(() => project.clearPaint());
  const reset = () =>
    editor.edit(() => {
      project.setMaterials(null);
      parts.activity.offerUndo("The theme’s materials have replaced yours.");
    });
  const rows = repeat(
    project.materials.toReversed(),
    ({ name }) => name,
    (material) => materialRow(parts, material),
  );
  return html`<section class="ground-list" aria-label="Materials">
      <div class="heading">
        ${addButton(parts, "Add material")}
        <span class="gap"></span>
        ${iconButton("Import splat maps", ImageUp, () => chooseSplats(parts), { hint: "they become paint" })}
        ${iconButton("Clear all paint", Eraser, clear, { isDisabled: !hasPaint(project) })}
      </div>
      <ol>${rows}</ol>
      <div class="list-foot">
        <small>Top one first</small>
        ${button("Back to the theme’s list", reset, { isDisabled: !project.hasOwnMaterials })}
      </div>
    </section>
    ${beneath(parts)}`;
}

function beneath(parts: GroundParts): unknown {
  const { editor, ground } = parts;
  if (ground.form === "starters") return starters(parts);
  if (ground.form) return splatForm(parts, ground.form);
  // Not by its name, or a click that ends the typing of a new one would land on a button that has gone.
  return keyed(editor.project.materials.indexOf(ground.material), materialControls(parts));
}

function materialRow(parts: GroundParts, material: ListedMaterial): TemplateResult {
  const { editor, ground } = parts;
  const { name } = material;
  const index = editor.project.materials.indexOf(material);
  const drop = ({ dataTransfer }: DragEvent) => {
    const dragged = dataTransfer?.getData(DRAGGED);
    if (dragged) moveMaterial(parts, dragged, index);
  };
  const moveByKey = (event: KeyboardEvent) => {
    const step = event.altKey && STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    moveMaterial(parts, name, index + step);
  };
  return html`<li draggable="true" @drop=${drop}
    @dragstart=${({ dataTransfer }: DragEvent) => dataTransfer?.setData(DRAGGED, name)}>
    <button type="button" class="listed" aria-pressed=${material === ground.material}
      title="${name}: drag it, or press Alt with an arrow, to move it" aria-keyshortcuts="Alt+ArrowUp Alt+ArrowDown"
      @click=${() => ground.selectMaterial(name)} @keydown=${moveByKey}>
      ${swatch(colorsOf(material))}<span>${name}</span><small aria-hidden="true">${index + 1}</small>
    </button>
  </li>`;
}

function starters(parts: GroundParts): TemplateResult {
  const { editor, ground } = parts;
  const add = (starter: MaterialStarter) =>
    editor.edit((project) => {
      const material = newMaterial(starter, project);
      const others = project.materials.map((other) => (material.roads ? { ...other, roads: false } : other));
      project.setMaterials([...others, material]);
      ground.selectMaterial(material.name);
    });
  const choice = (starter: MaterialStarter) =>
    starterButton(starter, swatch(distinctColors(starter, editor.project)), () => add(starter));
  return form(parts, "Start from", html`<div class="starters">${MATERIAL_STARTERS.map(choice)}</div>`);
}

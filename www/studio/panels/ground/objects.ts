// The sets of objects, and the selected one's settings.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { Box, Copy, type IconNode, Mountain, Paintbrush, Shrub, Trash2, TreeDeciduous, TreePine, Trees } from "lucide";
import { optionParameters, type ParameterInfo, type Scatter } from "../../../library/index.js";
import { icon, iconButton, showSelected } from "../../common/widgets.js";
import { type Change, controls, type Values } from "../../controls/control.js";
import { advancedSection } from "../../controls/fields.js";
import { numberBox, textBox } from "../../controls/typing.js";
import type { ListedScatter } from "../../state/ground-selection.js";
import type { MaskOwner } from "../../state/mask-editing.js";
import { objects } from "../../tools/painting.js";
import { automaticControls } from "../../view/look.js";
import { addButton, form, type GroundParts, picked, starterButton, takeUp } from "./pieces.js";
import { freshName, newScatter, SCATTER_STARTERS, type ScatterStarter } from "./starters.js";
import { themeRule } from "./theme-rule.js";

const ICONS: Record<NonNullable<Scatter["kind"]>, IconNode> = {
  tree: Trees,
  broadleaf: TreeDeciduous,
  conifer: TreePine,
  bush: Shrub,
  rock: Mountain,
  standIn: Box,
};
/** The spacing's slider runs between these shares of the extent, and on a small map between these metres. */
const SPACINGS = { shares: [1 / 2000, 1 / 80], metres: [1, 50] } as const;
const DECLARED = optionParameters.Scatter.map((parameter) =>
  parameter.name === "mask" ? { ...parameter, title: "Where" } : parameter,
);

const iconOf = ({ kind }: Pick<Scatter, "kind">) => icon(ICONS[kind ?? "standIn"]);

export function objectsPanel(parts: GroundParts): TemplateResult {
  const { editor, ground } = parts;
  const { scatters } = editor.project;
  const { scatter } = ground;
  const item = (set: ListedScatter) =>
    html`<li>
      <button type="button" class="listed" title=${set.name} aria-pressed=${set === scatter}
        @click=${() => ground.selectScatter(set.id)}>${iconOf(set)}<span>${set.name}</span></button>
    </li>`;
  const selected = scatter ? keyed(scatter.id, scatterControls(parts, scatter)) : nothing;
  return html`<section class="ground-list" aria-label="Sets of objects">
      <div class="heading">${addButton(parts, "Add objects")}</div>
      <ol>${scatters.map(item)}</ol>
      ${scatter ? nothing : html`<p class="hint">Nothing stands on this map. Add trees, bushes or rocks.</p>`}
    </section>
    ${ground.form ? starters(parts) : selected}`;
}

function starters(parts: GroundParts): TemplateResult {
  const { editor, ground } = parts;
  const add = (starter: ScatterStarter) =>
    editor.edit((project) => {
      ground.selectScatter(project.addScatter(newScatter(starter, project)));
      if (!starter.brush) return;
      takeUp(parts, objects);
      parts.toolbox.settings.adjust(starter.brush(project));
    });
  const choice = (starter: ScatterStarter) => starterButton(starter, iconOf(starter), () => add(starter));
  return form(parts, "Start from", html`<div class="starters">${SCATTER_STARTERS.map(choice)}</div>`);
}

function scatterControls(parts: GroundParts, scatter: ListedScatter): TemplateResult {
  const { editor, ground, view } = parts;
  const { project } = editor;
  const { id, strokeCount, ...values } = scatter;
  const { name } = values;
  const change: Change<Values> = (changes, isContinued) =>
    editor.editByDrag(isContinued, (options) => project.updateScatter(id, changes, options));
  const rename = (text: string) =>
    editor.edit(() => {
      if (text.trim() === "") throw new Error("a set of objects needs a name");
      project.updateScatter(id, { name: text.trim() });
    });
  const duplicate = () =>
    editor.edit(() => ground.selectScatter(project.addScatter({ ...values, name: freshName(name, project.scatters) })));
  const owner: MaskOwner = {
    key: `scatter ${id}`,
    name,
    seesMaterials: true,
    brush: { title: "Objects" },
    clearPaint: strokeCount > 0 ? () => editor.edit(() => project.clearStrokes({ scatter: id })) : undefined,
  };
  const end = (side: 0 | 1) => Math.max(SPACINGS.shares[side] * project.extent, SPACINGS.metres[side]);
  const declared = DECLARED.map((parameter) =>
    parameter.name === "spacing" ? ({ ...parameter, slider: [end(0), end(1)] } as ParameterInfo) : parameter,
  );
  const found = { ...view.shown?.scatters.find((look) => look.id === id) };
  const settings = (...names: string[]) => automaticControls(parts, picked(declared, ...names), values, found, change);
  return html`<section class="ground-item" aria-label="Selected objects" ${ref(showSelected)}>
    <div class="heading">
      ${textBox({ title: "Set name", className: "title" }, name, rename)}
      ${iconButton("Duplicate", Copy, duplicate, { hint: "the same settings, in other places" })}
      ${iconButton("Add or erase with the brush", Paintbrush, () => takeUp(parts, objects))}
      ${iconButton("Delete set", Trash2, () => editor.edit(() => project.removeScatter(id)))}
    </div>
    ${settings("kind")}${scaleRow(scatter, change)}
    <div class="two-up">${settings("spacing", "density", "lean", "clumping")}</div>
    ${controls(parts, picked(declared, "mask"), values, change, owner)}
    ${scatter.mask && "by" in scatter.mask && scatter.mask.by === "woods" ? themeRule(parts, scatter.mask) : nothing}
    ${advancedSection([settings("clumpSize", "clearance", "color", "seed")])}
  </section>`;
}

/** An end that is typed past the other takes that along, and an emptied one brings back both defaults. */
function scaleRow({ scale }: ListedScatter, change: Change<Values>): TemplateResult {
  const [declared] = picked(DECLARED, "scale");
  const [least = 1, greatest = 1] = scale ?? [];
  const box = (title: string, value: number, range: (typed: number) => number[]) =>
    numberBox({ ...declared, title }, String(Number(value.toPrecision(5))), (typed) =>
      change({ scale: typed === undefined ? null : range(typed) }, false),
    );
  return html`<div class="row scale" title="Each object has a scale between these.">
    <span>Scale</span>
    <span class="field">
      ${box("Least scale", least, (typed) => [typed, Math.max(typed, greatest)])} to
      ${box("Greatest scale", greatest, (typed) => [Math.min(typed, least), typed])}
    </span>
  </div>`;
}

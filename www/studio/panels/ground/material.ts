// The selected material's settings.

import { html, nothing, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import { ArrowDown, ArrowUp, Paintbrush, Trash2 } from "lucide";
import { type Material, optionParameters } from "../../../library/index.js";
import { button, iconButton, showSelected } from "../../common/widgets.js";
import { colorsControl, colorWell } from "../../controls/color.js";
import { type Change, controls, type Values } from "../../controls/control.js";
import { textBox } from "../../controls/typing.js";
import type { ListedMaterial } from "../../state/ground-selection.js";
import type { MaskOwner } from "../../state/mask-editing.js";
import { paint } from "../../tools/painting.js";
import { Land } from "./land.js";
import { colorsOf, type GroundParts, picked, takeUp } from "./pieces.js";
import { themeRule } from "./theme-rule.js";

const DIRT_PAVES = html`<p class="hint">Dirt paves them while no material is ticked.</p>`;
const TITLES: Record<string, string> = {
  mask: "Where",
  ramp: "Colors",
  rampMask: "Along",
  textureSize: "Tile size",
  roads: "Paves roads",
};
const DECLARED = optionParameters.Material.map((parameter) => ({
  ...parameter,
  title: TITLES[parameter.name] ?? parameter.title,
}));
const RAMP = DECLARED.find((parameter) => parameter.kind === "colors") as Parameters<typeof colorsControl>[0];

/** `index` is counted from the bottom. */
export function moveMaterial({ editor, ground }: GroundParts, name: string, index: number): void {
  const { materials } = editor.project;
  const moved = materials.find((material) => material.name === name);
  if (!moved || !materials[index]) return;
  editor.edit((project) =>
    project.setMaterials(materials.filter((other) => other !== moved).toSpliced(index, 0, moved)),
  );
  ground.selectMaterial(name);
}

export function materialControls(parts: GroundParts): TemplateResult {
  const { editor, ground } = parts;
  const { project } = editor;
  const { material } = ground;
  const { name } = material;
  const index = project.materials.indexOf(material);
  const change: Change<Values> = (changes, isContinued) =>
    editor.editByDrag(isContinued, (options) => project.updateMaterial(name, changes, options));
  // Only one material paves.
  const pave = ({ roads }: Values) =>
    editor.edit(() =>
      project.setMaterials(project.materials.map((one) => ({ ...one, roads: one === material && roads === true }))),
    );
  const rename = (text: string) =>
    editor.edit(() => {
      if (text.trim() === "") throw new Error("a material needs a name");
      project.updateMaterial(name, { name: text.trim() });
    });
  const owner: MaskOwner = { key: `material ${name}`, name, brush: { title: "Paint" } };
  const settings = (...names: string[]) => controls(parts, picked(DECLARED, ...names), material, change, owner);
  const move = (step: number) => moveMaterial(parts, name, index + step);
  const bottom = html`<p class="hint lies">The bottom material lies everywhere that no other covers it.</p>`;
  return html`<section class="ground-item" aria-label="Selected material" ${ref(showSelected)}>
    <div class="heading">
      ${textBox({ title: "Material name", className: "title" }, name, rename)}
      ${iconButton("Move up", ArrowUp, () => move(1), { isDisabled: index === project.materials.length - 1 })}
      ${iconButton("Move down", ArrowDown, () => move(-1), { isDisabled: index === 0 })}
      ${iconButton("Paint with it", Paintbrush, () => takeUp(parts, paint))}
      ${iconButton("Delete material", Trash2, () => editor.edit(() => project.removeMaterial(name)))}
    </div>
    <div class="colors">${colorRow(parts, material, change)}</div>
    ${material.ramp || material.rampMask ? settings("rampMask") : nothing}
    ${settings("detail", "texture")}
    ${material.texture ? settings("textureSize") : nothing}
    ${controls(parts, picked(DECLARED, "roads"), material, pave)}
    ${material.detail === "dirt" && !material.roads ? DIRT_PAVES : nothing}
    ${index === 0 ? bottom : html`${settings("mask")}${themeRule(parts, material.mask)}`}
  </section>`;
}

function colorRow({ editor }: GroundParts, material: ListedMaterial, change: Change<Values>): TemplateResult {
  const { color, secondColor, ramp } = material;
  const well = (title: string, setting: keyof Material, value: string) =>
    colorWell(title, value, (chosen, isContinued) => change({ [setting]: chosen }, isContinued));
  const toRamp = () => ({ ramp: colorsOf(material), rampMask: new Land(editor.project, 0).upward(material.mask) });
  const toggle = () =>
    editor.edit((project) => project.updateMaterial(material.name, ramp ? { ramp: null, rampMask: null } : toRamp()));
  const hint = "run through up to eight colors, along a mask";
  const toggler = button("Gradient", toggle, { isPressed: Boolean(ramp), hint });
  if (ramp) return colorsControl(RAMP, ramp, (colors, isContinued) => change({ ramp: colors }, isContinued), toggler);
  return html`<div class="row">
    <span>Colors</span>
    <span class="pair">
      ${well("Color", "color", color)}${well("Second color", "secondColor", secondColor ?? color)}${toggler}
    </span>
  </div>`;
}

// What the parts of the Ground tab share.

import { html, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import { styleMap } from "lit/directives/style-map.js";
import { Plus, X } from "lucide";
import type { ParameterInfo } from "../../../library/index.js";
import { button, iconButton, reveal } from "../../common/widgets.js";
import { capitalized } from "../../common/wording.js";
import { gradient } from "../../controls/color.js";
import type { GroundSelection, ListedMaterial } from "../../state/ground-selection.js";
import type { SidePanel } from "../../state/side-panel.js";
import type { Tool } from "../../tools/tool.js";
import type { Toolbox } from "../../tools/toolbox.js";
import type { LookParts } from "../../view/look.js";

export interface GroundParts extends LookParts {
  ground: GroundSelection;
  sidePanel: SidePanel;
  toolbox: Toolbox;
}

/** Those of `declared` with these names, in this order, and none of them folded away. */
export function picked(declared: readonly ParameterInfo[], ...names: string[]): ParameterInfo[] {
  const named = names.flatMap((name) => declared.filter((parameter) => parameter.name === name));
  return named.map((parameter) => ({ ...parameter, advanced: false }));
}

export function colorsOf({ ramp, color, secondColor }: ListedMaterial): readonly string[] {
  return ramp ?? [color, secondColor ?? color];
}

export function swatch(colors: readonly string[]): TemplateResult {
  return html`<i class="swatch" style=${styleMap({ backgroundImage: gradient(colors) })}></i>`;
}

export function takeUp({ sidePanel, toolbox, view }: GroundParts, tool: Tool): void {
  // The sheet closes, and would take the focus with it.
  if (sidePanel.isOpen) view.focus();
  toolbox.choose(tool);
}

export function addButton({ ground }: GroundParts, label: string): TemplateResult {
  const isPressed = ground.form === "starters";
  return button(label, () => ground.open(isPressed ? undefined : "starters"), { icon: Plus, isPressed });
}

function enter(element: Element | undefined): void {
  if (element instanceof HTMLElement) queueMicrotask(() => element.focus({ preventScroll: true }));
  reveal(element);
}

/** It takes the place of the selected item's settings. */
export function form({ ground }: GroundParts, title: string, content: unknown): TemplateResult {
  return html`<section aria-label=${title} tabindex="-1" ${ref(enter)}>
    <div class="heading"><h2>${title}</h2>${iconButton("Cancel", X, () => ground.open(undefined))}</div>
    ${content}
  </section>`;
}

export function starterButton(starter: { name: string; hint: string }, picture: unknown, add: () => void) {
  const title = capitalized(starter.name);
  return html`<button type="button" class="starter" aria-label=${title} @click=${add}>
    ${picture}<span>${title}</span><small>${starter.hint}</small>
  </button>`;
}

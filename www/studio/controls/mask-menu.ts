// Adds a condition to one of a mask's lists.

import { html, nothing, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import { Plus } from "lucide";
import type { Place } from "../../library/index.js";
import { button, icon, reveal } from "../common/widgets.js";
import { plainText } from "../common/wording.js";
import { chooseGrid } from "./grid.js";
import { type MaskSite, type Path, type Replace, unfold } from "./mask-site.js";
import { rulesFor, startOf } from "./mask-starts.js";
import type { Condition, ConditionList } from "./mask-tree.js";
import { RULES, type RuleName, ruleOf } from "./mask-words.js";

/** How far a new outline fades, as a share of its own breadth. */
const OUTLINE_SOFTNESS = 0.08;

function menuAt({ key, parts }: MaskSite, path: Path): readonly RuleName[] | undefined {
  const { unfolded } = parts.maskEditing;
  return unfolded?.key === key && String(unfolded.path) === String(path) ? (unfolded.menu as RuleName[]) : undefined;
}

export function addButton(site: MaskSite, path: Path): TemplateResult {
  const { key, owner, parts } = site;
  const { editor, landBeneath, maskEditing } = parts;
  const isOpen = menuAt(site, path) !== undefined;
  const toggle = () =>
    editor.edit(async (project) => {
      maskEditing.unfold({ key, path });
      const { unfolded } = maskEditing;
      if (isOpen) return;
      await landBeneath.build(owner.layer);
      if (maskEditing.unfolded === unfolded && maskEditing.isIn(key))
        maskEditing.unfold({ key, path, menu: rulesFor(project, owner) });
    });
  const label = path.length > 0 ? "Add to this list" : "Add a condition";
  return html`<button type="button" class="add-condition" aria-label=${label} aria-expanded=${isOpen} @click=${toggle}>
    ${icon(Plus)}<span>${label}</span>
  </button>`;
}

function softnessOf(points: Place[]): number {
  const breadth = (values: number[]) => Math.max(...values) - Math.min(...values);
  const least = Math.min(breadth(points.map(({ x }) => x)), breadth(points.map(({ y }) => y)));
  return Number((OUTLINE_SOFTNESS * least).toPrecision(2));
}

/** Where one more condition can change what a list takes. */
function undecidedBy({ joining, parts }: ConditionList): Condition | undefined {
  if (parts.length === 0) return undefined;
  return joining === "all" ? { all: parts } : { not: { any: parts } };
}

export function ruleMenu(site: MaskSite, list: ConditionList, path: Path, replace: Replace): unknown {
  const { key, owner, parts } = site;
  const { editor, maskEditing } = parts;
  const menu = menuAt(site, path);
  if (!menu) return nothing;
  const add = (rule: Condition) => {
    replace(list.with([...list.parts, rule]), false);
    unfold(site, [...path, list.parts.length], rule);
  };
  const choose = (by: RuleName) => {
    maskEditing.unfold({ key, path });
    if (by === "image") chooseGrid(parts, "mask", (image) => add({ by, image }));
    else if (by === "outline")
      maskEditing.startOutlining((points) => add({ by, points, softness: softnessOf(points) }));
    else add(startOf(editor.project, owner, by, undecidedBy(list)));
  };
  const entry = (by: RuleName) =>
    button(RULES[by].title, () => editor.edit(() => choose(by)), {
      icon: RULES[by].icon,
      hint: plainText(ruleOf({ by })?.help ?? ""),
    });
  return html`<div class="rule-menu" role="group" aria-label="Conditions to add" ${ref(reveal)}>${menu.map(entry)}</div>`;
}

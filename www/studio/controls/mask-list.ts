// A mask's conditions, each folded to one line until it is opened.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ChevronDown, ChevronRight, X } from "lucide";
import { maskChanges } from "../../library/index.js";
import { button, icon, iconButton } from "../common/widgets.js";
import { addButton, ruleMenu } from "./mask-menu.js";
import { ruleControls } from "./mask-rule.js";
import { type MaskSite, type Path, type Replace, unfold } from "./mask-site.js";
import { type Condition, type ConditionList, type Joining, listOf, negationOf } from "./mask-tree.js";
import { fadeInWords, inWords } from "./mask-words.js";
import type { Change, Values } from "./parts.js";
import { plainControls } from "./plain.js";

export function conditionList(site: MaskSite, list: ConditionList, path: Path, replace: Replace): unknown {
  const { joining, parts } = list;
  const choice = (title: string, own: Joining) =>
    button(title, () => replace(list.with(parts, own), false), { isPressed: own === joining });
  const choices = html`<div class="segments" role="group" aria-label="Ground must meet">
    ${choice("All of these", "all")}${choice("Any of these", "any")}
  </div>`;
  const item = (part: Condition, index: number) =>
    conditionItem(site, part, [...path, index], joining, (changed, isContinued) =>
      replace(list.with(changed ? parts.with(index, changed) : parts.toSpliced(index, 1)), isContinued),
    );
  // Drawn anew when one goes, or the second half of a double click would remove the next.
  return html`${parts.length > 1 ? choices : nothing}${keyed(parts.length, parts.map(item))}`;
}

function conditionItem(
  site: MaskSite,
  condition: Condition,
  path: Path,
  joining: Joining,
  replace: Replace,
): TemplateResult {
  const { key, parts } = site;
  const { maskEditing } = parts;
  const { unfolded } = maskEditing;
  const negation = negationOf(condition);
  const { subject, isNot, toggled } = negation;
  const isOpen = unfolded?.key === key && path.every((index, depth) => index === unfolded.path[depth]);
  const fold = () => maskEditing.unfold({ key, path: path.slice(0, -1) });
  const toggle = () => (isOpen ? fold() : unfold(site, path, subject));
  const remove = () => {
    fold();
    replace(null, false);
  };
  const replaceSubject: Replace = (changed, isContinued) => replace(changed && negation.with(changed), isContinued);
  // A list within a list is of use only if it joins the other way.
  const nest = () => replace({ [joining === "all" ? "any" : "all"]: [condition] }, false);
  const body = () =>
    subject.by
      ? ruleControls(site, subject, replaceSubject, joining, nest)
      : innerList(site, subject, path, replaceSubject);
  const words = (site.isGradient && fadeInWords(subject)) || inWords(subject);
  return html`<div class="condition" role="group" aria-label=${words}>
    <div class="condition-line">
      <button type="button" class="words" aria-expanded=${isOpen} title=${words} @click=${toggle}>
        ${icon(isOpen ? ChevronDown : ChevronRight)}<span>${words}</span>
      </button>
      ${button("Not", () => replace(toggled, false), { isPressed: isNot, hint: "take everywhere else" })}
      ${iconButton("Remove condition", X, remove)}
    </div>
    ${isOpen ? html`<div class="condition-body">${body()}</div>` : nothing}
  </div>`;
}

function innerList(site: MaskSite, combination: Condition, path: Path, replace: Replace): TemplateResult {
  const list = listOf(combination) as ConditionList;
  const edit: Change<Values> = (changes, isContinued) => replace({ ...combination, ...changes }, isContinued);
  const spreading = maskChanges.filter(({ name }) => name !== "invert");
  return html`${conditionList(site, list, path, replace)}${addButton(site, path)}${ruleMenu(site, list, path, replace)}
    ${plainControls(site.parts, spreading, combination, edit)}`;
}

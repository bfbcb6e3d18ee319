// The settings of one open rule of a mask.

import { html, nothing, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import { ListPlus, Pencil, Pentagon } from "lucide";
import type { ParameterInfo, Place } from "../../library/index.js";
import { button, reveal } from "../common/widgets.js";
import { plainText } from "../common/wording.js";
import type { Span } from "../state/mask-editing.js";
import { advancedSection, flagField, row, select } from "./fields.js";
import type { MaskSite, Replace } from "./mask-site.js";
import { namesFor } from "./mask-starts.js";
import type { Condition, Joining } from "./mask-tree.js";
import { RULES, ruleOf } from "./mask-words.js";
import type { Change, Values } from "./parts.js";
import { plainControls } from "./plain.js";

/** The softness slider spans this share of what the ends' sliders do. */
const SOFTEST = 1 / 3;
/** Seldom changed, so that they are folded away with grow and blur. */
const FOLDED = ["scale", "seed"];

/** `nest` puts the rule in a list of its own. */
export function ruleControls(
  site: MaskSite,
  rule: Condition,
  replace: Replace,
  joining: Joining,
  nest: () => void,
): TemplateResult {
  const { key, parts } = site;
  const { maskEditing } = parts;
  const declared = ruleOf(rule);
  const span = maskEditing.unfolded?.span;
  const edit: Change<Values> = (changes, isContinued) => replace(withEndsInOrder(rule, changes), isContinued);
  // A picture's corners are set for it when it is chosen, and names have a menu.
  const parameters = (declared?.parameters ?? [])
    .filter(({ name, kind }) => name !== "invert" && name !== "regions" && kind !== "point" && kind !== "text")
    .map((parameter) => fitted(parameter, span?.by === rule.by ? span?.ends : undefined));
  const isFolded = ({ name, kind, advanced }: ParameterInfo) => advanced || kind === "points" || FOLDED.includes(name);
  const plain = parameters.filter((parameter) => !isFolded(parameter));
  const folded = parameters.filter(isFolded).map((parameter) => ({ ...parameter, advanced: false }));
  if (rule.by === "outline") {
    const change = (points: readonly Place[], isContinued: boolean) => edit({ points }, isContinued);
    maskEditing.noteOutline(key, { points: rule.points as Place[], change });
  }
  const nesting = button(joining === "all" ? "This or others" : "This and others", nest, {
    icon: ListPlus,
    hint: "start a list within the list",
  });
  return html`<div ${ref(reveal)}>
    <p class="hint">${plainText(declared?.help ?? "")}</p>
    ${ownControls(site, rule, edit)}${plainControls(parts, plain, rule, edit)}
    ${advancedSection([plainControls(parts, folded, rule, edit), nesting])}
  </div>`;
}

function fitted(parameter: ParameterInfo, span: Span | undefined): ParameterInfo {
  if (parameter.kind !== "number") return parameter;
  const { name } = parameter;
  if (name === "softness" && span) return { ...parameter, slider: [0, SOFTEST * (span[1] - span[0])] };
  if (name !== "min" && name !== "max") return parameter;
  // An end that is left open reaches as far as its slider does.
  const open = { placeholder: "none", unsetShare: name === "min" ? 0 : 1 };
  return { ...parameter, ...open, slider: span ?? parameter.slider };
}

/** An end that is moved past the other takes it along. */
function withEndsInOrder(rule: Condition, changes: Values): Condition {
  const changed: Condition = { ...rule, ...changes };
  const { min, max } = changed;
  if (typeof min !== "number" || typeof max !== "number" || min <= max) return changed;
  return "min" in changes ? { ...changed, max: min } : { ...changed, min: max };
}

function ownControls({ owner, parts }: MaskSite, rule: Condition, edit: Change<Values>): unknown {
  const { editor, maskEditing } = parts;
  const { project } = editor;
  const menu = (title: string, names: string[]) =>
    row(
      { title },
      select(title, names, rule.name, (name) => edit({ name }, false), String),
    );
  if (rule.by === "material") return menu(RULES.material.title, project.materials.map(({ name }) => name).toReversed());
  if (rule.by === "mask") {
    const open = () => maskEditing.openNamed(project.masks.find(({ name }) => name === rule.name)?.id);
    return [menu(RULES.mask.title, namesFor(project, owner)), button("Edit that mask", open, { icon: Pencil })];
  }
  if (rule.by === "region") {
    const chosen = rule.regions as number[];
    const toggle = (id: number, isOn: boolean) => (isOn ? [...chosen, id] : chosen.filter((other) => other !== id));
    return project.regions.map(({ id, name }) =>
      flagField({ title: name }, chosen.includes(id), (isOn) => edit({ regions: toggle(id, isOn) }, false)),
    );
  }
  if (rule.by !== "outline") return nothing;
  const draw = () => maskEditing.startOutlining((points) => edit({ points }, false));
  return button("Draw it again", draw, { icon: Pentagon });
}

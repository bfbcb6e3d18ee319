// What the pieces of one mask's editor share.

import type { MaskOwner, Unfolded } from "../state/mask-editing.js";
import { spanOf } from "./mask-starts.js";
import type { Condition } from "./mask-tree.js";
import type { Change, ControlParts } from "./parts.js";

/** One mask's editor. */
export interface MaskSite {
  parts: ControlParts;
  key: string;
  owner: MaskOwner;
  /** Whether colors run along it, so that its fade matters and not its threshold. */
  isGradient: boolean;
}

/** A condition's index in each list, from the outermost in. */
export type Path = readonly number[];

/** Null takes the condition away. */
export type Replace = Change<Condition | null>;

/** Opens a condition, and then fits its sliders to the land. */
export function unfold({ key, owner, parts }: MaskSite, path: Path, condition: Condition): void {
  const { activity, editor, landBeneath, maskEditing } = parts;
  const unfolded: Unfolded = { key, path };
  maskEditing.unfold(unfolded);
  activity.attempt(async () => {
    await landBeneath.build(owner.layer);
    const ends = maskEditing.unfolded === unfolded && maskEditing.isIn(key) && spanOf(editor.project, owner, condition);
    if (ends) unfolded.span = { by: condition.by, ends };
  });
}

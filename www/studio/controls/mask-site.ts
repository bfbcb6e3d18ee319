// What the pieces of one mask's editor share.

import type { MaskOwner } from "../state/mask-editing.js";
import { spanOf } from "./mask-starts.js";
import type { Condition } from "./mask-tree.js";
import type { Change, ControlParts } from "./parts.js";

/** One mask's editor. */
export interface MaskSite {
  parts: ControlParts;
  key: string;
  owner: MaskOwner;
}

/** A condition's index in each list, from the outermost in. */
export type Path = readonly number[];

/** Null takes the condition away. */
export type Replace = Change<Condition | null>;

/** Opens a condition, with its sliders fitted to the land. */
export function unfold({ key, parts }: MaskSite, path: Path, condition: Condition): void {
  const ends = spanOf(parts.editor.project, condition);
  parts.maskEditing.unfold({ key, path, span: ends && { by: condition.by, ends } });
}

// The controls for any list of parameters. No operation has page code of its own.

import type { TemplateResult } from "lit";
import type { ParameterInfo } from "../../library/index.js";
import type { MaskOwner } from "../state/mask-editing.js";
import { maskEditor } from "./mask.js";
import type { Change, ControlParts, Values } from "./parts.js";
import { arranged, plainControl } from "./plain.js";

export type { Change, ControlParts, Values };

/** `owner` is that of any masks among them. */
export function controls(
  parts: ControlParts,
  parameters: readonly ParameterInfo[],
  values: Values,
  change: Change<Values>,
  owner?: MaskOwner,
): TemplateResult {
  return arranged(parameters, change, (parameter, change) =>
    parameter.kind === "mask"
      ? maskEditor(parts, parameter, values[parameter.name], change, owner ?? { key: "", name: parameter.title })
      : plainControl(parts, parameter, values[parameter.name], change),
  );
}

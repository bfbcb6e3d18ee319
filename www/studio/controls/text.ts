// A line of text.

import type { TemplateResult } from "lit";
import type { ParameterInfo } from "../../library/index.js";
import { row } from "./fields.js";
import type { Change } from "./parts.js";
import { textBox } from "./typing.js";

/** An emptied box gives null. */
export function textControl(
  parameter: ParameterInfo,
  value: string | undefined,
  change: Change<string | null>,
): TemplateResult {
  const take = (text: string) => change(text.trim() || null, false);
  return row(parameter, textBox({ title: parameter.title, placeholder: parameter.automatic }, value ?? "", take));
}

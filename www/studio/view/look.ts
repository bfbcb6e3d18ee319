// The settings of the project's look, for the side panel.

import { html, type TemplateResult } from "lit";
import { RotateCcw } from "lucide";
import { type ParameterInfo, styleParameters } from "../../library/index.js";
import { controls, type Values } from "../controls/control.js";
import type { Session } from "../session.js";
import { button } from "../widgets.js";

export function lookControls(session: Session): TemplateResult {
  const { project } = session;
  const { shown } = session.view;
  const style = project.style as Values;
  const change = (changes: Values, isContinued: boolean) =>
    session.editByDrag(isContinued, (options) => project.update(changes, options));
  // The two lines slide over this map's own heights, and a little beyond.
  const [low, high] = shown?.bounds ?? [0, 0];
  const reach = Math.max(high - low, session.project.extent / 10);
  const parameters = styleParameters.map(
    (parameter): ParameterInfo =>
      parameter.kind === "number" && parameter.unit === "m"
        ? { ...parameter, slider: [low - 0.1 * reach, low + 1.3 * reach] }
        : parameter,
  );
  // One that is automatic shows what it came to, so that a drag starts from there.
  const automatic = styleParameters.filter((parameter) => parameter.automatic).map(({ name }) => name);
  const found = automatic.map((name) => [
    name,
    Number(Number((shown?.rules as Values | undefined)?.[name] ?? 0).toPrecision(3)),
  ]);
  const reset = () => change(Object.fromEntries(automatic.map((name) => [name, null])), false);
  return html`<section aria-label="Look">
    <div class="heading">
      <h2>Look</h2>
      ${button("Reset the look", reset, {
        icon: RotateCcw,
        isCompact: true,
        hint: "let the theme decide again",
        isDisabled: automatic.every((name) => style[name] === undefined),
      })}
    </div>
    ${controls(session, parameters, { ...Object.fromEntries(found), ...style }, change)}
  </section>`;
}

// Controls for the active tool's settings.

import type { TemplateResult } from "lit";
import { controls, type Values } from "../controls/control.js";
import type { Session } from "../session.js";

/** An emptied field goes back to the tool's own default. */
export function settingControls(session: Session, names: readonly string[]): TemplateResult {
  const { tool } = session;
  const parameters = names.flatMap((name) => tool.parameters.filter((parameter) => parameter.name === name));
  const adjust = (changes: Values) =>
    session.edit((project) => {
      const defaults = tool.defaults(project);
      for (const [name, value] of Object.entries(changes)) session.adjust({ [name]: value ?? defaults[name] });
    });
  return controls(session, parameters, session.settings, adjust);
}

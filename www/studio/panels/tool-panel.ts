// The tool rail, and the active tool's settings.

import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Session } from "../session.js";
import { toolGroups, tools } from "../tools/index.js";
import type { Tool } from "../tools/tool.js";
import { button } from "../widgets.js";

export function toolPanel(session: Session): TemplateResult {
  const { tool: active } = session;
  const choice = (tool: Tool) => {
    const key = tools.indexOf(tool) + 1;
    const choose = (event: MouseEvent) => {
      session.choose(tool);
      // After a click the keys are for the map. From the keyboard, Tab goes on to the settings.
      if (event.detail > 0) session.view.focus();
    };
    return button(tool.title, choose, {
      icon: tool.icon,
      isPressed: tool === active,
      hint: key > 9 ? tool.hint : `${tool.hint} (key ${key})`,
    });
  };
  return html`<div class="tools">
    <nav class="rail" aria-label="Tools">
      ${Object.entries(toolGroups).map(([title, members]) => html`<div role="group" aria-label=${title}><small aria-hidden="true">${title}</small>${members.map(choice)}</div>`)}
    </nav>
    <section class="tool-settings" aria-label="Tool settings" tabindex="-1">
      <h2>${active.title}</h2>
      <p class="hint">${active.hint}</p>
      ${keyed(active, active.panel(session))}
    </section>
  </div>`;
}

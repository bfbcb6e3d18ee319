// The tool rail, and the active tool's settings.

import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { View } from "../../view/view.js";
import { button } from "../common/widgets.js";
import { tools } from "../tools/index.js";
import type { Tool } from "../tools/tool.js";
import type { Toolbox } from "../tools/toolbox.js";

/** The keys from 1 up to this choose tools. */
const LAST_KEY = 9;

export function toolPanel({ toolbox, view }: { toolbox: Toolbox; view: View }): TemplateResult {
  const active = toolbox.tool;
  const choice = (tool: Tool) => {
    const key = tools.indexOf(tool) + 1;
    const choose = (event: MouseEvent) => {
      toolbox.choose(tool);
      // After a click the keys are for the map. From the keyboard, Tab goes on to the settings.
      if (event.detail > 0) view.focus();
    };
    return button(tool.title, choose, {
      icon: tool.icon,
      isPressed: tool === active,
      hint: key === 0 || key > LAST_KEY ? tool.hint : `${tool.hint} (key ${key})`,
    });
  };
  const group = ([title, members]: [string, Tool[]]) =>
    html`<div role="group" aria-label=${title}><small aria-hidden="true">${title}</small>${members.map(choice)}</div>`;
  return html`<div class="tools">
    <nav class="rail" aria-label="Tools">
      ${Object.entries(toolbox.groups).map(group)}
    </nav>
    <section class="tool-settings" aria-label="Tool settings" tabindex="-1">
      <h2>${active.title}</h2>
      <p class="hint">${active.hint}</p>
      ${keyed(active, active.panel(toolbox.context))}
    </section>
  </div>`;
}

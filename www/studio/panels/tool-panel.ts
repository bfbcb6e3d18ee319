// The tool rail, and the active tool's settings beside it.

import { html, type TemplateResult } from "lit";
import { Map as MapIcon, Scan, Waves } from "lucide";
import { type BrushSettings, brushParameters, operations, type Project } from "../../library/index.js";
import { controls } from "../controls/control.js";
import type { Session } from "../session.js";
import { defaultSettings, tools } from "../tools.js";
import { button } from "../widgets.js";

/** Pressing it again adds a pass, so that the stack does not fill with smoothing. */
function smooth(project: Project): number {
  const top = project.layers.at(-1);
  if (top?.operation !== "smooth" || !top.visible || top.parameters?.mask)
    return project.addLayer({ operation: "smooth" });
  project.updateLayer(top.id, { parameters: { passes: Number(top.parameters?.passes) + 1 } });
  return top.id;
}

export function toolPanel(session: Session): TemplateResult {
  const { tool: active, project, view } = session;
  const hasErosion = project.layers.some(
    (layer) =>
      layer.visible && operations.some(({ name, category }) => name === layer.operation && category === "erode"),
  );
  const shown = active.shows.filter((name) => hasErosion || name !== "target");
  const parameters = shown.flatMap((name) => brushParameters.filter((parameter) => parameter.name === name));
  const adjust = (changes: BrushSettings) => {
    const defaults = defaultSettings(active, project);
    const entries = Object.entries(changes).map(([name, value]) => [
      name,
      value ?? defaults[name as keyof BrushSettings],
    ]);
    session.adjustBrush(Object.fromEntries(entries));
  };
  return html`<nav class="rail card" aria-label="Tools">
      ${tools.map((tool, index) => button(tool.title, () => session.set({ tool }), { icon: tool.icon, isPressed: tool === active, hint: `key ${index + 1}` }))}
      <hr />
      ${button("Smooth", () => session.edit(() => session.set({ selectedLayer: smooth(project) })), { icon: Waves, hint: "the whole map, once" })}
      <hr />
      ${button("Frame", () => view.frame("angled"), { icon: Scan, hint: "key F" })}
      ${button("Top", () => view.frame("above"), { icon: MapIcon, hint: "key T" })}
    </nav>
    <section class="tool-settings card" aria-label="Tool settings">
      <h2>${active.title}</h2>
      <p class="hint">${active.hint}</p>
      ${controls(session, parameters, { ...session.settings }, adjust)}
    </section>`;
}

// Lays out the panels around the view.

import { html, nothing, type TemplateResult } from "lit";
import { X } from "lucide";
import type { Session } from "../session.js";
import { viewControls } from "../view/index.js";
import { button } from "../widgets.js";
import { dialog } from "./dialog.js";
import { layerPanel } from "./layer-panel.js";
import { messages, statusLine } from "./status-line.js";
import { toolPanel } from "./tool-panel.js";
import { topBar } from "./top-bar.js";

/** Until it is dismissed or the first edit is made. It takes no clicks but its button's. */
function firstHint(session: Session): unknown {
  if (session.project.canUndo)
    session.keeper.remembered("isIntroduced") || session.keeper.remember("isIntroduced", true);
  if (session.keeper.remembered("isIntroduced") || session.message) return nothing;
  const dismiss = () => {
    session.keeper.remember("isIntroduced", true);
    session.changed();
  };
  return html`<div class="first-hint">
    <span><b>Drag on the land or the sea</b> to raise hills, and erosion does the rest. <span class="roomy-only">Drag beside the map to look around.</span></span>
    ${button("Dismiss hint", dismiss, { icon: X, isCompact: true })}
  </div>`;
}

export const PANELS = ["layers", "top", "status", "tools", "view"];

export function frame(
  session: Session | undefined,
  notice: unknown,
  { panels, hasLinks }: { panels: string[]; hasLinks: boolean },
): TemplateResult {
  const shown = (name: string, panel: (session: Session) => unknown) =>
    session && panels.includes(name) ? panel(session) : nothing;
  // A click on anything that cannot take the focus gives it to the frame, so that the shortcuts go on working.
  return html`<div class="frame" tabindex="-1">
    ${shown("top", (session) => topBar(session, hasLinks))}
    <div class="stage ${session?.isAiming ? "aiming" : ""}">
      ${notice}<div class="crosshair"></div><svg class="overlay" role="group" aria-label="Handles"></svg>
      ${shown("tools", firstHint)}${shown("view", viewControls)}
      ${session ? messages(session) : nothing}
    </div>
    ${shown("tools", toolPanel)}${shown("layers", layerPanel)}${shown("status", statusLine)}${session ? dialog(session) : nothing}
  </div>`;
}

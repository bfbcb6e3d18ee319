// Lays out the panels around the view.

import { html, nothing, type TemplateResult } from "lit";
import type { ViewBar } from "../view/bar.js";
import { type DialogParts, dialog } from "./dialog.js";
import { firstHint, type MessageParts, messages } from "./messages.js";
import { type SidePanelParts, sidePanel } from "./side-panel.js";
import { type StatusParts, statusLine } from "./status-line.js";
import { toolPanel } from "./tool-panel.js";
import { type TopBarParts, topBar } from "./top-bar.js";

interface Parts extends DialogParts, SidePanelParts, MessageParts, StatusParts, TopBarParts {
  viewBar: ViewBar;
}

export const PANELS = ["layers", "top", "status", "tools", "view"];

export function layout(
  parts: Parts | undefined,
  notice: unknown,
  { panels, hasLinks }: { panels: string[]; hasLinks: boolean },
): TemplateResult {
  const shown = (name: string, panel: (parts: Parts) => unknown) =>
    parts && panels.includes(name) ? panel(parts) : nothing;
  // A click on anything that cannot take the focus gives it to the frame, so that the shortcuts go on working.
  return html`<div class="frame" tabindex="-1">
    ${shown("top", (parts) => topBar(parts, hasLinks))}
    <div class="stage ${parts?.cursor.isAiming ? "aiming" : ""}">
      ${notice}<div class="crosshair"></div><svg class="gizmos" role="group" aria-label="Handles"></svg>
      ${shown("tools", firstHint)}${shown("view", ({ viewBar }) => viewBar.render())}
      ${parts ? messages(parts) : nothing}
    </div>
    ${shown("tools", toolPanel)}${shown("layers", sidePanel)}${shown("status", statusLine)}
    ${parts ? dialog(parts) : nothing}
  </div>`;
}

// The side panel: one tab each for the land, the ground and the map.

import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { type IconNode, Layers, Map as MapIcon, Trees } from "lucide";
import { icon } from "../common/widgets.js";
import { TABS, type Tab } from "../state/side-panel.js";
import { type GroundParts, groundPanel } from "./ground/index.js";
import { type LayerPanelParts, layerPanel } from "./layer-panel.js";
import { type MapParts, mapControls } from "./map-controls.js";

export type SidePanelParts = GroundParts & LayerPanelParts & MapParts;

const PAGES: Record<Tab, { icon: IconNode; content: (parts: SidePanelParts) => unknown }> = {
  Land: { icon: Layers, content: layerPanel },
  Ground: { icon: Trees, content: groundPanel },
  Map: { icon: MapIcon, content: mapControls },
};

export function sidePanel(parts: SidePanelParts): TemplateResult {
  const { tab: open, isOpen } = parts.sidePanel;
  const tab = (name: Tab) =>
    html`<button type="button" role="tab" id="tab-${name}" aria-selected=${name === open} aria-controls="tab-page"
      tabindex=${name === open ? 0 : -1} @click=${() => parts.sidePanel.turnTo(name)}>
      ${icon(PAGES[name].icon)}<span>${name}</span>
    </button>`;
  const page = html`<div role="tabpanel" id="tab-page" aria-labelledby="tab-${open}">${PAGES[open].content(parts)}</div>`;
  return html`<aside class=${isOpen ? "open" : ""} aria-label="Side panel" tabindex="-1">
    <div role="tablist" aria-label="Settings">${TABS.map(tab)}</div>
    ${keyed(open, page)}
  </aside>`;
}

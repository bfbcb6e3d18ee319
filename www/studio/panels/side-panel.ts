// The side panel: one tab each for the land, the ground and the map.

import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { type IconNode, Layers, Map as MapIcon, Trees, X } from "lucide";
import { icon, iconButton } from "../common/widgets.js";
import { type SidePanel, TABS, type Tab } from "../state/side-panel.js";
import { type GroundParts, groundPanel } from "./ground/index.js";
import { type LayerPanelParts, layerPanel } from "./layer-panel.js";
import { type MapParts, mapControls } from "./map-controls.js";
import { namedMasks } from "./named-masks.js";

export type SidePanelParts = GroundParts & LayerPanelParts & MapParts & { sidePanel: SidePanel };

const PAGES: Record<Tab, { icon: IconNode; content: (parts: SidePanelParts) => unknown }> = {
  Land: { icon: Layers, content: layerPanel },
  Ground: { icon: Trees, content: groundPanel },
  Map: { icon: MapIcon, content: (parts) => [mapControls(parts), namedMasks(parts)] },
};

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const ENDS: Record<string, Tab | undefined> = { Home: TABS[0], End: TABS.at(-1) };

function tabList({ sidePanel }: SidePanelParts): TemplateResult {
  const step = (event: KeyboardEvent) => {
    const step = STEPS[event.key];
    const next = step ? TABS.at((TABS.indexOf(sidePanel.tab) + step) % TABS.length) : ENDS[event.key];
    if (!next) return;
    event.preventDefault();
    sidePanel.open(next);
    (event.currentTarget as Element).querySelector<HTMLElement>(`#tab-${next}`)?.focus();
  };
  const tab = (name: Tab) =>
    html`<button type="button" role="tab" id="tab-${name}" aria-selected=${name === sidePanel.tab}
      aria-controls="tab-page" tabindex=${name === sidePanel.tab ? 0 : -1} @click=${() => sidePanel.open(name)}>
      ${icon(PAGES[name].icon)}<span>${name}</span>
    </button>`;
  return html`<div role="tablist" aria-label="Settings" @keydown=${step}>${TABS.map(tab)}</div>`;
}

export function sidePanel(parts: SidePanelParts): TemplateResult {
  const { maskEditing, view } = parts;
  const { tab, isOpen } = parts.sidePanel;
  const close = () => {
    parts.sidePanel.close();
    maskEditing.leave();
    view.focus();
  };
  const leaveMask = ({ target }: Event) => {
    if ((target as Element).matches(":is(button, input, select, summary):not(.mask *)")) maskEditing.leave();
  };
  // Before the control hears of it, as that may open another mask.
  const leaving = { handleEvent: leaveMask, capture: true };
  const page = html`<div class="scrolls" role="tabpanel" id="tab-page" aria-labelledby="tab-${tab}">
    ${PAGES[tab].content(parts)}
  </div>`;
  return html`<aside class=${isOpen ? "open" : ""} aria-label="Side panel" tabindex="-1"
    @focusin=${leaving} @click=${leaving}>
    <div class="tabs">${tabList(parts)}${iconButton("Close the panel", X, close)}</div>
    ${keyed(tab, page)}
  </aside>`;
}

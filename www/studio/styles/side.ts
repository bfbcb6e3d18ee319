// The side panel: its tabs, the list of layers, and the sheet that it becomes on a narrow screen.

import { css } from "lit";

export const sideStyles = css`
  aside { grid-area: layers; display: flex; flex-direction: column; width: 290px; min-height: 0; border-left: 1px solid var(--line); background: var(--panel); }
  .tabs { display: flex; flex: none; align-items: center; padding: 0 6px; border-bottom: 1px solid var(--line); }
  .tabs > button { display: none; color: var(--muted); }
  .tabs > div { display: flex; flex: 1; }
  .tabs button[role="tab"] { flex: 1; height: 38px; border-radius: 0; color: var(--muted); font-weight: 600; }
  .tabs button[aria-selected="true"] { color: var(--text); box-shadow: 0 -2px var(--accent) inset; }
  .tabs [aria-selected="true"] svg { color: var(--accent); }
  .scrolls { min-height: 0; overflow-y: auto; scrollbar-width: thin; }
  #tab-page { flex: 1; container: page / size; }
  #tab-page > section { padding: 10px 14px 12px; border-bottom: 1px solid var(--line); }
  #tab-page > section:last-of-type { border-bottom: 0; }
  .buttons { display: flex; gap: 6px; margin-top: 12px; }
  .buttons button { flex: 1; background: var(--raised); }
  .symmetry select { width: 150px; }
  .symmetry + .hint { margin: 6px 0 0; }

  /* The list and the selected layer scroll apart, so that a long stack hides no control. */
  #tab-page:has(> .stack) { display: flex; flex-direction: column; }
  .stack { display: flex; flex: none; flex-direction: column; max-height: 40cqh; }
  .stack:last-of-type { max-height: 100cqh; }
  #tab-page > .stack { padding: 6px 14px 8px; }
  .stack .scrolls { margin: 2px -6px 0; }
  .stack + section { flex: 1; }
  aside ol { margin: 0; padding: 0; list-style: none; }
  aside li { display: flex; }
  li.members { display: block; height: auto; margin-left: 11px; padding: 0 0 0 4px; border-left: 1px solid var(--line); }
  .members > .hint { margin: 4px 8px; }
  li[data-landing="above"] { box-shadow: 0 2px var(--accent) inset; }
  li[data-landing="below"] { box-shadow: 0 -2px var(--accent) inset; }
  li[data-landing="into"] { border-radius: 6px; box-shadow: 0 0 0 2px var(--accent) inset; }
  button.folder { width: 24px; padding: 0; color: var(--muted); }
  .folder svg, .layer svg { flex: none; width: 15px; }
  button.layer { flex: 1; min-width: 0; }
  button.layer.group { padding-left: 4px; font-weight: 600; }
  button.layer.group:not([aria-pressed="true"]) { color: inherit; }
  .layer span { flex: 1; overflow: hidden; text-align: left; text-overflow: ellipsis; }
  .layer small { font-weight: 400; }
  .layer .warning { display: flex; color: #f4a39a; }
  .hidden-layer .layer span, .hidden-layer + .members .layer span { color: var(--muted); }
  .hidden-layer .layer span { text-decoration: line-through; }
  .profile { display: block; width: 100%; margin-bottom: 8px; border-radius: 4px; background: var(--sunken); }
  .profile polygon { fill: var(--muted); opacity: 0.35; }
  .profile polyline { fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linejoin: round; color: var(--accent); }
  .profile :is(.bridge, .tunnel) { stroke-width: 3; stroke-linecap: round; }
  .profile .bridge, dt.bridge::after { color: #6fb9f0; }
  .profile .tunnel, dt.tunnel::after { color: #c993f5; }
  dt:is(.bridge, .tunnel)::after { content: ""; display: inline-block; width: 14px; margin: 3px 6px; border-top: 3px solid; }
  .layer-actions { gap: 0; margin: 2px -7px; color: var(--muted); }

  /* With no height for two, the list scrolls away with the rest. */
  @container page (max-height: 380px) {
    .stack { max-height: 64cqh; }
    .stack + section.scrolls { flex: none; overflow: visible; }
  }

  /* With no room for the map beside it, it is a sheet, of which only the tabs show until one is pressed. */
  @container studio (max-width: 1000px) {
    .frame:has(header) aside.open .tabs > button { display: flex; }
    .frame:has(header) aside:not(.open) #tab-page { display: none; }
    .frame:has(header) aside:not(.open) .tabs { padding: 0; border: 0; }
    .frame:has(header) aside:not(.open) .tabs :is(button, svg) { color: var(--muted); box-shadow: none; }
  }
  @container studio (max-width: 1000px) and (orientation: landscape) {
    .frame:has(header) aside:not(.open) { width: 48px; }
    .frame:has(header) aside:not(.open) .tabs > div { flex-direction: column; }
    .frame:has(header) aside:not(.open) .tabs button { flex: none; flex-direction: column; gap: 1px; height: 50px; padding: 0; font-size: 10.5px; font-weight: 400; }
  }
  @container studio (max-width: 1000px) and (orientation: portrait) {
    aside { width: auto; height: 48cqh; border: 0; border-top: 1px solid var(--line); }
    .frame:has(header) aside:not(.open) { height: auto; }
  }
`;

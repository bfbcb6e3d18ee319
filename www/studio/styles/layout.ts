// Where the panels lie. The studio sizes itself by its own box, not the window, so that a host can embed it.

import { css } from "lit";

export const layoutStyles = css`
  :host { display: block; height: 640px; container: studio / size; }
  :host([hidden]) { display: none; }
  * { box-sizing: border-box; }
  .frame {
    /* Nothing is inherited from the host's page but the properties that are meant for it. */
    all: initial;
    --panel: var(--terrasketch-panel, #1b1e23);
    --text: var(--terrasketch-text, #e6e8eb);
    --accent: var(--terrasketch-accent, #f2b04c);
    --on-accent: var(--terrasketch-on-accent, #201504);
    --raised: color-mix(in srgb, var(--text) 8%, var(--panel));
    --sunken: color-mix(in srgb, #000 26%, var(--panel));
    --line: color-mix(in srgb, var(--text) 14%, var(--panel));
    --muted: color-mix(in srgb, var(--text) 68%, var(--panel));
    position: relative;
    display: grid;
    grid-template: "top top top" auto "tools view layers" minmax(0, 1fr) "status status status" auto / auto minmax(0, 1fr) auto;
    height: 100%;
    background: var(--panel);
    color: var(--text);
    color-scheme: var(--terrasketch-color-scheme, dark);
    font: 13px / 1.4 var(--terrasketch-font, system-ui, sans-serif);
    direction: ltr;
    overflow: clip;
    scrollbar-width: thin;
  }
  header, footer, .heading, .actions, .pair, .layer-actions, h1 { display: flex; align-items: center; gap: 4px; }
  header { grid-area: top; height: 48px; padding: 0 10px; border-bottom: 1px solid var(--line); }
  header hr { height: 20px; margin: 0 6px; border: 0; border-left: 1px solid var(--line); }
  h1 { gap: 8px; margin: 0 16px 0 6px; font-size: 15px; font-weight: 600; }
  h1 svg { color: var(--accent); }
  h2 { margin: 0; font-size: 13px; font-weight: 600; }
  h3 { margin: 16px 0 6px; color: var(--muted); font-size: 11px; letter-spacing: 0.06em; text-transform: uppercase; }
  .gap, .heading h2 { flex: 1; min-width: 0; }
  .heading h2 { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }

  footer { grid-area: status; gap: 8px; height: 32px; padding: 0 14px; border-top: 1px solid var(--line); color: var(--muted); white-space: nowrap; }
  footer b { color: var(--text); font-weight: 400; font-variant-numeric: tabular-nums; }
  footer button { height: 24px; }
  .reading { display: flex; gap: 16px; overflow: hidden; }
  .progress { gap: 10px; }

  @container studio (max-width: 1000px) {
    h1 span { display: none; }
    h1 { margin-right: 4px; }
  }
  @container studio (max-width: 760px) {
    .wide-only, header hr, h1, header button:not(.primary) span { display: none; }
    header { gap: 0; padding: 0 6px; }
    header button { flex: 0 1 auto; min-width: 0; height: 36px; }
    header button svg { flex: none; }
    header > button:not(.primary) { width: 34px; padding: 0; }
    header button.primary { flex: none; margin-left: 4px; padding: 0 10px; }
    .frame:has(aside.open) .tools { display: none; }
  }
  /* Upright, the panels lie beneath the map. */
  @container studio (max-width: 1000px) and (orientation: portrait) {
    .frame { grid-template: "top top" auto "tools view" minmax(0, 1fr) "layers layers" auto "status status" auto / auto minmax(0, 1fr); }
  }
  @container studio (max-width: 760px) and (orientation: portrait) {
    .frame { grid-template: "top" auto "view" minmax(0, 1fr) "tools" auto "layers" auto "status" auto / minmax(0, 1fr); }
  }
`;

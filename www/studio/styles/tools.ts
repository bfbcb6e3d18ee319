// The tool rail and the tool's settings. They lie beside the map, and keep one size so that it stays still.

import { css } from "lit";

export const toolStyles = css`
  .tools { grid-area: tools; display: flex; flex-direction: column; width: 216px; min-height: 0; border-right: 1px solid var(--line); }
  .rail, .tool-settings { overflow-y: auto; scrollbar-width: thin; }
  .rail { flex: none; padding: 2px 6px 6px; border-bottom: 1px solid var(--line); }
  .rail div { display: grid; grid-template-columns: repeat(var(--across, 4), minmax(0, 1fr)); gap: 1px; }
  /* A row to itself for the fifth would cost the settings a slider. */
  .rail [aria-label="Plan"] { --across: 5; }
  .rail small { grid-column: 1 / -1; margin: 4px 0 0 6px; font-size: 10px; letter-spacing: 0.06em; text-transform: uppercase; }
  .rail button { flex-direction: column; gap: 1px; height: 40px; padding: 0; font-size: 10.5px; }
  .rail [aria-label="Custom"] { max-height: 160px; overflow-y: auto; scrollbar-width: thin; }
  .rail [aria-label="Custom"] span { max-width: 100%; overflow: hidden; text-overflow: ellipsis; }
  .glyph { flex: none; width: 20px; height: 18px; overflow: hidden; font-size: 15px; font-style: normal; line-height: 18px; text-align: center; }
  .stencil { background: currentColor; mask-position: center; mask-repeat: no-repeat; mask-size: contain; }
  .tool-settings { flex: 1; min-width: 0; padding: 10px 12px; }
  .tool-settings > button { width: 100%; margin-top: 6px; background: var(--raised); }
  .tool-settings dl { margin: 0; }
  .segments, .toggles { display: flex; gap: 4px; margin: 6px 0 4px; }
  .segments { gap: 0; padding: 2px; border-radius: 8px; background: var(--sunken); }
  .segments button, .toggles button { flex: auto; height: 26px; }
  .toggles { margin: 10px 0 0; }
  .toggles button:not([aria-pressed="true"]) { background: var(--raised); }
  .landscapes { display: grid; grid-template-columns: repeat(auto-fill, minmax(60px, 1fr)); gap: 1px; margin: 4px -4px; }
  .landscapes button { flex-direction: column; gap: 1px; min-width: 0; height: auto; padding: 3px; font-size: 10.5px; }
  .landscapes canvas { width: 100%; height: 36px; border-radius: 4px; background: var(--raised); object-fit: cover; }
  .landscapes span { max-width: 100%; overflow: hidden; text-overflow: ellipsis; }
  .marker-row input[type="text"] { flex: 1; width: 0; }
  .key { margin: 6px 0 0; padding: 0; list-style: none; color: var(--muted); }
  .key li::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 8px; border-radius: 2px; background: #d83c3c; }
  .key .reachable::before { background: #50e060; }
  .key .cut-off::before { background: #f0b830; }

  /* With no room for one above the other, they lie side by side. */
  @container studio (max-height: 660px) and (orientation: landscape) {
    .tools { flex-direction: row; width: 310px; }
    .rail { padding: 0 3px 3px; border-right: 1px solid var(--line); border-bottom: 0; }
    .rail div { grid-template-columns: repeat(2, 50px); }
  }
  @container studio (max-width: 760px) and (orientation: landscape) {
    .tools { flex-direction: row; width: 250px; }
    .rail { padding: 0 3px 3px; border-right: 1px solid var(--line); border-bottom: 0; scrollbar-width: none; }
    .rail div { grid-template-columns: 50px; }
    .tool-settings { padding: 6px 10px; }
    .segments + .hint { display: none; }
  }
  @container studio (max-width: 760px) and (orientation: portrait) {
    .tools { flex-direction: column-reverse; width: auto; border-top: 1px solid var(--line); border-right: 0; }
    .rail { display: flex; overflow-x: auto; padding: 4px; border-top: 1px solid var(--line); border-bottom: 0; scrollbar-width: none; }
    .rail div { display: flex; flex: none; }
    .rail button { width: 51px; height: 46px; }
    .rail small, .tool-settings h2, .segments + .hint { display: none; }
    .tool-settings {
      flex: none; display: grid; grid-template-columns: 1fr 1fr; align-content: start; align-items: center; column-gap: 18px;
      height: min(150px, 24cqh); padding: 4px 12px;
    }
    .tool-settings .hint, .key { grid-column: 1 / -1; margin-bottom: 0; }
    .tool-settings .landscapes { grid-column: 1 / -1; grid-template-columns: none; grid-auto-flow: column; grid-auto-columns: 66px; height: 58px; overflow-x: auto; scrollbar-width: none; }
    .tool-settings:has(.landscapes) .hint { display: none; }
    .segments { grid-row: 2; }
    .toggles { grid-area: 2 / 2; margin: 6px 0 4px; }
  }
`;

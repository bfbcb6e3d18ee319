// The Ground tab, and the controls for colors and textures.

import { css } from "lit";

export const groundStyles = css`
  input[type="color"] { flex: none; width: 40px; height: 24px; padding: 0; border: 0; border-radius: 5px; background: none; cursor: pointer; }
  input[type="color"]::-webkit-color-swatch-wrapper { padding: 0; }
  input[type="color"]::-webkit-color-swatch { border: 1px solid #fff4; border-radius: 5px; }
  input[type="color"]::-moz-color-swatch { border: 1px solid #fff4; border-radius: 5px; }
  .no-color { position: relative; padding: 3px 8px; border-radius: 5px; background: var(--raised); }
  .no-color input[type="color"] { position: absolute; inset: 0; width: 100%; opacity: 0; }
  .no-color:has(:focus-visible) { outline: 2px solid var(--accent); }
  .ramp { display: flex; justify-content: space-between; margin-top: 4px; padding: 3px; border-radius: 7px; }
  .ramp input[type="color"] { width: 24px; box-shadow: 0 0 0 1px #000a; }
  .texture canvas { width: 40px; height: 40px; border-radius: 5px; }

  .ground-parts { margin: 10px 10px 0; }
  .ground-parts button { padding: 0; }
  #tab-page > .ground-list { padding: 8px 14px; }
  .ground-list > .heading { gap: 0; margin: 0 -6px; }
  .ground-list > .heading > :first-child { height: 28px; margin-left: 2px; padding: 0 10px 0 6px; background: var(--raised); color: var(--text); }
  .ground-list > .heading > :first-child:is(:hover, [aria-pressed="true"]) { color: var(--accent); }
  /* Half a row shows, so that a long list is seen to scroll. */
  aside .ground-list ol { max-height: min(204px, round(26vh, 24px) + 12px); margin: 5px -6px 0; overflow-y: auto; scrollbar-width: thin; }
  aside.open .ground-list ol { max-height: 108px; }
  .list-foot { display: flex; align-items: center; justify-content: space-between; margin: 2px -6px -4px 0; }
  .list-foot button { height: 24px; padding: 0 6px; font-size: 12px; }
  .list-foot button:not([aria-disabled]) { color: var(--accent); }
  .listed { flex: 1; gap: 7px; min-width: 0; height: 24px; padding: 0 6px; }
  .listed span { flex: 1; overflow: hidden; text-align: left; text-overflow: ellipsis; }
  .listed small { font-size: 10.5px; font-variant-numeric: tabular-nums; }
  .listed svg { flex: none; width: 16px; }
  .swatch { flex: none; width: 16px; height: 16px; border-radius: 4px; box-shadow: 0 0 0 1px #fff3 inset; }

  #tab-page > .ground-item { padding-top: 6px; border-bottom: 0; }
  .ground-item > .heading { gap: 0; margin-right: -6px; }
  .ground-item > .heading input[type="text"].title { flex: 1; width: 0; margin-right: 4px; }
  .ground-item > .heading button { padding: 0 6px; }
  .ground-item > .row, .colors .row { margin-top: 3px; }
  .colors input[type="color"]:not(.ramp *) { width: 32px; }
  .colors button, .texture button { height: 26px; }
  .colors button[aria-pressed="false"], .texture button:has(span) { background: var(--raised); }
  .heading > .hint.gap { margin: 0; }
  .hint.lies { margin: 8px 0 0; }
  .automatic .number > span:first-child::after { content: "auto"; margin-left: 5px; color: var(--muted); font-size: 10.5px; }
  .two-up { display: grid; grid-template-columns: 1fr 1fr; column-gap: 14px; }
  .two-up .number { column-gap: 0; white-space: nowrap; }
  .two-up .number input[type="number"] { width: 36px; }
  .scale .field { justify-content: space-between; width: 130px; }
  .scale input[type="number"] { width: 54px; }

  .starters { display: grid; grid-template-columns: repeat(auto-fill, minmax(175px, 1fr)); gap: 2px; margin: 4px -6px 0; }
  .starter { display: grid; grid-template-columns: 32px 1fr; justify-items: start; gap: 0 10px; height: auto; padding: 5px 6px; }
  .starter small { text-align: left; white-space: normal; }
  .starter > :first-child { grid-row: span 2; width: 32px; height: 32px; border-radius: 6px; }
  .starter svg { padding: 6px; background: var(--sunken); }
  .splat legend { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .splat div { display: grid; grid-template-columns: 1fr 1fr; column-gap: 8px; }
  .splat .row { column-gap: 2px; margin-top: 2px; font-size: 12px; }
  .splat select { width: 78px; padding: 0; font-size: 12px; }
`;

// How buttons and fields look.

import { css } from "lit";

export const controlStyles = css`
  button, input, select { color: inherit; font: inherit; accent-color: var(--accent); }
  button {
    display: inline-flex; flex: none; align-items: center; justify-content: center; gap: 6px; height: 30px; padding: 0 8px;
    border: 0; border-radius: 6px; background: none; cursor: pointer; white-space: nowrap;
  }
  /* A click is lost if the part that was pressed is drawn anew before the release. */
  button * { pointer-events: none; }
  button:hover { background: var(--raised); }
  button[aria-pressed="true"] { background: color-mix(in srgb, var(--accent) 14%, transparent); color: var(--accent); }
  button[aria-disabled] { opacity: 0.35; background: none; cursor: default; }
  button.primary { padding: 0 14px; background: var(--accent); color: var(--on-accent); font-weight: 600; }
  button.primary:hover { filter: brightness(1.08); }
  .heading button, li button + button { color: var(--muted); }
  [tabindex="-1"] { outline: none; }
  :focus-visible:not(.view, .handle, .frame, dialog > div) { outline: 2px solid var(--accent); outline-offset: -1px; }
  small, .hint { color: var(--muted); font-size: 12px; }
  .hint { margin: 2px 0 8px; }

  .row, .number { display: grid; grid-template-columns: 1fr auto; align-items: center; column-gap: 8px; margin-top: 6px; }
  .row { min-height: 28px; }
  select, input[type="text"], input[type="number"], input[type="search"] {
    height: 26px; padding: 0 6px; border: 1px solid var(--line); border-radius: 5px; background: var(--sunken);
  }
  select, input[type="text"] { width: 130px; }
  .tool-settings select { width: 104px; }
  input[type="search"] { width: 100%; height: 34px; padding: 0 10px; }
  input[type="number"] { width: 76px; text-align: right; appearance: textfield; font-variant-numeric: tabular-nums; }
  input::-webkit-inner-spin-button { display: none; }
  .number input[type="number"] { height: 22px; padding: 0 3px; border-color: transparent; background: none; color: var(--text); }
  .number input[type="number"]:is(:hover, :focus) { border-color: var(--line); background: var(--sunken); }
  .field { display: flex; align-items: center; gap: 3px; color: var(--muted); }
  .field input { color: var(--text); }

  input[type="range"] { grid-column: 1 / -1; width: 100%; height: 14px; margin: 0; background: none; appearance: none; cursor: pointer; }
  input[type="range"]::-webkit-slider-runnable-track { height: 3px; border-radius: 2px; background: color-mix(in srgb, var(--text) 24%, var(--panel)); }
  input[type="range"]::-moz-range-track { height: 3px; border-radius: 2px; background: color-mix(in srgb, var(--text) 24%, var(--panel)); }
  input[type="range"]::-webkit-slider-thumb { width: 13px; height: 13px; margin-top: -5px; border-radius: 50%; background: var(--accent); appearance: none; }
  input[type="range"]::-moz-range-thumb { width: 13px; height: 13px; border: 0; border-radius: 50%; background: var(--accent); }
  input[type="range"].unset { filter: grayscale(1) opacity(0.45); }

  fieldset.fixed { margin: 0; padding: 0; border: 0; opacity: 0.55; pointer-events: none; }
  fieldset.fixed summary { pointer-events: auto; }
  fieldset { min-width: 0; margin: 8px 0 0; padding: 0 0 2px 10px; border: 0; border-left: 2px solid var(--line); }
  legend { float: left; width: 100%; padding: 0; font-weight: 600; }
  legend + * { clear: both; }
  summary { margin-top: 10px; color: var(--muted); cursor: pointer; }
  progress { width: 140px; height: 6px; accent-color: var(--accent); }

  input[type="text"].title { width: calc(100% + 12px); margin: 0 -6px; padding: 0 5px; border-color: transparent; background: none; font-weight: 600; text-overflow: ellipsis; }
  input[type="text"].title:is(:hover, :focus) { border-color: var(--line); background: var(--sunken); }
  .points { display: grid; grid-template-columns: auto repeat(4, 1fr); align-items: center; gap: 3px; margin-top: 6px; text-align: right; }
  .points.of-2 { grid-template-columns: auto 1fr 1fr; }
  .points small { position: sticky; top: -12px; align-self: stretch; background: var(--panel); }
  .points.of-5 { grid-template-columns: auto repeat(5, minmax(0, 1fr)); gap: 2px; font-size: 11px; }
  .points input[type="number"], .points select { width: 100%; }
  .points.of-5 :is(input, select) { min-width: 0; padding-inline: 2px; appearance: none; }
  ::placeholder { color: var(--muted); }

  .curve { width: calc(100% - 6px); margin: 8px 0 4px; overflow: visible; background: var(--sunken); cursor: copy; touch-action: none; }
  .curve line { stroke: var(--line); }
  .curve polyline { fill: none; stroke: var(--text); }
  .curve circle { fill: var(--accent); cursor: grab; }
`;

// How the dialogs of files and real places look.

import { css } from "lit";

export const fileStyles = css`
  dialog.export { width: min(820px, 94vw); margin-top: 5dvh; }
  dialog.import { width: min(720px, 94vw); }
  dialog:is(.export, .import, .place) > div, .file-form { display: flex; flex-direction: column; min-height: 0; }
  dialog:is(.export, .import, .place) > div { max-height: 90dvh; }
  .file-form { container-type: inline-size; }
  .file-form h3 { margin: 14px 0 4px; }
  .file-form .file-name { margin: 0 0 8px; overflow-wrap: anywhere; color: var(--text); font-size: 13px; text-transform: none; letter-spacing: 0; }
  .file-columns { display: grid; grid-template-columns: 250px minmax(0, 1fr); gap: 4px 28px; margin-top: 8px; overflow-y: auto; }
  /* A phone on its side has no room to keep the engines in sight. */
  @media (max-height: 450px) {
    dialog .file-form { display: block; overflow-y: auto; }
    .file-form .actions { position: sticky; bottom: 0; background: var(--panel); }
  }
  .file-form select { width: 176px; }
  .file-form .actions { margin-top: 12px; overflow-wrap: anywhere; }
  .file-form .live-row { flex: none; flex-wrap: wrap; padding: 6px 6px 6px 10px; border: 1px solid var(--line); border-radius: 6px; }
  .live-row > svg { flex: none; color: var(--accent); }
  .live-row p { flex: 1 1 200px; margin: 0; }
  .file-form .actions > button, .live-message button { flex: none; }
  .live-status, .live-status button:first-child { min-width: 0; flex: 0 1 auto; gap: 6px; }
  .live-status span { overflow: hidden; text-overflow: ellipsis; font-variant-numeric: tabular-nums; }
  .live-status svg { flex: none; width: 15px; height: 15px; }

  .file-cards { display: flex; flex-wrap: wrap; gap: 6px; }
  .file-cards label {
    position: relative; flex: auto; padding: 8px 10px; border: 1px solid var(--line); border-radius: 6px;
    cursor: pointer; text-align: center; white-space: nowrap;
  }
  .file-cards input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: inherit; }
  .file-cards label:hover { background: var(--raised); }
  .file-cards label:has(:checked) { border-color: var(--accent); color: var(--accent); }
  .file-cards label:has(:focus-visible) { outline: 2px solid var(--accent); outline-offset: 1px; }
  .file-cards label:has(:disabled) { opacity: 0.4; background: none; cursor: default; }
  .file-cards + .hint { margin-top: 8px; }

  .file-list { display: flex; flex-wrap: wrap; gap: 4px; margin: 0; padding: 0; list-style: none; }
  .file-list li { display: block; height: auto; padding: 1px 6px; border-radius: 4px; background: var(--raised); font-size: 12px; overflow-wrap: anywhere; }
  .file-note { margin: 8px 0; padding-left: 10px; border-left: 2px solid var(--accent); overflow-wrap: anywhere; }

  .file-steps { margin: 0; padding-left: 20px; }
  .file-steps li { display: list-item; height: auto; margin-bottom: 10px; padding: 0; background: none; overflow-wrap: anywhere; }
  .file-steps li::marker { color: var(--muted); }
  .file-steps dl { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 4px; margin: 6px 0 0; }
  .file-steps dl div { padding: 4px 8px 2px; border-radius: 5px; background: #131519; }
  .file-steps .starts-row { grid-column-start: 1; }
  .file-steps dt { color: var(--muted); font-size: 11px; }
  .file-steps dd { margin: 0; line-height: 24px; text-align: left; font-variant-numeric: tabular-nums; }
  .file-steps dd i { color: var(--muted); }
  .file-steps button { display: flex; justify-content: space-between; width: calc(100% + 8px); height: 24px; margin: 0 -4px; padding: 0 4px; color: var(--text); user-select: text; }
  .file-steps svg { flex: none; width: 13px; height: 13px; color: var(--muted); }

  .file-preview { margin: 0; }
  .file-preview div { aspect-ratio: 1; overflow: hidden; border-radius: 6px; background: #131519; }
  .file-preview canvas { display: block; width: 100%; height: 100%; object-fit: contain; }
  .file-preview figcaption { margin-top: 6px; }

  dialog.place { width: min(780px, 94vw); }
  .place .file-columns { grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); }
  .place .coordinates { width: 100%; margin-bottom: 6px; text-align: left; }
  .place .file-cards { margin-top: 10px; }
  .place-preview { margin: 0; }
  .place-preview > div { position: relative; display: grid; place-items: center; aspect-ratio: 1; overflow: hidden; border-radius: 6px; background: #131519; }
  .place-preview > div[tabindex] { cursor: grab; touch-action: none; outline-offset: -2px; }
  .place-preview canvas {
    position: absolute; width: var(--side); height: var(--side);
    left: calc(50% - var(--side) / 2 - var(--east)); top: calc(50% - var(--side) / 2 - var(--south));
  }
  .place-preview .chosen { position: absolute; width: var(--across); height: var(--down); outline: 2px solid var(--accent); box-shadow: 0 0 0 100vmax #0006; }
  .place-preview .zoom { position: absolute; top: 6px; right: 6px; display: flex; border-radius: 6px; background: var(--panel); }
  .place-preview figcaption { margin-top: 6px; }
  .credit, .credit :is(summary, p) { color: var(--muted); font-size: 11px; overflow-wrap: anywhere; }
  .credit p { margin: 2px 0 2px 14px; }
  .file-form > .credit { flex: none; max-height: 120px; margin-top: 8px; overflow-y: auto; }
  footer .credit { min-width: 0; margin-right: 10px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }

  @container (max-width: 660px) {
    .file-steps dl { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  }
  @container (max-width: 540px) {
    .file-columns, .place .file-columns { grid-template-columns: minmax(0, 1fr); }
    .file-form .actions { flex-wrap: wrap; }
    .file-form .actions .hint { flex-basis: 100%; order: -1; }
    .file-steps dl { grid-template-columns: minmax(0, 1fr); }
    .file-steps dl div { display: flex; align-items: center; justify-content: space-between; padding: 3px 8px; }
    .file-preview { display: grid; grid-template-columns: 150px 1fr; align-items: center; gap: 12px; margin-bottom: 8px; }
  }
`;

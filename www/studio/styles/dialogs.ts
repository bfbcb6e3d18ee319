// The dialogs.

import { css } from "lit";

export const dialogStyles = css`
  dialog {
    width: min(460px, 94vw); max-width: none; max-height: 92dvh; padding: 0; border: 1px solid var(--line); border-radius: 12px;
    background: var(--panel); color: inherit; box-shadow: 0 20px 60px #0009;
    /* Not centered, or a line of progress would move every button. */
    margin-top: 5dvh;
  }
  dialog:is(.new, .help) { width: min(700px, 94vw); }
  dialog.add { width: min(520px, 94vw); }
  dialog::backdrop { background: #0008; }
  dialog > div { padding: 14px 18px 18px; }
  dialog .heading { margin-bottom: 10px; }
  dialog h2 { font-size: 15px; }
  dialog .progress { margin-top: 12px; }
  dialog progress { flex: 1; }
  p.error { margin: 10px 0; color: #f4a39a; }
  dialog > div > p.error { position: sticky; bottom: 0; margin: 4px 0 -6px; padding: 6px 0; background: var(--panel); }
  .actions { justify-content: flex-end; gap: 8px; margin-top: 14px; }
  .actions .hint { flex: 1; margin: 0; }
  .actions button:not(.primary) { background: var(--raised); }
  .columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(250px, 1fr)); column-gap: 32px; }
  .columns.thirds { grid-template-columns: repeat(auto-fit, minmax(170px, 1fr)); }
  .gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(max(100px, 15%), 1fr)); gap: 4px; margin: 0 -6px; }
  .gallery button { flex-direction: column; min-width: 0; height: auto; padding: 6px; }
  .gallery :is(canvas, img) { width: 100%; aspect-ratio: 1; border-radius: 6px; background: var(--raised); }
  .gallery.examples { grid-template-columns: repeat(auto-fill, minmax(max(140px, 30%), 1fr)); }
  .examples button { justify-content: start; white-space: normal; }
  .examples .hint { margin: 0; }
  .gallery.examples img { aspect-ratio: 2; object-fit: cover; }
  .menu { max-height: 60vh; margin: 0 -8px; overflow-y: auto; }
  .menu h3, .menu .hint { padding: 0 8px; }
  .menu button { display: grid; justify-content: start; gap: 0; width: 100%; height: auto; padding: 6px 8px; text-align: left; white-space: normal; }
  dl { display: grid; grid-template-columns: auto auto; justify-content: space-between; gap: 4px 6px; margin: 0 0 10px; }
  dt { color: var(--muted); }
  dd { margin: 0; text-align: right; font-variant-numeric: tabular-nums; }
  kbd { margin-left: 4px; padding: 1px 6px; border: 1px solid var(--line); border-radius: 4px; background: var(--raised); font: inherit; font-size: 12px; }
  .steps { margin: 0; padding-left: 18px; line-height: 1.7; }
  .help dl { row-gap: 8px; }
  .recent { max-height: 50vh; margin: 0 -6px; padding: 0; overflow-y: auto; }
  .recent li { display: flex; align-items: center; }
  .recent li > :first-child { flex: 1; justify-content: start; gap: 12px; min-width: 0; height: 60px; padding: 6px; text-align: left; }
  .recent canvas { flex: none; width: 48px; height: 48px; border-radius: 6px; background: var(--raised); object-fit: cover; }
  .recent span { display: grid; }
  .recent b { overflow: hidden; text-overflow: ellipsis; }
  input[type="text"].link { width: 100%; height: 34px; }
  .crop:not(dialog) { display: grid; grid-template-columns: 1fr 1fr; align-items: center; gap: 24px; }
  .crop svg:has(rect) { width: 100%; height: 150px; overflow: visible; }
  .crop rect { fill: none; stroke: var(--accent); stroke-width: 2; vector-effect: non-scaling-stroke; }
  .crop rect.old { fill: var(--line); stroke: none; }
`;

// How the view's controls look.

import { css } from "lit";

export const viewStyles = css`
  .view-corner {
    position: absolute; inset: 12px 12px 12px auto; display: flex; flex-direction: row-reverse; align-items: start; gap: 8px;
    pointer-events: none;
  }
  .view-bar, .view-cards > * { border: 1px solid var(--line); border-radius: 10px; background: var(--panel); }
  .view-bar { display: grid; gap: 2px; max-height: 100%; padding: 3px; overflow-y: auto; scrollbar-width: none; pointer-events: auto; }
  .view-bar button { width: 34px; height: 34px; padding: 0; }
  .view-bar button[aria-expanded="true"] { background: var(--raised); }
  .view-bar hr { width: 60%; margin: 2px auto; border: 0; border-top: 1px solid var(--line); }
  .view-cards { display: flex; flex-direction: column; gap: 8px; width: 232px; max-height: 100%; }
  .view-cards > * { flex: none; margin: 0; padding: 8px 12px; }
  .view-cards > div:not(.view-legend) { flex: initial; z-index: 2; overflow-y: auto; pointer-events: auto; }
  .view-cards > p { color: var(--muted); font-size: 12px; }
  .view-cards > p:not(:has(span)) { padding: 0; border: 0; }
  .view-modes { display: grid; grid-template-columns: 1fr 1fr; gap: 2px; margin: -2px -6px; }
  .view-modes button { justify-content: start; }
  .view-legend { display: grid; gap: 4px; }
  .view-legend b { font-weight: 600; }
  .view-legend svg { width: 100%; height: 10px; border-radius: 3px; }
  .view-legend div { display: flex; justify-content: space-between; font-size: 12px; font-variant-numeric: tabular-nums; }

  /* The buttons take the side that has room to spare. */
  @container stage (max-height: 300px) {
    .view-corner { inset: 6px 6px 6px auto; }
    .view-bar { gap: 0; }
    .view-bar button { height: 32px; }
  }
  @container stage (max-width: 480px) and (max-aspect-ratio: 4 / 3) {
    .view-corner { inset: 8px 8px 8px auto; flex-direction: column; align-items: end; gap: 6px; }
    .view-bar { flex: none; grid-auto-flow: column; }
    .view-bar button { width: 38px; }
    .view-bar hr { width: 0; height: 60%; margin: auto 2px; border-top: 0; border-left: 1px solid var(--line); }
    .view-cards { gap: 6px; width: min(293px, 100cqw - 16px); min-height: 0; }
  }
`;

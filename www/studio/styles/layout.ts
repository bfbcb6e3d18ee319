// Where the panels lie. The studio sizes itself by its own box, not the window, so that a host can embed it.

import { css } from "lit";

export const layoutStyles = css`
  :host {
    --panel: #1b1e23;
    --raised: #2a2f37;
    --line: #343a43;
    --text: #e6e8eb;
    --muted: #9ba3ae;
    --accent: #f2b04c;
    display: block;
    height: 640px;
    container-type: inline-size;
    color: var(--text);
    color-scheme: dark;
    font: 13px / 1.4 system-ui, sans-serif;
  }
  * { box-sizing: border-box; }
  .frame {
    position: relative;
    display: grid;
    grid-template: "top top" 48px "view layers" minmax(0, 1fr) "status status" 32px / minmax(0, 1fr) 290px;
    height: 100%;
    background: var(--panel);
    overflow: hidden;
  }
  header, footer, .heading, .actions, .pair, h1 { display: flex; align-items: center; gap: 4px; }
  header { grid-area: top; padding: 0 10px; border-bottom: 1px solid var(--line); }
  header hr { height: 20px; margin: 0 6px; border: 0; border-left: 1px solid var(--line); }
  h1 { gap: 8px; margin: 0 16px 0 6px; font-size: 15px; font-weight: 600; }
  h1 svg { color: var(--accent); }
  h2 { margin: 0; font-size: 13px; font-weight: 600; }
  h3 { margin: 16px 0 6px; color: var(--muted); font-size: 11px; letter-spacing: 0.06em; text-transform: uppercase; }
  .gap, .heading h2 { flex: 1; min-width: 0; }
  .heading h2, .layer span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }

  main { grid-area: view; position: relative; background: radial-gradient(ellipse at 50% 35%, #3b4552, #14171b 85%); }
  .view { position: absolute; width: 100%; height: 100%; cursor: crosshair; touch-action: none; outline: none; }
  .notice { position: absolute; inset: 0; display: grid; place-content: center; padding: 24px; color: var(--muted); }
  .card { position: absolute; top: 12px; border: 1px solid var(--line); border-radius: 10px; background: #1b1e23f0; }
  .rail { left: 12px; display: grid; gap: 2px; padding: 4px; }
  .rail button { flex-direction: column; gap: 2px; width: 52px; height: 48px; padding: 0; font-size: 11px; }
  .rail hr { width: 70%; margin: 3px auto; border: 0; border-top: 1px solid var(--line); }
  .tool-settings { left: 82px; width: 204px; padding: 10px 12px; }

  aside { grid-area: layers; overflow-y: auto; border-left: 1px solid var(--line); background: var(--panel); }
  aside > section { padding: 10px 14px 12px; border-bottom: 1px solid var(--line); }
  ol { margin: 6px -6px 0; padding: 0; list-style: none; }
  li { display: flex; }
  .layer { flex: 1; justify-content: space-between; min-width: 0; }
  .hidden-layer .layer span { color: var(--muted); text-decoration: line-through; }

  footer { grid-area: status; gap: 16px; padding: 0 14px; border-top: 1px solid var(--line); color: var(--muted); white-space: nowrap; }
  footer b { color: var(--text); font-weight: 400; font-variant-numeric: tabular-nums; }
  footer button { height: 24px; }
  .message:has(span) {
    position: absolute; bottom: 48px; left: 50%; translate: -50%; z-index: 2;
    display: flex; align-items: center; gap: 8px; width: max-content; max-width: min(560px, 94%);
    padding: 8px 8px 8px 14px; border: 1px solid var(--line); border-radius: 8px;
    background: var(--raised); color: var(--text); white-space: normal; overflow-wrap: anywhere;
  }
  .message.error:has(span) { border-color: #e5776b; }
  p.error { margin: 12px 0 0; color: #f4a39a; }

  dialog {
    width: min(420px, 94vw); padding: 0; border: 1px solid var(--line); border-radius: 12px;
    background: var(--panel); color: inherit; box-shadow: 0 20px 60px #0009;
  }
  dialog.new { width: min(680px, 94vw); }
  dialog.add { width: min(520px, 94vw); margin-top: 10vh; }
  dialog::backdrop { background: #0008; }
  dialog > div { padding: 14px 18px 18px; }
  dialog .heading { margin-bottom: 10px; }
  dialog h2 { font-size: 15px; }
  .actions { justify-content: flex-end; gap: 8px; margin-top: 14px; }
  .actions .hint { flex: 1; margin: 0; }
  .actions button:not(.primary) { background: var(--raised); }
  .columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(230px, 1fr)); column-gap: 32px; }
  .gallery { display: grid; grid-template-columns: repeat(4, 1fr); gap: 4px; margin: 0 -6px; }
  .gallery button { flex-direction: column; min-width: 0; height: auto; padding: 6px; }
  .gallery canvas { width: 100%; aspect-ratio: 1; border-radius: 6px; background: var(--raised); }
  .menu { max-height: 60vh; margin: 0 -8px; overflow-y: auto; }
  .menu h3, .menu .hint { padding: 0 8px; }
  .menu button { display: grid; justify-content: start; gap: 0; width: 100%; height: auto; padding: 6px 8px; text-align: left; white-space: normal; }
  dl { display: grid; grid-template-columns: auto auto; justify-content: space-between; gap: 6px; margin: 0 0 12px; }
  dt { color: var(--muted); }
  dd { margin: 0; text-align: right; font-variant-numeric: tabular-nums; user-select: all; }
  .narrow-only { display: none; }

  @container (max-width: 760px) {
    .frame { grid-template: "top" 48px "view" minmax(0, 1fr) "status" 32px / minmax(0, 1fr); }
    .narrow-only { display: block; }
    .wide-only, header hr, h1 span, header button:not(.primary) span, .tool-settings h2, .rail hr { display: none; }
    h1 { margin-right: 4px; }
    .rail { top: 8px; left: 50%; translate: -50%; grid-auto-flow: column; }
    .tool-settings { inset: auto 8px 8px; display: grid; grid-template-columns: 1fr 1fr; column-gap: 18px; width: auto; }
    .tool-settings .hint { grid-column: 1 / -1; }
    .frame:has(aside.open) { grid-template: "top" 48px "view" minmax(0, 1fr) "layers" minmax(0, 1fr) "status" 32px / minmax(0, 1fr); }
    .frame:has(aside.open) .tool-settings { display: none; }
    aside { border: 0; border-top: 1px solid var(--line); }
    aside:not(.open) { display: none; }
  }
`;

// What lies over the view: the crosshair, handles, hints and messages.

import { css } from "lit";

export const stageStyles = css`
  .stage { grid-area: view; position: relative; background: #33373f; container: stage / size; }
  .view { position: absolute; width: 100%; height: 100%; cursor: crosshair; touch-action: none; outline: none; }
  .notice { position: absolute; inset: 0; display: grid; place-content: center; margin: 0; padding: 24px; color: #c3c8cf; }

  /* Its border is the map's focus ring, and its middle is where Enter acts. */
  .crosshair { display: none; position: absolute; inset: 0; border: 2px solid var(--accent); pointer-events: none; }
  .aiming .view:focus ~ .crosshair { display: block; }
  .crosshair::before, .crosshair::after { content: ""; position: absolute; inset: 0; margin: auto; background: #fff; box-shadow: 0 0 0 1px #000b; }
  .crosshair::before { width: 22px; height: 2px; }
  .crosshair::after { width: 2px; height: 22px; }

  .gizmos { position: absolute; width: 100%; height: 100%; pointer-events: none; user-select: none; touch-action: none; }
  .gizmos polyline { fill: none; stroke: var(--accent); stroke-width: 2; stroke-dasharray: 6 4; }
  .gizmos text { fill: #fff; stroke: #000b; stroke-width: 3; stroke-linejoin: round; paint-order: stroke; font-weight: 600; }
  .gizmos .other { text-anchor: middle; pointer-events: all; cursor: pointer; }
  .gizmos .other:hover, .dot { fill: var(--accent); }
  .handle { fill: var(--accent); stroke: #201504; stroke-width: 1.5; pointer-events: all; cursor: grab; outline: none; }
  .handle text { pointer-events: none; }
  .handle .reach { fill: none; stroke: none; }
  .handle.insert, .handle.size, .handle.height { fill: #fff; }
  .handle.insert { stroke-width: 1; cursor: copy; }
  .handle.height { cursor: ns-resize; }
  .handle line { stroke: #fff; pointer-events: none; }
  .handle.target { pointer-events: none; }
  .handle.near .reach, .aiming .handle:focus .reach { fill: #fff4; stroke: #fff; }
  .handle.copy { fill: color-mix(in srgb, var(--accent) 45%, #fff); }
  .guide { fill: none; stroke: #fff; stroke-linejoin: round; }
  .guide.axis { stroke-opacity: 0.55; stroke-dasharray: 12 5 2 5; }
  .guide.pivot { stroke-opacity: 0.7; }
  .guide.outline { stroke: var(--accent); stroke-width: 2; }
  .guide.copy { stroke: var(--accent); stroke-opacity: 0.7; stroke-dasharray: 3 4; }
  .guide.locked { stroke: #a8e4ff; stroke-opacity: 0.75; stroke-width: 1.5; stroke-dasharray: 5 4; }
  .guide.stressed { stroke-opacity: 1; stroke-width: 2; stroke-dasharray: none; }
  .guide.stressed:not(.broken) { fill: #a8e4ff40; }
  .sign { fill: #f4a39a; stroke: #3a0d08; stroke-width: 1.5; stroke-linejoin: round; stroke-linecap: round; }
  .sign line { stroke: #f4a39a; }
  .sign .mark { stroke-width: 2; }
  .start circle { fill: #fff; stroke: #201504; stroke-width: 2; }
  .start text { text-anchor: middle; }

  .messages, .first-hint { position: absolute; bottom: 16px; left: 50%; translate: -50%; z-index: 2; width: max-content; max-width: min(600px, 94%); }
  .messages { display: grid; justify-items: center; gap: 6px; }
  .message, .first-hint {
    display: flex; align-items: center; gap: 8px; padding: 8px 8px 8px 14px; border: 1px solid var(--line); border-radius: 8px;
    background: var(--raised); box-shadow: 0 4px 16px #0004; overflow-wrap: anywhere;
  }
  .message.error { border-color: #e5776b; }
  .first-hint { pointer-events: none; }
  .first-hint button { pointer-events: auto; }
  .first-hint b { color: var(--accent); }

  /* The cameras reach down this far. */
  @container stage (max-height: 380px) and (min-aspect-ratio: 4 / 3) {
    .messages, .first-hint { left: calc(50% - 26px); max-width: calc(100% - 66px); }
  }
  @container stage (max-width: 480px) or (max-height: 320px) {
    .messages, .first-hint { bottom: 6px; }
    .message, .first-hint { gap: 2px; padding: 2px 2px 2px 10px; font-size: 12px; }
    .roomy-only { display: none; }
  }
`;

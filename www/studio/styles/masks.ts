// The mask editor, the list of named masks, and what they put over the view.

import { css } from "lit";

export const maskStyles = css`
  .mask { margin-top: 8px; }
  .mask-head, .condition-line, .condition.painted, .named-line { display: flex; align-items: center; }
  .mask-head { min-height: 30px; margin-right: -6px; }
  .mask-head > small, .condition.painted > span { flex: 1; min-width: 0; }
  .mask-head > small { margin-left: 6px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .mask svg, .named-line svg { flex: none; width: 16px; height: 16px; }
  .mask-head button, .add-condition, .condition-line > button + button, .painted button, .named-line > button + button { color: var(--muted); }
  .mask .segments { margin: 2px 0 4px; }
  .mask .segments button { height: 24px; font-size: 12px; }
  .mask summary { margin-top: 4px; }

  .condition { margin-top: 3px; border-radius: 7px; background: color-mix(in srgb, var(--text) 5%, var(--panel)); box-shadow: 0 0 0 1px var(--line) inset; }
  .condition.painted { padding-left: 24px; }
  button.words { flex: 1; justify-content: start; gap: 4px; min-width: 0; padding: 0 2px 0 4px; text-align: left; }
  .words span { flex: 1; overflow: hidden; text-overflow: ellipsis; }
  .words svg { color: var(--muted); }
  .condition-line > button + button, .painted button { padding: 0 5px; }
  .condition-line, .painted { font-size: 12px; }
  .condition-line > button[aria-pressed] { height: 22px; }
  .condition-line > button[aria-pressed="true"] { background: var(--accent); color: var(--on-accent); font-weight: 600; }
  .condition-body { padding: 0 10px 8px; }
  .condition-body:has(> .condition) { padding: 0 4px 6px 8px; }
  /* Lists that lie deep have no more room to give. */
  .condition .condition .condition .condition-body:has(> .condition) { padding-inline: 0; }
  .condition-body .hint { margin-bottom: 2px; }
  .condition-body :is(div, details) > button:only-of-type:not(.words) { margin-top: 6px; background: var(--line); }

  .add-condition { gap: 4px; margin-top: 2px; padding: 0 6px 0 4px; }
  .mask-head .add-condition { margin: 0; }
  .add-condition[aria-expanded="true"] { color: var(--accent); }
  .rule-menu { display: grid; grid-template-columns: repeat(auto-fill, minmax(104px, 1fr)); gap: 1px; margin-top: 2px; padding: 3px; border-radius: 8px; background: var(--sunken); }
  .rule-menu button { justify-content: start; height: 28px; }
  .rule-menu svg { color: var(--muted); }
  .naming { margin: 2px -6px 6px 0; }
  .naming input[type="text"] { flex: 1; width: 0; }
  .naming button.primary { height: 26px; padding: 0 10px; }

  .named-line { margin: 0 -6px; }
  .named-line small { margin-left: auto; }
  .named-body { margin: 0 0 8px 5px; padding-left: 9px; border-left: 1px solid var(--line); }

  .painted-on .row { display: grid; grid-template-columns: 100%; gap: 3px; }
  .painted-on .row select { width: 100%; max-width: none; }
  .message.mask-note { padding-block: 3px; padding-right: 3px; }
  .mask-note span { min-width: 0; }
  .mask-note button { color: var(--accent); }
  .left-out { flex: none; width: 12px; height: 12px; margin-right: 2px; border-radius: 3px; background: #9a40d0; }
`;

// Three steps to a first map, and every shortcut.

import { html, type TemplateResult } from "lit";

const SHORTCUTS = {
  Tools: [
    ["Use the tool", "Left drag", "One finger"],
    ["Dig or erase", "Ctrl"],
    ["Smooth for the moment", "Shift"],
    ["Choose a tool", "1 to 9"],
    ["Size", "[", "]"],
    ["Strength", "-", "="],
    ["Use it at the crosshair", "Enter"],
    ["Abandon a drag; go to the map", "Escape"],
  ],
  View: [
    ["Orbit", "Right drag", "Arrows"],
    ["Pan", "Middle drag", "Space+drag"],
    ["Zoom", "Wheel", "Pinch"],
    ["Frame the map; top view", "F", "T"],
    ["Undo", "Ctrl+Z"],
    ["Redo", "Ctrl+Shift+Z", "Ctrl+Y"],
    ["Open; save", "Ctrl+O", "Ctrl+S"],
    ["Export", "Ctrl+E"],
  ],
};

export function helpSheet(): TemplateResult {
  const shortcut = ([action, ...keys]: string[]) =>
    html`<dt>${action}</dt><dd>${keys.map((key) => html`<kbd>${key}</kbd>`)}</dd>`;
  const column = ([title, rows]: [string, string[][]]) =>
    html`<div><h3>${title}</h3><dl>${rows.map(shortcut)}</dl></div>`;
  return html`<ol class="steps">
      <li><b>Sketch.</b> Raise lumps with Hill and Ridge. Erosion turns them into land.</li>
      <li><b>Build.</b> Lay pads, roads and rivers. They stay true when the land beneath them changes.</li>
      <li><b>Export.</b> Pick your engine, and type in the numbers shown.</li>
    </ol>
    <div class="columns">${Object.entries(SHORTCUTS).map(column)}</div>`;
}

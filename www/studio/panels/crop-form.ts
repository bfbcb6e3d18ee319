// Crops or extends the map, side by side.

import { html, type TemplateResult } from "lit";
import { sidesOf } from "../../core/frame.js";
import { row } from "../controls/fields.js";
import type { Session } from "../session.js";
import { button, metres } from "../widgets.js";

const SIDES = { north: "North", south: "South", west: "West", east: "East" } as const;

export function cropForm(session: Session): TemplateResult {
  const { margins, project } = session;
  const [width, height] = sidesOf(project.frame);
  const old = { width, height };
  const region = {
    x: -margins.west,
    y: -margins.north,
    width: old.width + margins.west + margins.east,
    height: old.height + margins.north + margins.south,
  };
  const field = ([side, title]: [string, string]) => {
    const type = ({ target }: Event) =>
      session.set({ margins: { ...margins, [side]: (target as HTMLInputElement).valueAsNumber || 0 } });
    return row(
      { title },
      html`<span class="field"><input type="number" step="any" aria-label=${title} placeholder="0" @input=${type} />m</span>`,
    );
  };
  const left = Math.min(0, region.x);
  const top = Math.min(0, region.y);
  const box = [
    left,
    top,
    Math.max(old.width, region.x + region.width) - left,
    Math.max(old.height, region.y + region.height) - top,
  ];
  const apply = () =>
    session.edit(() => {
      if (region.width <= 0 || region.height <= 0) throw new Error("that would take away the whole map");
      session.crop(region);
      session.set({ dialog: undefined });
    });
  return html`<p class="hint">Add ground to a side, or take it away with a negative number. The land that stays is unchanged, but extending runs the erosion again.</p>
    <div class="crop">
      <svg viewBox=${box.join(" ")} aria-hidden="true">
        <rect class="old" width=${old.width} height=${old.height} />
        <rect x=${region.x} y=${region.y} width=${Math.max(0, region.width)} height=${Math.max(0, region.height)} />
      </svg>
      <div>${Object.entries(SIDES).map(field)}</div>
    </div>
    <div class="actions">
      <p class="hint">${metres(region.width, project.extent)} × ${metres(region.height, project.extent)}</p>
      ${button("Apply", apply, { isPrimary: true })}
    </div>`;
}

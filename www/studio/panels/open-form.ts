// Opens a file, or one of the projects that the browser has kept.

import { html, nothing, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import { repeat } from "lit/directives/repeat.js";
import { FolderOpen, Trash2 } from "lucide";
import { chooseFiles } from "../files/index.js";
import { openFiles, showRecent } from "../projects.js";
import type { Session } from "../session.js";
import type { Entry } from "../storage/database.js";
import { button } from "../widgets.js";

function recentRow(session: Session, { id, name, time, picture, isSuperseded }: Entry): TemplateResult {
  const open = () =>
    session.edit(async () => {
      const request = session.beginOpening();
      const restored = await session.keeper.restore(id);
      if (!restored) throw new Error(`${name} has been deleted in another tab`);
      session.open(...restored, request);
    });
  const forget = () =>
    confirm(`Delete "${name}" from this browser? This cannot be undone.`) &&
    session.edit(() => session.keeper.forget(id).then(() => showRecent(session)));
  const paint = (canvas: Element | undefined) =>
    picture && (canvas as HTMLCanvasElement | undefined)?.getContext("2d")?.putImageData(picture, 0, 0);
  const date = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return html`<li>
    <button type="button" @click=${open}>
      <canvas width=${picture?.width ?? 1} height=${picture?.height ?? 1} ${ref(paint)}></canvas>
      <span><b>${name}</b><small>${date}${isSuperseded ? ", earlier version" : nothing}</small></span>
    </button>
    ${button(`Delete ${name}`, forget, { icon: Trash2, isCompact: true })}
  </li>`;
}

export function openForm(session: Session): TemplateResult {
  const choose = () => chooseFiles((files) => openFiles(session, files, "open"));
  return html`<div class="actions">
      <p class="hint">A .terrasketch project, or a heightmap: PNG, GeoTIFF, EXR, RAW, SRTM and more. You can also drop one on the map.</p>
      ${button("Choose a file…", choose, { icon: FolderOpen, isPrimary: true })}
    </div>
    ${
      session.recent.length > 0
        ? html`<h3>Recent</h3><ul class="recent">${repeat(
            session.recent,
            ({ id }) => id,
            (entry) => recentRow(session, entry),
          )}</ul>`
        : nothing
    }`;
}

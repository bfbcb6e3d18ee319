// Opens a file, or one of the projects that the browser has kept.

import { html, nothing, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import { repeat } from "lit/directives/repeat.js";
import { Earth, FolderOpen, Trash2 } from "lucide";
import { chooseFiles } from "../common/browser.js";
import { button, iconButton } from "../common/widgets.js";
import type { ProjectFiles } from "../files/project-files.js";
import type { RealPlace } from "../files/real-place.js";
import type { RecentProjects } from "../files/recent-projects.js";
import type { Entry } from "../storage/database.js";

export interface OpenFormParts {
  projectFiles: ProjectFiles;
  realPlace: RealPlace;
  recentProjects: RecentProjects;
}

function recentRow(recentProjects: RecentProjects, entry: Entry): TemplateResult {
  const { name, time, picture, isSuperseded } = entry;
  const forget = () => {
    if (confirm(`Delete "${name}" from this browser? This cannot be undone.`)) recentProjects.forget(entry);
  };
  const paint = (canvas: Element | undefined) =>
    picture && (canvas as HTMLCanvasElement | undefined)?.getContext("2d")?.putImageData(picture, 0, 0);
  const date = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return html`<li>
    <button type="button" @click=${() => recentProjects.open(entry)}>
      <canvas width=${picture?.width ?? 1} height=${picture?.height ?? 1} ${ref(paint)}></canvas>
      <span><b>${name}</b><small>${date}${isSuperseded ? ", earlier version" : nothing}</small></span>
    </button>
    ${iconButton(`Delete ${name}`, Trash2, forget)}
  </li>`;
}

export function openForm({ projectFiles, realPlace, recentProjects }: OpenFormParts): TemplateResult {
  const { entries } = recentProjects;
  const choose = () => chooseFiles((files) => projectFiles.open(files, "open"));
  const rows = repeat(
    entries,
    ({ id }) => id,
    (entry) => recentRow(recentProjects, entry),
  );
  return html`<div class="actions">
      <p class="hint">
        A project, a heightmap or its tiles, or GeoJSON or GPX lines. Pick any .hdr, .tfw, .prj or settings.json too.
        You can also drop files on the map.
      </p>
      ${realPlace.source ? button("A real place…", () => realPlace.open(), { icon: Earth }) : nothing}
      ${button("Choose a file…", choose, { icon: FolderOpen, isPrimary: true })}
    </div>
    ${entries.length > 0 ? html`<h3>Recent</h3><ul class="recent">${rows}</ul>` : nothing}`;
}

// The project as a link, or the offer of a file where it is too large for one.

import { html, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { Copy, Save } from "lucide";
import { button } from "../common/widgets.js";
import { worded } from "../common/wording.js";
import type { ProjectFiles } from "../files/project-files.js";
import type { Activity } from "../state/activity.js";
import type { Builds } from "../state/builds.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Editor } from "../state/editor.js";
import { buildProgress } from "./progress.js";

export interface ShareFormParts {
  activity: Activity;
  builds: Builds;
  dialogs: Dialogs;
  editor: Editor;
  projectFiles: ProjectFiles;
}

function linkOrFile({ activity, dialogs, editor, projectFiles }: ShareFormParts): TemplateResult {
  try {
    const link = editor.project.toLink(location.href);
    const copy = () =>
      activity.perform(async () => {
        await navigator.clipboard.writeText(link);
        dialogs.close();
        activity.say("The link is copied.");
      });
    const selectAll = ({ target }: Event) => (target as HTMLInputElement).select();
    return html`<p class="hint">The whole project is in the link itself. Nothing is uploaded.</p>
      <input type="text" class="link" readonly aria-label="Link" .value=${link} @focus=${selectAll} />
      <div class="actions">${button("Copy the link", copy, { icon: Copy, isPrimary: true })}</div>`;
  } catch (error) {
    return html`<p>There is no link. ${worded((error as Error).message)}. Send the file instead.</p>
      <div class="actions">${button("Save a file", () => projectFiles.save(), { icon: Save, isPrimary: true })}</div>`;
  }
}

export function shareForm(parts: ShareFormParts): unknown {
  const { builds, editor } = parts;
  // A link holds a checksum of the heights, so they must be built first.
  if (editor.project.isCurrent) return guard([editor.project.layers], () => linkOrFile(parts));
  const offer = html`<div class="actions">
    <p class="hint">The map must be built first.</p>
    ${button("Build", () => builds.refresh(), { isPrimary: true })}
  </div>`;
  return buildProgress(builds) ?? offer;
}

// The project as a link, or the offer of a file where it is too large for one.

import { html, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { Copy, Save } from "lucide";
import { saveProject } from "../projects.js";
import type { Session } from "../session.js";
import { button } from "../widgets.js";
import { worded } from "../wording.js";
import { progressBar } from "./status-line.js";

function linkOrFile(session: Session): TemplateResult {
  try {
    const link = session.project.toLink(location.href);
    const copy = () =>
      session.edit(async () => {
        await navigator.clipboard.writeText(link);
        session.set({ dialog: undefined });
        session.say("The link is copied.");
      });
    return html`<p class="hint">The whole project is in the link itself. Nothing is uploaded.</p>
      <input type="text" class="link" readonly aria-label="Link" .value=${link} @focus=${({ target }: Event) => (target as HTMLInputElement).select()} />
      <div class="actions">${button("Copy the link", copy, { icon: Copy, isPrimary: true })}</div>`;
  } catch (error) {
    return html`<p>There is no link. ${worded((error as Error).message)}. Send the file instead.</p>
      <div class="actions">${button("Save a file", () => saveProject(session), { icon: Save, isPrimary: true })}</div>`;
  }
}

export function shareForm(session: Session): unknown {
  const { project, progress } = session;
  // A link holds a checksum of the heights, so they must be built first.
  if (project.isCurrent) return guard([project.layers], () => linkOrFile(session));
  if (progress !== undefined) return progressBar("Building", progress, () => session.cancelBuild());
  return html`<div class="actions"><p class="hint">The map must be built first.</p>${button("Build", () => session.refresh(), { isPrimary: true })}</div>`;
}

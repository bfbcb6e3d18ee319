// The ground under the cursor, messages, and progress.

import { html, nothing, type TemplateResult } from "lit";
import { X } from "lucide";
import type { Session } from "../session.js";
import { button, metres } from "../widgets.js";

export function statusLine(session: Session): TemplateResult {
  const { cursor, message, progress, project } = session;
  const length = (value: number) => metres(value, project.extent);
  const reading = cursor
    ? html`<span>East <b>${length(cursor.x)}</b></span><span>South <b>${length(cursor.y)}</b></span>
        <span>Height <b>${length(cursor.height)}</b></span><span>Slope <b>${cursor.slope.toFixed(0)}°</b></span>`
    : html`<span class="wide-only">Left drag sculpts · Right drag orbits · Middle drag pans · Wheel zooms</span>`;
  const building = html`<progress aria-label="Building" .value=${progress ?? 0}></progress>${button("Cancel", () => session.cancelBuild())}`;
  const stopped = html`<span>The view is out of date.</span>${button("Build", () => session.refresh())}`;
  return html`<footer>
    ${reading}
    <span class="gap"></span>
    <div class="message ${message?.isError ? "error" : ""}" role="alert">
      ${message ? html`<span>${message.text}</span>${button("Dismiss", () => session.set({ message: undefined }), { icon: X, isCompact: true })}` : nothing}
    </div>
    ${progress === undefined ? (project.isCurrent ? nothing : stopped) : building}
  </footer>`;
}

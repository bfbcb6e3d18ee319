// The ground under the cursor, and the state of the work.

import { html, nothing, type TemplateResult } from "lit";
import type { View } from "../../view/view.js";
import { button, metres } from "../common/widgets.js";
import { worded } from "../common/wording.js";
import { type LiveParts, liveStatus } from "../files/live-status.js";
import type { Activity } from "../state/activity.js";
import type { Builds } from "../state/builds.js";
import type { Cursor } from "../state/cursor.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Editor } from "../state/editor.js";
import type { BrowserStorage } from "../storage/browser-storage.js";
import { buildProgress, taskProgress } from "./progress.js";

export interface StatusParts extends LiveParts {
  activity: Activity;
  builds: Builds;
  cursor: Cursor;
  dialogs: Dialogs;
  editor: Editor;
  storage: BrowserStorage;
  view: View;
}

function cursorReadout({ cursor: { place }, editor }: StatusParts): TemplateResult {
  if (!place) return html`<span>Left drag uses the tool · Right drag orbits · Middle drag pans · Wheel zooms</span>`;
  const length = (value: number) => metres(value, editor.project.extent);
  return html`<span>East <b>${length(place.x)}</b></span><span>South <b>${length(place.y)}</b></span>
    <span>Height <b>${length(place.height)}</b></span><span>Slope <b>${place.slope.toFixed(0)}°</b></span>`;
}

function status({ activity, builds, dialogs, editor, storage, view }: StatusParts): unknown {
  // A dialog shows its own task.
  const task = dialogs.shown ? undefined : taskProgress(activity);
  const progress = task ?? buildProgress(builds);
  if (progress) return progress;
  if (!editor.project.isCurrent)
    return html`<span>The view is out of date.</span>${button("Build", () => builds.refresh())}`;
  const { missing = 0, failure } = view.closeups ?? {};
  if (failure) return html`<span>The view cannot sharpen. ${worded(failure)}.</span>`;
  if (missing > 0) return "Sharpening…";
  return storage.isOn && !storage.problem && editor.isEdited ? "Kept in this browser" : nothing;
}

export function statusLine(parts: StatusParts): TemplateResult {
  const credit = parts.editor.project.credits.join("\n");
  return html`<footer>
    <span class="reading wide-only">${cursorReadout(parts)}</span><span class="gap"></span>
    ${credit ? html`<span class="credit wide-only" title=${credit}>${credit.split("\n")[0]}</span>` : nothing}
    ${status(parts)}${liveStatus(parts)}
  </footer>`;
}

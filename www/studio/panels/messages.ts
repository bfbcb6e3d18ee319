// What the studio has to say, at the edge of the view.

import { html, nothing, type TemplateResult } from "lit";
import { Save, X } from "lucide";
import { button, iconButton, type Redraw } from "../common/widgets.js";
import { type LiveParts, liveMessage } from "../files/live-status.js";
import type { ProjectFiles } from "../files/project-files.js";
import type { Activity } from "../state/activity.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Editor } from "../state/editor.js";
import type { BrowserStorage } from "../storage/browser-storage.js";
import type { Preferences } from "../storage/preferences.js";
import { type MaskNoteParts, maskNote } from "./mask-note.js";

const INTRODUCED = "isIntroduced";

export interface MessageParts extends LiveParts, MaskNoteParts {
  activity: Activity;
  dialogs: Dialogs;
  editor: Editor;
  preferences: Preferences;
  projectFiles: ProjectFiles;
  redraw: Redraw;
  storage: BrowserStorage;
}

function storageProblem({ editor, projectFiles, storage }: MessageParts): unknown {
  if (!editor.isEdited || !storage.problem) return nothing;
  const save = button("Save a file", () => projectFiles.save(), { icon: Save, isPrimary: true });
  return html`<div class="message error"><span>${storage.problem}</span>${save}</div>`;
}

function lastMessage({ activity, dialogs, editor }: MessageParts): unknown {
  const { message } = activity;
  // A dialog shows its own refusals.
  if (!message || (dialogs.shown && message.isError)) return nothing;
  return html`<div class="message ${message.isError ? "error" : ""}">
    <span>${message.text}</span>
    ${message.offersUndo ? button("Undo", () => editor.edit((project) => project.undo())) : nothing}
    ${iconButton("Dismiss", X, () => activity.say(undefined))}
  </div>`;
}

export function messages(parts: MessageParts): TemplateResult {
  return html`<div class="messages" role="alert">${storageProblem(parts)}${liveMessage(parts)}${lastMessage(parts)}${maskNote(parts)}</div>`;
}

/** Until it is dismissed or the first edit is made. It takes no clicks but its button's. */
export function firstHint({ activity, editor, maskEditing, preferences, redraw }: MessageParts): unknown {
  if (editor.project.canUndo && !preferences.get(INTRODUCED)) preferences.set(INTRODUCED, true);
  if (preferences.get(INTRODUCED) || activity.message || maskEditing.shown?.tint || maskEditing.isOutlining)
    return nothing;
  const dismiss = () => {
    preferences.set(INTRODUCED, true);
    redraw();
  };
  return html`<div class="first-hint">
    <span>
      <b>Drag on the land or the sea</b> to raise hills, and erosion does the rest.
      <span class="roomy-only">Drag beside the map to look around.</span>
    </span>
    ${iconButton("Dismiss hint", X, dismiss)}
  </div>`;
}

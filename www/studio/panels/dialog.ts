// The one modal dialog, and what it holds.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { X } from "lucide";
import { button, iconButton } from "../common/widgets.js";
import { exportForm } from "../files/export-form.js";
import { type ImportFormParts, importForm } from "../files/import-form.js";
import type { LinesForm } from "../files/lines-form.js";
import type { LiveParts } from "../files/live-status.js";
import { type PlaceFormParts, placeForm } from "../files/place-form.js";
import type { DialogName } from "../state/dialogs.js";
import type { Opener } from "../state/opener.js";
import type { AddMenu } from "./add-menu.js";
import type { CropForm } from "./crop-form.js";
import { helpSheet } from "./help-sheet.js";
import type { NewForm } from "./new-form.js";
import { type OpenFormParts, openForm } from "./open-form.js";
import { taskProgress } from "./progress.js";
import { type ShareFormParts, shareForm } from "./share-form.js";

export interface DialogParts extends ImportFormParts, LiveParts, OpenFormParts, PlaceFormParts, ShareFormParts {
  addMenu: AddMenu;
  cropForm: CropForm;
  linesForm: LinesForm;
  newForm: NewForm;
  opener: Opener;
}

function confirmation({ opener }: DialogParts): TemplateResult {
  return html`<p>Your edits to the open map have not been saved, and will be lost.</p>
    <div class="actions">
      ${button("Keep editing", () => opener.answer(false))}
      ${button("Replace", () => opener.answer(true), { isPrimary: true })}
    </div>`;
}

const CONTENTS: Record<DialogName | "replace", { title: string; content(parts: DialogParts): unknown }> = {
  new: { title: "New map", content: ({ newForm }) => newForm.render() },
  open: { title: "Open", content: openForm },
  share: { title: "Share", content: shareForm },
  crop: { title: "Crop or extend", content: ({ cropForm }) => cropForm.render() },
  help: { title: "Help", content: helpSheet },
  import: { title: "Import", content: importForm },
  lines: { title: "Import lines", content: ({ linesForm }) => linesForm.render() },
  place: { title: "Open a real place", content: placeForm },
  export: { title: "Export", content: exportForm },
  add: { title: "Add a layer", content: ({ addMenu }) => addMenu.render() },
  replace: { title: "Replace this map?", content: confirmation },
};

/** Called with the element when it appears, and without when it has gone. */
function manage(element: Element | undefined): void {
  if (!(element instanceof HTMLDialogElement)) return;
  queueMicrotask(() => {
    if (!element.isConnected) return;
    element.showModal();
    // Not its first control, which is Close: Enter there would not confirm.
    if (!element.querySelector("[autofocus]")) element.querySelector("div")?.focus({ preventScroll: true });
  });
}

/** Enter presses the main button, unless it had work to do where it was pressed. With none, it closes the dialog. */
function confirmOnEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.defaultPrevented || event.isComposing) return;
  // A key that is still down from opening the dialog is no answer to it.
  if (event.repeat) event.preventDefault();
  if (event.repeat || (event.target as Element).matches("button, summary, a")) return;
  event.preventDefault();
  const dialog = event.currentTarget as HTMLDialogElement;
  const main = dialog.querySelector<HTMLElement>("button.primary");
  if (main) main.click();
  else dialog.close();
}

function isOnBackdrop({ target, currentTarget, clientX, clientY }: MouseEvent): boolean {
  const { left, right, top, bottom } = (currentTarget as Element).getBoundingClientRect();
  return target === currentTarget && (clientX < left || clientX > right || clientY < top || clientY > bottom);
}

export function dialog(parts: DialogParts): unknown {
  const { activity, dialogs, opener } = parts;
  const name = opener.isAsking ? "replace" : dialogs.shown;
  if (!name) return nothing;
  const { title, content } = CONTENTS[name];
  const close = () => (name === "replace" ? opener.answer(false) : dialogs.close());
  const closeOnBackdrop = (event: MouseEvent) => {
    if (!isOnBackdrop(event)) return;
    // The press would take the focus out of the studio.
    event.preventDefault();
    close();
  };
  return keyed(
    name,
    html`<dialog class=${name} aria-label=${title} ${ref(manage)}
      @close=${close} @mousedown=${closeOnBackdrop} @keydown=${confirmOnEnter}>
      <div tabindex="-1">
        <div class="heading"><h2>${title}</h2>${iconButton("Close", X, close)}</div>
        ${content(parts)}${taskProgress(activity)}
        ${activity.message?.isError ? html`<p class="error" role="alert">${activity.message.text}</p>` : nothing}
      </div>
    </dialog>`,
  );
}

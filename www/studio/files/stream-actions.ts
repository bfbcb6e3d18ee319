// The export dialog's buttons for an export that is streamed, and its question before it replaces files.

import { html, nothing, type TemplateResult } from "lit";
import { Download, FolderDown } from "lucide";
import type { ExportPlan } from "../../library/index.js";
import { button } from "../common/widgets.js";
import { bytesOf, countOf, LAST_FILES, sizeInWords } from "./bulk.js";
import type { Exporting } from "./exporting.js";
import { Folder } from "./folder.js";
import { PART_BYTES } from "./parts.js";

function forecast(plan: ExportPlan): string {
  const bytes = bytesOf(plan);
  const all = `${countOf(new Set([...plan.files, ...LAST_FILES]).size, "file")}${bytes ? `, about ${sizeInWords(bytes)}` : ""}.`;
  return Folder.isOffered
    ? all
    : `${all} They come in zips of up to ${sizeInWords(PART_BYTES)}: allow several downloads.`;
}

function question(exporting: Exporting, { folder, names }: NonNullable<Exporting["clash"]>): TemplateResult {
  const others = names.length > 1 ? ` and ${names.length - 1} more of this export's names` : "";
  return html`<p class="hint" role="alert">“${folder.name}” already has ${names[0]}${others}.</p>
    ${button("Replace them", () => exporting.writeInto(folder))}
    ${button("Choose another folder…", () => exporting.chooseFolder(), { isPrimary: true })}`;
}

export function streamActions(exporting: Exporting, plan: ExportPlan): TemplateResult {
  const { clash, done, isRunning: isDisabled } = exporting;
  if (clash) return question(exporting, clash);
  const { isOffered } = Folder;
  const toFolder = button("Save to a folder…", () => exporting.chooseFolder(), {
    icon: FolderDown,
    isPrimary: true,
    isDisabled,
  });
  const hint = `zips of up to ${sizeInWords(PART_BYTES)}`;
  return html`<p class="hint" role="status">${done ? `Exported ${done.file}.` : forecast(plan)}</p>
    ${button("Download in parts", () => exporting.download(), { icon: Download, hint, isPrimary: !isOffered, isDisabled })}
    ${isOffered ? toFolder : nothing}`;
}

// What the live folder is doing, and what it needs of the user: in the status line, over the map and in the dialog.

import { html, nothing, type TemplateResult } from "lit";
import { FolderSync, X } from "lucide";
import { button, icon, iconButton } from "../common/widgets.js";
import { worded } from "../common/wording.js";
import type { Activity } from "../state/activity.js";
import type { Dialogs } from "../state/dialogs.js";
import { countOf } from "./bulk.js";
import { type Exporting, TITLES } from "./exporting.js";
import type { LiveFolder } from "./live-folder.js";

export interface LiveParts {
  activity: Activity;
  dialogs: Dialogs;
  exporting: Exporting;
  liveFolder: LiveFolder;
}

interface Request {
  text: string;
  answer: TemplateResult;
  isError?: boolean;
}

const nameOf = ({ link }: LiveFolder) => `“${link?.handle.name}”`;

function listed([first, ...others]: string[]): string {
  return others.length > 0 ? `${first} and ${countOf(others.length, "other file")}` : String(first);
}

function summary(live: LiveFolder): string {
  const { state } = live;
  if (state.name === "current") return `${nameOf(live)} is up to date`;
  if (state.name === "waiting") return `${nameOf(live)} will be updated`;
  if (state.name === "exporting") return `Updating ${nameOf(live)}… ${Math.floor(100 * state.share)}%`;
  return `${nameOf(live)} is out of date`;
}

function trouble({ activity, liveFolder: live }: LiveParts): Request | undefined {
  const { state } = live;
  const resume = (label: string) => button(label, () => activity.attempt(() => live.resume()));
  if (state.name === "needsPermission")
    return { text: `The browser needs your permission to go on updating ${nameOf(live)}.`, answer: resume("Resume") };
  if (state.name === "failed") {
    const text = `${nameOf(live)} could not be updated. ${worded(state.message, TITLES)}.`;
    return { text, answer: resume("Try again"), isError: true };
  }
  if (state.name !== "clash") return undefined;
  const isOne = state.names.length === 1;
  return {
    text: `In ${nameOf(live)}, ${listed(state.names)} ${isOne ? "was" : "were"} edited, or not written by this project.`,
    answer: button(isOne ? "Replace it" : "Replace them", () => live.replace(state.names)),
    isError: true,
  };
}

function retyping({ liveFolder: live }: LiveParts): Request | undefined {
  if (!live.needsRetyping) return undefined;
  const labels = new Set(live.round?.settings.changed?.map(({ label }) => label));
  const what = labels.size > 0 ? `Type these into ${live.title} again: ${[...labels].join(", ")}.` : undefined;
  return {
    text: what ?? `The steps to import it into ${live.title} have changed.`,
    answer: button("Done", () => live.acceptNumbers()),
  };
}

function showDialog({ dialogs, exporting }: LiveParts): void {
  exporting.chooseLive();
  dialogs.open("export");
}

/** For the status line. */
export function liveStatus(parts: LiveParts): unknown {
  const { liveFolder: live } = parts;
  if (!live.link) return nothing;
  return html`<span class="pair live-status">
    ${button(summary(live), () => showDialog(parts), { icon: FolderSync, hint: `the live folder, for ${live.title}` })}
    ${iconButton("Stop updating the folder", X, () => live.stop())}
  </span>`;
}

/** For the edge of the view. */
export function liveMessage(parts: LiveParts): unknown {
  const { dialogs, liveFolder: live } = parts;
  if (!live.link || dialogs.shown === "export") return nothing;
  const problem = trouble(parts);
  const request = problem ?? retyping(parts);
  if (!request) return nothing;
  return html`<div class="message live-message ${request.isError ? "error" : ""}">
    <span>${request.text}</span>${problem ? nothing : button("Show", () => showDialog(parts))}
    ${request.answer}${problem ? button("Stop", () => live.stop()) : nothing}
  </div>`;
}

/** For the export dialog. */
export function liveRow(parts: LiveParts): unknown {
  const { exporting, liveFolder: live } = parts;
  if (!live.link) return nothing;
  const request = trouble(parts) ?? retyping(parts);
  const spared = [...(live.round?.edited ?? []), ...(live.round?.left ?? [])];
  const remark = spared.length > 0 ? ` You have edited ${listed(spared)}, which it leaves alone.` : "";
  const isDisabled = exporting.plan() instanceof Error;
  return html`<div class="actions live-row">
    ${icon(FolderSync)}
    <p class=${request?.isError ? "error" : ""} role=${request ? "alert" : nothing}>
      ${request?.text ?? `${summary(live)}, for ${live.title}.${remark}`}
    </p>
    ${request?.answer}
    ${exporting.isLive ? nothing : button("Use these settings", () => exporting.goLive(live.link?.handle), { isDisabled })}
    ${button("Stop", () => live.stop())}
  </div>`;
}

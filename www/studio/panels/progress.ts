// Progress bars, each with its Cancel.

import { html, type TemplateResult } from "lit";
import { button } from "../common/widgets.js";
import type { Activity } from "../state/activity.js";
import type { Builds } from "../state/builds.js";

function progressBar(label: string, share: number, cancel: () => void, detail?: string): TemplateResult {
  return html`<span class="pair progress">
    <span>${label}</span><progress aria-label=${label} .value=${share}></progress>${detail}${button("Cancel", cancel)}
  </span>`;
}

export function taskProgress({ running }: Activity): TemplateResult | undefined {
  const task = running.at(-1);
  return task && progressBar(task.label, task.share, () => task.stop.abort(), task.detail);
}

export function buildProgress(builds: Builds): TemplateResult | undefined {
  const { progress } = builds;
  return progress === undefined ? undefined : progressBar("Building", progress, () => builds.cancel());
}

// What reaches the studio from the page around it: dropped files, a link in the address, and the tab's closing.

import { type ProjectFiles, takeLink } from "../files/project-files.js";
import type { Activity } from "../state/activity.js";
import type { Opener } from "../state/opener.js";
import type { BrowserStorage } from "../storage/browser-storage.js";

interface Parts {
  activity: Activity;
  opener: Opener;
  projectFiles: ProjectFiles;
  storage: BrowserStorage;
}

export function watchPage(host: HTMLElement & { links?: boolean }, parts: Parts, signal: AbortSignal): void {
  const { activity, opener, projectFiles, storage } = parts;
  const drop = (event: DragEvent) => {
    event.preventDefault();
    projectFiles.open([...(event.dataTransfer?.files ?? [])], "drop");
  };
  const warn = (event: Event) => {
    if (storage.isOn && opener.wouldLoseWork) event.preventDefault();
  };
  const followLink = () => {
    const project = host.links ? takeLink() : undefined;
    if (project) opener.open({ project });
  };
  host.addEventListener("dragover", (event) => event.preventDefault(), { signal });
  host.addEventListener("drop", drop, { signal });
  window.addEventListener("beforeunload", warn, { signal });
  window.addEventListener("hashchange", () => activity.attempt(followLink), { signal });
}

// What reaches the studio from the page around it: dropped files, a link in the address, and the tab's closing.

import type { View } from "../../view/view.js";
import { type ProjectFiles, takeLink } from "../files/project-files.js";
import type { Activity } from "../state/activity.js";
import type { Opener } from "../state/opener.js";
import type { Projection } from "../state/projection.js";
import type { BrowserStorage } from "../storage/browser-storage.js";

interface Parts {
  activity: Activity;
  opener: Opener;
  projectFiles: ProjectFiles;
  projection: Projection;
  storage: BrowserStorage;
  view: View;
}

export function watchPage(
  host: HTMLElement & { links?: boolean },
  canvas: HTMLCanvasElement,
  parts: Parts,
  signal: AbortSignal,
): void {
  const { activity, opener, projectFiles, storage, view } = parts;
  const drop = (event: DragEvent) => {
    event.preventDefault();
    const box = canvas.getBoundingClientRect();
    const pixel = { x: event.clientX - box.left, y: event.clientY - box.top };
    const ground = parts.projection.isInView(pixel) ? view.pick(pixel.x, pixel.y) : undefined;
    projectFiles.open([...(event.dataTransfer?.files ?? [])], "drop", ground && { x: ground[0], y: ground[2] });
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

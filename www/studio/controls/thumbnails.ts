// Small pictures of projects, built one after another in a worker.

import type { Project } from "../../library/index.js";
import type { Activity } from "../state/activity.js";

const started = new WeakSet<HTMLCanvasElement>();
const kept = new Map<string, ImageData>();
let queue: Promise<unknown> = Promise.resolve();

async function pictureOf(project: Project): Promise<ImageData> {
  try {
    const terrain = await project.buildAsync();
    const picture = project.picture(terrain);
    terrain.dispose();
    return picture;
  } finally {
    project.dispose();
  }
}

/** A picture with a `key` is built only once. */
export function paintThumbnail(activity: Activity, canvas: HTMLCanvasElement, make: () => Project, key?: string): void {
  if (started.has(canvas)) return;
  started.add(canvas);
  const paint = async () => {
    // Its panel has closed, or the seed has changed.
    if (!canvas.isConnected) return;
    const picture = kept.get(key ?? "") ?? (await pictureOf(make()));
    if (key) kept.set(key, picture);
    canvas.width = picture.width;
    canvas.height = picture.height;
    canvas.getContext("2d")?.putImageData(picture, 0, 0);
  };
  const turn = queue.then(paint);
  queue = activity.attempt(() => turn);
}

// Pictures of the presets for the chosen seed, built one after another in a worker.

import type { Project } from "../../library/index.js";
import type { Activity } from "../state/activity.js";

const SIZE = 193;

const started = new WeakSet<HTMLCanvasElement>();
let queue: Promise<unknown> = Promise.resolve();

export function paintThumbnail(activity: Activity, canvas: HTMLCanvasElement, make: (size: number) => Project): void {
  if (started.has(canvas)) return;
  started.add(canvas);
  const paint = async () => {
    // The dialog has closed, or the seed has changed.
    if (!canvas.isConnected) return;
    const project = make(SIZE);
    try {
      const terrain = await project.buildAsync();
      canvas.width = SIZE;
      canvas.height = SIZE;
      canvas.getContext("2d")?.putImageData(project.picture(terrain), 0, 0);
      terrain.dispose();
    } finally {
      project.dispose();
    }
  };
  const turn = queue.then(paint);
  queue = activity.attempt(() => turn);
}

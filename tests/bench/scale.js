// How time grows with the map, and the largest map from start to end, in a process whose memory can be read.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { init, Project } from "terrasketch";
import { draw } from "../helpers.js";
import { atMost, heading, median, within } from "./measure.js";
import { fractal } from "./peers.js";

const here = fileURLToPath(import.meta.url);

/** How many times as long a cell of the large map may take. */
const MOST_GROWTH = 1.5;

const GROWING = {
  "`noise`": (terrain) => terrain.noise(),
  "`blur`": (terrain) => terrain.blur(),
  "`smooth`": (terrain) => terrain.smooth(),
  "`hill`": (terrain) => terrain.hill(),
  "`rivers`": (terrain) => terrain.rivers(),
  "`droplets`": (terrain) => terrain.droplets(),
  "`thermal`": (terrain) => terrain.thermal(),
  "`png16` out": (terrain) => terrain.export("png16"),
};

export async function growth() {
  heading("For a million cells, 4097² against 1025²");
  const maps = [4097, 1025].map((side) => fractal(side));
  for (const [name, work] of Object.entries(GROWING)) {
    const times = [];
    for (const terrain of maps) {
      const original = terrain.heights.slice();
      const restore = () => terrain.heights.set(original);
      times.push((1e6 * (await median(() => work(terrain), restore))) / original.length);
      restore();
    }
    within(name, times[0], ["small", times[1]], MOST_GROWTH);
  }
  for (const terrain of maps) terrain.dispose();
}

export function scale(y) {
  heading("At 8193², in the worker");
  const { times, peak } = JSON.parse(execFileSync(process.execPath, ["--expose-gc", here]));
  for (const [name, time] of times) within(name, time, ["Y", y]);
  atMost("The process's peak memory, both threads together", peak, 3, "GiB");
}

if (process.argv[1] === here) {
  await init();
  const times = [];
  const peak = () => process.resourceUsage().maxRSS / 2 ** 20;
  const timed = async (name, work) => {
    const start = performance.now();
    const result = await work();
    times.push([name, performance.now() - start, peak(), process.memoryUsage.rss() / 2 ** 30]);
    globalThis.gc();
    return result;
  };
  let project = Project.fromPreset("alpine", { size: 8193 });
  await timed("Generate and erode `alpine`", () => project.refresh());
  await timed("Sculpt", () => draw(project, { radius: 200 }, [3000, 3000], [6000, 4000]));
  const file = await timed("Save", () => project.saveAsync());
  project.dispose();
  project = await timed("Open", () => Project.open(file));
  await timed("Export `png16`", () => project.exportAsync("png16"));
  console.log(JSON.stringify({ times, peak: peak() }));
}

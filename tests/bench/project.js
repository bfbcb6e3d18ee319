// Brushes, presets and each action on a project, through the library and the command.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brushParameters, Project, presets } from "terrasketch";
import { root } from "../../scripts/shell.js";
import { draw } from "../helpers.js";
import { atMost, heading, median, percentile, within } from "./measure.js";

/** Half a frame, which leaves the other half for drawing. */
const POINTER_MILLISECONDS = 8;
/** The same time, allowing for the noise between two measurements. */
const AS_LONG = 1.2;
/** Ten times the layers may take this many times as long. */
const MOST_LAYER_GROWTH = 12;

function rough(size) {
  const project = new Project({ size });
  project.addLayer({ operation: "noise" });
  project.refreshNow();
  return project;
}

export async function brushes(y) {
  heading("A pointer event, radius 128 cells on 4097², 95th percentile");
  const project = rough(4097);
  const radius = 128 * project.frame.cellSize;
  const tools = brushParameters[0].options.map((brush) => ({ brush }));
  for (const settings of [...tools, { brush: "hill", roughness: 0.7 }, { brush: "ridge", roughness: 0.7 }]) {
    const stroke = project.beginStroke({ ...settings, radius });
    // A brisk hand: the radius in a sixth of a second.
    const delays = Array.from({ length: 200 }, (_, event) => {
      const start = performance.now();
      stroke.moveTo({ x: 1500 + (radius * event) / 10, y: 4000 + 600 * Math.sin(event / 25), time: event * 16 });
      return performance.now() - start;
    });
    stroke.cancel();
    atMost(
      `\`${settings.brush}\`${settings.roughness ? ", rough" : ""}`,
      percentile(delays, 0.95),
      POINTER_MILLISECONDS,
      "ms",
    );
  }
  project.dispose();

  heading("A stroke and its undo, 1025²");
  const times = [];
  for (const count of [10, 2000]) {
    const project = rough(1025);
    const stroke = (index) =>
      draw(
        project,
        { radius: 100 },
        [(index * 37) % 7000, (index * 91) % 8000],
        [((index * 37) % 7000) + 500, (index * 91) % 8000],
      );
    for (let index = 0; index < count; index++) stroke(index);
    const strokeAndUndo = () => {
      stroke(50);
      project.undo();
    };
    times.push(await median(strokeAndUndo));
    project.dispose();
  }
  within("With 10 strokes before it", times[0], ["Y", y]);
  within("With 2,000", times[1], ["ten", times[0]], AS_LONG);
}

async function timeAdding(count, isBuilt) {
  let project;
  const startAfresh = () => {
    project?.dispose();
    project = new Project({ size: 257 });
    if (isBuilt) project.refreshNow();
  };
  const add = () => {
    for (let index = 0; index < count; index++) project.addLayer({ operation: "hill" });
  };
  const time = await median(add, startAfresh);
  project.dispose();
  return time;
}

export async function layers(y) {
  heading("Adding layers, 257²");
  for (const isBuilt of [false, true]) {
    const state = isBuilt ? "with a built surface" : "with no surface";
    const hundred = await timeAdding(100, isBuilt);
    within(`100, ${state}`, hundred, ["Y", y]);
    within(`1,000, ${state}`, await timeAdding(1000, isBuilt), ["hundred", hundred], MOST_LAYER_GROWTH);
  }
}

export async function projects(y) {
  heading("Projects, 1025²");
  const row = async (name, work, target) => within(name, await median(work), ["Y", y], target);
  for (const { name } of presets) {
    const build = () => {
      const project = Project.fromPreset(name);
      for (const used of [project.build(), project]) used.dispose();
    };
    await row(`Build \`${name}\``, build, 2.5);
  }
  const project = Project.fromPreset("island");
  const road = project.addLayer({ operation: "path", parameters: { width: 25 } });
  await project.refresh();
  const file = project.save();
  const link = project.toLink();
  let width = 25;
  await row("Change a road, and `refresh`", () => {
    width++;
    project.updateLayer(road, { parameters: { width: 25 + (width % 9) } });
    return project.refresh();
  });
  await row("`saveAsync`", () => project.saveAsync());
  await row("`Project.open`", () => Project.open(file).dispose());
  await row("`toLink` and `fromLink`", () => {
    project.toLink();
    Project.fromLink(link).dispose();
  });
  await row("`bakeLayerAsync`, and undo", () => project.bakeLayerAsync(road).then(() => project.undo()));
  await project.refresh();
  await row("`walkable`", () => project.walkable({ from: { x: 4000, y: 4000 } }));
  project.dispose();

  const folder = mkdtempSync(join(tmpdir(), "terrasketch-"));
  const command = (...words) =>
    execFileSync(process.execPath, [join(root, "dist/package/command/main.js"), ...words], { cwd: folder });
  await row("`terrasketch generate`", () => command("generate", "--out", ".", "--force"));
  await row("`terrasketch export --target unreal`", () =>
    command("export", "island.terrasketch", "--target", "unreal", "--out", "unreal", "--force"),
  );
  await row("`terrasketch info`, a PNG", () => command("info", "heightmap.png"));
  rmSync(folder, { recursive: true });
}

// From an edit until its export is in a folder: in the studio, and through the command that watches.

import { spawn } from "node:child_process";
import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Project } from "terrasketch";
import { root } from "../../scripts/shell.js";
import { startCheapBrowser } from "../page/cheap.js";
import { heading, percentile, within } from "./measure.js";

const ROUNDS = 7;

/** A short stroke on top of the stack. It also runs in the page. */
function sculpt({ project }, round) {
  const stroke = project.beginStroke({ brush: "hill", target: "detail", radius: 200 });
  for (let step = 0; step < 10; step++) stroke.moveTo({ x: 3000 + 200 * round + 20 * step, y: 4000, time: 30 * step });
  stroke.end();
}

/** `edit` gives the milliseconds of one round. */
async function medianOf(edit) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await edit(round));
  return percentile(times, 0.5);
}

async function watching(target) {
  const folder = mkdtempSync(join(tmpdir(), "terrasketch-bench-"));
  const project = Project.fromPreset("island");
  const save = () => {
    writeFileSync(join(folder, "draft"), project.save());
    renameSync(join(folder, "draft"), join(folder, "map.terrasketch"));
  };
  save();
  const words = ["export", "map.terrasketch", "--target", target, "--out", "game", "--watch", "--json"];
  const command = spawn(process.execPath, [join(root, "dist/package/command/main.js"), ...words], { cwd: folder });
  process.once("exit", () => command.kill());
  const lines = createInterface(command.stdout)[Symbol.asyncIterator]();
  await lines.next();
  const time = await medianOf(async (round) => {
    sculpt({ project }, round);
    save();
    const start = performance.now();
    const { files, error } = JSON.parse((await lines.next()).value);
    if (!files?.length) throw new Error(error ?? "the stroke changed no file");
    return performance.now() - start;
  });
  command.kill();
  project.dispose();
  rmSync(folder, { recursive: true });
  return time;
}

/** Runs in the page. Gives the time until the live folder is up to date again. */
async function timeRound({ shadowRoot }) {
  const start = performance.now();
  do await new Promise((resolve) => setTimeout(resolve, 5));
  while (!shadowRoot.querySelector("footer").textContent.includes("is up to date"));
  return performance.now() - start;
}

async function inStudio(site, title) {
  const studio = await site.open({ attributes: { size: 1025 } });
  await studio.idle();
  await studio.page.evaluate(() => {
    window.showDirectoryPicker = () => navigator.storage.getDirectory();
  });
  await studio.press("Export");
  await studio.page.getByRole("radio", { name: title, exact: true }).check();
  await studio.press("Live folder…");
  await studio.press("Close");
  await studio.read(timeRound);
  const time = await medianOf(async (round) => {
    await studio.read(sculpt, round);
    return studio.read(timeRound);
  });
  await studio.page.close();
  return time;
}

export async function live(y) {
  heading("From a stroke on `island` to its files, 1025²");
  within("`unity`, from a save, with `--watch`", await watching("unity"), ["Y", y]);
  within("`png16`, from a save, with `--watch`", await watching("png16"), ["Y", y]);
  const site = await startCheapBrowser();
  within("`unity`, in the studio", await inStudio(site, "Unity"), ["Y", y]);
  within("`png16`, in the studio", await inStudio(site, "Other"), ["Y", y]);
  await site.close();
}

// A map too large to hold: its view sharpens, and its exports stream.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { unzipSync } from "fflate";
import { init, Project } from "terrasketch";
import { startCheapBrowser } from "./cheap.js";
import { viewOf } from "./view.js";

await init();
const site = await startCheapBrowser();
after(() => site.close());
const studio = await site.open({
  viewport: { width: 700, height: 600 },
  attributes: { size: 33, panels: "top status" },
  drawing: "asked",
});
const { page } = studio;
const view = viewOf(studio);
const dialog = page.getByRole("dialog");

/** A strip 16 km long, with a sample for each metre, and 16 m between those of its overview. */
const STRIP = { size: 16385, extent: 16384, aspect: 64, seaLevel: -100 };
/** It lies between the overview's samples. */
const KNOLL = { x: 8200, y: 136, radius: 6, height: 5 };
const FAR = { x: 1000, y: 136 };

await studio.idle();
await studio.edit(
  (element, [map, parameters]) => {
    const project = new element.project.constructor(map);
    project.addLayer({ operation: "hill", parameters });
    element.project = project;
    window.asked = [];
    const closeup = project.closeup.bind(project);
    project.closeup = (options) => {
      asked.push(options);
      return closeup(options);
    };
  },
  [STRIP, KNOLL],
);

const stand = ({ x, y }) =>
  view.run((view, [x, y]) => view.moveCamera((camera) => camera.stand([x, 0, y], [x + 1, 0, y])), [x, y]);
const underfoot = () => studio.read(({ view }) => view.camera.eye[1] - 1.7);

/** The height that an export would write at a place. */
async function exportedAt({ x, y }) {
  const project = Project.open(Uint8Array.from(await studio.read(async (element) => [...(await element.save())])));
  const terrain = project.build({ window: { column: x, row: y, width: 2, height: 2 } });
  const [height] = terrain.heights;
  terrain.dispose();
  project.dispose();
  return height;
}

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual - expected) < 1e-3, `${actual} is not ${expected}`);
}

test("a walker stands on the ground that will be exported, and the cursor finds it", async () => {
  await stand(KNOLL);
  const exported = await exportedAt(KNOLL);
  const rough = await studio.read(({ project }, { x, y }) => project.surface.heightAt(x, y), KNOLL);
  assert.ok(exported > rough + 2, "the overview lacks the knoll");
  assertNear(await underfoot(), exported);

  await stand({ x: KNOLL.x - 20, y: KNOLL.y });
  const [x, height] = await studio.read(({ view }) => view.pick(view.camera.width / 2, view.camera.height / 2));
  assertNear(height, 1.7);
  assert.ok(x > KNOLL.x - KNOLL.radius && x < KNOLL.x);
});

test("what is too fine for the overview is drawn", async () => {
  await view.run((view) => view.adjust({ mode: "slope" }));
  const { at, width, height } = await view.picture();
  await view.run((view) => view.adjust({ mode: "landscape" }));
  // It stands above the horizon, where level ground would leave the sky, and steep ground is dark red.
  const [red, green] = at({ x: width / 2, y: height / 2 - 15 });
  assert.ok(red > green + 20 && green < 150, `${red}, ${green}`);
});

test("a stroke shows at once on the overview, asks for no closeup, and is sharpened when it ends", async () => {
  await stand(KNOLL);
  await studio.edit(({ project }, { x, y }) => {
    asked.length = 0;
    window.stroke = project.beginStroke({ brush: "flatten", target: "detail", radius: 60, elevation: 30 });
    for (let step = 0; step < 20; step++) stroke.moveTo({ x: x + step, y, time: 50 * step });
  }, KNOLL);
  const rough = await studio.read(({ project }, { x, y }) => project.surface.heightAt(x, y), KNOLL);
  assert.ok(rough > 10);
  assertNear(await underfoot(), rough);
  assert.equal(await studio.read(() => asked.length), 0);

  await studio.edit(() => stroke.end());
  assertNear(await underfoot(), await exportedAt(KNOLL));
  await studio.edit(({ project }) => project.undo());
  assertNear(await underfoot(), await exportedAt(KNOLL));
});

test("a closeup is given up when the walker leaves, and one that fails is reported", async () => {
  const wasAborted = await studio.read(async ({ project, view }, { x, y }) => {
    const { closeup } = project;
    const stand = (x) => view.moveCamera((camera) => camera.stand([x, 0, y], [x - 1, 0, y]));
    stand(x);
    const { signal } = await new Promise((resolve) => {
      project.closeup = (options) => new Promise(() => resolve(options));
    });
    project.closeup = () => Promise.reject(new Error("there is not enough memory"));
    stand(x + 14000);
    view.moveCamera((camera) => camera.turn(Math.PI));
    await document.querySelector("terrain-studio").idle();
    project.closeup = closeup;
    return signal.aborted;
  }, FAR);
  assert.ok(wasAborted);
  await page.getByText("The view cannot sharpen. There is not enough memory.").waitFor();
  await view.run((view) => view.setCamera("orbit"));
});

/** Runs in the page. The origin's private files stand in for the user's folder. */
async function offerFolder() {
  window.folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("maps", { create: true });
  window.showDirectoryPicker = async () => folder;
}

const sizesInFolder = () =>
  page.evaluate(async () => {
    const sizes = {};
    for await (const [name, file] of folder.entries()) sizes[name] = (await file.getFile()).size;
    return sizes;
  });

/** The size of each of the export's files, by its name. */
let written;

test("an export streams into a folder, as its dialog foretold", async () => {
  await page.evaluate(offerFolder);
  await studio.press("Export");
  await dialog.getByRole("radio", { name: "Other" }).check();
  await dialog.getByLabel("Format").selectOption("r16");
  await dialog.getByLabel("Tiles").selectOption("4 across");
  await dialog.getByText("6 files, about 8.4 MB.").waitFor();
  await studio.press("Save to a folder…");
  await dialog.getByText("Exported 6 files to “maps”.").waitFor();
  written = await sizesInFolder();
  assert.deepEqual(
    Object.values(written).filter((size) => size > 1e5),
    new Array(4).fill(2 * 4097 * 257),
  );
  assert.ok(written["README.txt"] > 0 && written["settings.json"] > 0);
});

test("it asks before it replaces files, and a full disk keeps the finished ones and leaves no part of another", async () => {
  const [first, second, ...others] = Object.keys(written)
    .filter((name) => written[name] > 1e5)
    .sort();
  await page.evaluate(
    async ([names, second]) => {
      for (const name of names) await folder.removeEntry(name);
      const { createWritable } = FileSystemFileHandle.prototype;
      FileSystemFileHandle.prototype.createWritable = async function () {
        const stream = await createWritable.call(this);
        if (this.name === second) stream.close = () => Promise.reject(new DOMException("", "QuotaExceededError"));
        return stream;
      };
    },
    [[first, second, ...others], second],
  );
  await studio.press("Save to a folder…");
  await dialog.getByText("“maps” already has README.txt and 1 more").waitFor();
  assert.deepEqual(Object.keys(await sizesInFolder()).sort(), ["README.txt", "settings.json"]);
  await studio.press("Replace them");
  await dialog.getByText(`Cannot write ${second}: the disk is full. “maps” keeps the 1 finished file.`).waitFor();
  assert.deepEqual(await sizesInFolder(), { [first]: written[first] });
});

test("with no folder to write into, the same files come zipped", async () => {
  await page.evaluate(() => Object.assign(window, { showDirectoryPicker: undefined }));
  await dialog.getByLabel("Tiles").selectOption("4 across");
  const [download] = await Promise.all([page.waitForEvent("download"), studio.press("Download in parts")]);
  assert.match(download.suggestedFilename(), /_r16_part1\.zip$/);
  const files = unzipSync(Buffer.concat(await (await download.createReadStream()).toArray()));
  assert.deepEqual(Object.fromEntries(Object.entries(files).map(([name, { length }]) => [name, length])), written);
  assert.equal(await dialog.getByRole("button", { name: "Save to a folder…" }).count(), 0);
});

test("Cancel stops a streamed export, and says what is left", async () => {
  await dialog.getByLabel("Format").selectOption("pyramid");
  await dialog.getByRole("button", { name: "Download in parts" }).click();
  await dialog.getByText(/\d+ of [\d,]+ tiles/).waitFor();
  await studio.press("Cancel");
  await page.getByText("The export was cancelled. No part was finished.").waitFor();
  await studio.press("Close");
});

test("a large size in New has a sample for each metre, and tools for close work are sized for those", async () => {
  await studio.press("New");
  await dialog.getByLabel("Size").selectOption("32769 at 1 m");
  await studio.press("Open sea");
  if (await dialog.isVisible()) await studio.press("Replace");
  assert.deepEqual(await studio.read(({ project }) => project.frame), { width: 32769, height: 32769, cellSize: 1 });
  assert.deepEqual(await studio.read(({ project }) => project.layers.map(({ operation }) => operation)), ["streams"]);

  await studio.edit((element) => element.setAttribute("panels", "top tools"));
  const radius = () => page.getByRole("spinbutton", { name: "Radius" }).first().inputValue();
  await studio.press("Hill");
  await studio.press("Shape");
  const shaping = await radius();
  await studio.press("Detail");
  assert.deepEqual([shaping, await radius()], ["2600", "160"]);
});

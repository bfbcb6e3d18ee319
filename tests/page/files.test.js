import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { unzipSync } from "fflate";
import { asciiGrid, hills, largestGap, raw, valuesOf } from "../files.js";
import { png } from "../helpers.js";
import { startCheapBrowser } from "./cheap.js";

const site = await startCheapBrowser();
after(() => site.close());
const studio = await site.open({
  viewport: { width: 1000, height: 700 },
  permissions: ["clipboard-read", "clipboard-write"],
});
const { page } = studio;
await studio.idle();

const dialog = page.getByRole("dialog");
const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
const whole = (column, row) => Math.round(hills(column, row));
const survey = file("survey.asc", asciiGrid(65, 65, whole));
const project = () => studio.read(({ project: { frame, layers } }) => ({ frame, layers }));

async function open(...files) {
  await studio.press("Open");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), studio.press("Choose a file…")]);
  await chooser.setFiles(files);
  await studio.idle();
}

async function drop({ name, buffer }) {
  await studio.read(
    (element, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      element.shadowRoot
        .querySelector("canvas")
        .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, composed: true, cancelable: true }));
    },
    [name, [...buffer]],
  );
  await dialog.waitFor();
}

async function choose(name) {
  await dialog.getByRole("radio", { name, exact: true }).check();
  await studio.idle();
}

async function assertAccessible() {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8"));
  const { violations } = await dialog.evaluate((element) => globalThis.axe.run(element));
  assert.deepEqual(
    violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(({ id }) => id),
    [],
  );
}

test("tiles open as one map at its true size, with no questions", async () => {
  const tile = (x) =>
    file(
      `${"ba"[x]}.asc`,
      asciiGrid(33, 33, (column, row) => whole(column + 32 * x, row), { xllcorner: 5000 + 960 * x }),
    );
  await open(tile(0), tile(1));
  assert.deepEqual((await project()).frame, { width: 65, height: 33, cellSize: 30 });
  assert.equal(largestGap(await studio.heights(), valuesOf(65, 33, whole)), 0);
  assert.equal(await dialog.count(), 0);
});

test("a file that cannot be read is named, and leaves the project untouched", async () => {
  const before = await project();
  await open(file("<b>half.asc", survey.buffer.subarray(0, 9000)));
  await page
    .getByText(/Cannot read <b>half.asc: it is cut short/)
    .first()
    .waitFor();
  assert.deepEqual(await project(), before);
  await studio.press("Close");
});

test("an ambiguous file is shown with a guess that can be changed", async () => {
  await open(
    file(
      "oblong.raw",
      raw(
        valuesOf(60, 44, (...place) => 50 * whole(...place)),
        "Uint16",
        false,
      ),
    ),
  );
  await dialog.getByText("60 × 44 samples").waitFor();
  await assertAccessible();
  await studio.type("Width", 120, dialog);
  await dialog.getByText("120 × 22 samples").waitFor();
  await studio.type("Width", 60, dialog);
  await studio.type("Between samples", 5, dialog);
  await studio.type("Height of white", 65535 / 50, dialog);
  await dialog.getByRole("button", { name: "Open", exact: true }).click();
  await studio.idle();
  assert.deepEqual((await project()).frame, { width: 60, height: 44, cellSize: 5 });
  assert.ok(largestGap(await studio.heights(), valuesOf(60, 44, whole)) < 1e-3);
});

test("a dropped file becomes a project, a layer, a mask, a stamp or an example", async () => {
  const eastHalf = file(
    "east.png",
    png(65, 65, (column) => (column > 32 ? 65535 : 0)),
  );
  const use = async (dropped, as, action) => {
    await drop(dropped);
    await choose(as);
    await dialog.getByRole("button", { name: action, exact: true }).click();
    await studio.idle();
    return studio.heights();
  };
  assert.equal(largestGap(await use(survey, "New project", "Open"), valuesOf(65, 65, whole)), 0);
  const level = await use(
    file(
      "level.asc",
      asciiGrid(9, 9, () => 40, { xllcorner: 499_895, yllcorner: 3_999_895, cellsize: 240 }),
    ),
    "Layer",
    "Add layer",
  );
  assert.ok(level.every((height) => height === 40));
  const masked = await use(eastHalf, "Mask", "Set mask");
  assert.deepEqual([masked[0], masked[64]], [whole(0, 0), 40]);
  const stamped = await use(eastHalf, "Stamp", "Add stamp");
  // It is half as wide as the map, and a sixth as high as it is wide.
  const rises = [40, 24].map((column) => stamped[32 * 65 + column] - masked[32 * 65 + column]);
  assert.ok(largestGap(rises, [160, 0]) < 1, `${rises}`);
  await studio.read(({ project }) => project.addLayer({ operation: "pad" }));
  const tiny = file("tiny.asc", asciiGrid(9, 9, whole));
  const unchanged = await use(tiny, "Imitate", "Imitate it");
  await dialog.getByText("Example must be at least 32 samples along each side, but is 9 × 9").waitFor();
  await page.keyboard.press("Escape");
  assert.ok(largestGap(await use(survey, "Imitate", "Imitate it"), unchanged) > 1);
  assert.deepEqual(
    (await project()).layers.map(({ name }) => name),
    ["survey.asc", "level.asc", "east.png", "survey.asc 2", "Pad"],
  );
});

test("the export dialog's numbers are the zip's, can be copied, and the choice is remembered", async () => {
  await studio.press("Export");
  await choose("Unreal");
  await assertAccessible();
  await dialog.getByRole("button", { name: /^Copy Scale Z/ }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  const listed = await dialog.locator(".file-list li").allTextContents();
  const [download] = await Promise.all([page.waitForEvent("download"), studio.press("Download zip")]);
  const zip = unzipSync(readFileSync(await download.path()));
  assert.equal(download.suggestedFilename(), "survey_unreal.zip");
  assert.deepEqual(Object.keys(zip), [...listed, "README.txt", "settings.json"]);
  assert.equal(String(JSON.parse(Buffer.from(zip["settings.json"])).scale.z), copied);

  await page.reload();
  await studio.idle();
  await studio.press("Export");
  assert.ok(await dialog.getByRole("radio", { name: "Unreal" }).isChecked());
  await dialog.getByRole("button", { name: `Copy Scale Z, ${copied}` }).waitFor();
});

async function downloaded() {
  const [download] = await Promise.all([page.waitForEvent("download"), studio.press("Download zip")]);
  return JSON.parse(Buffer.from(unzipSync(readFileSync(await download.path()))["settings.json"]));
}

/** Downloads the export, whose height scale must be the one that was on show. */
async function downloadedAsShown() {
  const shown = await dialog.getByRole("button", { name: /^Copy Scale Z/ }).textContent();
  const settings = await downloaded();
  assert.equal(settings.scale.z, Number(shown));
  return settings;
}

test("the export dialog shows the range that the files use, drops a typed one, and lists every change", async () => {
  await dialog.getByText("Advanced").click();
  const fitted = await downloadedAsShown();
  await studio.type("Highest height", fitted.max + 500, dialog);
  assert.equal((await downloadedAsShown()).max, fitted.max + 500);
  await studio.type("Highest height", "", dialog);
  assert.equal((await downloadedAsShown()).max, fitted.max);

  await studio.read(({ project }) => {
    project.update({ extent: 2 * project.extent });
    return project.refresh();
  });
  // The bounds of the surface on show still hold a stroke that is undone.
  await studio.read(({ project }) => {
    const stroke = project.beginStroke({ brush: "flatten", target: "detail", radius: 500, elevation: 9000 });
    stroke.moveTo({ x: 900, y: 900, time: 0 });
    stroke.moveTo({ x: 900, y: 900, time: 2000 });
    stroke.end();
    if (project.surface.bounds[1] < 4000) throw new Error("the stroke is too low to matter");
    project.undo();
  });
  await studio.idle();
  await dialog.getByText(/Change .*Scale X from .*Scale Y from .*Scale Z from/).waitFor();
  assert.ok((await downloadedAsShown()).max < 2.1 * fitted.max);
});

test("the export dialog fits a phone, and refuses in the words on screen", async () => {
  await page.setViewportSize({ width: 360, height: 640 });
  const { x, width } = await page.locator("header button.primary").boundingBox();
  assert.ok(x + width <= 360, "the Export button is cut off");
  for (const engine of ["Godot", "Cities: Skylines II", "Blender"]) {
    await choose(engine);
    const rightmost = await dialog.evaluate((element) =>
      Math.max(...[element, ...element.querySelectorAll("*")].map((part) => part.getBoundingClientRect().right)),
    );
    assert.ok(rightmost <= 360, `${engine} reaches ${rightmost}`);
  }
  await studio.type("Most triangles", 1, dialog);
  await dialog.getByText(/^Most triangles must be a whole number/).waitFor();
  await studio.type("Most triangles", 500, dialog);
  await page.setViewportSize({ width: 1000, height: 700 });
});

test("a map's size, tiles and triangle limit are not carried to the next", async () => {
  await choose("Unreal");
  await dialog.getByLabel("Tiles", { exact: true }).selectOption("2 across");
  await dialog.getByLabel("Size", { exact: true }).selectOption("253 × 253");
  await studio.press("Close");
  await open(survey);
  await studio.press("Export");
  await dialog.getByText(/^127 × 127 samples/).waitFor();
  await choose("Blender");
  assert.equal(await dialog.getByLabel("Most triangles").inputValue(), "");
  await choose("Unreal");
});

test("the export dialog lists the project's own files, and exports the mask that is picked", async () => {
  const name = "<img src=x> wheat";
  await studio.read(({ project }, name) => {
    project.setMask("low", { by: "height", max: 700 });
    project.setMaterials([
      { name: "a_1_2" },
      { name: "W".repeat(60), mask: { by: "nowhere" } },
      { name, mask: { by: "height", min: 700 } },
    ]);
    project.setHoles({ by: "height", max: 620 });
  }, name);
  await studio.idle();
  const listed = await dialog.locator(".file-list li").allTextContents();
  assert.deepEqual([listed[1], listed[3]], ["weight_a_1_2.png", "weight_img_src_x_wheat.png"]);
  assert.ok(await dialog.locator(".file-list").evaluate((list) => list.scrollWidth <= list.clientWidth));
  assert.ok(listed.includes("visibility.png"));
  await dialog.getByText(`For “${name}”, it is`).waitFor();
  await studio.screenshot("export-materials");

  await choose("Other");
  await dialog.getByLabel("Format").selectOption("Mask");
  const picker = dialog.getByLabel("Mask", { exact: true });
  const offered = await picker.locator("option").allTextContents();
  assert.deepEqual([offered[0], offered[2]], ["Named: low", `Material: ${name}`]);
  await dialog.getByRole("button", { name: "Copy White, 1" }).waitFor();
  await picker.selectOption({ index: 2 });
  const [download] = await Promise.all([page.waitForEvent("download"), studio.press("Download")]);
  await studio.screenshot("export-mask");
  assert.equal(download.suggestedFilename(), "survey_img-src-x-wheat_mask.png");
  const exported = ({ project }) => [...project.export("mask", { mask: project.materials[2].mask }).files[0].bytes];
  assert.deepEqual([...readFileSync(await download.path())], await studio.read(exported));
  await choose("Unreal");
});

test("a long export shows progress, and Cancel downloads nothing", async () => {
  const downloads = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await dialog.getByLabel("Size", { exact: true }).selectOption("8129 × 8129");
  await dialog.getByRole("button", { name: "Download zip" }).click();
  await dialog.getByRole("progressbar").waitFor();
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await studio.idle();
  await choose("Other");
  await Promise.all([page.waitForEvent("download"), studio.press("Download")]);
  assert.deepEqual(downloads, ["survey_heightmap.png"]);
});

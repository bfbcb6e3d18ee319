// The live folder. A folder of the origin's private files stands in for the user's.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startCheapBrowser } from "./cheap.js";

const site = await startCheapBrowser();
after(() => site.close());
const context = await site.browser.newContext({ viewport: { width: 900, height: 600 } });

/** Runs in the page. It notes each file that is written, and fails or asks for leave as the test says. */
function offerFolder() {
  window.game = async () => (await navigator.storage.getDirectory()).getDirectoryHandle("game", { create: true });
  window.showDirectoryPicker = game;
  window.written = [];
  const { createWritable } = FileSystemFileHandle.prototype;
  FileSystemFileHandle.prototype.createWritable = async function () {
    const stream = await createWritable.call(this);
    if (window.isFull) stream.close = () => Promise.reject(new DOMException("", "QuotaExceededError"));
    else written.push(this.name);
    return stream;
  };
  FileSystemHandle.prototype.queryPermission = async () => sessionStorage.permission ?? "granted";
  FileSystemHandle.prototype.requestPermission = async () => {
    if (navigator.userActivation.isActive) sessionStorage.permission = "granted";
    return sessionStorage.permission;
  };
}

const open = () =>
  site.open({
    context,
    attributes: { size: 33, panels: "top status" },
    before: (page) => page.addInitScript(offerFolder),
  });
const studio = await open();
const { page } = studio;
const dialog = page.getByRole("dialog");
const HEIGHTMAP = "heightmap.raw";
/** Longer than the pause before a round, and a round of this small map. */
const QUIET_MILLISECONDS = 800;

const status = (text, tab = page) => tab.locator("footer").getByText(text);
const upToDate = () => status("“game” is up to date").waitFor();
/** Those since it was last asked, without the ledger. */
const written = (tab = page) => tab.evaluate(() => written.splice(0).filter((name) => !name.startsWith(".")));
const names = () => page.evaluate(async () => (await Array.fromAsync((await game()).keys())).sort());
const bytesOf = (name) =>
  page.evaluate(async (name) => {
    const file = await (await (await game()).getFileHandle(name)).getFile();
    return [...new Uint8Array(await file.arrayBuffer())];
  }, name);
const put = (name) =>
  page.evaluate(async (name) => {
    const stream = await (await (await game()).getFileHandle(name, { create: true })).createWritable();
    await stream.write("*").then(() => stream.close());
    written.length = 0;
  }, name);
const raise = (height, tab = studio) =>
  tab.read(({ project }, height) => project.updateLayer(project.layers[0].id, { parameters: { height } }), height);

async function assertHoldsProject() {
  await upToDate();
  const expected = await studio.read(({ project }) => [...project.export("unity").files[0].bytes]);
  assert.deepEqual(await bytesOf(HEIGHTMAP), expected);
}

await studio.idle();
await studio.edit((element) => {
  const project = new element.project.constructor({ size: 33, extent: 320, seaLevel: -5 });
  project.addLayer({ operation: "hill", parameters: { x: 160, y: 160, radius: 100, height: 40 } });
  project.setHoles({ by: "height", min: 35 });
  project.clearHistory();
  element.project = project;
});

test("it asks before it replaces a file of the user's, and then writes the export with its settings last", async () => {
  await put(HEIGHTMAP);
  await put(`${HEIGHTMAP}.meta`);
  await studio.press("Export");
  await dialog.getByRole("radio", { name: "Unity" }).check();
  await studio.screenshot("live-offer");
  await studio.press("Live folder…");
  await dialog.getByText(`In “game”, ${HEIGHTMAP} was edited, or not written by this project.`).waitFor();
  await studio.screenshot("live-clash");
  assert.deepEqual(await names(), [HEIGHTMAP, `${HEIGHTMAP}.meta`]);
  await studio.press("Replace it");
  await assertHoldsProject();
  await studio.screenshot("live-dialog");
  await studio.press("Close");
  assert.equal((await written()).at(-1), "settings.json");
  assert.equal(await studio.read(({ project }) => project.canUndo), false);
});

test("quick edits make one round, which removes what is stale, and undo brings that back", async () => {
  const before = await names();
  await studio.read((element) => {
    for (const height of [36, 33, 30])
      element.project.updateLayer(element.project.layers[0].id, { parameters: { height } });
  });
  await upToDate();
  const changed = await written();
  assert.deepEqual(changed, [...new Set(changed)]);
  await assertHoldsProject();
  const after = await names();
  assert.deepEqual(
    before.filter((name) => !after.includes(name)),
    ["ImportHoles.cs", "holes.png"],
  );
  await studio.read(({ project }) => project.undo() && project.undo());
  await assertHoldsProject();
  assert.deepEqual(await names(), before);
  assert.deepEqual(await bytesOf(`${HEIGHTMAP}.meta`), [42]);
});

test("nothing is written during a stroke, nor for an edit that changes no file", async () => {
  await written();
  await studio.read((element) => {
    const { project } = element;
    window.events = [];
    for (const name of ["change", "export"]) element.addEventListener(name, () => events.push(name));
    project.update({ grid: 10 });
    window.stroke = project.beginStroke({ brush: "flatten", radius: 30, elevation: 10 });
    for (let step = 0; step < 5; step++) stroke.moveTo({ x: 60 + step, y: 60, time: 50 * step });
  });
  await page.waitForTimeout(QUIET_MILLISECONDS);
  assert.ok(await status("“game” will be updated").isVisible());
  await studio.read(() => stroke.cancel());
  await upToDate();
  assert.deepEqual(await written(), []);
  assert.deepEqual(await page.evaluate(() => events), ["change"], "the host hears only of the edit");
});

test("it says when the engine's numbers have changed, until the user has typed them", async () => {
  const notice = page.getByText(/^Type these into Unity again: .*Terrain Size Y/);
  assert.equal(await notice.count(), 0);
  await raise(200);
  await notice.waitFor();
  await studio.screenshot("live-numbers");
  await raise(190);
  await assertHoldsProject();
  await studio.press("Show");
  await dialog.getByText(/Change .*Terrain Size Y.* from/).waitFor();
  await studio.screenshot("live-numbers-dialog");
  await studio.press("Done");
  assert.equal(await dialog.getByText(/Change .*Terrain Size Y.* from/).count(), 0);
  await studio.press("Close");
  await raise(5);
  await upToDate();
  assert.equal(await notice.count(), 0);
});

test("a full disk is named and spoils no file, and then it recovers", async () => {
  const before = await bytesOf(HEIGHTMAP);
  await page.evaluate(() => Object.assign(window, { isFull: true }) && 0);
  await raise(180);
  await page.getByText(/“game” could not be updated. Cannot write .*: the disk is full./).waitFor();
  await studio.screenshot("live-full");
  assert.deepEqual(await bytesOf(HEIGHTMAP), before);
  await page.evaluate(() => delete window.isFull);
  await studio.press("Try again");
  await assertHoldsProject();
});

test("a folder that has gone is named, and filled again when it is back", async () => {
  await page.evaluate(async () => (await navigator.storage.getDirectory()).removeEntry("game", { recursive: true }));
  await raise(170);
  await page.getByText("the folder is no longer there").waitFor();
  await page.evaluate(() => game().then(() => {}));
  await raise(160);
  await assertHoldsProject();
});

test("a second tab's copy does not write, and after a reload one click goes on", async () => {
  await studio.idle();
  const second = await open();
  await second.idle();
  assert.equal(await second.read(({ project }) => project.layers[0].parameters.height), 160);
  assert.equal(await status("“game”", second.page).count(), 0);
  await second.page.close();

  await page.evaluate(() => sessionStorage.setItem("permission", "prompt"));
  await page.reload();
  await page.getByText("The browser needs your permission to go on updating “game”.").waitFor();
  await studio.screenshot("live-permission");
  await raise(150);
  await studio.press("Resume");
  await assertHoldsProject();
});

test("another project is never written there unasked, and Stop is remembered", async () => {
  await written();
  await studio.edit((element) => {
    element.project.update({ name: "Linked" });
    element.project.updateLayer(element.project.layers[0].id, { parameters: { height: 140 } });
    element.project = new element.project.constructor({ size: 33, extent: 100 });
  });
  await page.waitForTimeout(QUIET_MILLISECONDS);
  assert.equal(await status("“game”").count(), 0);
  await studio.press("Export");
  await studio.press("Live folder…");
  await dialog.getByText("were edited, or not written by this project").waitFor();
  await studio.press("Stop");
  await studio.press("Close");
  assert.deepEqual(await written(), []);

  await studio.press("Open");
  await dialog.getByRole("button", { name: /^Linked/ }).click();
  await assertHoldsProject();
  assert.ok((await written()).includes(HEIGHTMAP));
  await studio.press("Stop updating the folder");
  await page.reload();
  await studio.idle();
  assert.equal(await status("“game”").count(), 0);
});

test("a map that cannot be built says so, where it would wait for ever, and a scene has a card of its own", async () => {
  const tab = await open();
  await tab.idle();
  await tab.press("Export");
  await tab.page.getByRole("dialog").getByText("Scene", { exact: true }).click();
  await tab.press("Download");
  await tab.page.getByText(/Exported .*scene\.glb: [\d.]+ MB, with [\d,]+ objects/).waitFor();
  await tab.press("Live folder…");
  await tab.read(async ({ project }) => {
    const { defineOperation } = await import("/site/terrasketch.js");
    defineOperation({ name: "broken", run: ({ heights }) => heights.fill(Number.NaN) });
    project.addLayer({ operation: "broken" });
  });
  await tab.page.getByText(/could not be updated\. Layer "Broken": the height .* but is NaN/).waitFor();
  await tab.page.getByText(/^The map cannot be built/).waitFor();
  await tab.page.close();
});

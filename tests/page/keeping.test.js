// No finished edit is lost, whatever goes wrong, and each message names the cause.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { withManifest } from "../helpers.js";
import { startCheapBrowser } from "./cheap.js";

const browser = await startCheapBrowser();
after(() => browser.close());

/** Tabs of one browser, which share their storage. `prepare` runs in each before it loads. */
async function profile(prepare) {
  const context = await browser.browser.newContext({ viewport: { width: 1100, height: 600 } });
  if (prepare) await context.addInitScript(prepare);
  const open = async (options) => {
    const studio = await browser.open({ context, attributes: { size: 33, preset: "hills" }, ...options });
    await studio.idle();
    return studio;
  };
  return { context, open };
}

const nameOf = (studio) => studio.read(({ project }) => project.name);

// A tab in the background gets few animation frames, so each of these first brings it to the front.
async function rename(studio, name) {
  await studio.page.bringToFront();
  await studio.read(({ project }, name) => project.update({ name }), name);
  await studio.idle();
}

/** Gives the name of the project that comes up. */
async function reload(studio) {
  await studio.page.bringToFront();
  await studio.page.reload();
  await studio.idle();
  return nameOf(studio);
}

/** The names that Open lists. */
async function recent(studio) {
  await studio.page.bringToFront();
  await studio.press("Open");
  const names = await studio.page.locator(".recent b").allInnerTexts();
  await studio.press("Close");
  return names;
}

async function openRecent(studio, name) {
  await studio.press("Open");
  await studio.page.locator(".recent b").getByText(name, { exact: true }).click();
  await studio.idle();
}

/** Opens another project in place of the one on show. */
async function startAnother(studio, name) {
  await studio.page.bringToFront();
  await studio.read((element, name) => element.load(new element.project.constructor({ name, size: 9 }).save()), name);
  await studio.idle();
}

const strokes = (studio) =>
  studio.read(({ project }) => project.layers.reduce((sum, layer) => sum + (layer.strokeCount ?? 0), 0));
const message = (studio) => studio.page.getByRole("alert").last().innerText();

test("a tab that closes right after a stroke keeps it, and New keeps the earlier project in the recent list", async () => {
  const { context, open } = await profile();
  const first = await open();
  const { x, y } = await first.locate(2500, 3000);
  await first.page.mouse.click(x, y);
  await first.page.close();
  const second = await open();
  assert.equal(await strokes(second), 1);
  const heights = await second.heights();
  await second.start("Flat", 129);
  assert.deepEqual(await recent(second), ["Hills"]);
  await openRecent(second, "Hills");
  assert.deepEqual(await second.heights(), heights);
  await context.close();
});

for (const [where, prepare] of [
  ["with Web Locks", undefined],
  ["without them, as over plain HTTP", () => delete Navigator.prototype.locks],
]) {
  test(`each tab keeps its own project, no version is hidden, and reloading makes no copies, ${where}`, async () => {
    const { context, open } = await profile(prepare);
    const first = await open();
    await rename(first, "Draft");
    assert.equal(await reload(first), "Draft");
    await rename(first, "One");
    assert.deepEqual(await recent(first), []);

    const second = await open();
    assert.equal(await nameOf(second), "One");
    assert.deepEqual(await recent(second), [], "an unedited copy is not listed twice");
    await rename(second, "Two");
    await startAnother(first, "Other");
    assert.deepEqual(await recent(first), ["Two", "One"]);
    assert.equal(await reload(second), "Two");
    await context.close();
  });
}

test("a tab keeps its untouched preset, and a duplicated tab what it showed, whatever other tabs do", async () => {
  const { context, open } = await profile();
  const untouched = await open();
  const original = await open();
  await rename(original, "One");
  assert.equal(await reload(untouched), "Hills");

  const noted = await original.page.evaluate(() => ({ ...sessionStorage }));
  const inherit = (noted) => {
    if (sessionStorage.length === 0) Object.assign(sessionStorage, noted);
  };
  const duplicate = await open({ before: (page) => page.addInitScript(inherit, noted) });
  await rename(original, "Two");
  assert.equal(await reload(duplicate), "One");
  assert.deepEqual(await recent(untouched), ["Two", "One"]);
  await context.close();
});

test("what Terrasketch 0.1 kept is all listed, and is carried on in place", async () => {
  const { context, open } = await profile();
  const studio = await open();
  const fixture = JSON.parse(readFileSync(new URL("../fixtures/version-1/autosave.json", import.meta.url)));
  const names = ["Fixture", "Old 1", "Old 2", "Old 3", "Old 4"];
  const store = async ({ file, commands, names }) => {
    const opening = indexedDB.open("terrasketch studio");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const transaction = opening.result.transaction(["entries", "files", "commands"], "readwrite");
    const bytes = Uint8Array.from(atob(file), (character) => character.charCodeAt(0));
    for (const [age, name] of names.entries()) {
      const id = `1-2-${age}`;
      transaction.objectStore("entries").put({ id, name, time: 1e12 - age, isSuperseded: age > 0 }, id);
      transaction.objectStore("files").put(bytes, id);
      for (const [index, command] of commands.entries()) transaction.objectStore("commands").put(command, [id, index]);
    }
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
    sessionStorage.setItem("terrasketch studio open", '"1-2-0"');
  };
  await studio.page.evaluate(store, { ...fixture, names });
  assert.equal(await reload(studio), "Fixture");
  await rename(studio, "Carried on");
  const heights = await studio.heights();
  assert.equal(await reload(studio), "Carried on");
  assert.deepEqual(await studio.heights(), heights);
  assert.deepEqual(await recent(studio), names.slice(1));
  await context.close();
});

test("edits are kept after the browser closes the connection or clears the database, and it is asked to keep them", async () => {
  const { context, open } = await profile(() => {
    window.requests = 0;
    StorageManager.prototype.persist = async () => ++window.requests > 0;
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...values) {
      window.connection = this;
      return transaction.apply(this, values);
    };
  });
  const studio = await open();
  const { page } = studio;
  assert.equal(await page.evaluate("requests"), 0);
  await rename(studio, "One");
  await page.evaluate("connection.close()");
  assert.deepEqual(await recent(studio), []);
  await page.evaluate("connection.close()");
  await studio.read(({ project }) => {
    project.addMarker({ x: 0, y: 0 });
    project.update({ name: "Two" });
  });
  await studio.idle();
  assert.equal(await page.evaluate("requests"), 1);
  assert.equal(await reload(studio), "Two");

  const storage = await context.newCDPSession(page);
  await storage.send("Storage.clearDataForOrigin", { origin: browser.origin, storageTypes: "indexeddb" });
  await rename(studio, "Three");
  assert.equal(await reload(studio), "Three");
  assert.equal(await studio.read(({ project }) => project.markers.length), 1);
  await context.close();
});

test("a worker that is killed, idle or in mid-build, is replaced", async () => {
  const { context, open } = await profile();
  const first = await open();
  const kill = () => Promise.all(first.page.workers().map((worker) => worker.evaluate(() => close()).catch(() => {})));
  await kill();
  await first.drag([[2500, 3000]]);
  await first.read(({ project }) => project.update({ size: 513 }));
  await kill();
  await first.idle();
  assert.deepEqual(
    [await strokes(first), await first.read(({ project }) => project.isCurrent), await message(first)],
    [1, true, ""],
  );
  await context.close();
});

test("full storage is announced with the offer of a file, and saving goes on once there is room", async () => {
  let storage;
  const { context, open } = await profile();
  const before = async (page) => {
    await page.goto(`${browser.origin}/site/page.css`);
    storage = await page.context().newCDPSession(page);
    await storage.send("Storage.overrideQuotaForOrigin", { origin: browser.origin, quotaSize: 1 });
  };
  const first = await open({ before });
  const { page } = first;
  await first.drag([[2500, 3000]]);
  assert.match(await message(first), /storage is full/);
  await first.screenshot("storage-full");
  const [saved] = await Promise.all([page.waitForEvent("download"), first.press("Save a file")]);
  assert.equal(saved.suggestedFilename(), "Hills.terrasketch");

  await storage.send("Storage.overrideQuotaForOrigin", { origin: browser.origin });
  await first.drag([[3000, 3000]]);
  assert.equal(await message(first), "");
  await page.reload();
  await first.idle();
  assert.equal(await strokes(first), 2);
  await context.close();
});

test("refused storage is announced, and work is not replaced unasked", async () => {
  const refuse = () =>
    Object.assign(IDBFactory.prototype, {
      open: () => {
        throw new DOMException("access is denied", "SecurityError");
      },
    });
  const { context, open } = await profile(refuse);
  const studio = await open();
  await studio.drag([[2500, 3000]]);
  assert.match(await message(studio), /refuses to keep your edits \(access is denied\)/);
  await studio.start("Flat", 129);
  await studio.press("Keep editing");
  assert.equal(await strokes(studio), 1);
  await context.close();
});

test("a file and a link open elsewhere; damaged ones are refused and leave the open project alone", async () => {
  const { context, open } = await profile();
  const first = await open();
  const { page } = first;
  // Baked at this size, it is too large for a link.
  await first.read(({ project }) => project.update({ size: 129 }));
  await first.idle();
  await first.drag([[2500, 3000]]);
  const heights = await first.heights();
  const [saved] = await Promise.all([page.waitForEvent("download"), first.press("Save")]);
  const file = readFileSync(await saved.path());
  await first.press("Share");
  await first.screenshot("share");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await first.press("Close");

  const bomb = Buffer.from(file);
  bomb.writeUInt32LE(2 ** 32 - 2, bomb.lastIndexOf("project.json") - 22);
  for (const [name, bytes, cause] of [
    ["torn.terrasketch", file.subarray(0, 5000), /Cannot read torn.terrasketch: the file is cut short/],
    ["bomb.terrasketch", bomb, /expands past the limit/],
    ["next.terrasketch", withManifest(file, (manifest) => Object.assign(manifest, { version: 999 })), /newer version/],
  ]) {
    await first.drop(name, bytes);
    assert.match(await message(first), cause);
    assert.deepEqual(await first.heights(), heights);
  }
  await startAnother(first, "Other");
  await first.press("Open");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), first.press("Choose a file…")]);
  const isOnPage = () => chooser.element().evaluate((input) => input.isConnected);
  assert.equal(await isOnPage(), true, "iOS drops the pick of an input that is not on the page");
  await chooser.setFiles({ name: "renamed.zip", mimeType: "application/zip", buffer: file });
  await first.idle();
  assert.equal(await isOnPage(), false);
  assert.deepEqual(await first.heights(), heights);
  await first.press("Erosion");
  await first.press("Bake");
  await first.press("Share");
  assert.match(await page.getByRole("dialog").innerText(), /too large for a link.*Save a file/s);
  await page.close();

  const mangled = await open({ address: link.slice(0, -9) });
  assert.match(await message(mangled), /Cannot read the link: it was cut short/);
  assert.deepEqual(await mangled.heights(), heights);
  const elsewhere = await browser.open({ address: link });
  await elsewhere.idle();
  assert.deepEqual(
    [await elsewhere.heights(), await strokes(elsewhere), new URL(elsewhere.page.url()).hash],
    [heights, 1, ""],
  );
  await Promise.all([context.close(), elsewhere.page.close()]);
});

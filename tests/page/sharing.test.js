// A project that the studio and its host both work on.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startCheapBrowser } from "./cheap.js";

const browser = await startCheapBrowser();
after(() => browser.close());
const studio = await browser.open();
const { page } = studio;
await studio.idle();

/** Runs in the page. No build can end until `window.releaseWorkers()`. */
function holdWorkers() {
  const post = Worker.prototype.postMessage;
  const held = [];
  Worker.prototype.postMessage = function (...message) {
    held.push(() => post.apply(this, message));
  };
  window.releaseWorkers = () => {
    Worker.prototype.postMessage = post;
    for (const send of held) send();
  };
}

test("Cancel stops a build that the host has asked for too, and Build starts it again", async () => {
  await page.evaluate(holdWorkers);
  await studio.read(({ project }) => {
    project.reseed(2);
    project.reseed(3);
    window.hostBuild = project.refresh().then(
      () => "built",
      (error) => error.name,
    );
  });
  const footer = page.locator("footer");
  await footer.getByRole("button", { name: "Cancel" }).click();
  assert.equal(await page.evaluate(() => window.hostBuild), "AbortError");
  await page.evaluate(() => window.releaseWorkers());
  await studio.idle();
  assert.match(await footer.innerText(), /The view is out of date/);
  assert.equal(await page.locator("progress, .message").count(), 0);
  assert.equal(await studio.read(({ project }) => project.isCurrent), false);

  await studio.press("Build");
  assert.equal(await studio.read(({ project }) => project.isCurrent), true);
  assert.doesNotMatch(await footer.innerText(), /out of date|Building/);
});

test("a lent project is given back with none of the studio's listeners", async () => {
  await studio.read((element) => {
    const lent = element.project.constructor.fromPreset("island", { size: 17 });
    window.listening = new Set();
    lent.addEventListener = (name, listener, options) => {
      window.listening.add(listener);
      options?.signal?.addEventListener("abort", () => window.listening.delete(listener));
      EventTarget.prototype.addEventListener.call(lent, name, listener, options);
    };
    lent.removeEventListener = (name, listener) => {
      window.listening.delete(listener);
      EventTarget.prototype.removeEventListener.call(lent, name, listener);
    };
    element.project = lent;
  });
  const listeners = () => page.evaluate(() => window.listening.size);
  await studio.press("Export");
  assert.ok((await listeners()) > 0);
  await studio.read((element) => element.loadHeights(new Float32Array(4), { width: 2, height: 2 }));
  await studio.idle();
  assert.equal(await listeners(), 0);
});

// On a cross-origin isolated page, large maps are worked on by several threads, with the same result.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../scripts/shell.js";
import { serveIsolated } from "./isolated.js";
import { serveFolder, startBrowser } from "./studio.js";

const [browser, isolated] = [await startBrowser(), await serveIsolated()];
after(() => Promise.all([browser.close(), isolated.close()]));

/** An empty page with the library as `window.library`. It claims three cores, whatever the machine has. */
async function open(origin) {
  const [downloads, workers] = [[], []];
  const opened = await browser.open({
    address: `${origin}/site/icon.svg`,
    async before(page) {
      page.on("request", (request) => request.url().endsWith(".wasm") && downloads.push(request.url()));
      page.on("worker", (worker) => workers.push(worker));
      await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
    },
  });
  await opened.page.evaluate(async () => {
    window.library = await import("/site/terrasketch.js");
    await library.init();
    window.hash = (array) => new Uint32Array(array.slice().buffer).reduce((hash, word) => (hash * 31 + word) | 0, 0);
    window.smoothed = async (width) => {
      const terrain = new library.Terrain({ width, height: 200 });
      terrain.noise();
      const own = terrain.clone();
      own.smooth();
      await terrain.applyAsync("smooth");
      return hash(own.heights) === hash(terrain.heights);
    };
  });
  return { ...opened, downloads, workers };
}

const allClosed = (page) =>
  Promise.all(page.workers().map((worker) => new Promise((end) => worker.once("close", end))));

test("every operation and preset gives the same bits on three threads as on one", async () => {
  const { page, problems, downloads, workers } = await open(isolated.origin);
  const { different, count } = await page.evaluate(async () => {
    const { operations, presets, Project, Terrain } = library;
    const [land, different] = [new Terrain({ width: 1001, height: 333, cellSize: 8 }), []];
    const compare = (name, ...terrains) => {
      if (hash(terrains[0].heights) !== hash(terrains[1].heights)) different.push(name);
      for (const terrain of terrains) terrain.dispose();
    };
    land.noise({ seed: 3 });
    for (const { name } of operations) {
      const [alone, shared] = [land.clone(), land.clone()];
      const sharing = shared.applyAsync(name);
      alone.apply(name);
      await sharing;
      compare(name, alone, shared);
    }
    for (const { name } of presets) {
      const project = Project.fromPreset(name, { size: 1025 });
      const sharing = project.buildAsync();
      await new Promise((resolve) => setTimeout(resolve));
      compare(name, project.build(), await sharing);
      project.dispose();
    }
    return { different, count: operations.length + presets.length };
  });
  assert.deepEqual([different, problems, downloads.length, count > 35], [[], [], 2, true]);
  // A short task may be over before the test hears of its helpers.
  assert.ok(workers.length > 2 * count, `${workers.length} workers for ${count} tasks`);
  await allClosed(page);
  await page.close();
});

test("only a large map on an isolated page pays for threads, and an abort stops them all", async () => {
  const plain = await open(browser.origin);
  assert.equal(await plain.page.evaluate(() => smoothed(1025)), true);
  assert.deepEqual([plain.workers.length, plain.downloads.length, plain.problems], [1, 1, []]);
  await plain.page.close();

  const { page, problems, downloads, workers } = await open(isolated.origin);
  await page.evaluate(async () => {
    window.project = library.Project.fromPreset("hills", { size: 129 });
    await project.refresh();
  });
  assert.deepEqual([workers.length, downloads.length], [1, 1]);
  const isShared = await page.evaluate(async () => {
    const { heights } = await project.buildAsync({ size: 1025 });
    project.dispose();
    return heights.buffer instanceof SharedArrayBuffer;
  });
  assert.deepEqual([workers.length, downloads.length, isShared], [4, 2, false]);

  const reason = await page.evaluate(() => {
    const [terrain, stop] = [new library.Terrain({ width: 1025, height: 1025 }), new AbortController()];
    terrain.noise();
    const options = { signal: stop.signal, onProgress: () => stop.abort("enough") };
    return terrain.applyAsync("thermal", { iterations: 10_000 }, options).catch((reason) => reason);
  });
  await allClosed(page);
  assert.deepEqual([reason, workers.length, page.workers().length, problems], ["enough", 7, 0, []]);
  await page.close();
});

test("the first terrain does not wait for the threaded engine, and the plain one goes on if it never comes", async () => {
  const { page, workers } = await open(isolated.origin);
  const held = new Promise((resolve) => page.route("**/*.wasm", resolve));
  const size = await page.evaluate(() => {
    window.project = library.Project.fromPreset("hills", { size: 1025 });
    window.refreshing = project.refresh();
    return new Promise((resolve) => project.addEventListener("surface", () => resolve(project.surface.heights.length)));
  });
  await (await held).abort();
  const finished = await page.evaluate(() => refreshing.then(() => project.surface.heights.length));
  assert.deepEqual(
    [size, finished, await page.evaluate(() => smoothed(1025)), workers.length],
    [129 ** 2, 1025 ** 2, true, 3],
  );
  await page.close();
});

test("threads work when the package comes from another origin", async () => {
  const elsewhere = await serveFolder(join(root, "dist"), { "Access-Control-Allow-Origin": "*" });
  after(() => elsewhere.close());
  const { page, problems, workers } = await open(isolated.origin);
  const width = await page.evaluate(async (origin) => {
    const { init, Project } = await import(`${origin}/package/library/index.js`);
    await init();
    return (await Project.fromPreset("hills").buildAsync()).width;
  }, elsewhere.origin);
  assert.deepEqual([width, workers.length, problems], [1025, 3, []]);
  await page.close();
});

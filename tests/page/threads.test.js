// On a cross-origin isolated page, large maps are worked on by several threads, with the same result.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../scripts/shell.js";
import { startCheapBrowser } from "./cheap.js";
import { serveIsolated } from "./isolated.js";
import { serveFolder } from "./studio.js";

const browser = await startCheapBrowser();
const isolated = await serveIsolated();
after(() => Promise.all([browser.close(), isolated.close()]));

/** What each page claims, whatever the machine has. */
const CORES = 3;

/** An empty page with the library as `window.library`. */
async function open(origin) {
  const downloads = [];
  const workers = [];
  const opened = await browser.open({
    address: `${origin}/site/icon.svg`,
    async before(page) {
      page.on("request", (request) => {
        if (request.url().endsWith(".wasm")) downloads.push(request.url());
      });
      page.on("worker", (worker) => workers.push(worker));
      await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), CORES);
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

/** Runs in the page. Each helper's call to join its pool waits in `window.held` until the test passes it on. */
function holdHelpers() {
  window.held = [];
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (request, transfer) {
    if (request.type !== "help") return postMessage.call(this, request, transfer);
    const { port1, port2 } = new MessageChannel();
    request.line.onmessage = ({ data }) => held.push({ memory: data.memory, release: () => port1.postMessage(data) });
    postMessage.call(this, { ...request, line: port2 }, [port2]);
  };
}

// The plain engine gives the same bits too, so the other tests would pass with helpers that did nothing.
test("the helpers share the worker's memory, and its work waits for them", async () => {
  const { page, problems } = await open(isolated.origin);
  await page.evaluate(holdHelpers);
  await page.evaluate(() => {
    window.sharing = smoothed(1025).then((isSame) => {
      window.isDone = true;
      return isSame;
    });
  });
  await page.waitForFunction(() => held.length === 2);
  assert.ok(await page.evaluate(() => held.every(({ memory }) => memory.buffer instanceof SharedArrayBuffer)));
  // These are too small for threads. Between them they start later, and do more, than the task that is held.
  for (let round = 0; round < 3; round++) assert.ok(await page.evaluate(() => smoothed(999)));
  assert.equal(await page.evaluate(() => window.isDone), undefined);
  await page.evaluate(() => {
    for (const helper of held) helper.release();
  });
  assert.equal(await page.evaluate(() => sharing), true);
  assert.deepEqual(problems, []);
  await page.close();
});

test("every operation and preset gives the same bits on three threads as on one", async () => {
  const { page, problems, downloads, workers } = await open(isolated.origin);
  const { different, count } = await page.evaluate(async () => {
    const { operations, presets, Project, Terrain } = library;
    const land = new Terrain({ width: 1001, height: 333, cellSize: 8 });
    const different = [];
    const compare = (name, alone, shared) => {
      if (hash(alone.heights) !== hash(shared.heights)) different.push(name);
      alone.dispose();
      shared.dispose();
    };
    land.noise({ seed: 3 });
    for (const { name } of operations) {
      const alone = land.clone();
      const shared = land.clone();
      const required = { imitate: { example: land }, inlay: { image: land } }[name] ?? {};
      const sharing = shared.applyAsync(name, required);
      alone.apply(name, required);
      await sharing;
      compare(name, alone, shared);
    }
    for (const { name } of presets) {
      // Two projects, so that neither build can be the other's, from a cache.
      const [alone, shared] = [0, 1].map(() => Project.fromPreset(name, { size: 1025 }));
      const sharing = shared.buildAsync();
      await new Promise((resolve) => setTimeout(resolve));
      compare(name, alone.build(), await sharing);
      alone.dispose();
      shared.dispose();
    }
    return { different, count: operations.length + presets.length };
  });
  assert.deepEqual(different, []);
  assert.deepEqual(problems, []);
  assert.equal(downloads.length, 2);
  // A short task may be over before the test hears of its helpers.
  assert.ok(workers.length > (CORES - 1) * count, `${workers.length} workers for ${count} tasks`);
  await allClosed(page);
  await page.close();
});

test("a build on three threads waits for a host's operation, and goes on", async () => {
  const { page, problems, downloads } = await open(isolated.origin);
  const [alone, shared, plain] = await page.evaluate(async () => {
    library.defineOperation({ name: "halve", run: ({ heights }) => heights.set(heights.map((height) => height / 2)) });
    const build = (method, operations) => {
      const project = new library.Project({ size: 1025, aspect: 8 });
      for (const operation of operations) project.addLayer({ operation });
      return Promise.resolve(project[method]()).then(({ heights }) => hash(heights));
    };
    const stack = ["noise", "halve", "blur"];
    return [await build("build", stack), await build("buildAsync", stack), await build("build", ["noise", "blur"])];
  });
  assert.deepEqual([shared, shared === plain, downloads.length, problems], [alone, false, 2, []]);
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
    const terrain = new library.Terrain({ width: 1025, height: 1025 });
    const stop = new AbortController();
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

test("an isolated page that cannot share memory keeps to the plain engine", async () => {
  const { page, downloads, problems } = await open(isolated.origin);
  await page.evaluate(() => delete globalThis.SharedArrayBuffer);
  assert.deepEqual([await page.evaluate(() => smoothed(1025)), downloads.length, problems], [true, 1, []]);
  await page.close();
});

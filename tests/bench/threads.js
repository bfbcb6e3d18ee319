// The threaded engine against the plain one, in Chromium.

import { serveIsolated } from "../page/isolated.js";
import { startBrowser } from "../page/studio.js";
import { faster, heading, percentile, within } from "./measure.js";

const SIDE = 4097;
const TIMING_MILLISECONDS = 2000;
const FEWEST_PAIRS = 3;
/** How many times as fast two threads should be. */
const GAIN = 1.7;
const WORK = [
  ["noise", {}, GAIN],
  ["smooth", { passes: 10 }, GAIN],
  ["blur", { sigma: 4 }, GAIN],
  ["terrace", {}, GAIN],
  ["warp", {}, GAIN],
  ["thermal", { iterations: 10 }],
  ["droplets", {}, GAIN],
  ["rivers", {}],
];

/** Runs in a worker. It loads an engine as the package's own worker does, and times operations without their copies. */
async function timeInWorker(origin) {
  const loading = import(`${origin}/package/worker/engines.js`);
  let land;
  self.onmessage = async ({ data: { line, module, pool, side, name, parameters } }) => {
    const engines = await loading;
    if (line) return engines.help(line);
    if (module) {
      await engines.load(module, pool);
      land = new engines.engine.TerrainHandle(JSON.stringify({ width: side, height: side, cellSize: 2 }));
      land.apply("noise", "{}", new engines.engine.AssetBundle(false));
      return postMessage(0);
    }
    const terrain = land.duplicate();
    const start = performance.now();
    terrain.apply(name, JSON.stringify(parameters), new engines.engine.AssetBundle(false));
    postMessage(performance.now() - start);
    terrain.free();
  };
}

/** Runs in the page. Gives a function that times one operation on each engine in turn. */
async function prepare([script, side]) {
  const address = URL.createObjectURL(new Blob([`(${script})("${location.origin}")`], { type: "text/javascript" }));
  const [plain, threaded, helper] = [0, 1, 2].map(() => new Worker(address, { type: "module" }));
  const ask = (worker, message, transfer) =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(message, transfer);
    });
  const compile = (name) => WebAssembly.compileStreaming(fetch(`/package/core/generated/${name}_bg.wasm`));
  const module = await compile("terrasketch");
  const { port1, port2 } = new MessageChannel();
  ask(helper, { line: port1 }, [port1]);
  await ask(plain, { module, side });
  await ask(threaded, { module, side, pool: { module: await compile("threaded"), helpers: [port2] } }, [port2]);
  return async (work) => [await ask(plain, work), await ask(threaded, work)];
}

/** Runs in a page. Starting the workers and moving the heights are part of this time. */
async function timeBuild(size) {
  const { init, Project } = await import("/package/library/index.js");
  await init();
  const project = Project.fromPreset("alpine");
  const start = performance.now();
  const terrain = await project.buildAsync({ size });
  const time = performance.now() - start;
  for (const used of [terrain, project]) used.dispose();
  return time;
}

/** The medians of pairs of times, after a warm-up. */
async function medians(timePair) {
  const pairs = [await timePair()];
  const end = performance.now() + TIMING_MILLISECONDS;
  while (pairs.length <= FEWEST_PAIRS || performance.now() < end) pairs.push(await timePair());
  const timesOf = (which) => pairs.slice(1).map((pair) => pair[which]);
  return [0, 1].map((which) => percentile(timesOf(which), 0.5));
}

export async function threads() {
  heading("On two threads");
  const browser = await startBrowser();
  const isolated = await serveIsolated();
  const open = async ({ origin }) => (await browser.open({ address: `${origin}/site/icon.svg` })).page;
  const report = (work, [alone, shared], target) =>
    target ? faster(work, shared, ["one thread", alone], target) : within(work, shared, ["of one thread", alone]);
  try {
    const page = await open(isolated);
    const timer = await page.evaluateHandle(prepare, [String(timeInWorker), SIDE]);
    for (const [name, parameters, target] of WORK) {
      const settings = Object.entries(parameters).map(([key, value]) => `, ${key} ${value}`);
      const times = await medians(() => timer.evaluate((time, work) => time(work), { name, parameters }));
      report(`\`${name}\`${settings.join("")}, ${SIDE}²`, times, target);
    }
    await page.close();
    const pages = [await open(browser), await open(isolated)];
    await pages[1].evaluate(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }));
    for (const size of [1025, 2049]) {
      const timePair = async () => [await pages[0].evaluate(timeBuild, size), await pages[1].evaluate(timeBuild, size)];
      report(`\`buildAsync\` of a new alpine project, ${size}²`, await medians(timePair));
    }
  } finally {
    await Promise.all([browser.close(), isolated.close()]);
  }
}

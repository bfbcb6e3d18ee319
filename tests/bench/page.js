// The studio's download, start and response to a stroke, in Chromium.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { root } from "../../scripts/shell.js";
import { startBrowser } from "../page/studio.js";
import { atMost, heading, percentile, within } from "./measure.js";

const LOADS = 5;
const SLIDER_MOVES = 9;
/** About half a second of a drag. */
const DRAG_MOVES = 31;
/** The browser is still busy making a new tab for about this long. */
const NEW_TAB_MILLISECONDS = 1000;
/** The driver's first question costs the page time, so a load is left alone for this long. */
const LOAD_MILLISECONDS = 2000;

function gzippedKilobytes(ending) {
  const folder = join(root, "dist", "site");
  const files = readdirSync(folder).filter((name) => name.endsWith(ending));
  return files.map((name) => gzipSync(readFileSync(join(folder, name))).length / 1024);
}

/** Runs in the page before its own scripts. Software drawing would take the cores that are being timed. */
function watchWithoutDrawing() {
  for (const name of ["drawArrays", "drawArraysInstanced", "drawElementsInstanced"])
    WebGL2RenderingContext.prototype[name] = () => window.onDraw?.();
  window.marks = { longestTask: 0 };
  const watch = () => {
    const project = document.querySelector("terrain-studio")?.project;
    if (project?.surface) marks.first ??= performance.now();
    if (project?.isCurrent) marks.finished = performance.now();
    else setTimeout(watch, 2);
  };
  watch();
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) marks.longestTask = Math.max(marks.longestTask, duration);
  }).observe({ type: "longtask" });
}

/** Runs in the page. Gives the time from a slider's event until other heights are ready to draw. */
function slideAndWait({ shadowRoot, project }, value) {
  const slider = shadowRoot.querySelector("[aria-label='Amplitude slider']");
  const start = performance.now();
  Object.assign(slider, { value }).dispatchEvent(new Event("input"));
  return new Promise((resolve) =>
    project.addEventListener("surface", () => resolve(performance.now() - start), { once: true }),
  );
}

/** Runs in the page. `window.wait` gives the time from the next event of a type until new ground is drawn. */
function timeNext(_, type) {
  const gl = WebGL2RenderingContext.prototype;
  const upload = gl.texSubImage3D;
  window.wait = new Promise((resolve) => {
    const begin = () => {
      const start = performance.now();
      gl.texSubImage3D = function (...parameters) {
        gl.texSubImage3D = upload;
        window.onDraw = () => resolve(performance.now() - start);
        return upload.apply(this, parameters);
      };
    };
    window.addEventListener(type, begin, { capture: true, once: true });
  });
}

/** The median time from each `move` to its picture. */
async function timeMoves(studio, type, move) {
  const waits = [];
  for (let index = 1; index <= DRAG_MOVES; index++) {
    await studio.read(timeNext, type);
    await move(index);
    waits.push(await studio.read(() => window.wait));
  }
  return percentile(waits, 0.5);
}

/** Runs in the page. */
function slideMask({ shadowRoot }) {
  const sliders = [...shadowRoot.querySelectorAll("[role=tabpanel] input[type=range]")];
  const slider = sliders.findLast((each) => each.checkVisibility());
  slider.value = Number(slider.value) + (slider.max - slider.min) / 150;
  slider.dispatchEvent(new Event("input", { composed: true }));
}

async function roadHandle(studio, y) {
  await studio.press("Road");
  for (const place of [
    [2500, 5000],
    [5500, 3000],
  ])
    await studio.drag([place]);
  await studio.press("Finish");
  const { mouse } = studio.page;
  const handles = studio.page.locator(".handle.point");
  const { x, y: top, width, height } = await handles.nth((await handles.count()) >> 1).boundingBox();
  await mouse.move(x + width / 2, top + height / 2);
  await mouse.down();
  const wait = await timeMoves(studio, "pointermove", (move) =>
    mouse.move(x + width / 2, top + height / 2 - 3 - 2 * move),
  );
  within("A routed road's handle, to the new picture", wait, ["Y", y], 0.15);
  await mouse.up();
  await studio.press("Delete layer");
  await studio.press("Hill");
}

async function maskSlider(studio, y) {
  await studio.tab("Ground");
  for (const name of ["Add material", "Field", "Add a condition", "Slope"]) await studio.press(name);
  const wait = await timeMoves(studio, "input", () => studio.read(slideMask));
  within("A mask's slider, to the new picture", wait, ["Y", y], 0.15);
  await studio.tab("Land");
}

export async function page(y) {
  heading("In the page");
  // A page needs one engine. An isolated one fetches the threaded engine as well, for a large map.
  atMost("Download, wasm, gzipped, the larger engine", Math.max(...gzippedKilobytes(".wasm")), 1300, "KB");
  atMost(
    "Download, scripts, gzipped",
    gzippedKilobytes(".js").reduce((sum, size) => sum + size),
    160,
    "KB",
  );
  const browser = await startBrowser();
  const loads = [];
  let studio;
  for (let load = 0; load < LOADS; load++) {
    await studio?.page.close();
    studio = await browser.open({
      before: (page) => sleep(NEW_TAB_MILLISECONDS).then(() => page.addInitScript(watchWithoutDrawing)),
    });
    await sleep(LOAD_MILLISECONDS);
    await studio.idle();
    loads.push(await studio.page.evaluate(() => marks));
  }
  const middle = (name) =>
    percentile(
      loads.map((marks) => marks[name]),
      0.5,
    );
  within("Load to first terrain", middle("first"), ["Y", y], 1.5);
  within("Load to finished terrain", middle("finished"), ["Y", y], 4);
  atMost("Longest task while loading (0 if under 50 ms)", middle("longestTask"), 50, "ms");

  await roadHandle(studio, y);
  const waits = [];
  for (let move = 0; move < SLIDER_MOVES; move++) {
    await studio.press("Shape");
    waits.push(await studio.read(slideAndWait, 100 + 20 * move));
  }
  within("Slider on a generator under erosion, to a coarse preview", percentile(waits, 0.5), ["Y", y], 0.5);
  await maskSlider(studio, y);

  await studio.read((element) => element.project.update({ size: 4097 }));
  await studio.idle();
  await studio.type(
    "Radius",
    await studio.read((element) => 128 * element.project.frame.cellSize),
    studio.page.getByLabel("Tool settings"),
  );
  await studio.read((element) => {
    window.delays = [];
    let start;
    window.addEventListener("pointermove", () => (start = performance.now()), { capture: true });
    window.addEventListener("pointermove", () => delays.push(performance.now() - start));
    element.project.reseed(2);
  });
  const extent = await studio.read((element) => element.project.extent);
  await studio.drag(
    [
      [0.3, 0.5],
      [0.7, 0.5],
      [0.5, 0.7],
    ].map((place) => place.map((share) => share * extent)),
    { steps: 40 },
  );
  const delays = await studio.page.evaluate(() => window.delays);
  atMost("Pointer event to heights, 4097², during a build, 95th percentile", percentile(delays, 0.95), 4, "ms");
  await browser.close();
}

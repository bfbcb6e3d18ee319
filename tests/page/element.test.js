// <terrain-studio> as a guest in someone else's page.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../scripts/shell.js";
import { startCheapBrowser } from "./cheap.js";
import { serveFolder } from "./studio.js";

const browser = await startCheapBrowser();
after(() => browser.close());

/** A host's page, with the script's exports as `window.terrasketch`. */
async function hostPage(body) {
  const page = `<!doctype html><link rel="icon" href="data:,">${body}
    <script type="module">import * as all from "/site/terrasketch.js"; window.terrasketch = all;</script>`;
  const before = (tab) => tab.route("**/host", (route) => route.fulfill({ contentType: "text/html", body: page }));
  const studio = await browser.open({ before, address: `${browser.origin}/host` });
  await studio.page.waitForFunction(() => window.terrasketch);
  return studio;
}

test("attributes choose the map and the panels, methods load and read, and events report", async () => {
  const studio = await hostPage('<terrain-studio preset="desert" seed="3" size="65" panels="tools"></terrain-studio>');
  const { page } = studio;
  await studio.idle();
  assert.deepEqual(
    [await page.locator("header, aside, footer, .view-corner").count(), await page.locator(".rail").count()],
    [0, 1],
  );
  const result = await studio.read(async (element) => {
    const { Project } = window.terrasketch;
    const events = [];
    for (const name of ["change", "error"])
      element.addEventListener(name, ({ detail }) =>
        events.push(detail.error?.message ?? [detail.source, ...Object.keys(detail.command?.command ?? {})].join()),
      );
    const isPreset = element.project.toLink() === Project.fromPreset("desert", { seed: 3, size: 65 }).toLink();
    const file = await element.save();
    await element.loadHeights(Float32Array.of(1, 2, 3, 4, 5, 6), { width: 3, height: 2 });
    element.project.addMarker({ x: 1, y: 1 });
    element.project.undo();
    const heights = [...(await element.readHeights()).heights];
    const own = new Project({ size: 9 });
    element.project = own;
    await element.load(file);
    const name = element.project.name;
    element.setAttribute("preset", "tundra");
    await element.idle();
    return { isPreset, heights, name, ownSize: own.size, events };
  });
  assert.match(result.events.pop(), /no preset "tundra"/);
  assert.deepEqual(result, {
    isPreset: true,
    heights: [1, 2, 3, 4, 5, 6],
    name: "Desert",
    ownSize: 9,
    events: ["open", "edit,setMarker", "undo,removeMarker", "open", "open"],
  });
  await page.close();
});

test("two share a page with no leak of styles, keys or storage", async () => {
  const studio =
    await hostPage(`<style>* { letter-spacing: 9px; text-transform: uppercase } button { background: red } #b { --terrasketch-accent: rgb(1, 2, 3) }</style>
    <input><button>Host</button><terrain-studio id="a" size="33"></terrain-studio><terrain-studio id="b" size="33" autosave="level 2"></terrain-studio>`);
  const { page } = studio;
  await page.evaluate(() => Promise.all([a.idle(), b.idle()]));
  const style = (selector) =>
    page
      .locator(selector)
      .last()
      .evaluate((element) =>
        ["letterSpacing", "textTransform", "backgroundColor"].map((name) => getComputedStyle(element)[name]),
      );
  assert.deepEqual(await Promise.all(["#a header .primary", "#b header .primary", "body > button"].map(style)), [
    ["normal", "none", "rgb(242, 176, 76)"],
    ["normal", "none", "rgb(1, 2, 3)"],
    ["9px", "uppercase", "rgb(255, 0, 0)"],
  ]);
  await page.evaluate(() => addEventListener("keydown", ({ key }) => (document.title += key)));
  await page.locator("body > input").press("4");
  await page.locator("#a canvas.view").press("2");
  assert.deepEqual(
    [await page.title(), await page.locator(".tool-settings h2").allTextContents()],
    ["4", ["Flatten", "Hill"]],
  );
  const stored = await page.evaluate(async () => {
    for (const element of [a, b]) element.project.addMarker({ x: 0, y: 0 });
    await Promise.all([a.idle(), b.idle()]);
    return [
      ...(await indexedDB.databases()).map(({ name }) => name),
      ...Object.keys(localStorage),
      ...Object.keys(sessionStorage),
    ];
  });
  assert.deepEqual(
    [stored[0], stored.filter((key) => !key.startsWith("terrasketch level 2"))],
    ["terrasketch level 2", []],
  );
  await page.close();
});

test("adding and removing it 50 times leaves no worker, no context and no memory", async () => {
  const { page, problems } = await hostPage("");
  const { live, made, bytes, readies } = await page.evaluate(async () => {
    const contexts = [];
    const bytes = [];
    const { getContext } = HTMLCanvasElement.prototype;
    let readies = 0;
    HTMLCanvasElement.prototype.getContext = function (...parameters) {
      contexts.push(getContext.apply(this, parameters));
      return contexts.at(-1);
    };
    for (let round = 0; round < 50; round++) {
      const element = Object.assign(document.createElement("terrain-studio"), { size: 129, panels: "" });
      element.style.height = "40px";
      element.addEventListener("ready", () => readies++);
      document.body.append(element);
      // Some are removed before they are ready, and some in mid-build.
      if (round % 5 !== 0) await element.ready;
      if (round % 5 > 1) await element.project.refresh();
      if (round % 5 > 1) bytes.push(element.project.surface.heights.buffer.byteLength);
      element.remove();
      await new Promise(setTimeout);
    }
    return {
      made: contexts.length,
      live: contexts.filter((context) => context.isContextLost?.() === false).length,
      bytes,
      readies,
    };
  });
  await Promise.all(page.workers().map((worker) => new Promise((resolve) => worker.once("close", resolve))));
  assert.deepEqual([made >= 40, live, readies, page.workers().length, bytes.at(-1)], [true, 0, 40, 0, bytes[5]]);
  assert.deepEqual(
    problems.filter((problem) => !problem.includes("loseContext")),
    [],
  );
  await page.close();
});

test("the site works under a sub-path and a strict policy, opens an example, and asks no other host", async () => {
  const server = await serveFolder(join(root, "dist"), {
    "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
  });
  const asked = [];
  const isProject = ({ pathname }) => pathname.endsWith(".terrasketch");
  const before = (page) => page.on("request", (request) => asked.push(new URL(request.url())));
  const studio = await browser.open({ before, address: `${server.origin}/site/` });
  try {
    await studio.start("Hills", 129);
    await studio.press("Road");
    await studio.drag([
      [1500, 3000],
      [3500, 3000],
    ]);
    await studio.tab("Map");
    for (const name of ["Open", "Share", "Help", "Crop or extend"]) {
      await studio.press(name);
      await studio.press("Close");
    }
    await studio.press("Export");
    await Promise.all([
      studio.page.waitForEvent("download"),
      studio.page.getByRole("button", { name: /^Download/ }).click(),
    ]);
    await studio.idle();

    await studio.keys("Escape");
    await studio.page.getByRole("button", { name: "New", exact: true }).click();
    const card = studio.page.getByRole("button", { name: "Open world" });
    await card.locator("img").evaluate((picture) => picture.decode());
    assert.deepEqual(asked.filter(isProject), []);
    await card.click();
    // Its build at full size is not waited for.
    await studio.page.getByRole("dialog").waitFor({ state: "hidden" });
    const opened = await studio.read(({ project }) => [project.name, project.extent, project.canUndo]);
    assert.deepEqual([opened, asked.filter(isProject).length, studio.problems], [["Open world", 16_000, false], 1, []]);
    assert.deepEqual([...new Set(asked.map(({ origin }) => origin))], [server.origin]);
  } finally {
    await studio.page.close();
    await server.close();
  }
});

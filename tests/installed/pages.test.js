// The packed package in pages: through webpack and Vite, with no bundler, and from another origin.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import * as vite from "vite";
import webpack from "webpack";
import { root } from "../../scripts/shell.js";
import { startCheapBrowser } from "../page/cheap.js";
import { ISOLATING, serveIsolated } from "../page/isolated.js";
import { serveFolder } from "../page/studio.js";
import { difference, pictureOf } from "../page/view.js";
import { installHost } from "./host.js";

const host = installHost();
const browser = await startCheapBrowser();
const files = await serveFolder(host.folder);
const isolated = await serveIsolated(host.folder);
const elsewhere = await serveFolder(host.folder, { "Access-Control-Allow-Origin": "*" });
after(async () => {
  await Promise.all([browser, files, isolated, elsewhere].map((server) => server.close()));
  host.remove();
});

const editor = join(host.folder, "three-editor");

/** The example needs the wasm and the worker, so it shows that a bundler has found both. */
async function checkEditor(address) {
  const { page, problems, screenshot } = await browser.open({ address });
  const read = () =>
    page.evaluate(async () => {
      const { project, props, terrain } = await window.editor;
      await terrain.idle();
      const bytes = (await project.exportAsync("r16")).files[0].bytes.length;
      return {
        bytes,
        prop: props[1].position.y,
        ground: project.build().heightAt(256, 256),
      };
    });
  await page.waitForFunction(() => window.editor);
  const before = await read();
  await page.mouse.click(550, 350);
  const raised = await read();
  assert.deepEqual(
    [raised.bytes, raised.prop, raised.ground > before.ground + 1],
    [2 * 129 * 129, raised.ground, true],
  );
  await screenshot("three-editor");
  await page.getByRole("button", { name: "Undo" }).click();
  assert.deepEqual([await read(), problems], [before, []]);
  await page.close();
}

/** On an isolated page, a large map needs the second engine and a helper as well. */
async function checkThreads(address) {
  const { page, problems } = await browser.open({
    address,
    before: (page) => page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 })),
  });

  await page.waitForFunction(() => window.editor);
  const isSame = await page.evaluate(async () => {
    const { project } = await window.editor;
    await project.refresh();
    const shared = await project.buildAsync({ size: 1025 });
    const alone = project.build({ size: 1025 });
    const heights = alone.heights;
    return shared.heights.every((height, index) => height === heights[index]);
  });
  assert.deepEqual([isSame, page.workers().length, problems], [true, 2, []]);
  await page.close();
}

test("in a webpack build, which holds none of the studio, and in that build served from another origin", async () => {
  const path = join(host.folder, "webpack");
  const result = await promisify(webpack)({
    mode: "production",
    optimization: { minimize: false },
    performance: false,
    context: editor,
    entry: "./editor.js",
    output: { path, filename: "editor.js" },
  });
  assert.ok(!result.hasErrors() && !result.hasWarnings(), result.toString());
  const scripts = readdirSync(path).filter((name) => name.endsWith(".js"));
  assert.deepEqual(
    scripts.filter((name) => /terrain-studio|lit-html|twgl/.test(readFileSync(join(path, name), "utf8"))),
    [],
  );
  const page = readFileSync(join(editor, "index.html"), "utf8").replace('type="module"', "defer");
  writeFileSync(join(path, "index.html"), page);
  writeFileSync(join(path, "far.html"), page.replace("./editor.js", `${elsewhere.origin}/webpack/editor.js`));
  for (const name of ["index", "far"]) await checkEditor(`${files.origin}/webpack/${name}.html`);
  await checkThreads(`${isolated.origin}/webpack/index.html`);
});

const viteSettings = { root: host.folder, logLevel: "error", configFile: false };

async function inViteServer(entries, headers, check) {
  const server = await vite.createServer({
    ...viteSettings,
    server: { host: "127.0.0.1", port: 0, headers },
    optimizeDeps: { entries },
  });
  try {
    await check((await server.listen()).resolvedUrls.local[0]);
  } finally {
    await server.close();
  }
}

/** Runs in the page. three.js tells its developer tools of each scene and renderer, so the sample needs no globals. */
function watchThree() {
  window.__THREE_DEVTOOLS__ = new EventTarget();
  window.__THREE_DEVTOOLS__.addEventListener("observe", ({ detail }) => {
    if (detail.isScene) window.scene ??= detail;
    if (detail.isWebGLRenderer) window.renderer = detail;
  });
}

/** Runs in the page. Gives the height that a ray meets through the middle of the picture, and the picture. */
async function lookAtSample() {
  const { Raycaster } = await import("/probe.js");
  const [terrain] = scene.children;
  await terrain.idle();
  const caster = new Raycaster();
  caster.setFromCamera({ x: 0, y: 0 }, terrain.camera);
  window.isDrawing = true;
  renderer.render(scene, terrain.camera);
  window.isDrawing = false;
  return { height: caster.intersectObject(terrain)[0].point.y, png: renderer.domElement.toDataURL().split(",")[1] };
}

test("in Vite, the three.js page's project of under 30 lines shows a preset and sculpts it", async () => {
  const docs = readFileSync(join(root, "docs", "three.md"), "utf8");
  const [html, script] = ["html", "js"].map(
    (language) => docs.match(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s"))[1],
  );
  assert.ok((html + script).match(/\n/g).length < 30);
  writeFileSync(join(host.folder, "index.html"), html);
  writeFileSync(join(host.folder, "main.js"), script);
  writeFileSync(join(host.folder, "probe.js"), 'export { Raycaster } from "three";');
  await inViteServer("index.html", {}, async (address) => {
    const viewport = { width: 160, height: 120 };
    const { page, problems } = await browser.open({
      address,
      viewport,
      before: (page) => page.addInitScript(watchThree),
    });
    const look = async () => {
      const { height, png } = await page.evaluate(lookAtSample);
      return { height, picture: pictureOf(Buffer.from(png, "base64")) };
    };
    await page.waitForFunction(() => window.scene);
    const before = await look();
    const [land, sea, sky] = [
      [80, 72],
      [20, 90],
      [80, 2],
    ].map(([x, y]) => before.picture.at({ x, y }));
    assert.ok(land[1] > land[2] + 20 && sea[2] > sea[0] + 30, `${land} is green, and ${sea} blue`);
    assert.deepEqual(sky, [0, 0, 0]);

    await page.mouse.move(70, 60);
    await page.mouse.down();
    await page.mouse.move(90, 60, { steps: 4 });
    await page.mouse.up();
    const after = await look();
    assert.ok(after.height > before.height + 20, `${before.height} m became ${after.height} m`);
    assert.ok(difference(before.picture, after.picture) > 0.005);
    assert.deepEqual([after.picture.at({ x: 20, y: 90 }), problems], [sea, []]);
    await page.close();
  });
});

test("in Vite, in development and built, with no settings", async () => {
  cpSync(editor, host.folder, { recursive: true });
  await inViteServer("index.html", ISOLATING, checkThreads);
  await vite.build({ ...viteSettings, base: "./", build: { outDir: "vite", minify: false } });
  await checkEditor(`${files.origin}/vite/`);
  await checkThreads(`${isolated.origin}/vite/`);
});

test("the library runs unbundled from another origin, in a page and in a host's own worker", async () => {
  const { page } = await browser.open({ address: `${files.origin}/package.json` });
  const script = `const { init, Project } = await import("${elsewhere.origin}/node_modules/terrasketch/dist/package/library/index.js");
    await init(); const width = (await Project.fromPreset("hills").buildAsync({ size: 33 })).width;`;
  writeFileSync(join(host.folder, "own-worker.js"), `${script} postMessage(width);`);
  assert.equal(await page.evaluate(`(async () => { ${script} return width; })()`), 33);
  const inWorker = () =>
    new Promise((resolve, reject) =>
      Object.assign(new Worker("own-worker.js", { type: "module" }), {
        onmessage: ({ data }) => resolve(data),
        onerror: reject,
      }),
    );
  assert.equal(await page.evaluate(inWorker), 33);
  await page.close();
});

test("the element works in a plain page, from its own origin or another, and the page takes its export", async () => {
  const plain = readFileSync(join(host.folder, "plain-page", "index.html"), "utf8");
  writeFileSync(
    join(host.folder, "plain-page", "far.html"),
    plain.replace('"/node_modules', `"${elsewhere.origin}/node_modules`),
  );
  for (const name of ["index", "far"]) {
    const studio = await browser.open({ address: `${files.origin}/plain-page/${name}.html` });
    await studio.page.waitForFunction(() => customElements.get("terrain-studio"));
    await studio.press("Save");
    await studio.screenshot("plain-page");
    assert.match(
      await studio.page.locator("body output").last().innerText(),
      /The page took Volcano.terrasketch, \d+ bytes/,
    );
    await studio.page.close();
  }
});

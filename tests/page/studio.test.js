import assert from "node:assert/strict";
import { after, test } from "node:test";
import { decode } from "fast-png";
import { init, operations, Project, presets } from "terrasketch";
import { asciiGrid, hills } from "../files.js";
import { fingerprints, nativeFingerprints } from "../helpers.js";
import { startCheapBrowser } from "./cheap.js";

await init();
const browser = await startCheapBrowser();
after(() => browser.close());

async function smallMap(studio, generator = "Noise") {
  await studio.press("New");
  const dialog = studio.page.getByRole("dialog");
  await dialog.getByLabel("Size").selectOption("129 × 129");
  await dialog.getByLabel("Generator").selectOption(generator);
  await studio.type("Seed", 42, dialog);
  await studio.press("Create");
}

test("the unbundled package gives the native bits in Chromium", async () => {
  const page = await browser.browser.newPage();
  const cases = nativeFingerprints();
  await page.goto(`${browser.origin}/package/library/index.js`);
  assert.deepEqual(await page.evaluate(fingerprints, { entry: "/package/library/index.js", cases }), cases);
  await page.close();
});

test("the page opens on a preset with sea and land, and New offers each preset and generator", async () => {
  const studio = await browser.open({ attributes: {}, drawing: "asked" });
  const { page } = studio;
  await studio.idle();
  await studio.read(({ view }) => {
    window.isDrawing = true;
    view.adjust({});
  });
  await studio.idle();
  const { data, width, channels } = decode(await page.screenshot());
  await page.evaluate("window.isDrawing = false");
  await studio.screenshot("start");
  const colorAt = async (...place) => {
    const { x, y } = await studio.locate(...place);
    return data.subarray(channels * (Math.round(y) * width + Math.round(x)));
  };
  const sea = await colorAt(7300, 6500);
  const land = await colorAt(4000, 5000);
  assert.ok(sea[2] > sea[0] + 40 && land[1] > land[2], `sea ${sea.slice(0, 3)}, land ${land.slice(0, 3)}`);

  await studio.press("New");
  await studio.screenshot("new");
  const thumbnails = await page
    .locator(".gallery canvas")
    .evaluateAll((canvases) => canvases.map((canvas) => canvas.toDataURL()));
  assert.equal(new Set(thumbnails).size, presets.length + 1);
  await studio.press("Close");

  await smallMap(studio, "Diamond square");
  const expected = new Project({ size: 129 });
  expected.addLayer({ operation: "diamondSquare", parameters: { seed: 42 } });
  assert.deepEqual(await studio.heights(), expected.build().heights);
  await page.close();
});

test("the camera orbits, pans, zooms to the cursor and frames the map again", async () => {
  const studio = await browser.open();
  const { page } = studio;
  await smallMap(studio);
  const place = [5000, 6000];
  const heights = await studio.heights();
  const home = await studio.locate(...place);
  const shift = async (point = place, from = home) => {
    await studio.idle();
    const { x, y } = await studio.locate(...point);
    return Math.hypot(x - from.x, y - from.y);
  };
  for (const button of ["right", "middle"]) {
    await page.mouse.move(home.x, home.y);
    await page.mouse.down({ button });
    await page.mouse.move(home.x + 80, home.y);
    await page.mouse.up({ button });
    assert.ok((await shift()) > 20, button);
    await page.keyboard.press("f");
    assert.ok((await shift()) < 0.01);
  }
  const corner = await studio.locate(0, 8000);
  await page.mouse.move(home.x, home.y);
  await page.mouse.wheel(0, -300);
  assert.ok((await shift()) < 2 && (await shift([0, 8000], corner)) > 100);
  assert.deepEqual(await studio.heights(), heights);
  await page.close();
});

test("every operation can be found, added, and shows a control for each parameter", async () => {
  const studio = await browser.open({ viewport: { width: 1020, height: 400 } });
  const { page } = studio;
  await smallMap(studio);
  const example = { name: "hills.asc", mimeType: "text/plain", buffer: Buffer.from(asciiGrid(40, 40, hills)) };
  page.on("filechooser", (chooser) => chooser.setFiles(example));
  for (const { name, title, parameters } of operations) {
    await page.getByRole("button", { name: "Add layer" }).click();
    await page.getByLabel("Search operations").fill(title);
    await page.keyboard.press("Enter");
    if (name === "inlay") await page.getByRole("dialog", { name: "Import" }).getByText("Add layer").click();
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    await studio.idle();
    assert.deepEqual(await studio.read(({ project }) => [project.layers.at(-1).operation, project.isCurrent]), [
      name,
      true,
    ]);
    const labels = await page
      .getByLabel("Selected layer")
      .locator(":is(.row, .number) > span:first-child, .mask-title, legend, summary")
      .allTextContents();
    assert.deepEqual(
      parameters.map(({ title }) => title).filter((title) => !labels.includes(title)),
      // A lake has an outline only if one was drawn, and a road has none of a river's settings.
      { lake: ["Outline"], path: ["Depth", "Meanders", "Joins water"] }[name] ?? [],
      name,
    );
    await studio.read(({ project }) => project.undo());
  }
  await page.close();
});

test("controls edit their layer: a drag is one undo step, and a refused value is explained", async () => {
  const studio = await browser.open();
  const { page } = studio;
  await smallMap(studio);
  const panel = page.getByLabel("Selected layer");
  const parameters = () => studio.read(({ project }) => project.layers.at(-1).parameters);
  const first = await parameters();
  const box = await panel.getByLabel("Amplitude slider").boundingBox();
  await page.mouse.move(box.x + 0.4 * box.width, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + 0.7 * box.width, box.y + box.height / 2, { steps: 5 });
  await page.mouse.up();
  assert.ok((await parameters()).amplitude > 2 * first.amplitude);
  await studio.press("Undo");
  assert.deepEqual(await parameters(), first);

  await studio.type("Persistence", 7, panel);
  assert.match(await page.getByRole("alert").innerText(), /Persistence must be a number from 0 to 1, but is 7/);
  assert.equal(await panel.getByLabel("Persistence", { exact: true }).inputValue(), "0.5");
  await studio.tab("Map");
  await studio.type("Extent", "");
  assert.match(await page.getByRole("alert").innerText(), /extent must be a number/i);

  await studio.tab("Land");
  await studio.press("Add layer");
  await page.getByRole("button", { name: /^Curve/ }).click();
  await studio.press("Add a point");
  await panel.getByRole("button", { name: /^Point 2/ }).press("ArrowUp");
  await studio.screenshot("controls");
  assert.deepEqual((await parameters()).points[1], { x: 0.25, y: 0.145 });
  await page.close();
});

test("a long build shows a coarse result, and can be cancelled", async () => {
  const studio = await browser.open({ attributes: { size: 129 } });
  const { page } = studio;
  await studio.idle();
  await studio.tab("Map");
  await page.getByRole("tabpanel").getByLabel("Size").selectOption("8193 samples");
  await page.waitForFunction(() => document.querySelector("terrain-studio").project.surface.frame.width === 193);
  await studio.press("Cancel");
  assert.match(await page.locator("footer").innerText(), /out of date/);
  await studio.press("Undo");
  assert.deepEqual(await studio.read(({ project }) => [project.surface.frame.width, project.isCurrent]), [129, true]);
  await page.close();
});

test("without WebGL2 the page says so", async () => {
  const before = (page) =>
    page.addInitScript(() => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null }));
  const { page } = await browser.open({ before });
  await page.getByText("This browser has no WebGL2").waitFor();
  await page.close();
});

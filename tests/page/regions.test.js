// The Region tool: drawing one, its handles, its panel and its row.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { init, Project } from "terrasketch";
import { startCheapBrowser } from "./cheap.js";

await init();
const browser = await startCheapBrowser();
after(() => browser.close());

test("a region is drawn, changed and removed as one thing, a step at a time, and a new map has real metres", async () => {
  const studio = await browser.open({ attributes: { size: 33, preset: "flat" } });
  const { page } = studio;
  const regions = () => studio.read(({ project }) => project.regions);
  const rows = () => page.locator(".stack .layer span").allTextContents();
  const pick = async (panel, name) => {
    await page.getByLabel(panel).getByRole("button", { name, exact: true }).click();
    await studio.idle();
  };
  await studio.press("Region");
  const pictures = await page
    .locator(".landscapes canvas")
    .evaluateAll((canvases) => canvases.map((canvas) => canvas.toDataURL()));
  assert.equal(new Set(pictures).size, 11);

  await pick("Tool settings", "Volcano");
  await studio.type("Height", 300, page.getByLabel("Tool settings"));
  for (const corner of [
    [600, 600],
    [3000, 800],
    [2000, 3200],
    [600, 600],
  ])
    await studio.drag([corner]);
  const [drawn] = await regions();
  assert.deepEqual([drawn.landscape, drawn.height, drawn.outline.length], ["volcano", 300, 3]);
  assert.deepEqual(await rows(), ["Erosion", "Ranges", "Volcano"]);
  await studio.screenshot("region");

  const { x, y } = drawn.outline[1];
  await studio.drag([
    [x, y],
    [3500, 1500],
  ]);
  assert.ok((await regions())[0].outline[1].y > y + 300);
  await studio.keys("Control+z");
  assert.deepEqual(await regions(), [drawn]);

  await page.locator(".handle.height").focus();
  await studio.keys("ArrowUp");
  assert.ok((await regions())[0].height > drawn.height);
  await pick("Selected layer", "Dunes");
  assert.deepEqual(await rows(), ["Erosion", "Ranges", "Dunes"]);
  await studio.press("Layers of Dunes");
  assert.equal((await rows())[3], "Dunes surface");
  await studio.keys("Control+z", "Control+z");
  assert.deepEqual(await regions(), [drawn]);

  await studio.press("Hill");
  await studio.press("Region");
  await page.locator("text.other").click();
  assert.equal(await page.locator(".handle.point").count(), 3);
  await studio.press("Delete layer");
  assert.deepEqual([await rows(), await studio.read(({ project }) => project.hasOwnMaterials)], [[], false]);

  await studio.press("New");
  await studio.type("Extent", 500, page.getByRole("dialog"));
  await page.getByRole("dialog").getByLabel("Size").selectOption({ index: 0 });
  await page.getByRole("dialog").getByRole("button", { name: "Alpine" }).click();
  await studio.idle();
  const layersOf = ({ layers }) => layers.map(({ parameters }) => parameters);
  const hillside = Project.fromPreset("alpine", { seed: 1, size: 33, extent: 500 });
  assert.deepEqual(layersOf(await studio.read(({ project: { layers } }) => ({ layers }))), layersOf(hillside));
  await page.close();
});

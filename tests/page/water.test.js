// The Lake tool, its handles and its warnings.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { init, Project } from "terrasketch";
import { featuresOf } from "../helpers.js";
import { startCheapBrowser } from "./cheap.js";

await init();
const browser = await startCheapBrowser();
after(() => browser.close());

test("a click fills a hollow, its handle raises the level until that is lowered, and a drag digs a lake", async () => {
  const studio = await browser.open({ attributes: { size: 129, preset: "flat" } });
  const { page } = studio;
  await studio.idle();
  const lakes = async () => {
    const file = await studio.read(({ project }) => Array.from(project.save()));
    return featuresOf(Project.open(Uint8Array.from(file))).lakes;
  };
  await studio.edit(({ project }) => {
    project.addLayer({ operation: "hill", parameters: { x: 1500, y: 1500, radius: 700, height: -8 } });
  });
  await studio.press("Lake");
  await studio.drag([[1650, 1500]]);
  const [filled] = await lakes();
  assert.ok(filled.name === "Lake" && filled.level > -8 && filled.level < 0, `${filled.level}`);

  await page.locator(".handle.height").focus();
  await studio.keys("ArrowUp");
  assert.ok((await lakes())[0].level > filled.level);
  await studio.type("Level", 30, page.getByLabel("Selected layer"));
  await page
    .getByText(/so it is lowered to/)
    .first()
    .waitFor();

  await studio.press("Lake");
  await studio.drag([
    [2600, 2600],
    [3400, 2600],
    [3400, 3400],
    [2600, 3400],
  ]);
  const dug = (await lakes()).find(({ name }) => name === "Lake 2");
  assert.ok(dug.outline.every(([x, , y]) => Math.max(Math.abs(x - 3000), Math.abs(y - 3000)) < 600));
  assert.ok(await studio.read(({ project }) => project.surface.probe(3000, 3000).height < -5));
  await studio.keys("Control+z");
  assert.equal((await lakes()).length, 1);
});

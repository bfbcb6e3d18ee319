// The Road tool: routing by clicks, its settings, undo, attachments, the panel and the warnings.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startCheapBrowser } from "./cheap.js";

const browser = await startCheapBrowser();
after(() => browser.close());

/** A plain with a steep hill in its middle, and the Road tool in hand. */
async function openOnHill() {
  const studio = await browser.open({ attributes: { size: 129, preset: "flat" } });
  await studio.idle();
  await studio.edit(({ project, view }) => {
    project.update({ seaLevel: -50 });
    project.addLayer({ operation: "hill", parameters: { x: 2000, y: 2000, radius: 700, height: 300 } });
    view.frame("above");
  });
  await studio.press("Road");
  const roads = () =>
    studio.read(({ project }) =>
      project.layers.filter(({ operation }) => operation === "path").map(({ parameters }) => parameters),
    );
  const click = async (...places) => {
    for (const place of places) await studio.drag([place]);
  };
  return { studio, roads, click };
}

const isNear = ({ x, y }, [east, south]) => Math.hypot(x - east, y - south) < 30;

test("clicks route a road, settings act on it, undo takes back its last leg, and it can be routed again", async () => {
  const { studio, roads, click } = await openOnHill();
  const { page } = studio;
  await click([600, 600]);
  await studio.keys("Control+z");
  await click([600, 2000], [3400, 2000]);
  const [{ points }] = await roads();
  assert.ok(isNear(points[0], [600, 2000]) && isNear(points.at(-1), [3400, 2000]));
  assert.ok(points.every(({ x, y }) => Math.hypot(x - 2000, y - 2000) > 500));

  await click([3700, 2400]);
  await studio.keys("Control+z");
  assert.deepEqual((await roads())[0].points, points);
  await click([3800, 1900]);
  await studio.type("Max grade", 6, page.getByLabel("Tool settings"));
  await studio.press("Finish");
  const [longer, ...others] = await roads();
  assert.deepEqual([longer.maxGrade, others], [0.06, []]);
  assert.ok(isNear(longer.points.at(-1), [3800, 1900]));
  assert.equal(await page.getByRole("img", { name: "The road against the ground" }).count(), 1);
  assert.match(await page.getByLabel("Measurement").innerText(), /Length[\s\S]*Steepest[\s\S]*Deepest cut/);

  await page.getByText("Points", { exact: true }).click();
  await page.getByLabel("Point 2 Span").selectOption("Bridge");
  await studio.press("Route again");
  assert.deepEqual(
    (await roads())[0].points.filter(({ span }) => span).map(({ x }) => x),
    [longer.points[1].x],
  );
  assert.match(await page.getByLabel("Measurement").innerText(), /Bridges/);
});

test("a road's ends attach to a pad and to a road, and a sign marks what a later layer breaks", async () => {
  const { studio, roads, click } = await openOnHill();
  const { page } = studio;
  await studio.edit(({ project }) => {
    window.pad = project.addLayer({ operation: "pad", parameters: { x: 600, y: 600, width: 300 } });
  });
  await click([650, 640], [3400, 600]);
  await studio.keys("Enter");
  await click([3000, 620], [3400, 3000]);
  await studio.keys("Enter");
  const [main, branch] = await roads();
  assert.deepEqual([main.points[0].x, main.points[0].y], [600, 600]);
  await studio.edit(({ project }) => project.updateLayer(pad, { parameters: { y: 300 } }));
  const [moved, followed] = await roads();
  assert.equal(moved.points[0].y, 300);
  assert.notDeepEqual(followed.points[0], branch.points[0]);

  assert.equal(await page.locator(".sign").count(), 0);
  await studio.edit(({ project }) => {
    project.addLayer({ operation: "hill", parameters: { x: 600, y: 300, radius: 100, height: 60 } });
  });
  await page.locator(".sign .other").first().click({ force: true });
  await page
    .getByLabel("Selected layer")
    .getByText(/The (pad|road) is .* (off level|steep)/)
    .waitFor();
});

test("a pad takes its marker's name, and a road can leave the town where the last one ended", async () => {
  const { studio, roads, click } = await openOnHill();
  await studio.edit(({ project }) => project.addMarker({ name: "Mill", x: 600, y: 600 }));
  await studio.press("Pad");
  await click([600, 600]);
  await studio.press("Road");
  await click([1400, 600], [600, 600]);
  await studio.keys("Enter");
  await click([600, 600], [600, 1400]);
  const [, second] = await roads();
  assert.deepEqual([second?.points[0].x, second?.points[0].y], [600, 600]);
  assert.ok(isNear(second.points.at(-1), [600, 1400]));
  const names = await studio.read(({ project }) => project.layers.map(({ name }) => name));
  assert.deepEqual(names.slice(-3), ["Mill pad", "Road", "Road 2"]);
  await studio.page.close();
});

test("a start in the sea says so, and leaves the tool free", async () => {
  const { studio, roads, click } = await openOnHill();
  await studio.edit(({ project }) => project.update({ seaLevel: 20 }));
  await click([300, 300], [2000, 2000]);
  await studio.page.getByText(/its start lies under water/).waitFor();
  await click([1550, 2000], [2450, 2000]);
  assert.equal((await roads()).length, 1);
});

test("a second click on the last point finishes a road whose earlier leg has landed between the two", async () => {
  const { studio, roads } = await openOnHill();
  const { page } = studio;
  await studio.read(({ project }) => {
    const route = project.routeAsync.bind(project);
    window.gates = [];
    project.routeAsync = (options) => new Promise((open) => gates.push(open)).then(() => route(options));
  });
  const click = async (...place) => {
    const { x, y } = await studio.locate(...place);
    await page.mouse.click(x, y);
  };
  for (const east of [600, 1800, 3000]) await click(east, 600);
  await page.evaluate(() => gates[0]());
  await page.waitForFunction(() => gates.length === 2);
  await click(3000, 600);
  await page.getByRole("button", { name: "Finish" }).waitFor({ state: "detached" });
  await page.evaluate(() => gates[1]());
  await studio.idle();
  assert.ok(isNear((await roads())[0].points.at(-1), [3000, 600]));
});

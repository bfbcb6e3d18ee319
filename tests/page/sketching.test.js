import assert from "node:assert/strict";
import { after, test } from "node:test";
import { png } from "../helpers.js";
import { startCheapBrowser } from "./cheap.js";

const browser = await startCheapBrowser();
after(() => browser.close());

const layerNames = (studio) => studio.read(({ project }) => project.layers.map(({ name }) => name));
const parametersOf = (studio, name) =>
  studio.read(({ project }, name) => project.layers.find((layer) => layer.name === name).parameters, name);

async function dragHandle(studio, name, place) {
  const { x, y, width, height } = await studio.page.getByRole("button", { name, exact: true }).boundingBox();
  const to = await studio.locate(...place);
  await studio.page.mouse.move(x + width / 2, y + height / 2);
  await studio.page.mouse.down();
  await studio.page.mouse.move(to.x, to.y, { steps: 3 });
  await studio.page.mouse.up();
  await studio.idle();
}

test("sketch an island, lay a road to a pad, change the erosion and reload: all is there, true and editable", async () => {
  const studio = await browser.open({ viewport: { width: 1280, height: 760 } });
  const { page } = studio;
  const tool = page.getByLabel("Tool settings");
  const selected = page.getByLabel("Selected layer");
  await studio.start("Flat", 513);
  await studio.tab("Map");
  await studio.type("Sea level", 25);
  await studio.tab("Land");
  await studio.press("Ridge");
  await studio.type("Radius", 800, tool);
  await studio.drag(
    [
      [1400, 1500],
      [2100, 1700],
      [2900, 1500],
    ],
    { steps: 2 },
  );
  await studio.drag(
    [
      [1500, 2600],
      [2600, 2500],
    ],
    { steps: 2 },
  );
  await studio.screenshot("sketch-1-eroded");
  const sketched = await layerNames(studio);
  assert.deepEqual(
    [sketched.slice(0, 2), sketched.filter((name) => /^(Sketch|Erosion)/.test(name)).length],
    [["Sketch", "Erosion"], 2],
  );
  const wear = await studio.read(({ project }) =>
    project
      .build()
      .erosionMap("wear")
      .reduce((most, depth) => Math.max(most, depth)),
  );
  assert.ok(wear > 20, `erosion cut ${wear} m`);

  await studio.press("Road");
  await tool.getByLabel("Find its own way").uncheck();
  await studio.type("Max grade", 20, tool);
  for (const place of [
    [1100, 2800],
    [2800, 2800],
    [1600, 2100],
    [2400, 1800],
  ])
    await studio.drag([place]);
  await page.keyboard.press("Enter");
  await studio.press("Pad");
  await studio.drag([[2400, 1800]]);
  await studio.screenshot("sketch-2-road");
  const survey = () =>
    studio.read(({ project }) => {
      const { x, y } = project.layers.find(({ name }) => name === "Pad").parameters;
      const corners = [-45, 45].flatMap((east) =>
        [-45, 45].map((south) => project.surface.probe(x + east, y + south).height),
      );
      return {
        ...project.measureLayer(project.layers.find(({ name }) => name === "Road").id),
        levels: [...new Set(corners)],
        warnings: project.warnings,
      };
    });
  const assertTrue = ({ steepest, rise, levels, warnings }) =>
    assert.deepEqual(
      [steepest < 0.205, rise > 50, levels.length, warnings],
      [true, true, 1, []],
      `${steepest}, ${rise}`,
    );
  const first = await survey();
  assertTrue(first);

  await studio.press("Erosion");
  await studio.type("Seed", 5, selected);
  await studio.type("Amount", 1.5, selected);
  await studio.screenshot("sketch-3-changed");
  const heights = await studio.heights();
  await page.reload();
  await studio.idle();
  assert.deepEqual([await layerNames(studio), await studio.heights()], [[...sketched, "Road", "Pad"], heights]);
  assertTrue(await survey());
  assert.notDeepEqual((await survey()).levels, first.levels);

  await page.getByLabel("Layers").getByRole("button", { name: "Road", exact: true }).click();
  const { points } = await parametersOf(studio, "Road");
  await dragHandle(studio, "Point 2", [2900, 2400]);
  await studio.screenshot("sketch-4-reloaded");
  const moved = (await parametersOf(studio, "Road")).points[1];
  assert.ok(Math.hypot(moved.x - 2900, moved.y - 2400) < 150, JSON.stringify(moved));
  assertTrue(await survey());
  await page.keyboard.press("Control+z");
  assert.deepEqual((await parametersOf(studio, "Road")).points, points);
  await page.close();
});

test("each brush, with mouse, pen and finger", async () => {
  const studio = await browser.open({ hasTouch: true });
  const { page } = studio;
  await studio.start("Hills", 129);
  const lastStroke = () => studio.read(({ project }) => project.strokesOf(project.layers.at(-1).id).at(-1));
  for (const title of ["Hill", "Flatten", "Ridge", "Smooth", "Erode", "Roughen", "Terrace", "Stamp"]) {
    await page.getByLabel("Tools").getByRole("button", { name: title }).click();
    if (title !== "Erode") await page.getByRole("button", { name: "Detail", exact: true }).click();
    await studio.drag([[2500, 3000]]);
    assert.equal((await lastStroke()).settings.brush, title.toLowerCase());
  }
  await page.keyboard.press("Digit1");
  await page.keyboard.down("Shift");
  await studio.drag([[2500, 3000]]);
  await page.keyboard.up("Shift");
  assert.equal((await lastStroke()).settings.brush, "smooth");

  const device = await page.context().newCDPSession(page);
  const at = await studio.locate(2500, 3500);
  for (const type of ["mousePressed", "mouseReleased"]) {
    await device.send("Input.dispatchMouseEvent", {
      type,
      ...at,
      button: "left",
      clickCount: 1,
      pointerType: "pen",
      force: 0.25,
    });
  }
  assert.equal((await lastStroke()).dabs[0].pressure, 0.25);
  await studio.press("Dig");
  await page.touchscreen.tap(at.x, at.y);
  const tapped = await lastStroke();
  assert.deepEqual([tapped.settings.invert, tapped.dabs[0].pressure], [true, 1]);

  const { strokeCount } = await studio.read(({ project }) => project.layers.at(-1));
  const corner = await studio.locate(0, 0);
  const fingers = (type, spread) =>
    device.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: spread.map((east, id) => ({ x: at.x + east, y: at.y, id })),
    });
  await fingers("touchStart", [-20]);
  await fingers("touchStart", [-20, 20]);
  await fingers("touchMove", [-60, 60]);
  await fingers("touchEnd", []);
  await studio.idle();
  assert.equal(await studio.read(({ project }) => project.layers.at(-1).strokeCount), strokeCount);
  assert.notDeepEqual(await studio.locate(0, 0), corner);

  // As Windows reports AltGr+8 on a German keyboard.
  const radius = () => page.getByLabel("Radius", { exact: true }).inputValue();
  await page.locator("canvas.view").dispatchEvent("keydown", { key: "[", code: "Digit8", ctrlKey: true, altKey: true });
  assert.equal(await radius(), "333");

  // A finger moves a handle, and its tap takes what was typed.
  await studio.read(({ project }) => project.addMarker({ x: 2500, y: 2500 }));
  const pin = await studio.locate(2500, 2500);
  for (const [type, touchPoints] of [
    ["touchStart", [{ x: pin.x, y: pin.y - 15 }]],
    ["touchMove", [{ x: pin.x + 60, y: pin.y - 15 }]],
    ["touchEnd", []],
  ])
    await device.send("Input.dispatchTouchEvent", { type, touchPoints });
  assert.ok(await studio.read(({ project }) => project.markers[0].x > 2550));
  await page.getByLabel("Radius", { exact: true }).fill("222");
  await page.touchscreen.tap(pin.x, pin.y + 40);
  assert.equal((await lastStroke()).settings.radius, 222);
  await page.close();
});

test("layers are renamed, masked, duplicated and baked; the map is measured, marked, traced and cropped", async () => {
  const studio = await browser.open({ viewport: { width: 1280, height: 760 } });
  const { page } = studio;
  const hostile = '<img src=x onerror="alert(1)">';
  await studio.start("Hills", 257);
  await page.locator(".layer").first().click();
  await studio.type("Layer name", hostile);
  assert.deepEqual([await page.locator(".layer").first().innerText(), await page.locator("img").count()], [hostile, 0]);
  await studio.press("Paint its mask");
  await studio.drag([
    [2000, 3000],
    [3500, 3000],
  ]);
  await studio.screenshot("tools-mask");
  assert.equal(await studio.read(({ project }) => project.layers.at(-1).maskStrokeCount), 1);
  await studio.press("Clear the paint");
  await studio.press("Duplicate");
  const heights = await studio.heights();
  await studio.press("Bake");
  assert.deepEqual([await layerNames(studio), await studio.heights()], [[`${hostile} copy (baked)`], heights]);

  await studio.tab("Map");
  await studio.type("Grid", 500);
  await studio.press("Marker");
  await studio.drag([[3100, 2900]]);
  await studio.type("Marker name", hostile);
  await page.getByRole("button", { name: `Marker ${hostile}` }).press("ArrowRight");
  assert.deepEqual(await studio.read(({ project }) => project.markers.map(({ x, y }) => [x, y])), [[3500, 3000]]);
  await studio.press("Ruler");
  await studio.drag([
    [1500, 2000],
    [3000, 4000],
  ]);
  assert.match(await page.getByLabel("Measurement").innerText(), /Length\s+2,500 m/);
  await studio.press("Ramp");
  await studio.drag([
    [1500, 4000],
    [2500, 3500],
  ]);
  const { to } = await parametersOf(studio, "Ramp");
  await page.getByRole("button", { name: "End height" }).press("ArrowUp");
  assert.equal((await parametersOf(studio, "Ramp")).to.elevation, to.elevation + 500);
  await studio.screenshot("tools-ramp");
  await studio.press("Reach");
  await studio.type("Max slope", 14);
  await studio.drag([[3500, 4500]]);
  await studio.screenshot("tools-reach");

  await studio.press("Trace");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), studio.press("Choose a picture…")]);
  const stripes = png(80, 40, (column) => (column % 20 < 10 ? [255, 0, 0] : [255, 255, 255]), {
    depth: 8,
    channels: 3,
  });
  await chooser.setFiles({ name: "plan.png", mimeType: "image/png", buffer: Buffer.from(stripes) });
  await page.getByRole("button", { name: "Remove picture" }).waitFor();
  await studio.tab("Map");
  await studio.press("Crop or extend");
  await page.getByLabel("West", { exact: true }).fill("-1250");
  await studio.screenshot("tools-crop");
  await studio.press("Apply");
  await studio.screenshot("tools-trace");
  assert.deepEqual(
    await studio.read(({ project }) => [project.frame.width, project.markers[0].x, project.trace.region]),
    [193, 2250, { x: -1250, y: 1250, width: 5000, height: 2500 }],
  );
  await page.close();
});

test("a valley and a cliff are drawn like a road, and take a ready section or one's own", async () => {
  const studio = await browser.open();
  const { page } = studio;
  const selected = page.getByLabel("Selected layer");
  await studio.start("Flat", 129);
  await studio.edit(({ project }) => {
    project.addLayer({ operation: "hill", parameters: { x: 1500, y: 1500, radius: 2000, height: 500 } });
    project.addLayer({ operation: "rivers" });
  });
  const before = await studio.heights();
  const line = (...places) => studio.drag(places, { steps: 2 });
  await studio.press("Valley");
  await line([1500, 1600], [2200, 2300], [3200, 2600]);
  const { section } = await parametersOf(studio, "Valley");
  await studio.press("Gorge");
  assert.notDeepEqual((await parametersOf(studio, "Valley")).section, section);
  const gorge = selected.getByRole("button", { name: "Gorge" });
  assert.equal(await gorge.getAttribute("aria-pressed"), "true");
  await selected.getByRole("button", { name: /^Point 3, from/ }).press("ArrowUp");
  await studio.idle();
  assert.equal(await gorge.getAttribute("aria-pressed"), "false");
  await dragHandle(studio, "Point 1", [1200, 1700]);
  assert.ok((await parametersOf(studio, "Valley")).points[0].x < 1350);
  assert.ok((await studio.heights()).some((height, index) => height < before[index] - 50));

  await studio.press("Cliff");
  await page.getByLabel("Tool settings").getByLabel("Flip").check();
  await line([800, 3200], [2000, 3300], [3000, 3200]);
  assert.deepEqual(await layerNames(studio), ["Hill", "Valley", "Rivers", "Cliff"]);
  const [north, south] = await studio.read(({ project }) =>
    [3050, 3550].map((y) => project.surface.probe(2000, y).height),
  );
  assert.ok(south > north + 30, `${south} m against ${north} m`);
  await studio.edit(({ project }) => Array.from({ length: 5 }, () => project.undo()));
  assert.deepEqual(await studio.heights(), before);

  await page.getByLabel("Tool settings").getByLabel("Flip").uncheck();
  await line([2000, 2000], [3400, 2000], [3400, 3400], [2000, 3400], [2000, 2020]);
  const { closed, height } = await parametersOf(studio, "Cliff");
  const middle = 87 * 129 + 87;
  assert.equal(closed, true);
  assert.ok(Math.abs((await studio.heights())[middle] - before[middle] - height) < 0.05 * height, "a plateau");
  await studio.keys("Escape");
  await line([2000, 2000], [1400, 1500], [800, 1000]);
  assert.deepEqual((await layerNames(studio)).slice(-2), ["Cliff", "Cliff 2"], "Escape put its corner's handle away");
  await page.close();
});

// What happens between a field, a key and the pointer. One page serves every test.

import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { png } from "../helpers.js";
import { startCheapBrowser } from "./cheap.js";

const browser = await startCheapBrowser();
after(() => browser.close());

const HOST = `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">
  <terrain-studio size="33" style="height: 100vh"></terrain-studio>
  <script type="module">import * as all from "/site/terrasketch.js"; window.terrasketch = all;</script>`;

const studio = await browser.open({
  address: `${browser.origin}/host`,
  viewport: { width: 1200, height: 750 },
  before: (page) => page.route("**/host", (route) => route.fulfill({ contentType: "text/html", body: HOST })),
});
const { edit, keys, page } = studio;
const dialog = page.getByRole("dialog");
const tool = page.getByLabel("Tool settings");
const map = page.locator("canvas.view");

/** Gentle land of 4000 m with nothing to undo, seen from above. */
async function startAfresh() {
  await studio.read(async (element) => {
    await element.ready;
    const project = new terrasketch.Project({ size: 65, extent: 4000, seaLevel: -500 });
    project.addLayer({ operation: "noise", parameters: { amplitude: 20 } });
    project.clearHistory();
    element.shadowRoot.querySelector("dialog")?.close();
    element.project = project;
    element.view.frame("above");
  });
  await studio.tab("Land");
  await studio.idle();
}
beforeEach(startAfresh);

const named = (name, within = page) => within.getByRole("button", { name, exact: true }).last();
const field = (label, within = page) => within.getByLabel(label, { exact: true });
const alert = () => page.getByRole("alert").last().innerText();
const names = () => studio.read(({ project }) => project.layers.map(({ name }) => name));
const topLayer = () => studio.read(({ project }) => project.layers.at(-1));
const markers = () => studio.read(({ project }) => project.markers.map(({ x, y }) => [x, y]));
const canUndo = () => studio.read(({ project }) => project.canUndo);
const focused = () => studio.read(({ shadowRoot }) => shadowRoot.activeElement?.ariaLabel);
const toolTitle = () => tool.locator("h2").innerText();
const apart = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/** Drags through pixels. */
async function sweep([first, ...rest], { beforeRelease, button } = {}) {
  await page.mouse.move(first.x, first.y);
  await page.mouse.down({ button });
  for (const { x, y } of rest) await page.mouse.move(x, y);
  await beforeRelease?.();
  await page.mouse.up({ button });
  await studio.idle();
}

async function centerOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** How far an action moves the map on the screen. */
async function shiftBy(action) {
  const before = await studio.locate(500, 500);
  await action();
  await studio.idle();
  return apart(before, await studio.locate(500, 500));
}

async function openNew() {
  await named("New").click();
  await field("Size", dialog).selectOption("129 × 129");
}

test("a typed value is taken by the next stroke or shortcut, and a refused one goes back at once", async () => {
  await studio.tab("Map");
  await field("Radius").fill("123");
  await studio.drag([[2000, 2000]]);
  assert.equal(await studio.read(({ project }) => project.strokesOf(project.layers.at(-1).id)[0].settings.radius), 123);
  await field("Sea level").fill("-40");
  await studio.drag([[1000, 2000]]);
  assert.equal(await studio.read(({ project }) => project.seaLevel), -40);

  const heights = await studio.heights();
  await field("Strength", tool).fill("7");
  await studio.drag([[3000, 2000]]);
  assert.equal(await alert(), "Strength must be a number from 0 to 1, but is 7");
  assert.equal(await field("Strength", tool).inputValue(), "0.5");
  assert.deepEqual(await studio.heights(), heights);
  for (const refused of ["-5", ""]) {
    await studio.type("Extent", refused);
    assert.match(await alert(), /^Extent must be a number from [\d.,]+ to [\d.,]+ m(, but is -5)?$/);
    assert.equal(await field("Extent").inputValue(), "4000");
  }
  await field("Radius").fill("77");
  await keys("Escape");
  assert.equal(await field("Radius").inputValue(), "123");

  await field("Name").fill("Typed");
  const [download] = await Promise.all([page.waitForEvent("download"), keys("Control+s")]);
  assert.equal(download.suggestedFilename(), "Typed.terrasketch");
  await keys("Control+z");
  assert.equal(await field("Name").inputValue(), "Untitled");
  await field("Size").focus();
  await keys("Control+y");
  assert.equal(await field("Name").inputValue(), "Typed");
});

test("names cannot be empty or repeated", async () => {
  await edit(({ project }) => {
    project.addLayer({ operation: "smooth", name: "Road" });
    project.addMarker({ x: 500, y: 500, name: "Camp" });
    project.addMarker({ x: 900, y: 500, name: "Mine" });
  });
  await studio.press("Marker");
  const cases = [
    [field("Layer name"), " ", "A layer needs a name"],
    [field("Layer name"), "Road ", "“Road” is the name of another layer"],
    [field("Marker name").last(), "", "A marker needs a name"],
    [field("Marker name").last(), "Camp", "“Camp” is the name of another marker"],
    [field("Name"), "", "A map needs a name"],
  ];
  for (const [box, typed, message] of cases) {
    await studio.tab(message.includes("map") ? "Map" : "Land");
    const name = await box.inputValue();
    await box.fill(typed);
    await keys("Enter");
    assert.deepEqual([await alert(), await box.inputValue()], [message, name]);
  }
  await named("Road", page.getByLabel("Tools")).click();
  await studio.drag([
    [1000, 3000],
    [3000, 3000],
  ]);
  assert.deepEqual(await names(), ["Noise", "Road", "Road 2"]);
});

test("New survives an emptied Seed, takes what was just typed, and makes a preset at its Extent", async () => {
  await studio.tab("Map");
  await openNew();
  await studio.type("Seed", 9, dialog);
  await studio.type("Seed", "", dialog);
  assert.equal(await field("Seed", dialog).inputValue(), "1");
  await field("Seed", dialog).fill("1.5");
  await studio.press("Hills");
  assert.match(await alert(), /^Seed must be a whole number/);

  await field("Extent", dialog).fill("300");
  await field("Seed", dialog).fill("5");
  await studio.press("Hills");
  const isPreset = await studio.read(({ project }) => {
    const expected = terrasketch.Project.fromPreset("hills", { seed: 5, size: 129, extent: 300 });
    return JSON.stringify(expected.layers) === JSON.stringify(project.layers);
  });
  assert.deepEqual([isPreset, await field("Extent").inputValue(), await canUndo()], [true, "300", false]);

  await openNew();
  await field("Extent", dialog).fill("");
  await named("Flat").dblclick({ delay: 40 });
  await studio.idle();
  assert.deepEqual([await names(), await field("Extent").inputValue(), await canUndo()], [[], "4000", false]);
});

test("the import dialog takes what was just typed, and gives up what is refused", async () => {
  await studio.drop(
    "slope.png",
    png(9, 9, (column) => 8000 * column),
  );
  await studio.type("Height of white", 50, dialog);
  await studio.type("Height of black", 80, dialog);
  assert.match(await alert(), /Height of white/);
  assert.equal(await field("Height of black", dialog).inputValue(), "");
  await field("Between samples", dialog).fill("7");
  await named("Open", dialog).click();
  await studio.idle();
  assert.deepEqual(await studio.read(({ project }) => project.frame), { width: 9, height: 9, cellSize: 7 });
});

test("keys and Space+drag work after every dialog, tool and camera", async () => {
  const closings = {
    Help: () => named("Close").click(),
    Export: () => page.keyboard.press("Escape"),
    "Add layer": () => page.mouse.click(20, 700),
    Ridge: () => {},
    "Top view": () => {},
    Redo: () => page.locator("footer").click(),
  };
  for (const [opener, close] of Object.entries(closings)) {
    await named(opener).click({ force: true });
    await close();
    await dialog.waitFor({ state: "detached" });
    await keys("Digit4");
    assert.equal(await toolTitle(), "Smooth", opener);
    assert.ok((await shiftBy(() => keys("ArrowLeft"))) > 20, opener);
    await keys("Digit1", "t");
    const from = await studio.locate(2000, 2000);
    await page.mouse.move(from.x, from.y);
    await page.keyboard.down("Space");
    assert.ok((await shiftBy(() => sweep([from, { x: from.x + 50, y: from.y }]))) > 40, opener);
    await page.keyboard.up("Space");
    assert.deepEqual([await canUndo(), await dialog.count()], [false, 0], opener);
  }
});

test("Enter confirms a dialog, the focus stays in its panel, and Escape leads to the map", async () => {
  await studio.tab("Map");
  await named("Crop or extend").press("Enter");
  await field("East", dialog).fill("-1000");
  await keys("Enter");
  assert.deepEqual([await studio.read(({ project }) => project.frame.width), await focused()], [49, "Crop or extend"]);
  await named("Export").press("Enter");
  await Promise.all([page.waitForEvent("download"), keys("Enter")]);
  await keys("Escape");
  assert.equal(await focused(), "Export");

  await studio.tab("Land");
  for (const [action, heir] of [
    ["Duplicate", "Duplicate"],
    ["Bake", "Side panel"],
    ["Delete layer", "Side panel"],
  ]) {
    await named(action).press("Enter");
    await studio.idle();
    assert.equal(await focused(), heir);
  }
  await keys("Enter");
  assert.deepEqual([await names(), await page.locator(".crosshair").isVisible()], [[], false]);
  await keys("Escape");
  assert.deepEqual([await focused(), await page.locator(".crosshair").isVisible()], ["Terrain", true]);
});

test("Ruler, Ramp and a road of three points work from the keyboard", async () => {
  const east = Array(4).fill("ArrowRight");
  await named("Ruler").press("Enter");
  await keys("Escape", "Enter", ...east, "Enter");
  const length = Number.parseFloat((await field("Measurement").locator("dd").first().innerText()).replace(",", ""));
  assert.ok(length > 300, `${length} m`);
  await studio.press("Ramp");
  await keys("t", "Enter", ...east, "Enter");
  const { from, to } = (await topLayer()).parameters;
  assert.ok(Math.abs(to.x - from.x - length) < 2, `${from.x} to ${to.x}`);
  await keys("Digit9", "t", "Enter", ...east, "Enter", "ArrowUp", "ArrowUp", "Enter", "Enter");
  assert.deepEqual([(await topLayer()).parameters.points.length, await named("Finish").count()], [3, 0]);
});

test("the second half of a double click does no harm", async () => {
  await named("Add layer").click();
  await dialog.getByLabel("Search operations").fill("smooth");
  await dialog.getByRole("button", { name: /^Smooth/ }).dblclick({ delay: 40 });
  await studio.idle();
  assert.deepEqual(await names(), ["Noise", "Smooth"]);
  await named("Help").dblclick({ delay: 40 });
  assert.equal(await dialog.count(), 1);
  await keys("Escape");

  const twice = async (...place) => {
    const { x, y } = await studio.locate(...place);
    await page.mouse.dblclick(x, y, { delay: 40 });
    await studio.idle();
  };
  await studio.press("Marker");
  await twice(1000, 1000);
  await studio.tab("Map");
  await studio.type("Grid", 1000);
  await twice(2300, 2300);
  assert.equal((await markers()).length, 2);
  await twice(1000, 1000);
  assert.deepEqual(await markers(), [[2000, 2000]]);
  await studio.press("Pad");
  await twice(3300, 2700);
  assert.deepEqual(await names(), ["Noise", "Smooth", "Pad"]);
});

test("the nearest handle wins, the camera works over it, and Escape abandons its drag", async () => {
  await edit(({ project }) => project.addLayer({ operation: "pad", parameters: { x: 2000, y: 2000, width: 60 } }));
  await named("Pad", page.getByLabel("Layers")).click();
  const center = await studio.locate(2000, 2000);
  const aside = { x: center.x - 60, y: center.y };
  const pad = await topLayer();
  await edit(({ project }) => [project.addMarker({ x: 300, y: 300 }), project.undo()]);
  await sweep([center, aside], { beforeRelease: () => page.keyboard.press("Escape") });
  await keys("Control+y");
  assert.deepEqual([await topLayer(), await markers()], [pad, [[300, 300]]]);
  await sweep([center, aside]);
  const { x, width } = (await topLayer()).parameters;
  assert.deepEqual([x < 1800, width], [true, 60]);
  assert.ok((await shiftBy(() => page.mouse.wheel(0, -200))) > 20);
  assert.ok((await shiftBy(() => sweep([aside, center], { button: "right" }))) > 20);
});

test("a click on a ramp's end starts the next ramp, at that end's height", async () => {
  await studio.press("Ramp");
  await studio.drag([
    [1000, 1000],
    [2000, 1000],
  ]);
  await edit(({ project }) => {
    const { id, parameters } = project.layers.at(-1);
    project.updateLayer(id, { parameters: { to: { ...parameters.to, elevation: 80 } } });
  });
  const { to } = (await topLayer()).parameters;
  await studio.drag([[to.x, to.y]]);
  await studio.drag([[2000, 2500]]);
  assert.deepEqual([await names(), (await topLayer()).parameters.from], [["Noise", "Ramp", "Ramp 2"], to]);
});

test("an arrow adds one point to a road and then moves it, and a grade is typed in percent", async () => {
  await studio.press("Road");
  for (const east of [1000, 3000, 3000]) await studio.drag([[east, 1000]]);
  await named("Add a point after 1").focus();
  await keys("ArrowDown", "ArrowDown");
  assert.deepEqual([(await topLayer()).parameters.points.length, await focused()], [3, "Point 2"]);
  await studio.type("Max grade", 10, page.getByLabel("Selected layer"));
  assert.equal((await topLayer()).parameters.maxGrade, 0.1);
});

test("the size that a crop gave stays on offer", async () => {
  await edit(({ project }) => project.crop({ x: 0, y: 0, width: 5000, height: 4000 }));
  await studio.tab("Map");
  await field("Size").selectOption({ label: "129 samples" });
  await field("Size").selectOption({ label: "81 samples" });
  await studio.idle();
  assert.equal(await studio.read(({ project }) => project.size), 81);
});

test("a drag whose first move changes nothing is still an undo step of its own", async () => {
  await edit(({ project }) => {
    project.update({ grid: 1000 });
    project.addMarker({ x: 1000, y: 1000 });
  });
  const pixels = await Promise.all([1100, 2000, 3000].map((east) => studio.locate(east, 1000)));
  await sweep([await studio.locate(1000, 1000), ...pixels]);
  assert.deepEqual(await markers(), [[3000, 1000]]);
  await keys("Control+z");
  assert.deepEqual(await markers(), [[1000, 1000]]);

  // A slider's first move may be refused, or lead to the value that it has.
  const layer = page.getByLabel("Selected layer");
  await studio.type("Strength", 0.5, layer);
  await field("Strength slider", layer).evaluate((slider) => {
    for (const value of [0.5, 0.7, 0.9]) Object.assign(slider, { value }).dispatchEvent(new Event("input"));
  });
  await keys("Control+z");
  assert.equal((await topLayer()).strength, 0.5);
});

test("Ruler, Road and Reach snap to markers, and what the tools hold follows Extent and crop", async () => {
  await edit(({ project }) => {
    project.addMarker({ x: 1010, y: 2020, name: "Camp" });
    project.addMarker({ x: 3010, y: 2020, name: "Mine" });
    project.update({ grid: 500 });
  });
  const head = async (east) => {
    const { x, y } = await studio.locate(east, 2020);
    return { x, y: y - 15 };
  };
  const heads = [await head(1010), await head(3010)];
  const length = () => field("Measurement", tool).locator("dd").first().innerText();
  await studio.type("Radius", 200);
  await studio.press("Road");
  await sweep(heads);
  assert.deepEqual(
    (await topLayer()).parameters.points.map(({ x, y }) => [x, y]),
    await markers(),
  );
  await studio.press("Reach");
  await sweep([heads[0]]);
  await field("Show with other tools").check();
  await studio.press("Ruler");
  await sweep(heads);

  const check = async (expected) => {
    const camp = await studio.locate(...(await markers())[0]);
    assert.equal(await length(), expected);
    for (const mark of [".start circle", ".dot"])
      assert.ok(apart(await centerOf(page.locator(mark).first()), camp) < 1);
  };
  await check("2,000 m");
  await studio.tab("Map");
  await studio.type("Extent", 400);
  await check("200.0 m");
  await studio.press("Crop or extend");
  await field("West", dialog).fill("-50");
  await field("East", dialog).fill("50");
  await studio.press("Apply");
  await check("200.0 m");
  await keys("Control+z", "Control+z");
  await check("2,000 m");
  await keys("Control+y", "Control+y");
  await check("200.0 m");
  await studio.press("Hill");
  assert.equal(await field("Radius", tool).inputValue(), "20");
  await studio.press("Reach");
  await studio.press("Clear the start");
  assert.equal(await page.locator(".start").count(), 0);
  await studio.drag([[20, 20]]);
  assert.equal(await page.locator(".start").count(), 1);
  await edit(({ project }) => project.crop({ x: 100, y: 0, width: 200, height: 400 }));
  assert.equal(await page.locator(".start").count(), 0);
});

test("of several ways to open a project the latest wins, and a loser is disposed of", async () => {
  const results = await studio.read(async (element) => {
    const { Project } = terrasketch;
    const fileOf = (name, size) => new Project({ name, size }).save();
    const large = fileOf("Large", 513);
    const drop = () => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([large], "large.terrasketch"));
      element.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    };
    // An opening that is deaf to its signal, and ends last.
    const late = [];
    const { openAsync } = Project;
    const loadLate = () => {
      const project = new Project({ name: "Late", size: 9 });
      late.push(project);
      Project.openAsync = () => {
        Project.openAsync = openAsync;
        return element.idle().then(() => project);
      };
      return element.load(large);
    };
    const set = (properties) => Object.assign(element, properties);
    const races = [
      [() => element.load(large), () => element.load(fileOf("Small", 9))],
      [() => element.load(large), () => set({ preset: "flat" })],
      [() => set({ preset: "hills" }), () => element.load(fileOf("Loaded", 9))],
      [drop, () => element.loadHeights(new Float32Array(4), { width: 2, height: 2 })],
      [loadLate, () => set({ project: new Project({ name: "Own", size: 9 }) })],
    ];
    const winners = [];
    for (const race of races) {
      await Promise.all(race.map((ask) => ask()));
      await element.idle();
      winners.push(element.project.name);
    }
    const state = await Promise.resolve()
      .then(() => late[0].name)
      .catch(({ message }) => message);
    return [...winners, state];
  });
  assert.deepEqual(results, ["Small", "Flat", "Loaded", "Heightmap", "Own", "this Project has been disposed"]);
});

test("no panel covers the map, and nothing runs off the screen", async () => {
  // The first hint is shown once in a page's life.
  await page.reload();
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  for (const [width, height] of [
    [667, 331],
    [360, 640],
    [1200, 750],
  ]) {
    await page.setViewportSize({ width, height });
    await studio.idle();
    const view = await map.boundingBox();
    const where = `${width} × ${height}`;
    assert.ok(view.width * view.height > 0.4 * width * height, where);
    for (const panel of await page.locator(":is(.rail, .tool-settings, aside):visible").all())
      assert.ok(!overlap(await panel.boundingBox(), view), where);
    assert.ok(
      !overlap(await page.locator(".first-hint").boundingBox(), await page.locator(".view-bar").boundingBox()),
      where,
    );
    for (const control of await page.locator("header button:visible, .view-bar").all()) {
      const box = await control.boundingBox();
      assert.ok(box.x >= 0 && box.x + box.width <= width, where);
    }
  }
});

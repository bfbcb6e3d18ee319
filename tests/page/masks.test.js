// The side panel's tabs, the mask editor, groups, symmetry and locks. One page serves every test.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, beforeEach, test } from "node:test";
import axe from "axe-core";
import { init, readHeightmap } from "terrasketch";
import { startCheapBrowser } from "./cheap.js";

await init();
const browser = await startCheapBrowser();
after(() => browser.close());

const HOST = `<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,"><body style="margin: 0">
  <terrain-studio size="33" style="height: 100vh"></terrain-studio>
  <script type="module">import * as all from "/site/terrasketch.js"; window.terrasketch = all;</script>`;
const HOSTILE = '<img src=x onerror="alert(1)">';
const PLOT = [
  [500, 500],
  [1500, 500],
  [1500, 1500],
  [500, 1500],
];

const studio = await browser.open({
  address: `${browser.origin}/host`,
  viewport: { width: 1200, height: 750 },
  before: (page) => page.route("**/host", (route) => route.fulfill({ contentType: "text/html", body: HOST })),
});
const { edit, keys, page } = studio;
const panel = page.getByRole("tabpanel");
await page.evaluate(axe.source);
await studio.idle();
// Nothing is drawn, so the tint is read as it is handed to the view.
await studio.read(({ view }) => Object.defineProperty(view, "tint", { writable: true }));

/** Dry hills of 4000 m, seen from above, beneath a selected layer that raises them. */
beforeEach(async () => {
  await studio.read(async (element) => {
    await element.ready;
    const project = new terrasketch.Project({ size: 65, extent: 4000, seaLevel: -900 });
    project.addLayer({ operation: "noise", parameters: { amplitude: 200 } });
    project.addLayer({ operation: "noise", name: "Bumps", parameters: { amplitude: 4, seed: 5, blend: "add" } });
    project.clearHistory();
    element.project = project;
    element.view.frame("above");
  });
  await studio.tab("Land");
  await studio.press("Bumps");
});

const named = (name, within = page) => within.getByRole("button", { name, exact: true });
const alert = () => page.getByRole("alert").last().innerText();
const topLayer = () => studio.read(({ project }) => project.layers.at(-1));
const lines = () => panel.locator(".condition .words").allInnerTexts();
const offered = () => page.locator(".rule-menu button").allInnerTexts();
const stack = () =>
  studio.read(({ project }) => {
    const listed = ({ name, layers }) => (layers ? { [name]: layers.map(listed) } : name);
    return project.layers.map(listed);
  });
/** The share of the map that the tint leaves clear, if there is a tint. */
const tinted = () =>
  studio.read(({ view: { tint } }) => {
    const opacities = tint?.data.filter((_, index) => index % 4 === 3);
    return opacities && opacities.filter((opacity) => opacity < 70).length / opacities.length;
  });
const near = (actual, expected, slack) =>
  assert.ok(Math.abs(actual - expected) <= slack, `${actual} is not within ${slack} of ${expected}`);

async function addCondition(title) {
  await studio.press("Add a condition");
  await named(title, panel).click();
  await studio.idle();
}

async function clickAt(...places) {
  for (const place of places) await studio.drag([place]);
}

async function downloadOf(name) {
  const [download] = await Promise.all([page.waitForEvent("download"), studio.press(name)]);
  return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
}

async function assertAccessible() {
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
}

test("the arrows go from tab to tab, and a long stack hides none of a layer's controls", async () => {
  const open = () => page.getByRole("tab", { selected: true }).innerText();
  const place = await studio.locate(0, 0);
  await page.getByRole("tab", { name: "Land" }).focus();
  for (const [key, tab] of Object.entries({ ArrowLeft: "Map", Home: "Land", End: "Map", ArrowRight: "Land" })) {
    await keys(key);
    assert.equal(await open(), tab);
  }
  assert.deepEqual(await studio.locate(0, 0), place);
  await edit(({ project }) => Array.from({ length: 40 }, () => project.addGroup()));
  const { y, height } = await named("Delete layer").boundingBox();
  assert.ok(y + height < 500);
});

test("each new rule takes a fair part of this map, and only those that can work are offered", async () => {
  await studio.press("Add a condition");
  const plain = [
    "Height",
    "Slope",
    "Facing",
    "Curvature",
    "Outline",
    "Patches",
    "Parcels",
    "Picture",
    "Theme",
    "Nowhere",
  ];
  assert.deepEqual(
    (await offered()).filter((title) => title !== "Distance"),
    plain,
  );
  await studio.press("Add a condition");
  await edit(({ project }) => {
    project.addLayer({ operation: "rivers" }, { index: 1 });
    project.addLayer({ operation: "pad" }, { index: 2 });
    project.update({ extent: 200 });
  });
  for (const title of ["Height", "Slope", "Facing", "Curvature", "Distance", "Flow", "Wear", "Sediment", "Patches"]) {
    await addCondition(title);
    const share = await tinted();
    assert.ok(share > 0.03 && share < 0.7, `${await lines()} takes ${share}`);
    if (title === "Distance") assert.match(String(await lines()), /^From a pad: up to [\d.]+ m$/);
    await studio.press("Remove condition");
  }
  assert.deepEqual([(await topLayer()).mask, await tinted()], [undefined, undefined]);
});

test("a landform's channel is offered only where the land has it, and starts on some of that land", async () => {
  await edit(({ project }) => {
    const index = project.layers.length - 1;
    project.addLayer({ operation: "strata", parameters: { amount: 0 } }, { index });
    project.addLayer({ operation: "snow", name: "Winter" }, { index: index + 1 });
  });
  await studio.press("Add a condition");
  assert.deepEqual(
    (await offered()).filter((title) => ["Hardness", "Ice", "Sand", "Snow"].includes(title)),
    ["Hardness", "Snow"],
  );
  await studio.press("Add a condition");
  for (const title of ["Hardness", "Snow"]) {
    await addCondition(title);
    const share = await tinted();
    assert.ok(share > 0.03 && share < 0.7, `${await lines()} takes ${share}`);
    await studio.press("Remove condition");
  }
});

test("a layer's rules are fitted to the land beneath it, and its tint shows that land", async () => {
  await edit(({ project }) =>
    project.addLayer({ operation: "normalize", name: "Squash", parameters: { min: 0, max: 1 } }),
  );
  await studio.press("Squash");
  for (const title of ["Height", "Slope"]) {
    await addCondition(title);
    const expected = await studio.read(({ project }) => {
      const { id, mask } = project.layers.at(-1);
      const beneath = terrasketch.Project.open(project.save());
      beneath.removeLayer(id);
      const weights = beneath.maskWeights(mask);
      return weights.filter((weight) => weight > 0.5).length / weights.length;
    });
    near(expected, 1 / 3, 0.06);
    near(await tinted(), expected, 0.01);
    await studio.press("Remove condition");
  }
});

test("conditions combine, the tint follows a slider, and it goes when the mask is left", async () => {
  await addCondition("Height");
  const high = await tinted();
  await addCondition("Slope");
  near(await tinted(), high / 3, 0.05);
  await studio.press("Any of these");
  assert.ok((await tinted()) > high);
  await studio.type("Max", 8, panel);
  await studio.type("Min", 0, panel);
  assert.equal((await lines())[1], "Slope: 0 to 8°");
  await studio.type("Min", 12, panel);
  assert.equal((await lines())[1], "Slope: 12 to 12°");
  await assertAccessible();
  await studio.press("Remove condition");
  await studio.press("Not");
  near(await tinted(), 1 - high, 0.01);
  await studio.press("Not");

  await panel.getByRole("button", { name: /^Height/ }).click();
  const { mask } = await topLayer();
  const { x, y, width } = await panel.getByLabel("Min slider").boundingBox();
  await page.mouse.move(x + width / 2, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + 1, y + 5, { steps: 3 });
  await studio.idle();
  assert.ok((await tinted()) > 0.99);
  await page.mouse.up();
  await keys("Control+z");
  assert.deepEqual((await topLayer()).mask, mask);

  for (const leave of [() => studio.press("Done"), () => keys("Escape", "Escape"), () => studio.press("Noise")]) {
    await panel.getByRole("button", { name: /^Height/ }).click();
    await studio.idle();
    near(await tinted(), high, 0.01);
    await leave();
    assert.equal(await tinted(), undefined);
  }
});

test("a nested mask from the library shows, and an edit deep in it keeps all the rest", async () => {
  await edit(({ project }) => {
    const deep = { not: { not: { by: "slope", min: 5, scale: 200 } }, grow: 70 };
    const any = [{ not: { by: "aspect", toward: -90 } }, deep, new Float32Array(65 * 65).fill(0.5)];
    project.updateLayer(project.layers[1].id, { mask: { all: [{ any, blur: 30, invert: true }], grow: 10 } });
  });
  const expected = (await topLayer()).mask;
  for (const name of [/^Any of/, /^The opposite/, /^Slope/]) await panel.getByRole("button", { name }).click();
  assert.deepEqual(await lines(), [
    "Any of: not facing, a list, picture",
    "Facing: west ± 45°",
    "The opposite of: not slope",
    "Slope: over 5°",
    "Picture",
  ]);
  await studio.type("Min", 7, panel);
  await studio.screenshot("mask-nested");
  expected.all[0].any[1].not.not.min = 7;
  assert.deepEqual((await topLayer()).mask, expected);
  await named("Not", panel.getByRole("group", { name: /^Facing/ })).click();
  expected.all[0].any[0] = expected.all[0].any[0].not;
  assert.deepEqual((await topLayer()).mask, expected);
});

test("an outline is drawn by clicks or by keys, and its corners are handles while it is open", async () => {
  const corners = async () => (await topLayer()).mask.points.map(({ x, y }) => [Math.round(x), Math.round(y)]);
  await edit(({ project }) => project.update({ grid: 100 }));
  await addCondition("Outline");
  await clickAt(PLOT[0], PLOT[1]);
  await keys("Enter");
  assert.match(await alert(), /^An outline needs at least three corners/);
  await clickAt(PLOT[2], PLOT[3], PLOT[0]);
  assert.deepEqual([await corners(), await stack()], [PLOT, ["Noise", "Bumps"]]);
  near(await tinted(), 1 / 16, 0.02);
  await studio.drag([PLOT[2], [2500, 2000]]);
  await named("Corner 4").press("Delete");
  assert.deepEqual(await corners(), [PLOT[0], PLOT[1], [2500, 2000]]);
  await keys("Control+z", "Control+z");
  assert.deepEqual(await corners(), PLOT);

  await studio.press("Draw it again");
  await clickAt([3000, 3000]);
  await keys("Escape");
  assert.deepEqual([await corners(), await page.locator(".dot").count()], [PLOT, 0]);
  await named("Draw it again").press("Enter");
  for (const arrow of ["Shift+ArrowLeft", "Shift+ArrowUp"]) {
    await keys("Enter", arrow, arrow, arrow);
  }
  await keys("Enter", "Enter");
  assert.deepEqual([(await corners()).length, (await corners())[0]], [3, [2000, 2000]]);
  await panel.getByRole("button", { name: /^Outline/ }).click();
  assert.equal(await page.locator(".handle").count(), 0);
});

test("a mask is named, renamed, painted over and exported, and is kept while it is used", async () => {
  const masks = () => studio.read(({ project }) => project.masks);
  await addCondition("Height");
  const { mask } = await topLayer();
  const heights = await studio.heights();
  await studio.press("Name this mask");
  await keys("Enter");
  assert.deepEqual([await lines(), (await masks())[0].mask], [["Mask: Bumps mask"], mask]);
  assert.deepEqual(await studio.heights(), heights);
  await keys("Control+z");
  assert.deepEqual([await masks(), (await topLayer()).mask], [[], mask]);
  await keys("Control+y");

  await panel.getByRole("button", { name: /^Mask: / }).click();
  await studio.press("Edit that mask");
  await studio.type("Mask name", HOSTILE);
  assert.deepEqual([(await topLayer()).mask.name, await page.locator("img").count()], [HOSTILE, 0]);
  await studio.press("Add a condition");
  assert.ok(!(await offered()).includes("Named mask"));
  await assertAccessible();
  await studio.press("Paint over it");
  const before = await tinted();
  const whilePainting = async () => {
    await page.waitForFunction(() => {
      const { tint } = document.querySelector("terrain-studio").view;
      return tint.data[4 * (32 * tint.width + 32) + 3] > 100;
    });
  };
  await studio.press("Erase");
  await studio.type("Radius", 1500);
  await studio.drag([[2000, 2000]], { beforeRelease: whilePainting });
  assert.ok((await tinted()) < before);
  assert.deepEqual([(await masks())[0].strokeCount, (await topLayer()).maskStrokeCount], [1, 0]);
  const picture = await downloadOf("Export as a picture");
  const weights = readHeightmap(picture.buffer).heights;
  assert.match(picture.name, /^[^<>"]+\.png$/);
  near(weights.filter((weight) => weight > 0.5).length / weights.length, await tinted(), 0.01);
  await studio.press("Clear the paint");
  assert.equal(await tinted(), before);
  await studio.press(`Delete ${HOSTILE}`);
  assert.match(await alert(), /is still used by .*Bumps/);
  await edit(({ project }) => project.clearMask(project.layers[1].id));
  await studio.press(`Delete ${HOSTILE}`);
  assert.deepEqual(await masks(), []);

  await studio.tab("Ground");
  await panel.getByRole("button", { name: /^Objects/ }).click();
  await studio.press("Name this mask");
  await keys("Enter");
  assert.match(await alert(), /^A named mask cannot follow a material or the woods/);
  await studio.press("Add a condition");
  assert.deepEqual((await offered()).slice(-3, -1), ["Material", "Woods"]);
});

test("the brush in hand paints the mask that is tinted, and a named one through a bare use of it", async () => {
  const strokes = async () => {
    await clickAt([2000, 2000]);
    return studio.read(({ project }) => [
      project.layers[1].maskStrokeCount,
      project.masks[0].strokeCount,
      project.scatters[0].strokeCount,
    ]);
  };
  await addCondition("Height");
  await studio.press("Name this mask");
  await keys("Enter");
  await studio.press("Paint over it");
  assert.deepEqual(await strokes(), [0, 1, 0]);
  await page.getByLabel("Paint on").selectOption("Layer: Bumps");
  assert.deepEqual(await strokes(), [1, 1, 0]);
  await studio.tab("Map");
  await panel.getByRole("button", { name: /^Bumps mask/ }).click();
  assert.deepEqual(await strokes(), [1, 2, 0]);
  await studio.tab("Ground");
  await panel.getByRole("button", { name: /^Objects/ }).click();
  await named("Woods", panel).click();
  assert.deepEqual(await strokes(), [1, 2, 1]);
});

test("layers go into a group and out of it, and it is saved and added again", async () => {
  const row = (name) => panel.locator("li[draggable]", { hasText: name });
  await studio.press("Put in a new group");
  await studio.press("Add layer");
  await page.getByLabel("Search operations").fill("smooth");
  await keys("Enter");
  assert.deepEqual(await stack(), ["Noise", { Group: ["Bumps", "Smooth"] }]);
  await panel.getByLabel("In group").focus();
  await keys("ArrowUp");
  assert.deepEqual(await stack(), ["Noise", { Group: ["Bumps"] }, "Smooth"]);
  await row("Smooth").dragTo(row("Group"));
  await studio.press("Move down");
  assert.deepEqual(await stack(), ["Noise", { Group: ["Smooth", "Bumps"] }]);
  await row("Bumps").dragTo(row("Group"), { targetPosition: { x: 60, y: 3 } });
  assert.deepEqual(await stack(), ["Noise", { Group: ["Smooth"] }, "Bumps"]);
  await studio.press("Layers of Group");
  assert.equal(await row("Smooth").count(), 0);

  await panel.getByRole("button", { name: /^Group/ }).click();
  await studio.type("Layer name", "a/b");
  await studio.type("Strength", 0.4, panel);
  await addCondition("Patches");
  await assertAccessible();
  assert.equal((await downloadOf("Export as a picture")).name, "Untitled_a-b_mask.png");
  const file = await downloadOf("Save to a file");
  assert.equal(file.name, "a_b.terrasketch");
  await studio.press("Noise");
  await studio.press("Add layer");
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: /^Saved group/ }).click();
  await (await choosing).setFiles({ ...file, mimeType: "application/zip" });
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const [, saved, , added] = await studio.read(({ project }) => project.layers);
  assert.deepEqual([added.strength, added.mask, added.layers.length], [0.4, saved.mask, 1]);

  await studio.drop(file.name, file.buffer, page.getByLabel("Layers", { exact: true }));
  await row("a/b").nth(2).waitFor();
  await studio.drop(file.name, file.buffer.subarray(0, 99), page.getByLabel("Layers", { exact: true }));
  await page.getByText(/^Cannot read a_b.terrasketch/).waitFor();
  assert.equal((await stack()).length, 5);
});

test("on a fair map a marker's copy is dragged and snapped to, and a road meets a pad's copy", async () => {
  const markers = () => studio.read(({ project }) => project.markers.map(({ x, y }) => [x, y]));
  await studio.tab("Map");
  await studio.type("Grid", 100);
  await panel.getByLabel("Symmetry").selectOption("Quarter turns");
  await studio.press("Marker");
  await clickAt([1000, 500]);
  assert.deepEqual([await page.locator(".handle.copy").count(), await page.locator(".axis").count()], [3, 2]);
  await studio.press("Walk");
  assert.equal(await page.locator(".axis").count(), 0);
  await studio.press("Orbit");
  await studio.drag([
    [3500, 1000],
    [3300, 800],
  ]);
  assert.deepEqual(await markers(), [[800, 700]]);

  await studio.type("Grid", 0);
  await panel.getByLabel("Symmetry").selectOption("Mirror north–south");
  await studio.press("Pad");
  await clickAt([810, 710]);
  await studio.press("Road");
  await clickAt([1900, 3000], [810, 3290]);
  await keys("Enter");
  assert.deepEqual((await topLayer()).parameters.points.at(-1), { x: 800, y: 3300 });
  const [pad, copy, road] = await studio.read(({ project: { surface } }) =>
    [
      [800, 700],
      [700, 3400],
      [900, 3275],
    ].map((place) => surface.probe(...place).height),
  );
  for (const height of [copy, road]) near(height, pad, 0.01);

  await studio.tab("Map");
  await edit(({ project }) => project.crop({ x: 0, y: 0, width: 4000, height: 3000 }));
  await panel.getByLabel("Symmetry").selectOption("Quarter turns");
  await studio.idle();
  assert.match(await alert(), /^Quarter turns need a square map/);
  assert.equal(await panel.getByLabel("Symmetry").locator(":checked").innerText(), "Mirror north–south");
});

test("locked ground is outlined, says why a stroke does nothing, and is freed by hiding its lock", async () => {
  const height = () => studio.read(({ project }) => project.surface.probe(1000, 1000).height);
  const before = await height();
  await studio.tab("Map");
  await studio.press("Lock");
  await studio.drag([...PLOT, [500, 800]]);
  await studio.type("Layer name", HOSTILE);
  assert.deepEqual(await page.getByLabel("Selected layer").locator("button, select").allInnerTexts(), ["Unlock"]);
  const { x, y, width } = await panel.getByLabel("Softness slider").boundingBox();
  await page.mouse.move(x + width / 2, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + width, y + 5, { steps: 3 });
  await page.mouse.up();
  assert.equal((await topLayer()).outline.softness, 800);
  await keys("Control+z");
  assert.deepEqual([(await topLayer()).outline.softness, (await topLayer()).name], [320, HOSTILE]);
  await assertAccessible();
  await studio.press("Hill");
  await studio.press("Detail");
  await studio.drag([
    [900, 1000],
    [1100, 1000],
  ]);
  assert.equal(await alert(), `This ground is locked. To change it, hide or delete the layer “${HOSTILE}”.`);
  assert.deepEqual([await height(), await page.locator(".locked").count()], [before, 1]);
  await studio.press(`Hide ${HOSTILE}`);
  assert.deepEqual([(await height()) > before, await page.locator(".locked").count()], [true, 0]);
  await studio.press("Unlock");
  assert.deepEqual(await stack(), ["Noise", "Bumps", "Sculpting"]);
});

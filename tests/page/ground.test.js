// The Ground tab. The tests share one page, and each goes on from where the last left it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import axe from "axe-core";
import { decode, encode } from "fast-png";
import { unzipSync } from "fflate";
import { startCheapBrowser } from "./cheap.js";

const SIZE = 65;
const THEME = ["grass", "forest", "sand", "dirt", "rock", "scree", "snow", "water"];
const HOSTILE = "<img src=x onerror=console.error(1)>";

const browser = await startCheapBrowser();
after(() => browser.close());
const studio = await browser.open({ attributes: { preset: "hills", size: SIZE } });
const { page } = studio;
const panel = page.getByRole("tabpanel");
await studio.idle();
// A small map has few objects to place.
await studio.read(({ project }) => project.update({ extent: 1000 }));
await studio.idle();
await page.evaluate(axe.source);

const click = (name, within = panel) => within.getByRole("button", { name, exact: true }).click();
const project = (name) => studio.read(({ project }, name) => project[name], name);
const names = async (list = "materials") => (await project(list)).map(({ name }) => name);
const material = async (name) => (await project("materials")).find((material) => material.name === name);
const selected = () => panel.locator('.listed[aria-pressed="true"] span').innerText();
const undo = () => click("Undo", page);
const file = (name, buffer) => ({ name, mimeType: "image/png", buffer: Buffer.from(buffer) });
const png = (...pixel) =>
  encode({ width: 2, height: 2, channels: pixel.length, data: Uint8Array.from(Array(4).fill(pixel).flat()) });

async function type(label, text, within = panel) {
  await within.getByLabel(label, { exact: true }).fill(String(text));
  await page.keyboard.press("Enter");
}

async function add(starter, opener = "Add material") {
  await click(opener);
  await click(starter);
}

async function choose(label, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), click(label)]);
  await chooser.setFiles(files);
}

async function assertAccessible() {
  const check = () => axe.run({ fromShadowDom: ["terrain-studio", "aside"] }, { resultTypes: ["violations"] });
  const { violations } = await page.evaluate(check);
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
}

async function assertRefused(action, message) {
  const content = () => studio.read(({ project }) => JSON.stringify([project.materials, project.scatters]));
  const before = await content();
  await action();
  assert.match(await page.locator(".message.error span").innerText(), message);
  assert.equal(await content(), before);
  await click("Dismiss", page);
}

/** As the view has them: for each four materials, the bytes of an RGBA picture. */
async function weightsOnShow() {
  await studio.idle();
  const texels = await studio.read(({ project }) => {
    const { width, height } = project.surface.colorMap;
    const survey = project.surface.survey();
    const weights = survey.texels({ column: 0, row: 0, width, height }).subarray(2 * 4 * width * height);
    survey.dispose();
    return weights.toBase64();
  });
  return Buffer.from(texels, "base64");
}

/** The weight of the material with that index at each sample. */
function channel(weights, index) {
  const first = 4 * SIZE * SIZE * Math.floor(index / 4) + (index % 4);
  return Array.from({ length: SIZE * SIZE }, (_, sample) => weights[first + 4 * sample]);
}

const shareOf = (weights) => weights.reduce((sum, weight) => sum + weight) / (255 * weights.length);

test("six materials are made with clicks alone, and the exported weights are the view's and sum to one", async () => {
  const extent = await project("extent");
  await click("Road", page);
  for (const share of [0.25, 0.75]) await studio.drag([[share * extent, (1 - share) * extent]]);
  await page.keyboard.press("Escape");
  await page.getByRole("tab", { name: "Ground" }).click();
  for (const starter of ["Meadow", "Heath", "Gravel", "Cliff", "Field"]) await add(starter);
  await type("Material name", "wheat");
  await click("Add a condition");
  await click("Distance");
  await assertAccessible();
  await add("Paving");
  assert.deepEqual(await names(), [...THEME, "meadow", "heath", "gravel", "cliff", "wheat", "paving"]);
  const [height, slope, ...others] = (await material("wheat")).mask.all;
  const road = others.at(-1);
  assert.deepEqual([slope.by, height.by, road.to], ["slope", "height", "road"]);

  assert.equal((await material("paving")).mask.max, 1);

  const shown = await weightsOnShow();
  await studio.press("Export");
  await page.getByRole("dialog").getByText("Other", { exact: true }).click();
  await page.getByLabel("Format").selectOption("splat");
  const [download] = await Promise.all([page.waitForEvent("download"), studio.press("Download zip")]);
  await page.keyboard.press("Escape");
  const zip = unzipSync(readFileSync(await download.path()));
  const pictures = Object.keys(zip).filter((name) => name.endsWith(".png"));
  const exported = Buffer.concat(pictures.map((name) => decode(zip[name]).data));
  assert.ok(exported.equals(shown));
  const channels = (await names()).map((_, index) => channel(exported, index));
  const sums = channels[0].map((_, sample) => channels.reduce((sum, weights) => sum + weights[sample], 0));
  assert.deepEqual([...new Set(sums)], [255]);
  for (const share of channels.slice(THEME.length).map(shareOf)) assert.ok(share > 0.001 && share < 0.4, `${share}`);
  const rules = [slope, height, road];
  const allowed = await studio.read(({ project }, all) => Array.from(project.maskWeights({ all })), rules);
  assert.ok(channels.at(-2).every((weight, sample) => weight === 0 || allowed[sample] > 0));
});

test("a material is moved, recolored and textured, and stays selected through each undo", async () => {
  const before = await names();
  await click("wheat");
  await page.keyboard.press("Alt+ArrowDown");
  await page.keyboard.press("Alt+ArrowDown");
  assert.equal((await names()).indexOf("wheat"), before.indexOf("wheat") - 2);
  const item = (name) => panel.getByRole("listitem").filter({ hasText: name });
  // The drag must be under way before the list scrolls.
  await item("wheat").hover();
  await page.mouse.down();
  for (const name of ["gravel", "grass", "grass"]) await item(name).hover();
  await page.mouse.up();
  assert.equal((await names())[0], "wheat");
  await panel.getByText("The bottom material lies everywhere").waitFor();
  for (let step = 0; step < 3; step++) await undo();
  assert.deepEqual(await names(), before);

  const wheat = await material("wheat");
  await panel.getByLabel("Color", { exact: true }).evaluate((well) => {
    for (const value of ["#102030", "#203040", "#304050"])
      Object.assign(well, { value }).dispatchEvent(new Event("input"));
    well.dispatchEvent(new Event("change"));
  });
  assert.equal((await material("wheat")).color, "#304050");
  await undo();
  assert.deepEqual(await material("wheat"), wheat);

  await click("Gradient");
  await click("Add a color");
  const { ramp, rampMask } = await material("wheat");
  assert.deepEqual(ramp, [wheat.color, wheat.secondColor, wheat.secondColor]);
  assert.ok(rampMask.min < 1.1 * wheat.mask.all[0].max, "it ends where the wheat does");
  assert.match(await panel.getByLabel("Along").locator(".words").innerText(), /^Height: [-\d.]+ to [\d.]+ m$/);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], "straw.png"));
      return transfer;
    },
    Array.from(png(200, 100, 50)),
  );
  await panel.getByText("Texture", { exact: true }).dispatchEvent("drop", { dataTransfer });
  const thumbnail = panel.getByRole("img", { name: "Its texture" });
  const pixel = await thumbnail.evaluate((canvas) => [...canvas.getContext("2d").getImageData(9, 9, 1, 1).data]);
  assert.deepEqual(pixel, [200, 100, 50, 255]);
  assert.equal(await page.getByRole("dialog").count(), 0);
  await assertAccessible();

  await type("Material name", HOSTILE);
  assert.equal(await selected(), HOSTILE);
  assert.equal(await page.locator("img").count(), 0);
  await undo();
  assert.equal(await selected(), "wheat");
});

test("the brushes paint the selected material, add and erase objects, and cut and fill holes", async () => {
  const middle = (await project("extent")) / 2;
  const place = [middle, middle / 2];
  const sample = ((SIZE - 1) / 4) * SIZE + (SIZE - 1) / 2;
  const dab = () => studio.drag([place, [place[0] + 50, place[1]]]);
  await click("Paint with it");
  await type("Material name", "barley");
  await dab();
  assert.equal(channel(await weightsOnShow(), (await names()).indexOf("barley"))[sample], 255);

  await click("Objects");
  for (const starter of ["Trees", "Bushes", "Rocks", "Stand-in"]) await add(starter, "Add objects");
  await click("Duplicate");
  assert.deepEqual(await names("scatters"), ["trees", "trees 2", "bushes", "rocks", "stand-in", "stand-in 2"]);
  await panel.getByText("Advanced").click();
  await type("Spacing", 30);
  await studio.idle();
  assert.equal(await panel.getByLabel("Clump size", { exact: true }).inputValue(), "360");
  const slider = await panel.getByLabel("Lean slider").boundingBox();
  await page.mouse.move(slider.x + 20, slider.y + 5);
  await page.mouse.down();
  await page.mouse.move(slider.x + slider.width, slider.y + 5, { steps: 3 });
  await page.mouse.up();
  assert.equal((await project("scatters")).at(-1).lean, 1);
  await undo();
  assert.equal((await project("scatters")).at(-1).lean, 0);
  await type("Greatest scale", 3);
  assert.deepEqual((await project("scatters")).at(-1).scale, [1, 3]);
  await assertAccessible();
  const counts = (reach) =>
    studio.read(
      ({ project }, [x, y, reach]) => {
        const survey = project.surface.survey();
        const region = { x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach };
        const counts = project.scatters.map(({ id }) => survey.objects(id, region).length / 8);
        survey.dispose();
        return counts;
      },
      [...place, reach],
    );
  assert.ok((await counts(2 * middle)).every((count) => count > 0));
  await click("Add or erase with the brush");
  await type("Radius", 400, page);
  await dab();
  const added = await counts(70);
  await click("Erase", page);
  await dab();
  assert.ok(added.at(-1) > 0);
  assert.deepEqual(await counts(70), added.with(-1, 0));

  await click("Hill", page);
  await add("Hedge", "Add objects");
  assert.equal((await counts(2 * middle)).at(-1), 0);
  await dab();
  assert.ok((await counts(70)).at(-1) > 100);
  await click("Delete set");

  const isOpen = () => studio.read(({ project }, [x, y]) => !project.surface.castRay([x, 9000, y], [0, -1, 0]), place);
  await click("Holes");
  await click("Cut a hole");
  await dab();
  assert.ok(await isOpen());
  await assertAccessible();
  await click("Fill", page);
  await dab();
  assert.ok(!(await isOpen()));
  await click("Clear all holes");
  assert.deepEqual(await project("holes"), { strokeCount: 0 });
});

test("what cannot be done is explained in the words on screen, and nothing is lost", async () => {
  await click("Objects");
  await assertRefused(() => type("Spacing", 0.1), /: Spacing must be at least [\d.]+ m on this map/);
  await assertRefused(() => type("Set name", "Rocks"), /^Two sets of objects cannot both be named "Rocks"/);
  await click("Add a condition");
  await click("Material");
  const followed = (await project("scatters")).at(-1).mask.all.at(-1).name;
  await click("Materials");
  await click(followed);
  await assertRefused(() => click("Delete material"), /is still used by the set of objects "stand-in 2"/);
  await click("barley");
  await assertRefused(() => type("Material name", "Snow"), /^Two materials cannot both be named "Snow"/);
  await assertRefused(() => type("Material name", " "), /^A material needs a name/);
  const damaged = file("straw.png", png(1, 2, 3).subarray(0, 40));
  await assertRefused(() => choose("Replace…", damaged), /^Cannot read the texture/);
  await assertRefused(() => choose("Import splat maps", damaged), /^Cannot read straw.png/);
  await add("Field");
  await add("Field");
  const materials = await project("materials");
  assert.equal(new Set(materials.map(({ color }) => color)).size, 16);
  await assertRefused(() => add("Field"), /^A project can have at most 16 materials/);
  await click("Cancel");
});

test("a splat map's channels go to the chosen materials, with their colors whole where alpha is zero", async () => {
  await click("Clear all paint");
  await choose("Import splat maps", file("weights.png", png(0, 255, 0, 0)));
  await panel.getByLabel("Green of weights.png").selectOption("grass");
  assert.equal(await panel.getByLabel("Red of weights.png").inputValue(), "(skip)");
  await panel.getByLabel("Green of weights.png").selectOption("snow");
  await assertAccessible();
  await click("Import as paint");
  assert.ok(shareOf(channel(await weightsOnShow(), THEME.indexOf("snow"))) > 0.95);
  await click("Clear all paint");
  assert.ok((await project("materials")).every(({ paint }) => !paint));
});

test("the selection outlives a new theme and a reload, and passes on when its material or its project goes", async () => {
  await click("barley");
  await click("Look");
  await panel.getByLabel("Theme").selectOption("Desert");
  await assertAccessible();
  await studio.idle();
  await page.reload();
  await studio.idle();
  await page.getByRole("tab", { name: "Ground" }).click();
  assert.equal(await selected(), "barley");
  await click("Delete material");
  assert.equal(await selected(), "paving");
  await undo();
  assert.equal(await selected(), "barley");

  await click("Objects");
  assert.equal(await selected(), "stand-in 2");
  await click("Delete set");
  await click("Materials");
  await click("Back to the theme’s list");
  await click("Undo", page.getByRole("alert"));
  assert.equal(await selected(), "barley");
  await click("Back to the theme’s list");
  assert.deepEqual(await names(), THEME);
  await click("snow");
  await type("Snow line", 123);
  assert.equal((await project("style")).snowLine, 123);
  await click("Paint", page);
  assert.equal(await page.getByLabel("Material", { exact: true }).inputValue(), "snow");

  await type("Material name", "chalk");
  await studio.start("Hills", 129);
  assert.equal(await selected(), "forest");
});

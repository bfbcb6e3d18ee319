// Real land on its way into the studio.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { asciiGrid, hills, madeByGdal } from "../files.js";
import { png } from "../helpers.js";
import { serveTiles } from "../tile-server.js";
import { startCheapBrowser } from "./cheap.js";

const [site, tiles] = await Promise.all([startCheapBrowser(), serveTiles()]);
after(() => {
  tiles.close();
  return site.close();
});
const studio = await site.open();
const { page } = studio;
await studio.idle();

const picture = png(65, 33, (column, row) => 20 * hills(column, row));
const survey = { name: "a.asc", bytes: Buffer.from(asciiGrid(70, 45, hills)) };
const caption = () => page.locator("figcaption").innerText();
const topLayer = () => studio.read(({ project }) => project.layers.at(-1));

async function useAs(title) {
  await page.getByRole("radio", { name: title }).check();
  await studio.idle();
}

async function pick(button, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), studio.press(button)]);
  await chooser.setFiles(files.map(({ name, bytes }) => ({ name, mimeType: "", buffer: Buffer.from(bytes) })));
  await studio.idle();
}

test("Open asks for the scale of a picture, and takes a survey with the files that describe it", async () => {
  await studio.press("Open");
  await pick("Choose a file…", [{ name: "hills.png", bytes: picture }]);
  await page.getByText("It does not say how wide or how high it is").waitFor();
  await studio.type("Between samples", 25);
  assert.match(await caption(), /1,600 × 800 m/);
  await studio.press("Open");
  assert.equal(await studio.read(({ project }) => project.extent), 1600);

  await studio.press("Open");
  await pick("Choose a file…", madeByGdal("gdal_translate", survey, "a.bil", "-of", "EHdr", "-a_srs", "EPSG:32633"));
  await page.locator("li", { hasText: "a.bil" }).waitFor();
  assert.equal(await studio.read(({ project }) => project.georeference.system.epsg), 32633);
});

test("a stamp and a layer land where they are dropped, at the caption's size, and handles turn the layer", async () => {
  for (const [use, action] of [
    ["Stamp", "Add stamp"],
    ["Layer", "Add layer"],
  ]) {
    await studio.drop("hills.png", picture, undefined, await studio.locate(1300, 800));
    await useAs(use);
    await studio.type("Between samples", 10);
    const [, relief] = (await caption()).match(/640 × 320 m\s+([\d.]+) m from foot to top/);
    await studio.press(action);
    const { x, y, radius, height = relief } = (await topLayer()).parameters;
    assert.ok(
      Math.hypot(x - 1300, y - 800) < 30 && radius === 320 && Math.abs(height - relief) < 0.01,
      `${[x, y, radius, height]}`,
    );
  }
  const { x, y } = (await topLayer()).parameters;
  await studio.drag([
    [x + 320, y],
    [x, y + 200],
  ]);
  const { radius, rotation } = (await topLayer()).parameters;
  assert.ok(Math.abs(radius - 200) < 40 && Math.abs(rotation - 90) < 12, `${radius} m at ${rotation}°`);
});

test("a mask spans its own range, and its preview has the real weights", async () => {
  const greys = () =>
    page.locator(".file-preview canvas").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, 1);
      return [data[0], data.at(-4)];
    });
  await studio.drop(
    "ramp.png",
    png(33, 33, (column) => 13_107 + 409.6 * column),
  );
  await useAs("Mask");
  assert.deepEqual(await greys(), [0, 255]);
  await page.getByLabel("Full contrast").uncheck();
  await studio.idle();
  assert.deepEqual(await greys(), [51, 102]);
  await studio.press("Set mask");
  const weights = await studio.read(({ project }) => project.maskOf(project.layers.at(-1).id).weights[0]);
  assert.ok(Math.abs(weights - 0.2) < 0.01);
});

test("a real place is fetched only when asked for, and keeps its frame, its credit and the lines dropped on it", async () => {
  const outside = [];
  await page.route(/amazonaws/, (route) => outside.push(route.abort()));
  await studio.edit((element) => element.removeAttribute("places"));
  await studio.press("Open");
  assert.equal(await page.getByRole("button", { name: "A real place…" }).count(), 0);
  const source = JSON.stringify({ url: tiles.source.url, credit: "<b>Our own</b> survey" });
  await studio.edit(
    (element, source) => Object.assign(element, { places: true }).setAttribute("tile-source", source),
    source,
  );
  await studio.press("A real place…");
  await studio.type("Coordinates", "somewhere");
  await page.getByRole("alert").getByText("Give a latitude and a longitude").waitFor();
  assert.equal(tiles.requests.length, 0);

  await studio.type("Coordinates", `46°N 7°30'E`);
  await page.getByRole("dialog").getByLabel("Size").selectOption("257 samples");
  await page.getByLabel("Shape").last().selectOption("Wide, 2 by 1");
  await page.getByRole("application", { name: /to frame it/ }).press("ArrowUp");
  await studio.idle();
  assert.equal(await page.getByLabel("Coordinates").inputValue(), "46.00899, 7.5");
  await studio.press("Open");
  const { frame, georeference } = await studio.read(({ project: { frame, georeference } }) => ({
    frame,
    georeference,
  }));
  assert.deepEqual(
    [frame, georeference.system],
    [{ width: 257, height: 129, cellSize: 10_000 / 256 }, { epsg: 32632 }],
  );
  await page.locator("footer").getByText("<b>Our own</b> survey").waitFor();

  await studio.drop("top.gpx", Buffer.from('<gpx><wpt lat="46.00899" lon="7.5"><name>Top</name></wpt></gpx>'));
  await studio.press("Add to the map");
  await page.getByText("Added 1 marker from top.gpx.").waitFor();
  await studio.press("Done");
  const [{ x, y }] = await studio.read(({ project }) => project.markers);
  assert.ok(Math.hypot(x - 5000, y - 2500) < 0.01);
  assert.deepEqual(outside, []);
});

test("a large heightmap is packed for the autosave in a worker, and a reload has it with the edits made meanwhile", async () => {
  await studio.edit(async ({ project }) => {
    const { Terrain } = await import("./terrasketch.js");
    const image = new Terrain({ width: 1200, height: 1200, cellSize: 2 });
    image.heights.fill(2345);
    let longest = 0;
    const { stringify } = JSON;
    JSON.stringify = (...values) => {
      const text = stringify(...values);
      longest = Math.max(longest, text?.length ?? 0);
      return text;
    };
    const id = project.addLayer({ operation: "inlay", parameters: { image } });
    project.updateLayer(id, { parameters: { lift: 5 } });
    JSON.stringify = stringify;
    if (longest > 1e5) throw new Error("the heightmap was written as text on the page's thread");
  });
  await page.reload();
  await studio.idle();
  assert.equal(await studio.read(({ project }) => project.surface.heightAt(5000, 2500)), 2350);
});

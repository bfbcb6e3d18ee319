import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { decode } from "fast-png";
import { png } from "../helpers.js";
import { startCheapBrowser } from "./cheap.js";

const browser = await startCheapBrowser();
after(() => browser.close());

const [WIDTH, HEIGHT] = [241, 181];
/** Rises eastward, with ripples for the tools to remove. It spans 0 to 40 m once opened. */
const picture = (column, row) => Math.round(8000 + 120 * column + 2500 * Math.sin(column / 4) * Math.sin(row / 5));
const original = (column, row) => (picture(column, row) / 65535) * 40;
const file = { name: "ripples.png", mimeType: "image/png", buffer: Buffer.from(png(WIDTH, HEIGHT, picture)) };

async function download(studio, label) {
  const [saved] = await Promise.all([studio.page.waitForEvent("download"), studio.press(label)]);
  return readFileSync(await saved.path());
}

test("open a PNG, raise a hill, flatten, lay a ramp, undo, redo and download", async () => {
  const studio = await browser.open({ viewport: { width: 1400, height: 800 } });
  const { page } = studio;
  await studio.openPicture(file);
  const opened = await studio.heights();

  // A click, as a pointer held still would go on raising the ground for as long as a slow machine takes.
  await studio.type("Radius", 20);
  await studio.drag([[95, 130]]);
  await page.keyboard.press("Digit2");
  await studio.type("Radius", 16);
  await studio.drag([
    [170, 140],
    [200, 140],
  ]);
  const beforeRamp = await studio.heights();
  await studio.press("Ramp");
  await studio.type("Radius", 10);
  await studio.drag([
    [50, 40],
    [190, 40],
  ]);
  const finished = await studio.heights();
  await studio.screenshot("sculpted");

  await page.keyboard.press("Control+z");
  assert.deepEqual(await studio.heights(), beforeRamp);
  await studio.press("Undo");
  await studio.press("Undo");
  assert.deepEqual(await studio.heights(), opened);
  await studio.press("Redo");
  await page.keyboard.press("Control+y");
  await page.keyboard.press("Control+Shift+z");
  assert.deepEqual(await studio.heights(), finished);

  await studio.press("Export");
  await page.getByRole("radio", { name: "Other" }).check();
  const { data, width, height } = decode(await download(studio, "Download"));
  const figure = async (name) =>
    Number.parseFloat(await page.locator(`dt:text-is("${name} value, in metres") + dd`).innerText());
  const [min, max] = [await figure("Lowest"), await figure("Highest")];
  await page.getByLabel("Format").selectOption("r16");
  assert.deepEqual([width, height], [WIDTH, HEIGHT]);
  assert.ok(Buffer.from(data.buffer).equals(await download(studio, "Download")));

  const at = (column, row) => min + (data[row * WIDTH + column] / 65535) * (max - min);
  const near = (actual, expected, tolerance) =>
    assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
  const rises = Array.from(
    data,
    (_, cell) => at(cell % WIDTH, Math.floor(cell / WIDTH)) - original(cell % WIDTH, Math.floor(cell / WIDTH)),
  );
  const west = rises.map((rise, cell) => (cell % WIDTH < 120 && cell / WIDTH > 80 ? rise : 0));
  const summit = west.indexOf(Math.max(...west));
  assert.deepEqual([summit % WIDTH, Math.floor(summit / WIDTH), west[summit] > 0.8], [95, 130, true]);
  for (let column = 168; column <= 198; column++) near(at(column, 141), original(170, 140), 0.15);
  for (let column = 53; column <= 187; column++) {
    near(at(column, 41), original(50, 40) + ((original(190, 40) - original(50, 40)) * (column - 50)) / 140, 0.3);
  }
  for (let column = 0; column < WIDTH; column++) near(at(column, 85), original(column, 85), 0.001);
  await page.close();
});

test("the picture agrees with the pointer: north is up, and the ring and the hill are drawn under it", async () => {
  const studio = await browser.open({ deviceScaleFactor: 2, viewport: { width: 1100, height: 500 }, drawing: "asked" });
  const { page } = studio;
  await studio.start("Flat", 129);
  await studio.press("Detail");
  await page.keyboard.press("t");
  const middle = await studio.locate(2000, 2000);
  const pointer = await studio.locate(3000, 1000);
  assert.ok(pointer.x > middle.x + 50 && pointer.y < middle.y - 50);

  const colorsAround = async ({ x, y }) =>
    decode(await page.screenshot({ clip: { x: x - 2, y: y - 2, width: 4, height: 4 } }));
  const redness = ({ data, channels }) => Math.max(...data.filter((_, index) => index % channels === 0));
  await studio.read(({ view }) => {
    window.isDrawing = true;
    view.adjust({});
  });
  await studio.idle();
  const bare = redness(await colorsAround(pointer));
  await page.mouse.move(pointer.x, pointer.y);
  await studio.idle();
  assert.ok(redness(await colorsAround(pointer)) > Math.max(240, bare + 30), "the ring's center");
  await page.evaluate("window.isDrawing = false");
  assert.match(await page.locator("footer").innerText(), /East (2,99\d|3,00\d) m\s+South (99\d|1,00\d) m/);

  await studio.drag([[3000, 1000]]);
  const heights = await studio.heights();
  assert.equal(heights.indexOf(Math.max(...heights)), 32 * 129 + 96);

  await studio.drag(
    [
      [1000, 3000],
      [1500, 3000],
    ],
    { beforeRelease: () => page.keyboard.press("Escape") },
  );
  assert.deepEqual(await studio.heights(), heights);
  await page.keyboard.down("Control");
  await studio.drag([[1000, 3000]]);
  assert.ok((await studio.heights())[96 * 129 + 32] < -10);
  await page.close();
});

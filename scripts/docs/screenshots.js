// The pictures of the studio and of its view: real screenshots, at the best quality.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../shell.js";

/** The width of an example's card under New, on a dense screen. */
const CARD_PIXELS = 420;

/** Runs in the page. Closes in on a place, given as shares of the map, and turns by so many pixels of a drag. */
function approach({ view, project }, { place, zoom, turn }) {
  const [x, y] = place.map((share) => share * project.extent);
  view.adjust({ quality: "best" });
  view.moveCamera((camera) => {
    camera.zoom(0.01, [x, project.surface.probe(x, y).height, y]);
    camera.zoom(100 * zoom);
    camera.orbit(...turn);
  });
}

/** Runs in the page. Draws each shot into its own tile of a canvas, and puts that on the page. */
async function drawGallery(element, { shots, across }) {
  const { view } = element;
  const source = element.shadowRoot.querySelector("canvas.view");
  const sheet = document.createElement("canvas");
  const width = innerWidth / across;
  const height = Math.round((width * source.clientHeight) / source.clientWidth);
  Object.assign(sheet, { id: "gallery", width: innerWidth, height: (height * shots.length) / across });
  sheet.getContext("2d").imageSmoothingQuality = "high";
  for (const [index, { preset, camera, settings }] of shots.entries()) {
    view.adjust({ mode: "hillshade" });
    view.setCamera("orbit");
    element.project = element.project.constructor.fromPreset(preset);
    await element.idle();
    view.setCamera(camera);
    view.adjust({ mode: "landscape", quality: "best", ...settings });
    await element.idle();
    await new Promise((resolve) => {
      const copy = () =>
        sheet
          .getContext("2d")
          .drawImage(source, (index % across) * width, Math.floor(index / across) * height, width, height);
      view.addEventListener("draw", () => resolve(copy()), { once: true });
      view.adjust({});
    });
  }
  Object.assign(sheet.style, { position: "absolute", top: 0, left: 0, zIndex: 9 });
  document.body.append(sheet);
}

/** Runs in the page. Gives the view without its controls, as a JPEG in base64 at each of `widths`. */
function copyView({ view, shadowRoot }, widths) {
  const source = shadowRoot.querySelector("canvas.view");
  const copy = (width) => {
    const sheet = document.createElement("canvas");
    Object.assign(sheet, { width, height: Math.round((width * source.height) / source.width) });
    const context = Object.assign(sheet.getContext("2d"), { imageSmoothingQuality: "high" });
    context.drawImage(source, 0, 0, sheet.width, sheet.height);
    return sheet.toDataURL("image/jpeg", 0.86).split(",")[1];
  };
  return new Promise((resolve) => {
    view.addEventListener("draw", () => resolve(widths.map(copy)), { once: true });
    view.adjust({});
  });
}

/** Writes an example's picture for the docs, and the small one for its card. `shot` is as `approach` takes it. */
async function writeExample(browser, folder, title, shot) {
  const studio = await browser.open({ viewport: { width: 1786, height: 720 } });
  await studio.idle();
  await studio.press("New");
  await studio.page.getByRole("dialog").getByRole("button", { name: title }).click();
  await studio.idle();
  await studio.read(approach, shot);
  await studio.idle();
  const [large, small] = await studio.read(copyView, [1280, CARD_PIXELS]);
  const name = `${title.toLowerCase().replaceAll(" ", "-")}.jpg`;
  writeFileSync(join(folder, name), large, "base64");
  writeFileSync(join(root, "www", "studio", "examples", name), small, "base64");
  await studio.page.close();
}

export const writeOpenWorld = (browser, folder) =>
  writeExample(browser, folder, "Open world", { place: [0.43, 0.57], zoom: 0.54, turn: [75, -27] });

export const writeArena = (browser, folder) =>
  writeExample(browser, folder, "Arena", { place: [0.5, 0.52], zoom: 0.62, turn: [30, 12] });

export const writeHeroMountain = (browser, folder) =>
  writeExample(browser, folder, "Hero mountain", { place: [0.5, 0.56], zoom: 0.42, turn: [-10, -58] });

export async function writeStudio(browser, folder) {
  const studio = await browser.open({ viewport: { width: 1440, height: 860 } });
  await studio.idle();
  await studio.read(approach, { place: [0.48, 0.55], zoom: 0.66, turn: [0, 0] });
  await studio.read(({ shadowRoot }) => shadowRoot.querySelector(".first-hint button")?.click());
  await studio.idle();
  await studio.page.screenshot({ path: join(folder, "studio.jpg"), quality: 90 });
  await studio.page.close();
}

export async function writeRoad(browser, folder) {
  const studio = await browser.open({ viewport: { width: 1440, height: 700 } });
  await studio.idle();
  await studio.start("Alpine", 1025);
  await studio.edit(({ project }) => {
    const road = { width: 12, maxGrade: 0.1 };
    const points = project.route({ from: { x: 4700, y: 5000 }, to: { x: 6300, y: 7600 }, ...road });
    project.addLayer({ operation: "path", parameters: { points, ...road } });
  });
  await studio.read(approach, { place: [0.62, 0.76], zoom: 0.3, turn: [430, 30] });
  await studio.idle();
  await studio.page.locator("canvas.view").screenshot({ path: join(folder, "road.jpg"), quality: 90 });
  await studio.page.close();
}

export async function writeGallery(browser, folder) {
  const studio = await browser.open({ viewport: { width: 1290, height: 760 } });
  await studio.idle();
  const shots = [
    { preset: "alpine", camera: "orbit" },
    { preset: "alpine", camera: "walk" },
    { preset: "canyon", camera: "orbit" },
    { preset: "island", camera: "walk" },
    { preset: "volcano", camera: "orbit" },
    { preset: "island", camera: "top", settings: { mode: "contours" } },
  ];
  await studio.read(drawGallery, { shots, across: 2 });
  await studio.page.locator("#gallery").screenshot({ path: join(folder, "view.jpg"), quality: 90 });
  await studio.page.close();
}

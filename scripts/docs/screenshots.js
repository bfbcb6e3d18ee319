// The pictures of the studio and of its view: real screenshots, at the best quality.

import { join } from "node:path";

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

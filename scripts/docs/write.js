// `npm run docs`: writes the reference page and every picture.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "fast-png";
import { init, operations, Project, presets, Terrain } from "terrasketch";
import { startBrowser } from "../../tests/page/studio.js";
import { requiredBy } from "../example.js";
import { root } from "../shell.js";
import { reference } from "./reference.js";
import { writeArena, writeGallery, writeHeroMountain, writeOpenWorld, writeRoad, writeStudio } from "./screenshots.js";

const GAP = 4;
const WHITE = 255;
const pictures = join(root, "docs", "pictures");

/** Hillshades of terrains of one size, in rows of `across`. Each is shaded in full and then halved. */
function writeHillshades(name, terrains, across = terrains.length) {
  const [{ width: side }] = terrains;
  const [tileWidth, tileHeight] = [side >> 1, terrains[0].height >> 1];
  const width = across * (tileWidth + GAP) - GAP;
  const height = Math.ceil(terrains.length / across) * (tileHeight + GAP) - GAP;
  const data = new Uint8Array(width * height).fill(WHITE);
  terrains.forEach((terrain, index) => {
    const light = terrain.hillshade({ altitude: 50 });
    const corner = Math.floor(index / across) * (tileHeight + GAP) * width + (index % across) * (tileWidth + GAP);
    for (let row = 0; row < tileHeight; row++) {
      for (let column = 0; column < tileWidth; column++) {
        const cell = 2 * (row * side + column);
        const mean = (light[cell] + light[cell + 1] + light[cell + side] + light[cell + side + 1]) / 4;
        data[corner + row * width + column] = WHITE * mean;
      }
    }
  });
  writeFileSync(join(pictures, `${name}.png`), encode({ width, height, data, channels: 1 }, { zlib: { level: 9 } }));
}

await init();
writeFileSync(join(root, "docs", "operations.md"), reference());
rmSync(pictures, { recursive: true, force: true });
mkdirSync(join(pictures, "operations"), { recursive: true });

for (const { name, category } of operations) {
  const before = new Terrain({ width: 321, height: 321, cellSize: 10 });
  if (category === "shape") before.noise({ amplitude: 40 });
  else if (category !== "generate") before.noise({ seed: 3, octaves: name === "jaggie" ? 3 : undefined });
  const after = before.clone();
  after.apply(name, requiredBy(name, 400, 4000));
  writeHillshades(`operations/${name}`, [before, after]);
}

const sketch = new Terrain({ width: 961, height: 721, cellSize: 10 });
for (const [x, y, height] of [
  [2700, 2500, 950],
  [6900, 2800, 1150],
  [4700, 4500, 1300],
])
  sketch.hill({ x, y, height, radius: 3200, sigma: 950 });
const eroded = sketch.clone();
eroded.rivers();
writeHillshades("sketch", [sketch, eroded]);
writeHillshades(
  "presets",
  presets.filter(({ name }) => name !== "flat").map(({ name }) => Project.fromPreset(name).build({ size: 641 })),
  3,
);

const browser = await startBrowser();
await writeStudio(browser, pictures);
await writeRoad(browser, pictures);
await writeGallery(browser, pictures);
await writeOpenWorld(browser, pictures);
await writeArena(browser, pictures);
await writeHeroMountain(browser, pictures);
await browser.close();

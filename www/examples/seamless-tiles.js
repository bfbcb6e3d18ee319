// Writes 3 × 3 PNG tiles that join without a seam, and a map that repeats: node seamless-tiles.js FOLDER

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { init, Terrain } from "terrasketch";

const SIZE = 257;
const CELL_SIZE = 4;
const folder = process.argv[2] ?? "tiles";
mkdirSync(folder, { recursive: true });
await init();

function write(name, shape) {
  const terrain = new Terrain({ width: SIZE, height: SIZE, cellSize: CELL_SIZE });
  shape(terrain);
  // One range for all, so that equal heights are equal pixels.
  const { files } = terrain.export("png16", { min: -400, max: 400 });
  writeFileSync(join(folder, name), files[0].bytes);
  terrain.dispose();
}

// Noise is endless, so each tile takes its own part, and shares its border samples with the next.
const land = { seed: 7, wavelength: 1500, amplitude: 150 };
const side = (SIZE - 1) * CELL_SIZE;
for (let row = 0; row < 3; row++) {
  for (let column = 0; column < 3; column++) {
    write(`land_x${column}_y${row}.png`, (terrain) =>
      terrain.noise({ ...land, offset: { x: column * side, y: row * side } }),
    );
  }
}

// Erosion does not continue across a border, so `seamless` mends the map afterwards.
write("repeating.png", (terrain) => {
  terrain.noise({ ...land, wavelength: 500, amplitude: 60, wrap: true });
  terrain.rivers();
  terrain.seamless();
});

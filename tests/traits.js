// Measures the traits that tell made land from surveyed land. See docs/realism.md.

import { percentile } from "./bench/measure.js";

/** In cells: the side of each square that is judged, of the blocks within it, and the border that is left out. */
const SQUARE = 64;
const BLOCK = 8;
const BORDER = 8;
/** Squares that are gentler than this, about 3°, or have more sea than that, have too little shape to judge. */
const PLAIN = 0.05;
const MOST_SEA = 0.05;

/** A reader of the rise eastward and southward, once the land is blurred over `sigma` cells. */
function gradientOf(terrain, sigma) {
  const { width, cellSize } = terrain;
  const blurred = terrain.clone();
  blurred.blur({ sigma: sigma * cellSize });
  const heights = blurred.heights.slice();
  blurred.dispose();
  return {
    east: (cell) => (heights[cell + 1] - heights[cell - 1]) / (2 * cellSize),
    south: (cell) => (heights[cell + width] - heights[cell - width]) / (2 * cellSize),
  };
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** The standard deviation, against the mean. */
function variation(values) {
  const middle = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - middle) ** 2))) / middle;
}

/** `corner` is the index of the square's first cell. */
function traitsOfSquare({ heights, width }, [sharp, soft, softer, broad], corner, sea) {
  const slopes = new Float64Array(SQUARE ** 2);
  const roughness = new Float64Array((SQUARE / BLOCK) ** 2);
  let across = 0;
  let down = 0;
  let wet = 0;
  for (let row = 0; row < SQUARE; row++) {
    for (let column = 0; column < SQUARE; column++) {
      const cell = corner + row * width + column;
      const east = sharp.east(cell);
      const south = sharp.south(cell);
      const block = Math.floor(row / BLOCK) * (SQUARE / BLOCK) + Math.floor(column / BLOCK);
      slopes[row * SQUARE + column] = Math.sqrt(east ** 2 + south ** 2);
      roughness[block] += Math.sqrt((east - soft.east(cell)) ** 2 + (south - soft.south(cell)) ** 2) / BLOCK ** 2;
      const rippleEast = east - softer.east(cell);
      const rippleSouth = south - softer.south(cell);
      across += (rippleEast * broad.south(cell) - rippleSouth * broad.east(cell)) ** 2;
      down += (rippleEast * broad.east(cell) + rippleSouth * broad.south(cell)) ** 2;
      if (heights[cell] <= sea) wet++;
    }
  }
  const slope = mean(slopes);
  if (slope < PLAIN || wet > MOST_SEA * SQUARE ** 2) return undefined;
  return {
    slope,
    fine: mean(roughness) / slope,
    comb: Math.sqrt(across / down),
    spread: variation(slopes),
    patchy: variation(roughness),
  };
}

/** Each trait's median over the squares of dry, sloping land, on cells of `cellSize` metres. */
export function traits(terrain, cellSize, sea) {
  const side = (samples) => Math.round(((samples - 1) * terrain.cellSize) / cellSize) + 1;
  const seen = terrain.resample({ width: side(terrain.width), height: side(terrain.height) });
  const gradients = [1, 2, 4, 8].map((sigma) => gradientOf(seen, sigma));
  const squares = [];
  for (let top = BORDER; top + SQUARE <= seen.height - BORDER; top += SQUARE / 2) {
    for (let left = BORDER; left + SQUARE <= seen.width - BORDER; left += SQUARE / 2) {
      squares.push(traitsOfSquare(seen, gradients, top * seen.width + left, sea));
    }
  }
  seen.dispose();
  const judged = squares.filter(Boolean);
  const median = (name) =>
    percentile(
      judged.map((square) => square[name]),
      0.5,
    );
  return Object.fromEntries(Object.keys(judged[0]).map((name) => [name, median(name)]));
}

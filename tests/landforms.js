// Scores how much a heightmap behaves like land shaped by water. See docs/realism.md.

import { Project } from "terrasketch";
import { traits } from "./traits.js";

const NEIGHBORS = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
  [0, -1],
  [1, -1],
];

/** Binary min-heap of cell indices, ordered by `key`. */
function cellQueue(key) {
  const cells = new Uint32Array(key.length);
  let size = 0;
  return {
    isEmpty: () => size === 0,
    push(cell) {
      let at = size++;
      for (; at > 0 && key[cells[(at - 1) >> 1]] > key[cell]; at = (at - 1) >> 1) cells[at] = cells[(at - 1) >> 1];
      cells[at] = cell;
    },
    pop() {
      const lowest = cells[0];
      const last = cells[--size];
      let at = 0;
      for (let child = 1; child < size; at = child, child = 2 * at + 1) {
        if (child + 1 < size && key[cells[child + 1]] < key[cells[child]]) child++;
        if (key[cells[child]] >= key[last]) break;
        cells[at] = cells[child];
      }
      cells[at] = last;
      return lowest;
    },
  };
}

/** As a share of the land's relief. A shallower basin does not count. */
const LEAST_POND_DEPTH = 0.002;

/** Share of land lying in closed basins. */
function pondedShare(heights, width, height, sea) {
  const water = Float32Array.from(heights);
  const seen = new Uint8Array(heights.length);
  const queue = cellQueue(water);
  let low = Infinity;
  let high = -Infinity;
  let land = 0;
  let ponded = 0;
  heights.forEach((z, cell) => {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    if (z > sea) {
      low = Math.min(low, z);
      high = Math.max(high, z);
      land++;
    }
    if (z > sea && x > 0 && y > 0 && x < width - 1 && y < height - 1) return;
    seen[cell] = 1;
    queue.push(cell);
  });
  while (!queue.isEmpty()) {
    const cell = queue.pop();
    if (water[cell] - heights[cell] > LEAST_POND_DEPTH * (high - low)) ponded++;
    for (const [dx, dy] of NEIGHBORS) {
      const [x, y] = [(cell % width) + dx, Math.floor(cell / width) + dy];
      const next = y * width + x;
      if (x < 0 || y < 0 || x >= width || y >= height || seen[next]) continue;
      seen[next] = 1;
      water[next] = Math.max(water[next], water[cell]);
      queue.push(next);
    }
  }
  return ponded / land;
}

/** How strongly slopes face along the grid's axes and diagonals: 0 is none, 1 is all. */
function gridBias(heights, width, height, sea) {
  let fourfold = 0;
  let eightfold = 0;
  let total = 0;
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      const z = (dx, dy) => heights[(y + dy) * width + x + dx];
      if (z(0, 0) <= sea) continue;
      // Scharr weights: the estimate itself favors no direction.
      const east = 3 * (z(1, -1) + z(1, 1) - z(-1, -1) - z(-1, 1)) + 10 * (z(1, 0) - z(-1, 0));
      const south = 3 * (z(-1, 1) + z(1, 1) - z(-1, -1) - z(1, -1)) + 10 * (z(0, 1) - z(0, -1));
      const slope = Math.hypot(east, south);
      const aspect = Math.atan2(south, east);
      fourfold += slope * Math.cos(4 * aspect);
      eightfold += slope * Math.cos(8 * aspect);
      total += slope;
    }
  }
  return Math.max(Math.abs(fourfold), Math.abs(eightfold)) / total;
}

/** In degrees. Gentler land has room to walk and build. */
const GENTLE = 10;

/** The share of the land that is gentle, and the share of that in its largest connected piece. */
function gentleShares(terrain, sea) {
  const { width } = terrain;
  const slopes = terrain.slope();
  const isLeft = Uint8Array.from(slopes, (slope, cell) => slope < GENTLE && terrain.heights[cell] > sea);
  const land = terrain.heights.filter((height) => height > sea).length;
  const pieces = [];
  for (let first = 0; first < isLeft.length; first++) {
    if (!isLeft[first]) continue;
    const piece = [first];
    isLeft[first] = 0;
    for (const cell of piece) {
      for (const [east, south] of NEIGHBORS) {
        const next = cell + south * width + east;
        const column = (cell % width) + east;
        if (column < 0 || column >= width || !isLeft[next]) continue;
        isLeft[next] = 0;
        piece.push(next);
      }
    }
    pieces.push(piece.length);
  }
  const gentle = pieces.reduce((sum, size) => sum + size, 0);
  return { gentle: gentle / land, connected: pieces.reduce((most, size) => Math.max(most, size), 0) / gentle };
}

/** The mean of each score that `measure(terrain, sea)` gives, over a preset's first seeds. */
function meanScores(name, seeds, options, measure) {
  const means = {};
  for (let seed = 1; seed <= seeds; seed++) {
    const project = Project.fromPreset(name, { seed, ...options });
    const terrain = project.build();
    for (const [score, value] of Object.entries(measure(terrain, project.seaLevel))) {
      means[score] = (means[score] ?? 0) + value / seeds;
    }
    terrain.dispose();
    project.dispose();
  }
  return means;
}

/** With its traits on cells of 20 m. */
export function scoresFromAfar(terrain, sea) {
  return {
    ...traits(terrain, 20, sea),
    ...gentleShares(terrain, sea),
    ponded: pondedShare(terrain.heights, terrain.width, terrain.height, sea),
    gridBias: gridBias(terrain.heights, terrain.width, terrain.height, sea),
  };
}

/** Of the whole map at 1025², with its traits on cells of 20 m. */
export function farScores(name, seeds) {
  return meanScores(name, seeds, {}, scoresFromAfar);
}

/** Of a map with cells of 2 m. */
export function nearScores(name, seeds) {
  return meanScores(name, seeds, { extent: 2048 }, (terrain, sea) => traits(terrain, 2, sea));
}

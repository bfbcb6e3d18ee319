// Scores how much a heightmap behaves like land shaped by water. See docs/erosion.md.

import { Project } from "terrasketch";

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

/** Kurtosis of curvature: 3 for noise, higher where smooth faces meet in crests and channels. */
function crispness(heights, width, height, sea) {
  let second = 0;
  let fourth = 0;
  let count = 0;
  for (let y = 2; y < height - 2; y++) {
    for (let x = 2; x < width - 2; x++) {
      const cell = y * width + x;
      if (heights[cell] <= sea) continue;
      const curvature =
        heights[cell - 1] + heights[cell + 1] + heights[cell - width] + heights[cell + width] - 4 * heights[cell];
      second += curvature ** 2;
      fourth += curvature ** 4;
      count++;
    }
  }
  return (fourth * count) / second ** 2;
}

function landforms(heights, width, height, sea = -Infinity) {
  if (heights.length !== width * height) throw new Error(`expected ${width * height} heights, found ${heights.length}`);
  return {
    ponded: pondedShare(heights, width, height, sea),
    gridBias: gridBias(heights, width, height, sea),
    crispness: crispness(heights, width, height, sea),
  };
}

/** A preset's scores at 1025², averaged over the first seeds. */
export function presetScores(name, seeds) {
  const means = { ponded: 0, gridBias: 0, crispness: 0 };
  for (let seed = 1; seed <= seeds; seed++) {
    const project = Project.fromPreset(name, { seed });
    const terrain = project.build();
    const scores = landforms(terrain.heights, terrain.width, terrain.height, project.seaLevel);
    for (const score of Object.keys(means)) means[score] += scores[score] / seeds;
    terrain.dispose();
    project.dispose();
  }
  return means;
}

// Checks the rules of water against a project's exported files, with none of the engine's arithmetic.

import { featuresOf } from "./helpers.js";

/** In cells: how far a river's bed reaches to each side at least, and how far beyond that its bank may lie. */
const LEAST_HALF_WIDTH = 0.75;
const BANK_CELLS = 2;

/** The heights, the water's levels and the features of an export at some size. */
export function exportedWater(project, size) {
  const { files, settings } = project.export("r32", { size });
  const features = featuresOf(project, { size });
  const { width, height, cellSize } = settings;
  const heights = new Float32Array(files[0].bytes.slice().buffer);
  const built = project.build({ size });
  const levels = built.channel("waterLevel").slice();
  built.dispose();
  const groundAt = (x, y) => {
    const [column, across] = split(x / cellSize, width);
    const [row, down] = split(y / cellSize, height);
    const line = (start) => heights[start] * (1 - across) + heights[start + 1] * across;
    return line(row * width + column) * (1 - down) + line((row + 1) * width + column) * down;
  };
  const samplesAround = (x, y) => {
    const first = split(y / cellSize, height)[0] * width + split(x / cellSize, width)[0];
    return [first, first + 1, first + width, first + width + 1];
  };
  const [east, south] = [(width - 1) * cellSize, (height - 1) * cellSize];
  return {
    ...features,
    width,
    height,
    cellSize,
    east,
    south,
    heights,
    levels,
    groundAt,
    samplesAround,
    slack: 1e-6 * east,
  };
}

function split(cells, samples) {
  const first = Math.min(Math.max(Math.floor(cells), 0), samples - 2);
  return [first, Math.min(Math.max(cells - first, 0), 1)];
}

export const between = (from, to, share) => from.map((part, axis) => part + (to[axis] - part) * share);
export const apart = (from, to) => Math.hypot(to[0] - from[0], to[2] - from[2]);
export const lengthOf = (points) => points.slice(1).reduce((sum, point, index) => sum + apart(points[index], point), 0);
const placeName = ([x, , y]) => `${x.toFixed(0)}, ${y.toFixed(0)}`;

/** The point of a line that is nearest to `point`, how far that is, and the index of the point before it. */
export function nearestOn(points, point) {
  let best = { away: Infinity };
  for (let index = 0; index + 1 < points.length; index++) {
    const [from, to] = [points[index], points[index + 1]];
    const [east, south] = [to[0] - from[0], to[2] - from[2]];
    const along = ((point[0] - from[0]) * east + (point[2] - from[2]) * south) / (east ** 2 + south ** 2 || 1);
    const share = Math.min(Math.max(along, 0), 1);
    const away = Math.hypot(from[0] + share * east - point[0], from[2] + share * south - point[2]);
    if (away < best.away) best = { away, index, point: between(from, to, share) };
  }
  return best;
}

export function isInside(outline, [x, , y]) {
  let crossings = 0;
  for (const [index, from] of outline.entries()) {
    const to = outline[(index + 1) % outline.length];
    if (from[2] > y !== to[2] > y && x < from[0] + ((y - from[2]) / (to[2] - from[2])) * (to[0] - from[0])) crossings++;
  }
  return crossings % 2 === 1;
}

const isAtBorder = ({ east, south }, [x, , y], reach) => Math.min(x, y, east - x, south - y) < reach;

const touches = ({ outline }, point, reach) =>
  isInside(outline, point) || nearestOn([...outline, outline[0]], point).away <= reach;

/** What a river ends in: "sea", "border", a lake, or another river. */
export function mouthOf(map, river) {
  const end = river.points.at(-1);
  const [x, level, y] = end;
  const isLevelWith = (other) => Math.abs(other - level) <= 0.25 * river.depths.at(-1) + map.slack;
  if (level <= map.seaLevel + map.slack && map.groundAt(x, y) < map.seaLevel) return "sea";
  if (isAtBorder(map, end, 0.01 * map.cellSize)) return "border";
  const lake = map.lakes.find((lake) => isLevelWith(lake.level) && touches(lake, end, map.cellSize));
  const isJoined = (other) => {
    const { away, index, point } = nearestOn(other.points, end);
    const runsOn = apart(other.points.at(-1), end) > 0 || map.rivers.indexOf(other) < map.rivers.indexOf(river);
    return other !== river && away <= other.widths[index] / 2 && point[1] <= level + other.depths[index] && runsOn;
  };
  return lake ?? map.rivers.find(isJoined);
}

function* surfaceFaults(map, { name, points }) {
  for (let index = 1; index < points.length; index++) {
    const [from, to] = [points[index - 1], points[index]];
    if (to[1] > from[1]) yield `${name} rises by ${to[1] - from[1]} m at ${placeName(to)}`;
    const steps = Math.ceil((2 * apart(from, to)) / map.cellSize) || 1;
    for (let step = 0; step <= steps; step++) {
      const point = between(from, to, step / steps);
      const cover = map.groundAt(point[0], point[2]) - point[1];
      if (cover > map.slack) yield `${name} lies ${cover} m beneath the ground at ${placeName(point)}`;
    }
  }
}

function* endFaults(map, river) {
  const passed = new Set();
  let water = river;
  for (; water?.points && !passed.has(water); water = mouthOf(map, water)) passed.add(water);
  if (water?.points) yield `${river.name} runs in a circle`;
  if (!water && passed.size === 1) yield `${river.name} ends on dry land at ${placeName(river.points.at(-1))}`;
}

/** The lowest that a river's surface gets within some metres of one of its points. A grid cannot tell those apart. */
function levelWithin(points, first, metres) {
  let left = metres;
  for (let index = first; index + 1 < points.length; index++) {
    const length = apart(points[index], points[index + 1]);
    if (length >= left) return between(points[index], points[index + 1], left / length)[1];
    left -= length;
  }
  return points.at(-1)[1];
}

/** Going out from the middle of a river, one meets a bank or other water. */
function* bankFaults(map, { name, points, widths, depths }) {
  const { cellSize } = map;
  for (let index = 1; index + 1 < points.length; index++) {
    const [before, own, after] = points.slice(index - 1, index + 2);
    const heading = [after[0] - before[0], after[2] - before[2]].map((part) => part / apart(before, after));
    const edge = Math.max(widths[index] / 2, LEAST_HALF_WIDTH * cellSize);
    const level = levelWithin(points, index, BANK_CELLS * cellSize);
    for (const side of [-1, 1]) {
      const places = [0, 0.5, 1, 1.5, 2].map((cells) => {
        const out = side * (edge + cells * cellSize);
        return [own[0] - out * heading[1], own[1], own[2] + out * heading[0]];
      });
      const samples = places.flatMap(([x, , y]) => map.samplesAround(x, y));
      const meetsWater = samples.slice(-8).some((sample) => !Number.isNaN(map.levels[sample]));
      const lack = level - Math.max(...samples.map((sample) => map.heights[sample]));
      if (lack > 0.25 * depths[index] && !meetsWater && !isAtBorder(map, places.at(-1), 0)) {
        yield `${name} stands ${lack} m above its bank at ${placeName(own)}`;
      }
    }
  }
}

function* lakeFaults(map, lake) {
  const { name, level, outline } = lake;
  if (outline.some((point) => point[1] !== level)) yield `${name} is not level`;
  const leaves = ({ points }) =>
    points[0][1] === level && points.at(-1)[1] < level && touches(lake, points[0], map.cellSize);
  const outlets = map.rivers.filter(leaves);
  if (outlets.length > 1) yield `${name} spills at ${outlets.map(({ points }) => placeName(points[0])).join(" and ")}`;
  for (const point of outline) {
    const [x, , y] = point;
    const isOnRiver = ({ points, widths }) => {
      const { away, index } = nearestOn(points, point);
      return away < widths[index] + BANK_CELLS * map.cellSize;
    };
    const lack = level - Math.max(...map.samplesAround(x, y).map((sample) => map.heights[sample]));
    const isLow = lack > map.slack && !isAtBorder(map, point, map.cellSize);
    if (isLow && !map.rivers.some(isOnRiver)) yield `${name} stands ${lack} m above its shore at ${placeName(point)}`;
  }
}

/** No wet sample has a dry neighbor that lies lower than its water. */
function* sampleFaults({ width, height, cellSize, heights, levels, slack }) {
  for (let sample = 0; sample < levels.length; sample++) {
    if (Number.isNaN(levels[sample])) continue;
    const [column, row] = [sample % width, Math.floor(sample / width)];
    const place = placeName([column * cellSize, 0, row * cellSize]);
    if (levels[sample] < heights[sample] - slack) yield `the water at ${place} lies beneath the ground`;
    for (let y = Math.max(row - 1, 0); y <= Math.min(row + 1, height - 1); y++) {
      for (let x = Math.max(column - 1, 0); x <= Math.min(column + 1, width - 1); x++) {
        const lack = levels[sample] - heights[y * width + x];
        if (Number.isNaN(levels[y * width + x]) && lack > slack)
          yield `the water at ${place} stands ${lack} m above dry ground`;
      }
    }
  }
}

/** Each way in which an `exportedWater` breaks a rule, in words. */
export function waterFaults(map) {
  const ofRiver = (river) => [...surfaceFaults(map, river), ...endFaults(map, river), ...bankFaults(map, river)];
  return [
    ...map.rivers.flatMap(ofRiver),
    ...map.lakes.flatMap((lake) => [...lakeFaults(map, lake)]),
    ...sampleFaults(map),
  ];
}

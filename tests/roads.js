// Checks the rules of roads and pads against a project's exported files, with none of the engine's arithmetic.

import { apart, between, exportedWater, nearestOn } from "./water.js";

const GRADE_TOLERANCE = 1.05;
/** In metres. */
const LEVEL_TOLERANCE = 0.06;

export const spanAt = ({ spans }, index) => spans.find(({ from, to }) => index >= from && index < to)?.kind;

/** Places along a road, half a cell apart. Each has the height that a car would be at, and its span's kind. */
export function drive(map, road) {
  const stops = [];
  let ahead = 0;
  for (const [index, to] of road.points.slice(1).entries()) {
    const from = road.points[index];
    const span = spanAt(road, index);
    for (; ahead < apart(from, to); ahead += map.cellSize / 2) {
      const [x, deck, y] = between(from, to, ahead / apart(from, to));
      stops.push({ x, y, span, height: span ? deck : map.groundAt(x, y) });
    }
    ahead -= apart(from, to);
  }
  return stops;
}

function waterAt({ levels, width, cellSize, seaLevel }, { x, y }) {
  const level = levels[Math.round(y / cellSize) * width + Math.round(x / cellSize)];
  return Number.isNaN(level) ? seaLevel : level;
}

function* roadFaults(map, road, maxGrade) {
  const stops = drive(map, road);
  for (const [index, stop] of stops.entries()) {
    const { name } = road;
    const grade = Math.abs(stop.height - (stops[index - 2] ?? stop).height) / map.cellSize;
    if (grade > GRADE_TOLERANCE * maxGrade) yield { name, kind: "steep", amount: grade, ...stop };
    const depth = waterAt(map, stop) - stop.height;
    if (depth > LEVEL_TOLERANCE && stop.span !== "tunnel") yield { name, kind: "under water", amount: depth, ...stop };
  }
}

/** Places all over a pad, right out to its edges. */
export function placesOn({ position: [x, , y], width, length, rotation, isRound }) {
  const [sine, cosine] = [Math.sin, Math.cos].map((part) => part((-rotation * Math.PI) / 180));
  const shares = [-1, -0.7, -0.3, 0, 0.3, 0.7, 1];
  const place = (across, down) => {
    const drawnIn = isRound ? Math.max(1, Math.hypot(across, down)) : 1;
    const [east, south] = [(across * width) / 2 / drawnIn, (down * length) / 2 / drawnIn];
    return { x: x + east * cosine - south * sine, y: y + east * sine + south * cosine };
  };
  return shares.flatMap((across) => shares.map((down) => place(across, down)));
}

function* padFaults(map, pad) {
  const { name, position } = pad;
  for (const place of placesOn(pad).filter(({ x, y }) => x >= 0 && y >= 0 && x <= map.east && y <= map.south)) {
    const height = map.groundAt(place.x, place.y);
    const off = Math.abs(height - position[1]);
    if (off > LEVEL_TOLERANCE) yield { name, kind: "off level", amount: off, ...place };
    const depth = waterAt(map, place) - height;
    if (depth > LEVEL_TOLERANCE) yield { name, kind: "under water", amount: depth, ...place };
  }
}

/** Each is put down to the nearest road or pad. */
function* damFaults(map) {
  const walk = ({ points }) =>
    points.slice(1).flatMap((to, index) => {
      const count = Math.ceil((2 * apart(points[index], to)) / map.cellSize);
      return Array.from({ length: count }, (_, step) => between(points[index], to, step / count));
    });
  for (const point of map.rivers.flatMap(walk)) {
    const [x, level, y] = point;
    const amount = map.groundAt(x, y) - level;
    if (amount <= LEVEL_TOLERANCE) continue;
    const works = [
      ...map.roads.map(({ name, points }) => ({ name, away: nearestOn(points, point).away })),
      ...map.pads.map(({ name, position, width }) => ({ name, away: apart(position, point) - width / 2 })),
    ];
    yield { name: works.toSorted((a, b) => a.away - b.away)[0].name, kind: "dams", amount, x, y };
  }
}

/** Each place where an `exportedWater` breaks a rule. `grades` has each road's by its name. */
export function worksFaults(map, grades) {
  return [
    ...map.roads.flatMap((road) => [...roadFaults(map, road, grades[road.name])]),
    ...map.pads.flatMap((pad) => [...padFaults(map, pad)]),
    ...damFaults(map),
  ];
}

/** The faults of a project that it has said nothing of, in words. A warning names the worst place of each kind. */
export function unwarnedFaults(project) {
  const map = exportedWater(project);
  project.refreshNow();
  const { layers, warnings } = project;
  const grades = Object.fromEntries(layers.map(({ name, parameters }) => [name, parameters?.maxGrade ?? 0.15]));
  const faults = worksFaults(map, grades);
  const isToldOf = ({ name, kind }) =>
    warnings.some(({ layer, message, place }) => {
      const isNear = (fault) =>
        fault.kind === kind && Math.hypot(fault.x - place.x, fault.y - place.y) < 4 * map.cellSize;
      const isOwn = kind === "dams" || layers.find(({ id }) => id === layer)?.name === name;
      return (
        isOwn && (message.includes(kind) ? faults.some(isNear) : kind === "steep" && /grade has risen/.test(message))
      );
    });
  return faults
    .filter((fault) => !isToldOf(fault))
    .map(
      ({ name, kind, amount, x, y, span = "ground" }) =>
        `${name}, ${span}: ${kind} by ${amount.toFixed(3)} at ${x.toFixed(0)}, ${y.toFixed(0)}`,
    );
}

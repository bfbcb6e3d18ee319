// Finds a walker somewhere to stand: dry, level and open, with much to see and the sun not in the eyes.

import { vec3 } from "gl-matrix";
import { clamp, sidesOf } from "../core/frame.js";
import type { Surface, Vector } from "../library/index.js";
import { along, type Camera, EYE_HEIGHT } from "./camera.js";
import type { Land } from "./land.js";

const SPOTS_ACROSS = 25;
const DIRECTIONS = 10;
/** The best outlooks, which are then checked for trees and water. */
const FINALISTS = 60;
/** Radians. Land that fills more of the view than this is no better. */
const GRANDEST = 0.3;

/** Searches the ground that the camera has in view. */
export function findViewpoint(
  surface: Surface,
  land: Land,
  camera: Camera,
  sun: Vector,
): [place: Vector, sight: Vector] {
  const { width, height, cellSize } = surface.frame;
  const { heights } = surface;
  const [east, south] = sidesOf(surface.frame);
  const extent = Math.max(east, south);
  const reach = camera.mode === "globe" ? Infinity : 2 * camera.span;
  const spread = (index: number, middle: number, side: number) => {
    const center = clamp(middle, 0, side);
    const [from, to] = [Math.max(0, center - reach), Math.min(side, center + reach)];
    return from + ((to - from) * (index + 1)) / (SPOTS_ACROSS + 1);
  };

  /** How much of the view distant land fills, and the skyline's rise. */
  const look = ([x, y, z]: Vector, way: Vector) => {
    let rise = -0.2;
    let filled = 0;
    for (let away = 2 * cellSize; away < extent; away *= 1.5) {
      const [column, row] = [Math.round((x + way[0] * away) / cellSize), Math.round((z + way[2] * away) / cellSize)];
      if (column < 0 || row < 0 || column >= width || row >= height) break;
      const there = (Math.max(land.findings.seaLevel, heights[row * width + column] ?? y) - y - EYE_HEIGHT) / away;
      if (there > rise && away > 0.04 * extent) filled += there - rise;
      rise = Math.max(rise, there);
    }
    return { rise, filled };
  };

  const outlooks = Array.from({ length: SPOTS_ACROSS ** 2 }, (_, index) => {
    const x = spread(index % SPOTS_ACROSS, camera.target[0], east);
    const z = spread(Math.floor(index / SPOTS_ACROSS), camera.target[2], south);
    const { height, slope } = surface.probe(x, z);
    const place: Vector = [x, height, z];
    const footing =
      slope / 10 + Math.hypot(x - east / 2, z - south / 2) / extent + (camera.floorAt(x, z) > height ? 9 : 0);
    const ways = Array.from({ length: DIRECTIONS }, (_, turn) => {
      const angle = (2 * Math.PI * turn) / DIRECTIONS;
      const level: Vector = [Math.sin(angle), 0, -Math.cos(angle)];
      const { rise, filled } = look(place, level);
      const glare = Math.max(0, vec3.dot(level, sun)) + 0.3 * Math.abs(vec3.dot(level, sun));
      const cost = footing + 1.5 * glare - 18 * Math.min(GRANDEST, filled) + 9 * Math.max(0, rise - 1.5 * GRANDEST);
      return { place, way: along(level, [0, 1, 0], rise), cost };
    });
    return cheapest(ways);
  });
  const finalists = outlooks.sort((a, b) => a.cost - b.cost).slice(0, FINALISTS);
  for (const outlook of finalists)
    for (const metres of [0, 20, 50, 110])
      outlook.cost += 1.5 * land.obstructionAt(along(outlook.place, outlook.way, metres));
  const { place, way } = cheapest(finalists);
  return [place, along(place, way, 1)];
}

function cheapest<Choice extends { cost: number }>(choices: Choice[]): Choice {
  return choices.reduce((best, choice) => (choice.cost < best.cost ? choice : best));
}

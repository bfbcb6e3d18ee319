// Finds a walker somewhere to stand: dry, level and open, with much to see and the sun not in the eyes.

import { vec3 } from "gl-matrix";
import { clamp, sidesOf } from "../core/frame.js";
import type { Surface, Vector } from "../library/index.js";
import { along } from "./box.js";
import { type Camera, EYE_HEIGHT } from "./camera.js";
import type { TerrainModel } from "./terrain-model.js";

const SPOTS_ACROSS = 25;
const DIRECTIONS = 10;
/** The best outlooks, which are then checked for trees and water. */
const FINALISTS = 60;
/** Radians. Land that fills more of the view than this is no better. */
const GRANDEST = 0.3;
/** What counts against a viewpoint, or for it. Standing a whole extent from the center costs 1. */
const COSTS = { flooded: 9, glare: 1.5, sunInLine: 0.3, distantLand: -18, looming: 9, obstruction: 1.5 };
const DEGREES_A_COST = 10;
/** A skyline higher than this looms. */
const HIGHEST_SKYLINE = 1.5 * GRANDEST;
const LOWEST_SKYLINE = -0.2;
/** Land is distant from this share of the extent on. */
const DISTANT = 0.04;
/** Each look at the ground is this many times as far as the last. */
const STRIDE_GROWTH = 1.5;
const OBSTRUCTION_METRES = [0, 20, 50, 110];

/** Searches the ground that the camera has in view. */
export function findViewpoint(
  surface: Surface,
  model: TerrainModel,
  camera: Camera,
  sun: Vector,
): [position: Vector, sight: Vector] {
  const { width, height, cellSize } = surface.frame;
  const { heights } = surface;
  const [east, south] = sidesOf(surface.frame);
  const extent = Math.max(east, south);
  const reach = camera.mode === "globe" ? Infinity : 2 * camera.span;
  const spread = (index: number, middle: number, side: number) => {
    const center = clamp(middle, 0, side);
    const from = Math.max(0, center - reach);
    const to = Math.min(side, center + reach);
    return from + ((to - from) * (index + 1)) / (SPOTS_ACROSS + 1);
  };

  /** How much of the view distant land fills, and the skyline's rise. */
  const look = ([x, y, z]: Vector, way: Vector) => {
    let rise = LOWEST_SKYLINE;
    let filled = 0;
    for (let away = 2 * cellSize; away < extent; away *= STRIDE_GROWTH) {
      const column = Math.round((x + way[0] * away) / cellSize);
      const row = Math.round((z + way[2] * away) / cellSize);
      if (column < 0 || row < 0 || column >= width || row >= height) break;
      const there = (Math.max(model.findings.seaLevel, heights[row * width + column] ?? y) - y - EYE_HEIGHT) / away;
      if (there > rise && away > DISTANT * extent) filled += there - rise;
      rise = Math.max(rise, there);
    }
    return { rise, filled };
  };

  const outlooks = Array.from({ length: SPOTS_ACROSS ** 2 }, (_, index) => {
    const x = spread(index % SPOTS_ACROSS, camera.target[0], east);
    const z = spread(Math.floor(index / SPOTS_ACROSS), camera.target[2], south);
    const { height, slope } = surface.probe(x, z);
    const position: Vector = [x, height, z];
    const footing =
      slope / DEGREES_A_COST +
      Math.hypot(x - east / 2, z - south / 2) / extent +
      (camera.floorAt(x, z) > height ? COSTS.flooded : 0);
    const ways = Array.from({ length: DIRECTIONS }, (_, turn) => {
      const angle = (2 * Math.PI * turn) / DIRECTIONS;
      const level: Vector = [Math.sin(angle), 0, -Math.cos(angle)];
      const { rise, filled } = look(position, level);
      const glare = Math.max(0, vec3.dot(level, sun)) + COSTS.sunInLine * Math.abs(vec3.dot(level, sun));
      const cost =
        footing +
        COSTS.glare * glare +
        COSTS.distantLand * Math.min(GRANDEST, filled) +
        COSTS.looming * Math.max(0, rise - HIGHEST_SKYLINE);
      return { position, way: along(level, [0, 1, 0], rise), cost };
    });
    return cheapest(ways);
  });
  const finalists = outlooks.sort((a, b) => a.cost - b.cost).slice(0, FINALISTS);
  for (const outlook of finalists)
    for (const metres of OBSTRUCTION_METRES)
      outlook.cost += COSTS.obstruction * model.obstructionAt(along(outlook.position, outlook.way, metres));
  const { position, way } = cheapest(finalists);
  return [position, along(position, way, 1)];
}

function cheapest<Choice extends { cost: number }>(choices: Choice[]): Choice {
  return choices.reduce((best, choice) => (choice.cost < best.cost ? choice : best));
}

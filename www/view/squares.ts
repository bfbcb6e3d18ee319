// The squares of the map, near the camera, on which fine shadows are worked out.

import { extentOf } from "../core/frame.js";
import { along } from "./box.js";
import type { Scene } from "./scene.js";

/** Its corner's metres east and south, and its side. */
type Square = [x: number, y: number, side: number];

const OBJECT_SHADOWS = {
  walkerMetres: 500,
  /** How far ahead of a walker its center lies, as a share of its side. */
  walkerLead: 0.3,
  leastMetres: 400,
  cameraSpans: 7,
  mostExtents: 1.1,
};
/** It moves by a `steps`th of its side at a time, as each move has it worked out again. */
const NEAR_LIGHT = { walkerCells: 2048, leastCells: 512, cameraSpans: 6, steps: 8 };

/** On whole texels, so that shadows do not crawl. */
export function objectShadowSquare({ model, camera }: Scene, texels: number): Square {
  const { walkerMetres, walkerLead, leastMetres, cameraSpans, mostExtents } = OBJECT_SHADOWS;
  const isWalking = camera.mode === "walk";
  const inView = Math.min(cameraSpans * camera.span, mostExtents * extentOf(model.frame));
  const wanted = isWalking ? walkerMetres : Math.max(leastMetres, inView);
  const side = 2 ** (Math.ceil(2 * Math.log2(wanted)) / 2);
  const [x, , z] = isWalking ? along(camera.eye, camera.axes[2], -walkerLead * side) : camera.target;
  return around(x, z, side, texels);
}

/** That of a large map's small shapes, whose cells are of that size. */
export function nearLightSquare({ camera }: Scene, cellSize: number): Square {
  const { walkerCells, leastCells, cameraSpans, steps } = NEAR_LIGHT;
  const cells = camera.mode === "walk" ? walkerCells : Math.max(leastCells, (cameraSpans * camera.span) / cellSize);
  const [x, , z] = camera.target;
  return around(x, z, cellSize * 2 ** Math.ceil(Math.log2(cells)), steps);
}

function around(x: number, y: number, side: number, steps: number): Square {
  const corner = (metres: number) => (Math.round((metres / side - 0.5) * steps) * side) / steps;
  return [corner(x), corner(y), side];
}

// Chooses the square patches that make up the ground, each as fine as its distance calls for.

import { sizeOf } from "../core/frame.js";
import type { Frame, Region } from "../library/index.js";
import { type Box, distanceTo, sightTest } from "./box.js";
import type { Viewer } from "./camera.js";
import { PATCH_QUADS } from "./shaders/patch.js";
import type { TerrainModel } from "./terrain-model.js";

/** Any shorter, and a patch could start to morph where it meets a finer one, which would crack. */
const LEAST_RANGE = 6.2 * PATCH_QUADS;
const MOST_QUADS_ROUND_GLOBE = 700;
/** A walker is near enough to see that a cell is not two flat triangles. */
const WALKER_QUAD_CELLS = 0.25;

export interface Patches {
  /** Four numbers for each, as shaders/patch.ts takes them. Nearer ones come first. */
  ground: number[];
  /** Coarse ones that are out of sight, if those were asked for. */
  unseen: number[];
  walls: number[];
  uniforms: { focus: number[]; range: number };
}

/** What a large map's closeups say of the ground. */
interface Detail {
  cellSize: number;
  /** A range that holds every height in a region, if one is known. */
  rangeIn(region: Region): readonly [number, number] | undefined;
}

/**
 * A quad is drawn from `quadSize` to twice that across, as a share of the focal length. With `keepsUnseen` the rest of
 * the map is listed too, as it casts shadows into sight.
 */
export function choosePatches(
  { width, height, cellSize }: Frame,
  [low, high]: readonly [number, number],
  camera: Viewer,
  quadSize: number,
  detail?: Detail,
  keepsUnseen = false,
): Patches {
  const { eye, mode } = camera;
  const range = Math.max(LEAST_RANGE, 1 / quadSize);
  const isGlobe = mode === "globe";
  const samples = Math.max(width, height) - 1;
  const east = eye[0] / cellSize;
  const south = eye[2] / cellSize;
  // Distances ignore the ground's own height, so that neighbors agree on them. That can only make patches finer.
  const clearance = isGlobe
    ? range * samples * Math.max(1 / MOST_QUADS_ROUND_GLOBE, (quadSize * Math.hypot(...eye)) / (4 * camera.globe[0]))
    : Math.max(0, eye[1] - high) / cellSize;
  const isSeen = isGlobe ? () => true : sightTest(camera.viewProjection, eye);
  const finest = (mode === "walk" ? WALKER_QUAD_CELLS : 1) * (detail ? detail.cellSize / cellSize : 1);
  const ground: { away: number; placement: number[] }[] = [];
  const unseen: number[] = [];
  const walls: number[] = [];

  const visit = (column: number, row: number, step: number): void => {
    if (column >= width - 1 || row >= height - 1) return;
    const side = step * PATCH_QUADS;
    const right = Math.min(column + side, width - 1);
    const bottom = Math.min(row + side, height - 1);
    const borders = [row === 0, bottom === height - 1, column === 0, right === width - 1];
    const square = { x: column * cellSize, y: row * cellSize, width: side * cellSize, height: side * cellSize };
    // A patch on the border has a wall, down to the floor.
    const [lowest, highest] = (!borders.includes(true) && detail?.rangeIn(square)) || [low, high];
    const box: Box = {
      low: [square.x, lowest, square.y],
      high: [right * cellSize, highest, bottom * cellSize],
    };
    const isInSight = isSeen(box);
    if (!isInSight && !keepsUnseen) return;
    const along = isGlobe ? 0 : distanceTo(box, [eye[0], lowest, eye[2]]) / cellSize;
    const away = Math.hypot(along, clearance);
    if (step > finest && away < ((isInSight ? range : LEAST_RANGE) * step) / 2) {
      for (const quarter of [0, 1, 2, 3])
        visit(column + ((quarter & 1) * side) / 2, row + ((quarter >> 1) * side) / 2, step / 2);
      return;
    }
    if (!isInSight) return void unseen.push(column, row, step, 0);
    ground.push({ away, placement: [column, row, step, 0] });
    const faces = [south < 0, south > height - 1, east < 0, east > width - 1];
    borders.forEach((isBorder, wall) => {
      if (isBorder && (isGlobe || faces[wall])) walls.push(column, row, step, wall);
    });
  };
  visit(0, 0, 2 ** Math.max(0, Math.ceil(Math.log2(samples / PATCH_QUADS))));

  return {
    ground: ground.sort((a, b) => a.away - b.away).flatMap(({ placement }) => placement),
    unseen,
    walls,
    uniforms: { focus: [east, south, clearance, isGlobe ? 0 : 1], range },
  };
}

/** A level square over the sea and over each lake, as shaders/water.ts takes them. */
export function waterSheets({ frame, findings }: Pick<TerrainModel, "frame" | "findings">, hasSea: boolean): number[] {
  const block = findings.blocks.size / frame.cellSize;
  const sea = hasSea ? [0, 0, sizeOf(frame) - 1, findings.seaLevel] : [];
  const lakes = findings.lakes.flatMap(({ area: { column, row, width, height }, level }) => [
    column * block,
    row * block,
    Math.max(width, height) * block,
    level,
  ]);
  return [...sea, ...lakes];
}

/** Two triangles for each quad of a patch, or of a square with so many `quads` each way, anticlockwise from above. */
export function patchIndices(quads = PATCH_QUADS): number[] {
  return Array.from({ length: quads ** 2 }, (_, quad) => {
    const corner = quad + Math.floor(quad / quads);
    const below = corner + quads + 1;
    return [corner, below, below + 1, corner, below + 1, corner + 1];
  }).flat();
}

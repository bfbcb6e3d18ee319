// Chooses which of a set's objects to draw, and with how many quads each.

import type { Batch } from "./batches.js";
import { distanceTo } from "./box.js";
import { rgb } from "./materials.js";
import type { ObjectSet } from "./object-set.js";
import { isInSight, type Sight } from "./object-tiles.js";
import { qualities } from "./quality.js";
import type { Scene } from "./scene.js";
import { BATCH, VANISHED } from "./shaders/objects.js";
import { ONE_CLUMP_PIXELS } from "./shaders/trees.js";

/** A tree's clumps go by this power of its size, rounded up to a power of `step`: a few sizes make a few draw calls. */
const CLUMPS = { power: 1.5, step: 3 };
/** The quads of a boulder, up to each height in CSS pixels. They cover a cube's six faces, but for the first. */
const ROCK_QUADS = [
  { pixels: 3, quads: 1 },
  { pixels: 12, quads: 24 },
  { pixels: 70, quads: 96 },
  { pixels: Infinity, quads: 384 },
];
const BOX_QUADS = 6;
/** Specks are thinned until each has this many square CSS pixels to itself. */
const SPECK_ROOM = 80;
/** Ground that is seen edge on counts as tilted by this sine. */
const LEAST_TILT = 0.1;
/** A batch of specks draws only so many of its first members. */
const SPECK_COUNTS = [2, 8, BATCH];
/** A set's own color gives the leaves these two tones. */
const LEAF_TONES = [0.8, 1.25];
const NO_FADING = [1e30, 2e30];

/** One draw call. */
export interface Group {
  isSolid: boolean;
  /** In each instance. */
  quads: number;
  uniforms: object;
  /** Four numbers for each batch, as shaders/objects.ts takes them. */
  placements: number[];
}

export const isSolid = ({ look: { kind } }: ObjectSet) => kind === "rock" || kind === "standIn";

function speckCount({ area, count, luck, low }: Batch, spacing: number, { eye, focalLength }: Sight, away: number) {
  const tilt = Math.max(LEAST_TILT, Math.abs(eye[1] - low[1]) / away);
  const pixels = Math.max(area, count * spacing ** 2) * tilt * (focalLength / away) ** 2;
  // A batch that is not full may be all that there is to find.
  return Math.min(count, Math.floor(pixels / SPECK_ROOM + (count < BATCH ? 1 : luck)));
}

export function chooseObjects(set: ObjectSet, sight: Sight, { model, quality, isDraft }: Scene): Group[] {
  const { kind, color, spacing } = set.look;
  const { mostClumps, mostQuads } = qualities[quality];
  const coarsening = (quality === "fast" ? 2 : 1) * (isDraft ? 2 : 1);
  const clumpScale = 1 / ONE_CLUMP_PIXELS / coarsening;
  const quadsFor = (pixels: number) => {
    if (kind === "rock") return ROCK_QUADS.find((level) => pixels < level.pixels * Math.sqrt(coarsening))?.quads ?? 1;
    if (kind === "standIn") return pixels < (ROCK_QUADS[0]?.pixels ?? 0) ? 1 : BOX_QUADS;
    const logarithm = CLUMPS.power * Math.log(Math.max(1, pixels * clumpScale));
    const clumps = CLUMPS.step ** Math.ceil(logarithm / Math.log(CLUMPS.step));
    return clumps === 1 ? 1 : Math.min(clumps, mostClumps) + 1;
  };
  const { country } = model.findings.rules;
  const leaves = (own: number) => LEAF_TONES.flatMap((tone) => rgb(own).map((channel) => channel * tone));
  const ownColor = color ?? (kind === "standIn" ? model.findings.tints.standIn : undefined);
  const uniforms = {
    objects: set.texture,
    fading: set.fading ?? NO_FADING,
    leastPixels: sight.leastPixels,
    clumpScale,
    foliage: color === undefined ? country.foliage.flatMap(rgb) : leaves(color),
    isBox: kind === "standIn",
    ownColor: ownColor === undefined ? [0, 0, 0, 0] : [...rgb(ownColor), 1],
  };

  const groups = new Map<number, Group>();
  let quadsLeft = mostQuads;
  for (const batches of set.tilesInSight) {
    for (const batch of batches) {
      const away = Math.max(distanceTo(batch, sight.eye), 1e-6);
      const pixels = (batch.tallest * sight.focalLength) / away;
      const specks = set.hasSpecks ? speckCount(batch, spacing, sight, away) : 0;
      const isLarge = pixels >= VANISHED * sight.leastPixels;
      if (!(isLarge || specks > 0) || !isInSight(sight, batch, batch.tallest)) continue;
      const quadsEach = isLarge && quadsLeft > 0 ? quadsFor(pixels) : 1;
      const members = isLarge ? BATCH : (SPECK_COUNTS.find((count) => count >= specks) ?? BATCH);
      const quads = members * quadsEach;
      quadsLeft -= batch.count * quadsEach;
      const group = groups.get(quads) ?? {
        isSolid: isSolid(set),
        quads,
        uniforms: { ...uniforms, quadsEach },
        placements: [],
      };
      group.placements.push(batch.slot, batch.count, specks, 0);
      groups.set(quads, group);
    }
  }
  return [...groups.values()];
}

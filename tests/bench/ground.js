// Masks, materials and objects, on the land of a preset.

import PoissonDiskSampling from "fast-2d-poisson-disk-sampling";
import { Project } from "terrasketch";
import { against, heading, median, within } from "./measure.js";

const MATERIALS = 16;
const EXTENT = 10_000;
/** Gives about a million objects under the mask below. */
const SPACING = 6.2;
/** Ten times the objects may take this many times as long. */
const MOST_GROWTH = 12;

function built(size) {
  const project = Project.fromPreset("alpine", { size });
  project.addLayer({ operation: "path", parameters: { width: 12 } });
  project.refreshNow();
  return project;
}

/** Three rules each, no two alike, and every material shows somewhere. */
function materialAt(_, index) {
  const third = [
    { by: "aspect", toward: 20 * index, within: 70, softness: 20 },
    { by: "noise", seed: index, coverage: 0.6 },
    { by: "curvature", min: -0.002 * index, softness: 0.005 },
    { by: "flow", max: 2000 * index, softness: 2000 },
  ][index % 4];
  const height = { by: "height", min: 600 + 100 * index, max: 1500 + 100 * index, softness: 100 };
  const slope = { by: "slope", min: 2 * index, max: 22 + 2 * index, softness: 4, scale: index % 2 ? 40 : null };
  return { name: `material ${index}`, mask: { all: [height, slope, third] } };
}

async function materials(y) {
  heading("Materials and masks, 2049²");
  const project = built(2049);
  within("A theme's weights", await median(() => project.materialWeights()), ["Y", y]);
  project.setMaterials(Array.from({ length: MATERIALS }, materialAt));
  within("Sixteen materials with three rules each", await median(() => project.materialWeights()), ["Y", y], 1);
  const points = [1000, 9000, 4000].map((x, index) => ({ x, y: 1000 + 4000 * index }));
  const masks = {
    "`slope` with a scale": { by: "slope", min: 30, scale: 40 },
    "`outline`": { by: "outline", points, softness: 300 },
    "`distance` to a road": { by: "distance", to: "road", max: 500 },
    "`distance` to a river": { by: "distance", to: "river", max: 200 },
    "`grow`, 100 m": { by: "slope", min: 50, grow: 100 },
    "`blur`, 100 m": { by: "slope", min: 30, blur: 100 },
  };
  for (const [name, mask] of Object.entries(masks)) {
    within(name, await median(() => project.maskWeights(mask)), ["Y", y]);
  }
  project.dispose();
}

async function objects(y) {
  heading("Objects, 1025²");
  const project = built(1025);
  const mask = {
    all: [
      { by: "slope", max: 48, softness: 5, scale: 40 },
      { by: "height", max: 2200 },
    ],
  };
  const id = project.addScatter({ kind: "rock", spacing: SPACING, scale: [0.5, 2], mask });
  const count = project.objectsOf(id).length / 8;
  const time = await median(() => project.objectsOf(id));
  // The peer has no mask, so it gets the radius at which it makes as many.
  const sample = (radius) => new PoissonDiskSampling({ shape: [EXTENT, EXTENT], radius, tries: 30 }).fill().length;
  const radius = 100 * Math.sqrt(sample(100) / count);
  const peer = await median(() => sample(radius));
  const work = `${(count / 1e6).toFixed(1)} million objects, with a mask`;
  against(work, time, ["fast-2d-poisson-disk-sampling", peer], 10);
  within("Their `features.json`", await median(() => project.export("features")), ["Y", y]);
  project.updateScatter(id, { spacing: SPACING * Math.sqrt(10) });
  within("Beside a tenth as many", time, ["tenth", await median(() => project.objectsOf(id))], MOST_GROWTH);
  project.dispose();
}

export async function ground(y) {
  await materials(y);
  await objects(y);
}

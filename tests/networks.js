// Random networks of roads and pads, on land with rivers and lakes.

import { Project } from "terrasketch";
import { featuresOf } from "./helpers.js";
import { chooser } from "./random.js";
import { isInside, nearestOn } from "./water.js";

const PRESETS = ["hills", "island", "alpine", "volcano", "canyon", "coast", "desert"];
/** About the metres between samples, which is what a preset has at its usual size. */
const SPACING = 10;

/** Gives the road's layer. */
export function addRouted(project, from, to, { width, maxGrade, ...more } = {}) {
  width ??= 1.05 * project.frame.cellSize;
  const points = project.route({ from, to, width, maxGrade, ...more });
  return project.addLayer({ operation: "path", parameters: { points, width, maxGrade } });
}

/** The first of some places that one might build on: not steep, and clear of water. */
function siteAmong(project, places) {
  const { rivers, lakes } = featuresOf(project);
  project.refreshNow();
  const { surface, seaLevel, frame } = project;
  const edges = [...rivers.map(({ points }) => points), ...lakes.map(({ outline }) => outline)];
  return places.find(({ x, y }) => {
    const { height, slope } = surface.probe(x, y);
    const isClear = (edge) => nearestOn(edge, [x, 0, y]).away > 7 * frame.cellSize;
    const isInLake = ({ outline }) => isInside(outline, [x, 0, y]);
    return slope < 20 && height > seaLevel + 2 && edges.every(isClear) && !lakes.some(isInLake);
  });
}

/** With `isRouted`, roads are routed and all settings are the tools' own. Otherwise they are drawn anywhere. */
export function network(seed, size, isRouted) {
  const { share, below, among } = chooser(seed);
  const preset = PRESETS[seed % PRESETS.length];
  const project = Project.fromPreset(preset, { seed, size, extent: size * SPACING });
  const { extent } = project;
  const { cellSize } = project.frame;
  const anywhere = () => ({ x: extent * (0.15 + 0.7 * share()), y: extent * (0.15 + 0.7 * share()) });
  const site = (...wanted) => {
    const places = [...wanted, ...Array.from({ length: 200 }, anywhere)];
    return isRouted ? siteAmong(project, places) : places[0];
  };
  const add = (operation, parameters) => project.addLayer({ operation, parameters });
  const joints = [];
  const end = () => site(...joints.splice(below(joints.length), share() < 0.5 ? 1 : 0));
  const edits = {
    road() {
      const ends = [end(), end()];
      const drawn = () => ({
        points: ends.toSpliced(1, 0, ...Array.from({ length: below(4) }, anywhere)),
        width: cellSize * (1 + 3 * share()),
        maxGrade: among([undefined, 0.08, 0.12, 0.3]),
        shoulder: among([undefined, undefined, 3 * cellSize]),
      });
      const id = isRouted ? addRouted(project, ...ends) : add("path", drawn());
      const { x, y } = among(project.layers.find((layer) => layer.id === id).parameters.points);
      joints.push({ x, y });
    },
    pad() {
      const place = end();
      const shape = isRouted ? {} : { shape: among(["rectangle", "round"]), rotation: 90 * share() };
      add("pad", { ...place, width: cellSize * (2 + 4 * share()), ...shape });
      joints.push(place);
    },
    river: () => add("path", { profile: "river", points: [site(), site()], width: 2 * cellSize }),
    lake: () => add("lake", site()),
  };
  const works = ["road", "road", ...Array.from({ length: 3 }, () => among(["road", "pad"]))];
  const made = works.toSpliced(below(3), 0, "pad").toSpliced(isRouted ? 0 : below(6), 0, "river", "lake");
  const refusals = [];
  for (const name of made) {
    try {
      edits[name]();
    } catch (error) {
      if (!error.message.startsWith("no road can join")) throw error;
      refusals.push(error.message);
    }
  }
  return { project, refusals, story: `seed ${seed}: ${preset}, ${made.join(", ")}` };
}

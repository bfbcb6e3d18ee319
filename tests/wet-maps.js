// Maps to put water on, and random ones that have it as people make them.

import { Project, Terrain } from "terrasketch";
import { draw } from "./helpers.js";
import { chooser } from "./random.js";

const PRESETS = ["island", "alpine", "hills", "canyon", "volcano", "fjord", "continent", "flat"];

/** A square of 4 km that falls gently to the east, high above the sea. */
export function plain() {
  const terrain = new Terrain({ width: 257, height: 257, cellSize: 4000 / 256 });
  terrain.heights.set(terrain.heights.map((_, sample) => 120 - 0.1 * (sample % 257)));
  const project = Project.fromTerrain(terrain);
  terrain.dispose();
  return project;
}

/** Each place is metres east and south, and perhaps a width. */
export function addRiver(project, name, ...places) {
  const points = places.map(([x, y, width]) => ({ x, y, width }));
  return project.addLayer({ operation: "path", name, parameters: { profile: "river", points, width: 30 } });
}

/** Gives the project, and the names of the edits that made it. */
export function wetMap(seed, size) {
  const { share, below, among } = chooser(seed);
  const preset = PRESETS[seed % PRESETS.length];
  const project = Project.fromPreset(preset, { seed, size });
  const { extent } = project;
  const metres = (least, most) => extent * (least + (most - least) * share());
  const place = () => ({ x: metres(0.05, 0.95), y: metres(0.05, 0.95) });
  const near = ({ x, y }, reach) => ({ x: x + metres(-reach, reach), y: y + metres(-reach, reach) });
  const line = (count, step) => {
    const points = [place()];
    const heading = near({ x: 0, y: 0 }, step);
    while (points.length < count) {
      const { x, y } = near(points.at(-1), step / 2);
      points.push({ x: x + heading.x, y: y + heading.y });
    }
    return points;
  };
  const stroke = (settings) =>
    draw(project, { radius: metres(0.02, 0.1), ...settings }, ...line(3, 0.08).map(({ x, y }) => [x, y]));
  const add = (operation, parameters) => project.addLayer({ operation, parameters });
  const groundAt = ({ x, y }) => {
    const built = project.build();
    const height = built.heightAt(x, y);
    built.dispose();
    return height;
  };
  const edits = {
    sketch: () => stroke({ brush: among(["hill", "ridge"]), target: "shape", addErosion: true }),
    hill: () => stroke({ brush: "hill" }),
    pit: () => stroke({ brush: "hill", invert: true }),
    flatten: () => stroke({ brush: "flatten" }),
    lake() {
      const at = place();
      add("lake", { ...at, level: among([undefined, groundAt(at) + metres(0, 0.004)]), dam: share() < 0.3 });
    },
    dugLake() {
      const middle = place();
      const corner = (_, index) => {
        const reach = metres(0.02, 0.05);
        return { x: middle.x + reach * Math.cos(index), y: middle.y + reach * Math.sin(index) };
      };
      const level = among([undefined, groundAt(middle)]);
      add("lake", { ...middle, level, outline: Array.from({ length: 6 }, corner), outlet: share() < 0.8 });
    },
    river() {
      const points = line(2 + below(4), 0.12);
      add("path", { profile: "river", points, width: metres(0.001, 0.008), meanders: among([0, share()]) });
    },
  };
  if (preset === "flat") edits.sketch();
  const made = Array.from({ length: 2 + below(5) }, () => among(Object.keys(edits)));
  for (const name of made) edits[name]();
  return { project, story: `seed ${seed}: ${preset}, ${made.join(", ")}` };
}

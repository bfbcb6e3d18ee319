// A host's operation, and land to try it on.

import { defineOperation, Project } from "terrasketch";

/** Gives the list that each run adds its size to. It reads the ground, so that each ground gets another change. */
export function defineRipples(name = "ripples") {
  const calls = [];
  defineOperation({
    name,
    parameters: {
      amplitude: { default: 5, min: 0, max: 50 },
      wavelength: { kind: "length", default: 300 },
      center: { kind: "place" },
    },
    run({ heights, width, cellSize }, { amplitude, wavelength, center }) {
      calls.push(width);
      heights.forEach((height, cell) => {
        const away = Math.hypot((cell % width) * cellSize - center.x, Math.floor(cell / width) * cellSize - center.y);
        heights[cell] = height + amplitude * Math.sin((2 * Math.PI * away) / wavelength + height / 40);
      });
    },
  });
  return calls;
}

export function hills(options) {
  const project = new Project({ size: 65, extent: 3200, ...options });
  project.addLayer({ operation: "noise" });
  return project;
}

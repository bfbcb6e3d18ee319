// What a layer of a host's operation costs, besides the host's own code.

import { defineOperation, Project } from "terrasketch";
import { heading, median, within } from "./measure.js";

export async function hosted() {
  heading("A host's layer, without its run");
  let spent = 0;
  defineOperation({
    name: "raise",
    parameters: { height: 1 },
    run({ heights }, { height }) {
      const start = performance.now();
      for (let cell = 0; cell < heights.length; cell++) heights[cell] += height;
      spent = performance.now() - start;
    },
  });
  for (const size of [1025, 4097]) {
    for (const method of ["build", "buildAsync"]) {
      const timeOf = async (operation) => {
        const project = new Project({ size });
        project.addLayer({ operation: "noise" });
        const id = project.addLayer({ operation });
        let height = 0;
        const change = () => project.updateLayer(id, { parameters: { height: ++height } });
        const time = await median(async () => (await project[method]()).dispose(), change);
        project.dispose();
        return time;
      };
      const own = await timeOf("raise");
      within(`\`${method}\` after a change, ${size}²`, own - spent, ["`lift`", await timeOf("lift")]);
    }
  }
}

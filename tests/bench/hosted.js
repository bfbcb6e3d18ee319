// What a layer of a host's operation costs, besides the host's own code. It is the CPU time of both threads.

import { defineOperation, Project } from "terrasketch";
import { heading, percentile, within } from "./measure.js";

const WARM_UP_CALLS = 4;
const TIMED_CALLS = { 1025: 21, 4097: 5 };

function cpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** All that the host's code has taken. */
let inRuns = 0;

async function timeChange(operation, size, method) {
  const project = new Project({ size });
  project.addLayer({ operation: "noise" });
  const id = project.addLayer({ operation });
  const times = [];
  for (let height = 1; height <= WARM_UP_CALLS + TIMED_CALLS[size]; height++) {
    project.updateLayer(id, { parameters: { height } });
    const start = cpuMilliseconds() - inRuns;
    (await project[method]()).dispose();
    times.push(cpuMilliseconds() - inRuns - start);
  }
  project.dispose();
  return percentile(times.slice(WARM_UP_CALLS), 0.5);
}

export async function hosted() {
  heading("A host's layer without its run, CPU time");
  defineOperation({
    name: "raise",
    parameters: { height: 1 },
    run({ heights }, { height }) {
      const start = cpuMilliseconds();
      for (let cell = 0; cell < heights.length; cell++) heights[cell] += height;
      inRuns += cpuMilliseconds() - start;
    },
  });
  for (const size of [1025, 4097]) {
    for (const method of ["build", "buildAsync"]) {
      const own = await timeChange("raise", size, method);
      within(`\`${method}\` after a change, ${size}²`, own, ["`lift`", await timeChange("lift", size, method)]);
    }
  }
}

// How long a world's chunks take, how much memory it holds, and how real its land measures.

import { World } from "terrasketch";
import { instance } from "../../dist/package/core/engine.js";
import { patchScores } from "../worlds.js";
import { atMost, heading, percentile, printHeading, printRow, within } from "./measure.js";

const PLACES = 9;
/** A walker keeps a square of so many chunks a side around it, and so asks for that many at each step. */
const VIEW = 9;
const STEPS = 20;
const MOST_MEBIBYTES = 256;
const SEEDS = 5;

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The median over several seeds and places. */
function firstChunk(landscape) {
  const times = Array.from({ length: PLACES }, (_, seed) => {
    const world = new World({ landscape, seed });
    const time = timed(() => world.chunk({ column: 37 * seed - 3, row: 1200 + 11 * seed }).dispose());
    world.dispose();
    return time;
  });
  return percentile(times, 0.5);
}

/** The mean for each chunk, on the steps east from one column to another. */
function walk(world, from, to, { rows = VIEW, ...options } = {}) {
  const time = timed(() => {
    for (let column = from; column < to; column++) {
      for (let row = 0; row < rows; row++) world.chunk({ column, row, ...options }).dispose();
    }
  });
  return time / (rows * (to - from));
}

export function world(y) {
  const before = instance().memory.buffer.byteLength;
  heading("A world's chunks, 257² at 8 m");
  for (const landscape of ["alpine", "hills", "dunes"]) {
    within(`\`${landscape}\`: the first`, firstChunk(landscape), ["Y", y], 4);
    const own = new World({ landscape, seed: 7 });
    walk(own, -1, 0);
    within(`\`${landscape}\`: each on a walk`, walk(own, 0, STEPS), ["Y", y], 0.15);
    if (landscape === "alpine") {
      within("The same with materials", walk(own, STEPS, 2 * STEPS, { materials: true }), ["Y", y]);
      within("The same in single file", walk(own, 2 * STEPS, 10 * STEPS, { rows: 1 }), ["Y", y]);
      atMost(
        "Memory gained in 400 km",
        (instance().memory.buffer.byteLength - before) / 2 ** 20,
        MOST_MEBIBYTES,
        "MiB",
      );
    }
    own.dispose();
  }

  const traits = ["Slope", "Fine", "Comb", "Spread", "Patchy"];
  printHeading(["A world from afar", ...traits, "Ponded", "Grid bias"]);
  for (const name of ["alpine", "woodedRanges", "volcano", "hills"]) {
    const scores = patchScores(name, SEEDS);
    const own = traits.map((title) => scores[title.toLowerCase()].toFixed(2));
    printRow([`\`${name}\``, ...own, `${(100 * scores.ponded).toFixed(1)}%`, scores.gridBias.toFixed(3)]);
  }
}

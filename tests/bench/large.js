// Windows, strokes and exports of a map of 32,769². Each run has a process of its own, whose memory can be read.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { init, Project } from "terrasketch";
import { draw } from "../helpers.js";
import { atMost, faster, heading, median, percentile, within } from "./measure.js";

const here = fileURLToPath(import.meta.url);
const SIZE = 32769;
const SIDE = 1025;
/** Of the export's 64 tiles, every ninth is its diagonal, which has the map's share of land and sea. */
const DIAGONAL = [1, 9];

const apart = (...words) => JSON.parse(execFileSync(process.execPath, [here, ...words]));
const peak = () => process.resourceUsage().maxRSS / 2 ** 10;
const mapOf = (preset, size = SIZE) => Project.fromPreset(preset, { seed: 3, size, extent: SIZE - 1 });

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const RUNS = {
  async windows(preset) {
    // Another map first, so that V8 has compiled the engine.
    const other = Project.fromPreset(preset, { size: SIZE });
    other.build({ window: { column: 14000, row: 14000, width: SIDE, height: SIDE } }).dispose();
    other.dispose();
    const project = mapOf(preset);
    const at = (column, row) =>
      timed(() => project.build({ window: { column, row, width: SIDE, height: SIDE } }).dispose());
    const first = await at(14000, 14000);
    const beside = [];
    const elsewhere = [];
    for (let step = 1; step <= 5; step++) beside.push(await at(14000 + step * (SIDE - 1), 14000));
    for (let step = 1; step <= 5; step++) elsewhere.push(await at(7000 + 3100 * step, 25000 - 2900 * step));
    return { first, beside: percentile(beside, 0.5), elsewhere: percentile(elsewhere, 0.5), peak: peak() };
  },
  async export(size, workers) {
    let cells = 0;
    const project = mapOf("continent", Number(size));
    const options = { workers: Number(workers), shard: project.levels > 0 ? DIAGONAL : [1, 1] };
    const time = await timed(async () => {
      for await (const { name, bytes } of project.exportFiles("r16", options))
        cells += name.endsWith(".r16") ? bytes.length / 2 : 0;
    });
    return { time, cells, peak: peak() };
  },
};

export async function large(y) {
  heading("At 32,769²");
  for (const preset of ["continent", "hills", "alpine"]) {
    const { first, beside, elsewhere, peak } = apart("windows", preset);
    within(`The first 1025² window of \`${preset}\``, first, ["Y", y], 4);
    within("One beside the last", beside, ["Y", y], 1.5);
    within("One elsewhere", elsewhere, ["Y", y], 1.5);
    atMost("The process's peak memory", peak, 400, "MB");
  }
  const [small, one, two] = [
    [4097, 1],
    [SIZE, 1],
    [SIZE, 2],
  ].map((words) => apart("export", ...words));
  const perMillion = ({ time, cells }) => (1e6 * time) / cells;
  within("Exporting a million cells of `continent`", perMillion(one), ["at 4097²", perMillion(small)], 1.3);
  atMost("Its peak memory, on one thread", one.peak, 1024, "MB");
  faster("On two cores", two.time, ["one", one.time], 1.8);

  const project = mapOf("alpine");
  await project.refresh();
  let strokes = 0;
  const stroke = () => draw(project, { radius: 900, target: "shape" }, [9000 + 700 * strokes++, 9000], [12000, 12000]);
  within(
    "From a shape stroke's end to the eroded overview",
    await median(() => project.refresh(), stroke),
    ["Y", y],
    1,
  );
  project.dispose();
}

if (process.argv[1] === here) {
  await init();
  const [name, ...words] = process.argv.slice(2);
  console.log(JSON.stringify(await RUNS[name](...words)));
}

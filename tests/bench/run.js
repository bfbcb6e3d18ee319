// `npm run bench [-- SUITE...]`: prints Markdown tables, and last the one for docs/speed.md, which gives the method.

import { cpus } from "node:os";
import { init } from "terrasketch";
import { files } from "./files.js";
import { ground } from "./ground.js";
import { hosted } from "./hosted.js";
import { large } from "./large.js";
import { live } from "./live.js";
import { summarize } from "./measure.js";
import { page } from "./page.js";
import { peers, timeSimplexNoise } from "./peers.js";
import { brushes, layers, projects } from "./project.js";
import { realism } from "./realism.js";
import { dabs, erosion, imitation, landforms, registry } from "./registry.js";
import { roads } from "./roads.js";
import { growth, scale } from "./scale.js";
import { threads } from "./threads.js";
import { three } from "./three.js";
import { view } from "./view.js";
import { world } from "./world.js";

const suites = {
  peers,
  files,
  dabs,
  erosion,
  landforms,
  imitation,
  registry,
  brushes,
  layers,
  projects,
  ground,
  roads,
  page,
  live,
  view,
  three,
  threads,
  growth,
  scale,
  large,
  realism,
  world,
  // It comes last, as its operation joins the registry that others time.
  hosted,
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites);
const unknown = chosen.find((name) => !(name in suites));
if (unknown) throw new Error(`there is no suite "${unknown}"; the choices are ${Object.keys(suites).join(", ")}`);

await init();
const y = await timeSimplexNoise();
const machine = `${cpus()[0].model} with ${cpus().length} cores and Node ${process.versions.node}`;
console.log(`${machine}. Y is ${Math.round(y)} ms.`);
for (const name of chosen) await suites[name](y);
summarize(machine);

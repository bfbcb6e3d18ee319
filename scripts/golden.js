// Adds to tests/fixtures/golden.jsonl each operation, mask and brush whose stored form it lacks. It never changes a line.
//
// A line holds the commands that a release stored, and the checksum of the heights that it built from them.

import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { brushParameters, init, operations, Project } from "terrasketch";
import { requiredBy } from "./example.js";
import { root } from "./shell.js";

const FILE = join(root, "tests", "fixtures", "golden.jsonl");
const LINE = [
  { x: 250, y: 200, time: 0 },
  { x: 500, y: 420, time: 150 },
  { x: 940, y: 380, time: 400 },
];
const CORNERS = LINE.map(({ x, y }) => ({ x, y }));
const RANGES = { height: 0, slope: 15, curvature: 0.001, flow: 500, wear: 1, sediment: 0.1 };
const MASKS = [
  ...Object.entries(RANGES).map(([by, end]) => ({ by, min: end, softness: end })),
  { by: "noise" },
  { by: "slope", min: 15, softness: 5, scale: 70 },
  { by: "curvature", min: 0.001, softness: 0.002, scale: 70 },
  { by: "aspect", softness: 30 },
  { by: "outline", points: CORNERS, softness: 90 },
  { by: "outline", points: CORNERS, grow: 110, blur: 40 },
  { by: "distance", to: "sea", max: 30, softness: 60 },
  { by: "distance", to: "river", max: 30, softness: 60 },
  { by: "theme", cover: "forest" },
  { by: "parcels", size: 120, coverage: 0.8, gap: 20, varied: true },
];

/** The defaults, then each other option of each choice and flag. */
function variants(parameters) {
  const optionsOf = ({ kind, options }) => ({ choice: options, flag: [false, true] })[kind] ?? [];
  const others = parameters.flatMap((parameter) =>
    optionsOf(parameter)
      .filter((option) => option !== parameter.default)
      .map((option) => ({ [parameter.name]: option })),
  );
  return [{}, ...others];
}

function draw(project, settings) {
  const stroke = project.beginStroke({ radius: 90, ...settings });
  for (const sample of LINE) stroke.moveTo(sample);
  stroke.end();
}

/** What no single operation or brush shows. */
const MEETINGS = {
  "rivers on a plain"(project) {
    project.addLayer({ operation: "clamp", parameters: { min: 0 } });
    project.addLayer({ operation: "rivers" });
  },
  "group under combined masks"(project) {
    const mask = { any: [{ by: "slope", min: 25 }, { all: [{ by: "noise" }, { not: { by: "height", min: 0 } }] }] };
    project.addLayer({ operation: "hill" }, { group: project.addGroup({ mask, strength: 0.7 }) });
  },
  "named mask near a road"(project) {
    project.addLayer({ operation: "path" });
    project.setMask("verge", { all: [{ by: "distance", max: 90, softness: 50 }, { by: "noise" }] });
    draw(project, { brush: "mask", maskName: "verge" });
    project.addLayer({ operation: "hill", mask: { by: "mask", name: "verge" } });
  },
  symmetry(project) {
    project.addLayer({ operation: "rivers" });
    project.update({ symmetry: "rotate4" });
    draw(project, { brush: "flatten" });
  },
  lock(project) {
    project.addLock({ points: CORNERS, softness: 70 });
    project.reseed(2);
    draw(project, { brush: "hill" });
  },
  extension(project) {
    project.addLayer({ operation: "rivers" });
    draw(project, { brush: "roughen" });
    project.crop({ x: -120, y: 96, width: 900, height: 1080 });
  },
};

function* cases() {
  yield* Object.entries(MEETINGS);
  for (const { name, parameters } of operations) {
    // Blending is the same for every generator.
    const own = parameters.filter((parameter) => parameter.name !== "blend" || name === "noise");
    for (const variant of variants(own)) {
      yield [name, (project) => project.addLayer({ operation: name, parameters: { ...requiredBy(name), ...variant } })];
    }
  }
  for (const mask of MASKS) {
    const addMasked = (project) => {
      project.addLayer({ operation: "rivers" });
      project.addLayer({ operation: "hill", mask, strength: 0.7 });
    };
    yield [`${mask.by} mask`, addMasked];
  }
  const brushes = brushParameters.find(({ name }) => name === "brush").options;
  const others = { hill: [{ roughness: 0.7 }, { outline: "square" }], ridge: [{ roughness: 0.7 }] };
  for (const brush of brushes.filter((name) => !["material", "scatter", "hole"].includes(name))) {
    for (const variant of [{}, ...(others[brush] ?? [])]) {
      yield [`${brush} brush`, (project) => draw(project, { brush, ...variant })];
    }
  }
}

function record(name, edit) {
  const project = new Project({ size: 81, extent: 960, seaLevel: -20 });
  const changes = [];
  project.addEventListener("change", ({ command }) => {
    if (command) changes.push(command);
  });
  project.addLayer({ operation: "noise", parameters: { seed: 3, octaves: 4 } });
  // The ground beneath is the file's first line.
  if (name !== "ground") changes.length = 0;
  edit(project);
  const revision = JSON.stringify(changes).match(/.*"revision":(\d+)/)?.[1] ?? 1;
  const checksum = crc32(project.build().heights);
  project.dispose();
  return { name, revision: Number(revision), checksum, changes };
}

/** What a line stores, whichever format it is in. */
function contentOf({ name, revision, changes }) {
  return JSON.stringify([name, revision, JSON.stringify(changes).match(/"(parameters|mask|settings)":\{[^}]*/g)]);
}

await init();
const lines = readFileSync(FILE, { encoding: "utf8", flag: "a+" }).split("\n").filter(Boolean);
const known = new Set(lines.map((line) => contentOf(JSON.parse(line))));
for (const [name, edit] of [["ground", () => {}], ...cases()]) {
  const line = record(name, edit);
  if (known.has(contentOf(line))) continue;
  appendFileSync(FILE, `${JSON.stringify(line)}\n`);
  console.log(`Pinned ${name}, revision ${line.revision}`);
}

// A project with a host's operation opens whole where that is not defined.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { defineOperation, init, Project } from "terrasketch";
import { root } from "../../scripts/shell.js";
import { draw, heightsOf, withManifest } from "../helpers.js";
import { defineRipples, hills } from "../hosted.js";

await init();

const calls = defineRipples();
const sum = (source) => crc32(heightsOf(source));
const renamed = (data, from, to) => JSON.parse(JSON.stringify(data).replaceAll(`"${from}"`, `"${to}"`));
const openAs = (file, from, to) =>
  Project.open(withManifest(file, (manifest) => Object.assign(manifest, renamed(manifest, from, to))));
/** Under a name that nothing defines. */
const openElsewhere = (file) => openAs(file, "ripples", "absent");
const farthest = (one, other) => one.reduce((most, height, cell) => Math.max(most, Math.abs(height - other[cell])), 0);
const SQUARE = [
  { x: 400, y: 400 },
  { x: 1600, y: 400 },
  { x: 1600, y: 1600 },
  { x: 400, y: 1600 },
];

function rippled(options) {
  const project = hills(options);
  return { project, id: project.addLayer({ operation: "ripples", parameters: { wavelength: 900 } }) };
}

const STACKS = {
  "beneath erosion, masked, in a group": (project, id) => {
    project.updateLayer(id, { mask: { by: "slope", max: 20 } });
    project.moveLayer(id, { group: project.addGroup({ strength: 0.6 }) });
    project.addLayer({ operation: "rivers" });
  },
  "twice, around a road over water": (project) => {
    project.addLayer({ operation: "streams" });
    project.addLayer({ operation: "path", parameters: { profile: "road" } });
    project.addLayer({ operation: "ripples" });
  },
  "cropped and extended": (project) => {
    project.crop({ x: 500, y: 200, width: 2000, height: 1500 });
    project.addLayer({ operation: "ripples" });
    project.crop({ x: -1500, y: 0, width: 4000, height: 1500 });
  },
  "locked, and then changed": (project, id) => {
    project.addLock({ points: SQUARE });
    project.updateLayer(id, { parameters: { amplitude: 30 } });
  },
  "locked, and then removed": (project, id) => {
    project.addLock({ points: SQUARE });
    project.removeLayer(id);
  },
};

for (const [name, arrange] of Object.entries(STACKS)) {
  test(`${name}: every way of saving keeps the same bits`, async () => {
    const { project, id } = rippled({ aspect: 1.3 });
    arrange(project, id);
    const wanted = sum(project);
    await project.refresh();
    const count = calls.length;
    const files = [project.save(), project.save({ heights: false }), await project.saveAsync({ heights: false })];
    for (const file of files) {
      const opened = openElsewhere(file);
      assert.deepEqual([sum(opened), sum(Project.open(opened.save({ heights: false })))], [wanted, wanted]);
    }
    assert.equal(calls.length, count, "saving ran the operation again");
    assert.equal(sum(await openElsewhere(files[1]).buildAsync()), wanted);
  });
}

test("heights that adding a change would round, and the sign of a zero, are kept too", () => {
  const run = ({ heights }) => heights.set(heights.map((height, cell) => [-0, 1e-9 * height, height, 0][cell % 4]));
  defineOperation({ name: "tiny", run });
  const project = hills();
  project.addLayer({ operation: "tiny" });
  assert.equal(sum(openAs(project.save({ heights: false }), "tiny", "absent")), sum(project));
});

test("a save after the output has been forgotten builds it again", () => {
  const { project, id } = rippled();
  const wanted = sum(project);
  for (let amplitude = 10; amplitude < 16; amplitude++) {
    project.updateLayer(id, { parameters: { amplitude } }, { amend: true });
    project.build();
  }
  project.undo();
  assert.equal(sum(openElsewhere(project.save({ heights: false }))), wanted);
});

test("a hidden layer and a saved group keep their output", () => {
  const { project, id } = rippled();
  const group = project.addGroup();
  project.moveLayer(id, { group });
  const wanted = sum(project);
  const other = hills();
  other.importGroup(openElsewhere(project.saveGroup(group)).save({ heights: false }));
  assert.equal(sum(other), wanted);
  project.updateLayer(group, { visible: false });
  const hidden = openElsewhere(Project.open(project.save()).save());
  hidden.updateLayer(group, { visible: true });
  assert.equal(sum(hidden), wanted);
});

test("where it is not defined, its change goes on at other sizes and on other ground, and then is live again", () => {
  const { project, id } = rippled();
  const opened = openElsewhere(project.save());
  const { parameters, declaration, isDefined } = opened.layers[1];
  assert.deepEqual([parameters, declaration.title, isDefined], [project.layers[1].parameters, "Ripples", false]);
  assert.match(opened.warnings[0].message, /"absent" is not defined here, so this layer repeats the change/);
  assert.throws(() => opened.updateLayer(id, { parameters: { amplitude: 1 } }), /cannot be changed/);
  opened.updateLayer(id, { parameters });

  const changeOf = (own, size) => {
    const whole = heightsOf(own.build({ size }));
    own.updateLayer(id, { strength: 0 });
    const beneath = heightsOf(own.build({ size }));
    own.undo();
    return whole.map((height, cell) => height - beneath[cell]);
  };
  const change = changeOf(project);
  const everySecond = changeOf(opened, 129).filter((_, cell) => (cell % 129) % 2 === 0 && cell % 258 < 129);
  assert.ok(farthest(everySecond, change) < 0.01 && Math.max(...change) > 4);
  for (const own of [opened, project]) own.addLayer({ operation: "lift", parameters: { height: 60 } }, { index: 1 });
  assert.ok(farthest(changeOf(opened), change) < 0.001 && farthest(changeOf(project), change) > 4);

  const back = openAs(opened.save(), "absent", "ripples");
  assert.deepEqual([sum(back), back.warnings], [sum(project), []]);
  opened.update({ extent: 6400 });
  const doubled = change.map((metres) => 2 * metres);
  assert.ok(farthest(changeOf(opened), doubled) < 0.01);
});

test("a layer comes to life when its operation is defined late", async () => {
  const opened = openAs(rippled().project.save(), "ripples", "late");
  await opened.refresh();
  defineOperation({ name: "late", run: ({ heights }) => heights.fill(4) });
  await opened.refresh();
  assert.deepEqual([new Set(opened.surface.heights), opened.warnings], [new Set([4]), []]);
});

test("a link is refused, and so is a command that needs the operation", () => {
  const { project, id } = rippled();
  assert.throws(() => project.toLink(), /a link cannot hold what the operation "ripples" builds/);
  const [live, other] = [Project.open(project.save()), openElsewhere(project.save())];
  const refusals = [];
  project.addEventListener("change", ({ command }) => {
    live.apply(command);
    try {
      other.apply(renamed(command, "ripples", "absent"));
    } catch ({ message }) {
      refusals.push(message);
    }
  });
  project.updateLayer(id, { strength: 0.5, name: "Rings" });
  draw(project, { brush: "hill" }, [900, 900]);
  const wanted = sum(project);
  project.updateLayer(id, { parameters: { amplitude: 1 } });
  project.addLayer({ operation: "ripples" });
  assert.deepEqual([sum(live), sum(other), refusals.length], [sum(project), wanted, 2]);
  for (const message of refusals) assert.match(message, /needs the operation "absent", which is not defined here/);
});

test("a large map's windows have the enlarged change, wherever it is opened", async () => {
  const project = new Project({ size: 16385, extent: 16384 });
  project.addLayer({ operation: "ripples", parameters: { wavelength: 900 } });
  const window = { column: 8192, row: 8192, width: 300, height: 2 };
  const heights = heightsOf(await project.buildAsync({ window }));
  const wanted = Array.from({ length: 300 }, (_, metres) => 5 * Math.sin((2 * Math.PI * metres) / 900));
  assert.ok(farthest(wanted.slice(40), heights.subarray(40)) < 0.05);
  assert.equal(sum(openElsewhere(await project.saveAsync({ heights: false })).build({ window })), crc32(heights));
});

test("the command exports the same heights", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "terrasketch-kept-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const { project } = rippled();
  writeFileSync(join(folder, "map.terrasketch"), project.save({ heights: false }));
  const words = [
    join(root, "dist/package/command/main.js"),
    ..."export map.terrasketch --target r32 --out .".split(" "),
  ];
  execFileSync(process.execPath, words, { cwd: folder, stdio: "pipe" });
  const name = readdirSync(folder).find((name) => name.endsWith(".r32"));
  assert.equal(crc32(readFileSync(join(folder, name))), sum(project));
});

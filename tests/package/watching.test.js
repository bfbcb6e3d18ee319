// An export that is kept up to date in a folder: which files change, and the command that watches.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { exportFormats, init, Project } from "terrasketch";
import { OutputFolder } from "../../dist/package/command/disk.js";
import { updateFolder } from "../../dist/package/library/folder-update.js";
import { checksum } from "../../dist/package/library/ledger.js";
import { exportInto } from "../../dist/package/library/live-export.js";
import { root } from "../../scripts/shell.js";
import { asciiGrid, hills } from "../files.js";

await init();

const folder = fs.mkdtempSync(join(tmpdir(), "terrasketch-watching-"));
const children = [];
after(() => {
  for (const child of children) child.kill("SIGKILL");
  fs.rmSync(folder, { recursive: true });
});

const LEDGER = ".terrasketch-tiles.json";
const MAIN = join(root, "dist", "package", "command", "main.js");
const at = (...names) => join(folder, ...names);
const textAt = (...names) => fs.readFileSync(at(...names), "latin1");
const namesIn = (name) => fs.readdirSync(at(name)).sort();
const stampsIn = (name) => namesIn(name).map((file) => [file, fs.statSync(at(name, file), { bigint: true }).mtimeNs]);
const diskAt = (name) => new OutputFolder({ folder: at(name), inputs: [] });
const CLAIM = { target: "test", source: "ours", mayReplace: () => false };

function update(disk, texts, claim) {
  const held = Object.entries(texts).map(([name, text]) => ({ name, bytes: Buffer.from(text) }));
  return updateFolder(disk, { held }, { ...CLAIM, ...claim });
}

test("only what has changed is written, and only our own stale files go", async () => {
  const disk = diskAt("changes");
  await update(disk, { same: "1", other: "1", stale: "1", "deep/stale": "1", touched: "1", last: "1" });
  for (const name of ["stale.meta", "other.import", "touched"]) fs.writeFileSync(at("changes", name), "the user's");
  assert.deepEqual(await update(disk, { same: "1", other: "2", last: "2" }), {
    written: ["other", "last"],
    kept: ["same"],
    edited: [],
    removed: ["deep/stale", "stale"],
    left: ["touched"],
  });
  assert.deepEqual(namesIn("changes"), [
    LEDGER,
    "deep",
    "last",
    "other",
    "other.import",
    "same",
    "stale.meta",
    "touched",
  ]);
  const stamps = stampsIn("changes");
  await update(disk, { same: "1", other: "2", last: "2" });
  assert.deepEqual(stampsIn("changes"), stamps);
});

test("a file of the user's, an edited one or another project's stops the whole round", async () => {
  const disk = diskAt("clashes");
  await update(disk, { a: "1", b: "1", stale: "1" });
  fs.writeFileSync(at("clashes", "b"), "edited");
  fs.writeFileSync(at("clashes", "c"), "the user's");
  fs.symlinkSync(at("clashes", "a"), at("clashes", "link"));
  const stamps = stampsIn("clashes");
  await assert.rejects(update(disk, { a: "2", b: "2", c: "2", link: "1" }), { names: ["b", "c", "link"] });
  await assert.rejects(update(disk, { a: "2" }, { source: "theirs" }), { names: ["a", "stale"] });
  assert.deepEqual(stampsIn("clashes"), stamps);

  assert.deepEqual((await update(disk, { a: "2", b: "1" })).edited, ["b"]);
  assert.equal(textAt("clashes", "b"), "edited");
  await update(disk, { a: "2", b: "2" }, { mayReplace: (name) => name === "b" });
  assert.equal(textAt("clashes", "b"), "2");
  // Leave was given once.
  fs.writeFileSync(at("clashes", "b"), "edited");
  await assert.rejects(update(disk, { a: "2", b: "3" }), { names: ["b"] });
});

test("wherever a round is cut short, the next one knows the files for its own", async () => {
  for (const writes of [0, 1, 2, 3]) {
    const name = `cut${writes}`;
    const disk = diskAt(name);
    await update(disk, { a: "1", b: "1", stale: "1" });
    const failing = diskAt(name);
    let left = writes;
    failing.write = (file) => (left-- > 0 ? disk.write(file) : Promise.reject(new Error("full")));
    await assert.rejects(update(failing, { a: "2", fresh: "2", b: "2" }), /full/);
    await update(disk, { a: "3", b: "3" });
    assert.deepEqual(namesIn(name), [LEDGER, "a", "b"]);
  }
});

test("a ledger cannot have a file outside its folder removed, and a damaged one vouches for nothing", async () => {
  fs.mkdirSync(at("planted"));
  fs.writeFileSync(at("precious"), "1");
  const entry = { target: "test", source: "ours", sha256: await checksum(Buffer.from("1")) };
  fs.writeFileSync(at("planted", LEDGER), JSON.stringify({ "../precious": entry, nothing: null }));
  await update(diskAt("planted"), { a: "1" });
  assert.equal(textAt("precious"), "1");
  fs.writeFileSync(at("planted", LEDGER), "{");
  await assert.rejects(update(diskAt("planted"), { a: "2" }), { names: ["a"] });
});

function island() {
  const project = Project.fromPreset("island", { size: 33 });
  const { extent } = project;
  const points = [0.3, 0.7].map((share) => ({ x: share * extent, y: extent / 2 }));
  project.addLayer({ operation: "path", parameters: { points } });
  project.addMarker({ name: "Camp", ...points[0] });
  project.setHoles({ by: "slope", min: 20 });
  return project;
}

test("each format gives the same bytes again, from the same project and from its file", async () => {
  const project = island();
  const opened = Project.open(project.save());
  // The maps come with the engines. The other two are of thousands of samples a side, whatever the map's size.
  const formats = exportFormats().filter(({ name, group }) => group !== "map" && !/^(pyramid|skylines)/.test(name));
  for (const { name } of formats) {
    const bytesOf = (project) => project.export(name, { zip: true }).files[0].bytes;
    const first = bytesOf(project);
    assert.ok(Buffer.from(first).equals(bytesOf(project)) && Buffer.from(first).equals(bytesOf(opened)), name);
  }
});

test("of a large map's tiles, an edit rewrites its own, and fewer tiles leave none behind", async () => {
  const strip = new Project({ size: 8705, extent: 8704, aspect: 272, seaLevel: -500 });
  const round = (tiles) => exportInto(diskAt("strip"), strip, "r16", { tiles, min: -50, max: 50 }, CLAIM);
  assert.equal((await round(4)).written.at(-1), "settings.json");
  strip.addLayer({ operation: "hill", parameters: { x: 3000, y: 16, radius: 10, height: 5 } });
  assert.deepEqual((await round(4)).written, ["heightmap_2177x33_x1_y0.r16"]);
  assert.equal((await round(2)).removed.length, 4);
  assert.equal(namesIn("strip").length, 4);
  strip.dispose();
});

/** Starts the command. `next` gives its next line of JSON. */
function watching(line) {
  const child = spawn(process.execPath, [MAIN, "export", ...line.split(" "), "--watch", "--json"], { cwd: folder });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const closed = once(child, "close");
  children.push(child);
  return {
    next: async () => JSON.parse((await lines.next()).value),
    status: async () => (await closed)[0],
    async interrupt() {
      child.kill("SIGINT");
      assert.equal(await this.status(), 0);
      assert.ok((await lines.next()).done);
    },
  };
}

const PATIENT = { timeout: 120_000 };

test(
  "--watch follows every kind of save, with steady numbers, and starts again on its own files",
  PATIENT,
  async () => {
    const project = new Project({ size: 33, extent: 320 });
    const hill = project.addLayer({ operation: "hill", parameters: { x: 160, y: 160, radius: 100, height: 40 } });
    const withHeight = (height) => {
      project.updateLayer(hill, { parameters: { height } });
      return project.save();
    };
    const saveByRename = (bytes) => {
      fs.writeFileSync(at("draft"), bytes);
      fs.renameSync(at("draft"), at("map.terrasketch"));
    };
    const assertHolds = ({ min, max }) => {
      const [{ name, bytes }] = Project.open(project.save()).export("unity", { keep: [min, max] }).files;
      assert.ok(fs.readFileSync(at("game", name)).equals(bytes));
    };
    project.setHoles({ by: "height", min: 30 });
    saveByRename(project.save());
    const line = "map.terrasketch --target unity --out game";
    const watcher = watching(line);
    const first = await watcher.next();
    assert.equal(first.files.at(-1), "game/settings.json");

    // A fresh range would be lower, and the top is no longer a hole.
    saveByRename(withHeight(20));
    const lowered = await watcher.next();
    assert.deepEqual([lowered.settings.max, lowered.settings.changed], [first.settings.max, undefined]);
    assert.ok(lowered.removed.some((path) => /holes/.test(path)));
    assertHolds(first.settings);

    const stamps = stampsIn("game");
    fs.writeFileSync(at("map.terrasketch"), project.save().subarray(0, 200));
    assert.match((await watcher.next()).error, /cannot read map.terrasketch/);
    fs.rmSync(at("map.terrasketch"));
    assert.match((await watcher.next()).error, /no such file/);
    saveByRename(project.save());
    assert.deepEqual((await watcher.next()).files, []);
    assert.deepEqual(stampsIn("game"), stamps);

    for (const bytes of [21, 22, 90].map(withHeight)) fs.writeFileSync(at("map.terrasketch"), bytes);
    const raised = await watcher.next();
    assert.ok(raised.settings.max > 90 && raised.settings.changed.length > 0);
    assertHolds(raised.settings);
    await watcher.interrupt();

    saveByRename(withHeight(60));
    const again = watching(line);
    assert.equal((await again.next()).settings.max, raised.settings.max);
    const [, heightmap] = first.files[0].split("/");
    fs.writeFileSync(at("game", heightmap), "retouched");
    saveByRename(withHeight(50));
    assert.match((await again.next()).error, /heightmap.* has been edited/);
    assert.equal(textAt("game", heightmap), "retouched");
    fs.rmSync(at("game"), { recursive: true });
    saveByRename(project.save());
    assertHolds((await again.next()).settings);
    project.update({ extent: 3.2 });
    saveByRename(project.save());
    assert.ok((await again.next()).settings.max < 2, "a scaled map gets a new range");
    await again.interrupt();
  },
);

test("--watch takes a heightmap, and another input's folder only by force", PATIENT, async () => {
  fs.writeFileSync(at("one.asc"), asciiGrid(9, 9, hills));
  fs.writeFileSync(
    at("two.asc"),
    asciiGrid(9, 9, (column) => column),
  );
  fs.mkdirSync(at("own"));
  fs.copyFileSync(at("one.asc"), at("own", "heightmap.asc"));
  fs.symlinkSync(at("own", "heightmap.asc"), at("linked.asc"));
  const one = watching("one.asc --out shared");
  await one.next();
  await one.interrupt();
  for (const [line, pattern] of [
    ["two.asc --out shared", /not written from this input: choose another folder, or add --force/],
    ["linked.asc --target asc --out own --force", /it is the input/],
    ["own/heightmap.asc --out own --force", /settings.json: it would describe own\/heightmap.asc/],
  ]) {
    const refused = watching(line);
    assert.match((await refused.next()).error, pattern);
    assert.equal(await refused.status(), 1);
  }
  const forced = watching("two.asc --out shared --force");
  assert.deepEqual((await forced.next()).files, ["shared/heightmap.png", "shared/settings.json"]);
  await forced.interrupt();
});

// What the command does to the files around it, and what it says.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { init, Project } from "terrasketch";
import { replaceFiles } from "../../dist/package/command/replace.js";
import { root } from "../../scripts/shell.js";
import { asciiGrid, hills } from "../files.js";

await init();

const folder = fs.mkdtempSync(join(tmpdir(), "terrasketch-command-"));
after(() => fs.rmSync(folder, { recursive: true }));

const MAIN = join(root, "dist", "package", "command", "main.js");
const at = (...names) => join(folder, ...names);
const spawn = (program, ...words) => spawnSync(program, words, { cwd: folder, encoding: "utf8" });
const command = (line) => spawn(process.execPath, MAIN, ...line.split(" "));
const namesIn = (name) => fs.readdirSync(at(name)).sort();
const contentsOf = (name) => namesIn(name).map((file) => [file, fs.readFileSync(at(name, file), "latin1")]);

const survey = asciiGrid(65, 65, (...place) => Math.round(hills(...place)));
fs.writeFileSync(at("survey.asc"), survey);

function assertRefused({ status, stderr }, pattern) {
  assert.match(stderr, pattern);
  assert.equal(status, 1);
}

test("an input is never written over, by whatever path or link it is reached", () => {
  for (const name of ["own", "soft", "hard"]) fs.mkdirSync(at(name));
  fs.writeFileSync(at("own", "heightmap.asc"), survey);
  fs.symlinkSync(at("own"), at("alias"));
  fs.symlinkSync(at("own", "heightmap.asc"), at("link.asc"));
  fs.symlinkSync(at("survey.asc"), at("soft", "heightmap.asc"));
  fs.linkSync(at("survey.asc"), at("hard", "settings.json"));
  for (const [input, out] of [
    ["own/heightmap.asc", "own"],
    ["own/heightmap.asc", "alias"],
    ["link.asc", "own"],
    ["survey.asc", "soft"],
    ["survey.asc", "hard"],
  ]) {
    const before = contentsOf(out);
    const result = command(`export ${input} --target asc --size 33 --out ${out} --force`);
    assertRefused(result, new RegExp(`cannot write ${out}/[\\w.]+: it is the input ${input}`));
    assert.deepEqual(contentsOf(out), before);
  }
});

test("a write that fails leaves the old export whole, and names its file", async () => {
  command("export survey.asc --target asc --size 9 --out full");
  const before = contentsOf("full");
  const line = "export survey.asc --target asc --out full --force".split(" ");
  const limited = spawn("sh", "-c", 'ulimit -f 4; exec "$@"', "sh", process.execPath, MAIN, ...line);
  assertRefused(limited, /cannot write full\/heightmap.asc: file too large/);
  assert.deepEqual(contentsOf("full"), before);

  // The second file cannot be moved, after the first has been.
  const files = [{ name: "heightmap.asc", bytes: Buffer.from("new") }];
  await assert.rejects(replaceFiles(at("full"), files, ["heightmap.asc", "gone"]), /cannot replace .*full\/gone/);
  assert.deepEqual(contentsOf("full"), before);
});

test("clashes are found before the build", () => {
  fs.mkdirSync(at("taken", "heightmap.png"), { recursive: true });
  fs.writeFileSync(at("taken", "terrain_png16.zip"), "mine");
  // Only the build can tell that this range would clip.
  const clipping = (more) => command(`export survey.asc --max -5000 ${more}`);
  assertRefused(clipping("--out taken --zip"), /taken\/terrain_png16.zip is already there/);
  assertRefused(clipping("--out taken --force"), /cannot write taken\/heightmap.png: it is a folder/);
  assertRefused(clipping("--out survey.asc/under"), /cannot write to survey.asc\/under: .* is not a folder/);
  assertRefused(clipping("--out unmade"), /--max must be at least the highest value/);
  assert.ok(!fs.existsSync(at("unmade")));
});

test("stale tiles of ours are removed, and nothing else is", () => {
  const run = (more) => JSON.parse(command(`export ${more} --out tiled --force --json`).stdout);
  run("survey.asc --tiles 3");
  run("survey.asc --tiles 2 --target slope");
  fs.appendFileSync(at("tiled", "heightmap_x2_y0.png"), "edited");
  fs.writeFileSync(at("tiled", "heightmap_x9_y9.png"), "mine");
  const { removed, left } = run("survey.asc --tiles 2");
  assert.deepEqual(
    removed.sort(),
    ["x0_y2", "x1_y2", "x2_y1", "x2_y2"].map((place) => `tiled/heightmap_${place}.png`),
  );
  assert.deepEqual(left.sort(), ["tiled/heightmap_x2_y0.png", "tiled/heightmap_x9_y9.png"]);

  run("tiled/heightmap_x0_y0.png");
  run("survey.asc --target slope");
  assert.deepEqual(namesIn("tiled"), [
    "heightmap.png",
    "heightmap_x0_y0.png",
    "heightmap_x2_y0.png",
    "heightmap_x9_y9.png",
    "settings.json",
    "slope.png",
  ]);
});

test("messages call options by their flags", () => {
  fs.writeFileSync(at("cellSize.bin"), "no picture");
  for (const [line, pattern] of [
    ["export survey.asc --target glb --max-triangles 1", /: --max-triangles must be a whole number/],
    ["export survey.asc --target exr --max-error 1", /--target exr takes no --max-error, only --size, --tiles, --zip/],
    ["export survey.asc --input-cell-size 0", /: --input-cell-size must be/],
    ["export survey.asc --input-min 5 --input-max 1", /: --input-min must be at most --input-max/],
    ["export survey.asc --sea-level 1e39", /: --sea-level must be/],
    ["export survey.asc --target unity --keep 1,1e30", /: each number of --keep must be/],
    ["export survey.asc --input-cell-size 0.0001 --size 129", /: --size must be one that puts the samples/],
    ["export cellSize.bin", /cannot read cellSize.bin: .* give --input-width/],
  ]) {
    assertRefused(command(`${line} --out unmade`), pattern);
  }
  assert.doesNotMatch(command("export --help").stdout.replace(/One of .*/g, ""), /\b[a-z]{3,}[A-Z][a-z]{3,}/);
});

test("a road that cannot climb is reported by every action that builds it", () => {
  const project = new Project({ size: 65, extent: 1000 });
  project.addLayer({ operation: "hill", parameters: { x: 500, y: 500, radius: 400, height: 400 } });
  const points = [100, 500].map((x) => ({ x, y: 500 }));
  project.addLayer({ name: "Pass", operation: "path", parameters: { points, maxGrade: 0.1 } });
  const warning = /Pass: the road cannot climb .* at a max grade of 0.1/;
  for (const heights of [false, true]) {
    fs.writeFileSync(at("road.terrasketch"), project.save({ heights }));
    const described = command("info road.terrasketch --json");
    assert.match(JSON.parse(described.stdout).warnings.join(), warning);
    const exported = command("export road.terrasketch --out road --force");
    assert.match(exported.stderr, warning);
    assert.equal(exported.status, 0);
  }
});

test("a mask is given by its name or as JSON, and materials' names make no file outside the folder", () => {
  const project = Project.fromPreset("hills", { size: 33 });
  const mask = { by: "noise" };
  project.setMask("high rock", mask);
  project.setMaterials([{ name: "../out" }, { name: "../OUT?", mask }, { name: "石\x1b[2J", mask }]);
  fs.writeFileSync(at("own.terrasketch"), project.save());
  const run = (...words) => spawn(process.execPath, MAIN, "export", "own.terrasketch", "--force", ...words);
  const masked = (text) => run("--target", "mask", "--out", "masks", "--mask", text);
  for (const text of ["high rock", JSON.stringify(mask)]) {
    assert.equal(masked(text).status, 0);
    assert.ok(fs.readFileSync(at("masks", "mask.png")).equals(project.export("mask", { mask }).files[0].bytes));
  }
  assertRefused(masked("low rock"), /mask "low rock"/);
  assert.equal(masked("{by").status, 2);

  assert.ok(!run("--target", "unreal", "--out", "named").stdout.includes("\x1b"));
  const weights = namesIn("named").filter((name) => name.startsWith("weight"));
  assert.deepEqual(weights, ["weight_OUT_2.png", "weight_out.png", "weight_石_2J_3.png"]);
});

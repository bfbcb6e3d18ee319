// Exports that come a file at a time, from the library and from the command.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { decode } from "fast-png";
import { init, Project, planExport } from "terrasketch";
import { bytesOf } from "../../dist/package/studio/files/bulk.js";
import { root } from "../../scripts/shell.js";

await init();

const folder = fs.mkdtempSync(join(tmpdir(), "terrasketch-streaming-"));
after(() => fs.rmSync(folder, { recursive: true }));

/** Too long to hold, but of few samples. */
const strip = new Project({ size: 8705, extent: 8704, aspect: 68, seaLevel: -500 });
strip.addLayer({ operation: "noise", parameters: { wavelength: 900, amplitude: 90, octaves: 3 } });
strip.addLayer({ operation: "amplify" });
strip.addScatter({ name: "rocks", kind: "rock", spacing: 9 });
strip.addMarker({ name: "Camp", x: 4000.5, y: 60.25 });
fs.writeFileSync(join(folder, "strip.terrasketch"), strip.save({ heights: false }));

async function filesOf(project, format, options) {
  const files = new Map();
  for await (const { name, bytes } of project.exportFiles(format, options)) files.set(name, bytes);
  return files;
}

const jsonOf = (bytes) => JSON.parse(Buffer.from(bytes));

test("an export that can be held streams the same files, and then its README and settings", async () => {
  const project = Project.fromPreset("hills", { size: 65 });
  const files = await filesOf(project, "unreal", { tiles: 2, size: 127 });
  const whole = project.export("unreal", { tiles: 2, size: 127 });
  assert.deepEqual([...files.keys()].slice(-2), ["README.txt", "settings.json"]);
  assert.equal(files.size, whole.files.length + 2);
  for (const { name, bytes } of whole.files) assert.deepEqual(files.get(name), bytes, name);
});

test("the tiles of a large map have one range, and hold its windows' heights", async () => {
  const shares = [];
  const files = await filesOf(strip, "png16", { tiles: 4, workers: 2, onProgress: (share) => shares.push(share) });
  const { min, max, tiles } = jsonOf(files.get("settings.json"));
  assert.deepEqual([...files.keys()].slice(0, -2).sort(), planExport(strip, "png16", { tiles: 4 }).files);
  for (const { x, y, column, row, width, height } of tiles) {
    const { heights } = strip.build({ window: { column, row, width, height } });
    const { data } = decode(files.get(`heightmap_x${x}_y${y}.png`));
    const step = (max - min) / 65535;
    assert.ok(heights.every((own, sample) => Math.abs(min + data[sample] * step - own) < 0.52 * step));
  }
  assert.ok(shares.length > 4 && shares.every((share, index) => share >= (shares[index - 1] ?? 0)));
  assert.equal(shares.at(-1), 1);
});

test("an engine's tiles share their materials, and each object and marker stands on the exported ground", async () => {
  const isWanted = (name) => !/_x\d+_y/.test(name) || /_x(7|8)_y0/.test(name);
  const files = await filesOf(strip, "godot", { tiles: 16, size: 1024, skip: (name) => !isWanted(name) });
  assert.ok([...files.keys()].every(isWanted));
  const { cellSize, horizontalScale } = jsonOf(files.get("settings.json"));
  const window = { column: 7 * 1024, row: 0, width: 2049, height: 242 };
  const ground = strip.build({ size: 16384, window });
  const objects = [7, 8].flatMap((x) => jsonOf(files.get(`objects_x${x}_y0.json`)).objects);
  const places = [...objects, ...jsonOf(files.get("features.json")).markers].map(({ position }) => position);
  assert.ok(objects.length > 500);
  assert.equal(new Set(places.map(String)).size, places.length);
  const { importScale } = jsonOf(files.get("settings.json"));
  for (const [x, height, z] of places) {
    const expected = ground.heightAt(x / horizontalScale - window.column * cellSize, z / horizontalScale);
    assert.ok(Math.abs(height / importScale - expected) < 0.02, `${height} at ${x}, ${z} is not ${expected}`);
  }

  const splats = await filesOf(strip, "splat", { tiles: 17, skip: (name) => !/splat0_x[2-7]_/.test(name) });
  const edge = (x, column) => {
    const { data, width } = decode(splats.get(`splat0_x${x}_y0.png`));
    return Array.from(data).filter((_, index) => (index >> 2) % width === column);
  };
  const wests = [2, 3, 4, 5, 6].flatMap((x) => edge(x, 512));
  const easts = [3, 4, 5, 6, 7].flatMap((x) => edge(x, 0));
  assert.ok(new Set(easts).size > 10);
  assert.ok(wests.every((weight, index) => Math.abs(weight - easts[index]) <= 1));
});

test("a pyramid has the ground at each pixel's middle, at every zoom", async () => {
  const files = await filesOf(strip, "pyramid");
  const { minzoom, maxzoom, pixelSize } = jsonOf(files.get("settings.json"));
  const ground = strip.build({ window: { column: 0, row: 0, width: 8193, height: 129 } });
  assert.deepEqual([minzoom, maxzoom], [12, 17]);
  for (let zoom = minzoom; zoom <= maxzoom; zoom++) {
    const pixel = pixelSize * 2 ** (maxzoom - zoom);
    const east = Math.floor(5000 / (256 * pixel));
    const { data } = decode(files.get(`${zoom}/${2 ** (zoom - 1) + east}/${2 ** (zoom - 1)}.png`));
    const heightAt = (index) =>
      (65536 * data[3 * index] + 256 * data[3 * index + 1] + data[3 * index + 2]) / 10 - 10000;
    const row = Math.floor(64 / pixel);
    for (let column = 0; column < 150; column++) {
      const expected = ground.heightAt((256 * east + column + 0.5) * pixel, (row + 0.5) * pixel);
      assert.ok(Math.abs(heightAt(256 * row + column) - expected) < 0.1 + 0.25 * pixel, `zoom ${zoom} at ${column}`);
    }
    assert.equal(heightAt(256 * 255), -500);
  }
});

test("a stream stops when it is cancelled, and refuses a range that would clip", async () => {
  const stop = new AbortController();
  const names = [];
  const reading = async () => {
    for await (const { name } of strip.exportFiles("r32", { tiles: 17, signal: stop.signal })) {
      names.push(name);
      stop.abort();
    }
  };
  await assert.rejects(reading, { name: "AbortError" });
  assert.equal(names.length, 1);
  await assert.rejects(filesOf(strip, "png16", { max: 0 }), /max must be at least the highest value/);
  await assert.rejects(filesOf(strip, "png16", { shard: [3, 2] }), /shard must be/);
});

const MAIN = join(root, "dist", "package", "command", "main.js");
const wordsFor = (line) => [MAIN, ...`export strip.terrasketch --target r16 --tiles 17 --json ${line}`.split(" ")];
const command = (line) => spawnSync(process.execPath, wordsFor(line), { cwd: folder, encoding: "utf8" });
const contentsOf = (name) =>
  fs.readdirSync(join(folder, name)).map((file) => [file, fs.readFileSync(join(folder, name, file), "latin1")]);

test("the command gives the same files in shards, and after a kill", async () => {
  const shards = ["1/2", "2/2"].map((shard) =>
    spawn(process.execPath, wordsFor(`--out shards --threads 1 --shard ${shard}`), { cwd: folder, stdio: "ignore" }),
  );
  assert.deepEqual(await Promise.all(shards.map(async (shard) => (await once(shard, "exit"))[0])), [0, 0]);

  fs.mkdirSync(join(folder, "killed"));
  const doomed = spawn(process.execPath, wordsFor("--out killed --threads 1"), { cwd: folder, stdio: "ignore" });
  const watcher = fs.watch(join(folder, "killed"), (_, name) => name.includes("_x3_") && doomed.kill("SIGKILL"));
  await once(doomed, "exit");
  watcher.close();
  fs.truncateSync(join(folder, "killed", "heightmap_513x129_x1_y0.r16"), 10);
  assert.match(command("--out killed").stderr, /x1_y0.r16 is already there/);
  const { files, kept } = JSON.parse(command("--out killed --force").stdout);
  assert.ok(kept.length >= 2 && files.some((path) => path.includes("_x1_")));
  assert.deepEqual(contentsOf("killed"), contentsOf("shards"));
  assert.match(command("--out killed --min -900").stderr, /is already there/);
  assert.equal(command("--out killed --shard 3/2").status, 2);
});

test("the command describes a large map by its overview", () => {
  const { stdout } = spawnSync(process.execPath, [MAIN, "info", "strip.terrasketch", "--json"], { cwd: folder });
  const { width, min, max } = jsonOf(stdout);
  assert.deepEqual({ width, min, max }, { width: 8705, ...strip.build({ size: 1025 }).range() });
});

test("the studio's estimate of an engine's files is within a factor of two, on land at 1 m", () => {
  const land = Project.fromTerrain(strip.build({ window: { column: 4000, row: 0, width: 129, height: 129 } }));
  for (const engine of ["unity", "unreal", "godot"]) {
    const written = land.export(engine).files.reduce((sum, { bytes }) => sum + bytes.length, 0);
    const ratio = bytesOf(planExport(land, engine)) / written;
    assert.ok(ratio > 0.5 && ratio < 2, `${ratio} for ${engine}`);
  }
  assert.equal(bytesOf(planExport(land, "glb")), undefined);
});

test("a full disk is named, and the finished tiles are kept", { skip: !fs.existsSync("/dev/full") }, () => {
  fs.mkdirSync(join(folder, "full"));
  fs.symlinkSync("/dev/full", join(folder, "full", ".heightmap_513x129_x2_y0.r16.partial"));
  const { status, stderr } = command("--out full --threads 1");
  assert.match(stderr, /cannot write .*x2_y0.r16: no space left on device/);
  assert.equal(status, 1);
  assert.equal(JSON.parse(command("--out full").stdout).kept.length, 2);
});

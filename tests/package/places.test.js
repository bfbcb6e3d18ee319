// Real places, from a tile server of our own.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { strFromU8, unzipSync } from "fflate";
import { fetchHeightmap, init, Project, parseCoordinates, readTiles, Terrain } from "terrasketch";
import { root } from "../../scripts/shell.js";
import { infoOf, largestGap } from "../files.js";
import { near } from "../surveys.js";
import { serveTiles, tileFile, worldHeight } from "../tile-server.js";

await init();

const AREA = { latitude: 45.976, longitude: 7.659, extent: 12_000, size: 257 };

async function served(context, settings) {
  const server = await serveTiles(settings);
  context.after(server.close);
  return {
    ...server,
    fetch: (area, options) => fetchHeightmap({ ...AREA, ...area }, { source: server.source, ...options }),
  };
}

test("a place has its true heights and size, in either encoding, far south and across the date line", async (context) => {
  for (const [area, land] of [
    [{}, {}],
    [
      { latitude: -44.6, longitude: 167.9, aspect: 0.5 },
      { encoding: "terrainRgb", side: 512 },
    ],
    [{ latitude: -16.8, longitude: 180 }, {}],
    [{ latitude: 71.2, longitude: -179.95, aspect: 2 }, {}],
  ]) {
    const { fetch, requests } = await served(context, land);
    const map = await fetch(area);
    assert.deepEqual(
      [Math.max(map.width, map.height), map.cellSize, map.notes],
      [257, [12_000 / 256, 12_000 / 256], []],
    );
    assert.ok(requests.length <= 9 && requests.every(([z, x]) => x < 2 ** z), `${requests.length} tiles`);
    const terrain = Terrain.from(map);
    // GDAL says where the corners of the export are. The outer ones are half a cell beyond its samples.
    const [northWest, , southEast] = infoOf(terrain.export("tiff").files).wgs84Extent.coordinates[0];
    const project = Project.fromTerrain(terrain);
    for (const share of [0, 0.3, 0.5, 1])
      project.addMarker({
        x: share * (map.width - 1) * terrain.cellSize,
        y: share * (map.height - 1) * terrain.cellSize,
      });
    const markers = JSON.parse(strFromU8(project.export("geojson").files[0].bytes)).features.map(
      ({ geometry }) => geometry.coordinates,
    );
    for (const [longitude, latitude, height] of markers)
      assert.ok(Math.abs(height - worldHeight(longitude, latitude)) < 1, `${height} at ${longitude}`);
    const { latitude, longitude } = { ...AREA, ...area };
    assert.ok(largestGap([Math.abs(markers[2][0]), markers[2][1]], [Math.abs(longitude), latitude]) < 1e-6);
    if (Math.abs(longitude) < 179)
      assert.ok(
        largestGap(
          [...northWest, ...southEast],
          [0, 3].flatMap((at) => markers[at].slice(0, 2)),
        ) < 5e-4,
      );
    const east = ((markers[3][0] - markers[0][0] + 360) % 360) * Math.cos((latitude * Math.PI) / 180);
    near(
      111_250 * Math.hypot(east, markers[3][1] - markers[0][1]),
      terrain.cellSize * Math.hypot(map.width - 1, map.height - 1),
      0.005,
    );
  }
});

test("missing tiles are voids, and the notes say how many; with none at all it is refused", async (context) => {
  const some = await served(context, { answer: (response, _, count) => count === 1 && response.writeHead(404).end() });
  const map = await some.fetch();
  assert.match(map.notes.join(), /lacks 1 of its \d tiles.*% of the map/);
  assert.ok(map.heights.some(Number.isNaN) && Terrain.from(map).heights.every(Number.isFinite));
  const none = await served(context, { answer: (response) => response.writeHead(404).end() });
  await assert.rejects(none.fetch(), /has none of the \d tiles/);
});

test("a slow, busy or dropped tile is asked for again, and one that never comes is named", async (context) => {
  const wanted = await (await served(context)).fetch();
  const troubles = [() => true, (response) => response.writeHead(503).end(), (response) => response.destroy()];
  const fitful = await served(context, { answer: (response, _, count) => troubles[count - 1]?.(response) });
  assert.deepEqual(await fitful.fetch({}, { timeout: 2000 }), wanted);
  const stalled = await served(context, { answer: (response) => response.write("x") });
  await assert.rejects(
    stalled.fetch({}, { timeout: 50 }),
    /cannot fetch tile 11\/\d+\/\d+: the service did not send it within 0.05 s/,
  );
  stalled.close();
  await assert.rejects(stalled.fetch(), /cannot be reached/);
});

test("a refused or damaged tile stops it with the cause, and never with the key in the address", async (context) => {
  for (const [answer, message] of [
    [(response) => response.writeHead(403).end(), /^cannot fetch tile [\d/]+: the service refused it \(HTTP 403\)$/],
    [(response) => response.end("<html>Sign in</html>"), /^cannot read tile [\d/]+: it is not a PNG/],
    [(response, tile) => response.end(tileFile(tile).subarray(0, 999)), /cut short/],
    [(response, tile) => response.end(tileFile(tile, { side: 64 })), /64 × 64 pixels, but tileSize is 256/],
    [(response, tile) => response.end(tileFile(tile, { encoding: "terrainRgb" })), /its encoding is another/],
    [(response) => response.end(Buffer.alloc(5 * 2 ** 20)), /larger than 4 MiB/],
  ]) {
    const { fetch, requests } = await served(context, { answer });
    await assert.rejects(fetch(), ({ message: said }) => message.test(said) && !said.includes("secret"));
    assert.equal(new Set(requests.map(String)).size, requests.length);
  }
});

test("cancelling stops the requests, and too large an area makes none", async (context) => {
  const stop = new AbortController();
  const { fetch, requests } = await served(context, { answer: () => !stop.abort() });
  for (const [area, message] of [
    [{ extent: 600_000 }, /extent must be .*500000/],
    [{ size: 8193 }, /size must be/],
    [{ latitude: 84, extent: 400_000 }, /too near the pole/],
    [{ longitude: "7" }, /longitude must be/],
  ])
    await assert.rejects(fetch(area), message);
  await assert.rejects(fetch({}, { source: { url: "http://127.0.0.1/tiles" } }), /must have \{z\}/);
  assert.equal(requests.length, 0);
  await assert.rejects(fetch({ size: 2049 }, { signal: stop.signal }), { name: "AbortError" });
  assert.ok(requests.length <= 6);
});

test("the credit goes with the land into projects, layers, groups and every export, and back", async (context) => {
  const { source, fetch } = await served(context, { heightAt: (...place) => Math.max(0, worldHeight(...place) - 900) });
  const credits = ["© Survey of Nowhere\nand Österreich"];
  const terrain = Terrain.from(await fetch({ size: 65 }, { source: { ...source, credit: credits[0] } }));
  assert.equal(Project.fromTerrain(terrain).seaLevel, 0.25);
  for (const layer of [
    { terrain },
    { operation: "inlay", parameters: { image: terrain } },
    { operation: "imitate", parameters: { example: terrain } },
  ]) {
    const project = new Project({ size: 33 });
    const group = project.addGroup();
    project.addLayer(layer, { group });
    const other = new Project({ size: 33 });
    other.importGroup(project.saveGroup(group));
    assert.deepEqual([project.credits, other.credits], [credits, credits]);
    project.undo();
    assert.deepEqual(project.credits, []);
  }
  const project = Project.open(Project.fromTerrain(terrain).save());
  for (const format of ["unity", "glb", "png16"]) {
    const {
      files: [zip],
      settings,
    } = project.export(format, { zip: true });
    assert.deepEqual([settings.credits, strFromU8(unzipSync(zip.bytes)["CREDITS.txt"])], [credits, `${credits[0]}\n`]);
  }
  for (const file of [project.export("tiff").files[0], project.export("unreal", { zip: true }).files[0]]) {
    const { credits: found, georeference } = readTiles([file]);
    assert.deepEqual([found, georeference.system], [credits, { epsg: 32632 }]);
  }
  project.update({ credits: [] });
  assert.equal(project.export("png16").files.length, 1);
});

test("coordinates are read as people type and paste them", () => {
  for (const text of [
    "-33.8575, 151.215",
    "  −33.8575 151.215\n",
    "(-33.8575,151.215)",
    "-33,8575; 151,215",
    "-33,8575, 151,215",
    "33.8575°S 151.215°E",
    "151.215 E, 33.8575 S",
    "S33.8575 E151.215",
    `33°51'27"S 151°12'54"E`,
    "33° 51′ 27″ S, 151° 12′ 54″ E",
    "-33°51.45' 151°12.9'",
    "-33 51 27 151 12 54",
    "lon: 151.215, lat: -33.8575",
    "geo:-33.8575,151.215?z=11",
    "https://www.google.com/maps/place/Sydney/@-33.8575,151.215,12z/data=!3m1",
    "https://www.openstreetmap.org/#map=12/-33.8575/151.2150&layers=C",
  ]) {
    const { latitude, longitude } = parseCoordinates(text);
    assert.ok(largestGap([latitude, longitude], [-33.8575, 151.215]) < 1e-9, `${text}: ${latitude}, ${longitude}`);
  }
  for (const text of ["", "Sydney", "33.8", "1, 2, 3", "33N 44N", "10°70' 20°5'"])
    assert.throws(() => parseCoordinates(text), /such as 45.976/, text);
  assert.throws(() => parseCoordinates("151.2, -33.8"), /The latitude comes first/);
  assert.throws(() => parseCoordinates("https://maps.app.goo.gl/a1B2"), /link has no coordinates/);
});

test("the command fetches a place, and reads an export again by the settings beside it", async (context) => {
  const { source } = await served(context);
  const folder = mkdtempSync(join(tmpdir(), "terrasketch-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const run = async (...words) =>
    JSON.parse(
      (
        await promisify(execFile)("node", [join(root, "dist/package/command/main.js"), ...words, "--json"], {
          cwd: folder,
        })
      ).stdout,
    );
  const { settings } = await run(
    "fetch",
    "--at",
    "-33.86, 151.2",
    "--extent",
    "4000",
    "--samples",
    "65",
    "--tile-url",
    source.url,
    "--tile-credit",
    "Ours",
    "--out",
    ".",
  );
  assert.deepEqual([settings.cellSize, readFileSync(join(folder, "CREDITS.txt"), "utf8")], [62.5, "Ours\n"]);
  const { extent, max, file } = await run("info", "heightmap.png");
  assert.deepEqual([extent, file.georeference.system.epsg], [4000, 32756]);
  near(max, settings.max, 1e-6);
});

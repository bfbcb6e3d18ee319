// A map's place, size and sea come through every step and every file.

import assert from "node:assert/strict";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { init, Project, Terrain } from "terrasketch";
import { filled, hills, infoOf, largestGap, madeByGdal, throughGdal, valuesOf, withGdal } from "../files.js";
import { draw, heightsOf } from "../helpers.js";
import { near, placedIn, read, text } from "../surveys.js";

await init();

const opened = (files, placement) => Project.fromTerrain(Terrain.from(read(files), placement));
const json = (value, name = "lines.geojson") => text(JSON.stringify(value), name);
const feature = (type, coordinates, properties) => ({ type: "Feature", properties, geometry: { type, coordinates } });
const collection = (...features) => ({ type: "FeatureCollection", features });
const systemOf = (files) =>
  withGdal(files, (run) => run("gdalsrsinfo", "-o", "proj4", [files].flat()[0].name).replace(/\+towgs84\S+ /, ""));

const SYSTEMS = [
  ["EPSG:32633", [5e5, 5.6e6], 30],
  ["EPSG:28355", [3e5, 5.8e6], 30],
  ["EPSG:2154", [9.9e5, 6.5e6], 30],
  ["EPSG:2193", [1.3e6, 5.1e6], 30],
  ["EPSG:3857", [8e5, 5.8e6], 40],
  ["EPSG:3994", [5.6e6, -3.9e6], 30],
  ["EPSG:4326", [179.99, 46], 1 / 3600],
  ["+proj=tmerc +lat_0=31 +lon_0=-111 +k=0.9999 +x_0=213360 +datum=NAD83 +units=ft", [7e5, 1.8e6], 100],
  ["+proj=lcc +lat_1=-30 +lat_2=-36 +lat_0=-33 +lon_0=147 +x_0=9300000 +datum=WGS84", [9.4e6, 1e5], 30],
];
const OTHER_SYSTEMS = [
  ["EPSG:27700", [2e5, 7e5], 30],
  ["EPSG:2056", [2.6e6, 1.1e6], 30],
  ["+proj=laea +lat_0=50 +lon_0=12 +datum=WGS84", [1e4, 1e4], 30],
];

/** Where GDAL has the middle of a sample, by its column and row. */
function locator(files) {
  const {
    geoTransform: [west, across, , north, , down],
    size,
  } = infoOf(files);
  return { size, at: (column, row) => [west + (column + 0.5) * across, north + (row + 0.5) * down] };
}

test("a GeoTIFF that is imported, cropped, sculpted, saved and exported lies back over its source", () => {
  for (const [system, corner, step] of [...SYSTEMS, ...OTHER_SYSTEMS]) {
    const source = placedIn(system, corner, step);
    const first = opened(source);
    const { width, height, cellSize } = first.frame;
    first.crop({ x: 12 * cellSize, y: 7 * cellSize, width: 40 * cellSize, height: 30 * cellSize });
    draw(first, { brush: "hill", radius: 200 }, [300, 300], [500, 400]);
    const project = Project.open(first.save());
    const original = locator(source);
    const inSource = (column, row) => original.at(((column + 12) * 69) / (width - 1), ((row + 7) * 44) / (height - 1));
    const exports = [project.export("tiff").files, project.export("asc").files];
    if (system === "EPSG:32633")
      exports.push(project.export("tiff", { size: 103 }).files, project.build().export("tiff").files);
    for (const files of exports) {
      const { size, at } = locator(files);
      const misses = [...at(0, 0), ...at(size[0] - 1, size[1] - 1)].map(
        (part, index) => part - [...inSource(0, 0), ...inSource(40, 30)][index],
      );
      assert.ok(
        misses.every((miss) => Math.abs(miss) < step / 100),
        `${system} as ${files[0].name}: ${misses}`,
      );
    }
    assert.equal(systemOf(exports[0]), systemOf(source), system);
    if (system === "EPSG:32633") assert.equal(infoOf(exports[0]).stac["proj:epsg"], 32633);
    const back = Terrain.from(read(exports[0]));
    assert.deepEqual([back.cellSize, heightsOf(back)], [cellSize, heightsOf(project)], system);
  }
});

test("a .prj file passes its system on, to GDAL and from it", () => {
  const cornerOf = (files) => infoOf(files).wgs84Extent.coordinates[0][0];
  for (const [system, corner, step] of [...SYSTEMS, OTHER_SYSTEMS[2]]) {
    const source = placedIn(system, corner, step);
    const written = SYSTEMS.some(([own]) => own === system) ? [opened(source).export("asc").files] : [];
    for (const files of [...written, opened(madeByGdal("gdal_translate", source, "a.asc")).export("tiff").files])
      assert.ok(largestGap(cornerOf(files), cornerOf(source)) < 1e-4, `${system} as ${files[0].name}`);
  }
  assert.match(
    opened(placedIn(...OTHER_SYSTEMS[0]))
      .export("asc")
      .notes.join(),
    /in EPSG:27700/,
  );
});

test("tiles, a new extent, a new size and a new cell size all keep the place, and undo brings it back", () => {
  const source = placedIn("EPSG:4326", [8, 60], 1 / 3600);
  const ends = ({ size, at }) => [...at(0, 0), ...at(size[0] - 1, size[1] - 1)];
  const project = opened(source, { cellSize: 50 });
  near(project.frame.height / project.frame.width, opened(source).frame.height / opened(source).frame.width);
  const before = project.georeference;
  for (const changes of [{ extent: 900 }, { size: 200 }]) {
    project.update(changes);
    assert.ok(largestGap(ends(locator(project.export("tiff").files)), ends(locator(source))) < 1e-9);
  }
  const last = locator(project.export("tiff", { tiles: 2 }).files.at(-1));
  assert.ok(largestGap(ends(last).slice(2), ends(locator(source)).slice(2)) < 1e-9);
  project.undo();
  project.undo();
  assert.deepEqual(project.georeference, before);
});

test("our own exports come back with their scale, row order and sea, zipped or beside their settings", () => {
  const project = Project.fromTerrain(filled(new Terrain({ width: 129, height: 97, cellSize: 12.5 }), hills));
  project.update({ seaLevel: 640 });
  // Its depth is then among the files of an engine.
  project.addLayer({ operation: "streams" });
  for (const format of [
    "png16",
    "png8",
    "r16",
    "r32",
    "exr",
    "tiff",
    "asc",
    "terrainRgb",
    "terrarium",
    "unity",
    "unreal",
    "godot",
    "blender",
    "roblox",
  ]) {
    for (const tiles of format === "blender" ? [undefined] : [1, 2]) {
      const {
        files: [zip],
        settings,
      } = project.export(format, { zip: true, tiles });
      const loose = Object.entries(unzipSync(zip.bytes)).map(([name, bytes]) => ({ name, bytes }));
      for (const files of [zip, loose]) {
        const back = opened(files);
        const truth = read(project.export("exr", { size: back.size }).files).heights;
        const step = { png8: (settings.max - settings.min) / 255, terrainRgb: 0.1 }[format] ?? 0.03;
        assert.deepEqual(
          [back.seaLevel, back.frame.cellSize, back.georeference],
          [640, settings.cellSize, undefined],
          `${format} in ${tiles}`,
        );
        assert.ok(
          largestGap(heightsOf(back), truth) < step,
          `${format} in ${tiles}: ${largestGap(heightsOf(back), truth)}`,
        );
      }
    }
  }
  const unity = project.export("unity").files[0];
  assert.ok(read(unity).isFlipped && read(unity).heights[128] > read(unity).heights.at(-1));
  assert.deepEqual(read(unity, { flip: true }).heights, read(unity).heights);
});

test("a 10 m map's EXR and a 9,500 m plateau's TIFF come back exactly, with nothing beside them", () => {
  for (const [cellSize, heightAt] of [
    [10 / 64, (...place) => hills(...place) / 1000],
    [30, (column) => (column < 30 ? 200 : 9500)],
    [30, (column, row) => (column + row === 0 ? 9999 : 0)],
  ]) {
    const project = Project.fromTerrain(filled(new Terrain({ width: 65, height: 65, cellSize }), heightAt));
    project.update({ seaLevel: 0.5 });
    for (const format of ["exr", "tiff"]) {
      const back = opened(project.export(format).files);
      assert.deepEqual([back.frame, back.seaLevel, heightsOf(back)], [project.frame, 0.5, heightsOf(project)]);
    }
  }
  const plateau = filled(new Terrain({ width: 65, height: 65, cellSize: 30 }), (column) => (column < 30 ? 200 : 9500));
  assert.equal(read(plateau.export("asc").files).heights[64], 9500);
  assert.deepEqual(
    read(throughGdal(plateau.export("tiff").files[0], "a.tif", "-outsize", 13, 13)).cellSize,
    [150, 150],
  );
});

test("GeoJSON has the longitudes and latitudes that PROJ gives, and comes back as the same lines", () => {
  for (const [system, corner, step] of [...SYSTEMS, OTHER_SYSTEMS[0]]) {
    const project = opened(placedIn(system, corner, step));
    const points = [
      { x: 100, y: 200 },
      { x: 700, y: 300 },
      { x: 1300, y: 900 },
    ];
    project.addMarker({ name: 'The "top" <b>', x: 1200, y: 150 });
    project.addLayer({ operation: "path", name: "Pass", parameters: { points, width: 9 } });
    const [file] = project.export("geojson").files;
    const { features, crs } = JSON.parse(strFromU8(file.bytes));
    assert.equal(crs?.properties.name, system === "EPSG:27700" ? "urn:ogc:def:crs:EPSG::27700" : undefined);
    const projected = withGdal(file, (run) =>
      JSON.parse(run("ogr2ogr", "-f", "GeoJSON", "-t_srs", system, "/vsistdout/", file.name)),
    );
    const { at } = locator(project.export("tiff").files);
    const [east, north] = projected.features.at(-1).geometry.coordinates;
    const wanted = at(1200 / project.frame.cellSize, 150 / project.frame.cellSize);
    assert.ok(
      largestGap([system === "EPSG:4326" ? east + 360 : east, north], wanted) < step / 15,
      `${system}: ${[east, north]} is not ${wanted}`,
    );
    assert.deepEqual(features[0].properties, { kind: "road", name: "Pass", width: 9 });

    const other = opened(placedIn(system, corner, step));
    const added = other.importLines(file.bytes);
    const [{ name, x, y }] = other.markers;
    const road = other.layers.find(({ id }) => id === added.layers[0]).parameters;
    assert.deepEqual([name, road.width, road.profile], ['The "top" <b>', 9, "road"]);
    assert.ok(largestGap([x, y, road.points.at(-1).x, road.points.at(-1).y], [1200, 150, 1300, 900]) < 0.01, system);
  }
});

test("lines become roads, rivers and outlines in one undo step, cut to the map, with their corners kept", async () => {
  const project = opened(placedIn("EPSG:4326", [8, 46], 1 / 3600));
  const at = (x, y) =>
    project.georeference.origin.map((part, axis) => part + [x, -y][axis] * project.georeference.scale[axis]);
  const lines = collection(
    feature("LineString", [at(-500, 200), at(1000, 200), at(1000, 1200)], { name: "High Street" }),
    feature("MultiLineString", [[at(1400, 100), at(100, 1300)]], { waterway: "stream", width: "4 m" }),
    feature("Polygon", [[at(100, 100), at(600, 100), at(600, 700), at(100, 100)]], { name: "Farm" }),
    feature("Point", at(9e4, 0)),
  );
  const before = project.layers;
  const added = await project.importLinesAsync(json(lines).bytes);
  assert.deepEqual(
    [added.layers.length, added.masks, added.notes],
    [2, ["Farm"], ["Left out, as off the map or too small: 1 of 4."]],
  );
  const { roads, rivers } = JSON.parse(strFromU8(project.export("features").files[0].bytes));
  const stray = Math.max(...roads[0].points.map(([x, , y]) => Math.min(Math.abs(y - 200), Math.abs(x - 1000))));
  assert.ok(stray < project.frame.cellSize && roads[0].points[0][0] < 0.01, `it strays ${stray} m`);
  assert.deepEqual([roads[0].name, rivers[0].name], ["High Street", "River"]);
  const weights = project.maskWeights({ by: "mask", name: "Farm" });
  near(weights.reduce((sum, weight) => sum + weight) * project.frame.cellSize ** 2, 150_000, 0.1);
  assert.deepEqual(project.importLines(json(lines).bytes, { kind: "outline" }).masks, ["High Street", "Farm 2"]);
  project.undo();
  project.undo();
  assert.deepEqual([project.layers, project.masks], [before, []]);

  const shore = [at(900, 900), at(1300, 900), at(1300, 1200), at(900, 1200), at(900, 900)];
  project.importLines(json(feature("Polygon", [shore], { natural: "water", name: "Tarn" })).bytes);
  assert.equal(JSON.parse(strFromU8(project.export("features").files[0].bytes)).lakes[0].name, "Tarn");

  const stops = [at(100, 100), at(500, 600), at(900, 650)].map(
    ([lon, lat]) => `<trkpt lat="${lat}" lon="${lon}"><ele>5</ele></trkpt>`,
  );
  const gpx = `\ufeff<?xml version="1.0"?>\r\n<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><name>Tom &amp; Jo</name><trkseg>${stops.join("")}</trkseg></trk></gpx>`;
  project.importLines(Buffer.from(gpx), { kind: "river", width: 20 });
  const { name, parameters } = project.layers.at(-1);
  assert.deepEqual([name, parameters.profile, parameters.width], ["Tom & Jo", "river", 20]);
  const refusals = [
    [project, collection(feature("Point", [0, 0])), /nothing in it lies on this map/],
    [project, { hello: 1 }, /not GeoJSON/],
    [project, collection(...valuesOf(30, 30, (x, y) => feature("Point", at(x, y)))), /more than 500/],
    [new Project({ size: 33 }), lines, /does not know where on Earth it lies/],
    [opened(placedIn(...OTHER_SYSTEMS[0])), lines, /ogr2ogr -t_srs EPSG:27700/],
  ];
  for (const [map, content, message] of refusals) assert.throws(() => map.importLines(json(content).bytes), message);
  assert.throws(() => project.importLines(Buffer.from("<gpx>".repeat(1e5))), /nested/);
});

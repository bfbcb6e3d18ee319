// Damaged input may be refused, but may never trap, hang or give land that is not finite.
// For a long run: FUZZ_SECONDS=600 node --test --test-name-pattern=NAME tests/package/fuzz.test.js

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync, gzipSync, inflateSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { init, Project, parseCoordinates, readTiles, Terrain } from "terrasketch";
import { madeByGdal, raw, throughGdal, withGdal } from "../files.js";
import { withManifest } from "../helpers.js";
import { chooser } from "../random.js";
import { options, text } from "../surveys.js";

await init();

const QUICK_CASES = 300;
const WORDS = [
  "0",
  "-1",
  "1e308",
  "1e-320",
  "nan",
  "inf",
  "4294967296",
  "16384",
  ",",
  ";",
  "\n",
  "\0",
  "ncols",
  "dx",
  "-",
  "é",
];
const VALUES = [
  0,
  -1,
  1,
  2,
  0.5,
  1e-7,
  1e7,
  1e8,
  -1e8,
  1e39,
  1e300,
  8194,
  2 ** 31,
  2 ** 32,
  "",
  "x",
  null,
  true,
  [],
  {},
];

function damage(original, { below, among }) {
  let bytes = Buffer.from(original);
  for (let edits = 1 + below(4); edits > 0 && bytes.length > 4; edits--) {
    // Headers are at one end or the other.
    const at = among([
      below(bytes.length),
      below(Math.min(200, bytes.length)),
      bytes.length - 1 - below(Math.min(400, bytes.length)),
    ]);
    const splice = (count, more = []) =>
      Buffer.concat([bytes.subarray(0, at), Buffer.from(more), bytes.subarray(at + count)]);
    bytes = among([
      () => splice(1, [below(256)]),
      () => splice(1, [bytes[at] ^ (1 << below(8))]),
      () => splice(1, [among([0, 1, 2, 127, 128, 255])]),
      () =>
        splice(
          4,
          among([
            [255, 255, 255, 255],
            [0, 0, 0, 0],
            [255, 255, 255, 127],
            [0, 64, 0, 0],
          ]),
        ),
      () => splice(below(6), among(WORDS)),
      () => splice(among([below(40), bytes.length])),
    ])();
  }
  return bytes;
}

/** Replaces, removes or transplants a few values anywhere in the JSON. */
function confuse(json, { below, among }) {
  const slots = [];
  const walk = (holder) => {
    for (const [key, value] of Object.entries(holder)) {
      slots.push([holder, key]);
      if (value && typeof value === "object") walk(value);
    }
  };
  walk(json);
  for (let edits = 1 + below(3); edits > 0; edits--) {
    const [holder, key] = among(slots);
    const [donor, name] = among(slots);
    const scaled = typeof holder[key] === "number" ? holder[key] * among([-1, 0.001, 3, 1000]) : holder[key];
    holder[key] = structuredClone(among([among(VALUES), among(VALUES), scaled, scaled, donor[name], undefined]));
  }
  return json;
}

function exported(...formats) {
  const terrain = new Terrain({ width: 21, height: 13, cellSize: 30 });
  terrain.noise();
  return formats.map((format) => terrain.export(...format).files[0]);
}

const HOSTED = { file: readFileSync(new URL("../fixtures/version-3/hosted.terrasketch", import.meta.url)) };

/** A project as each format stored it. */
const STORED = [1, 2, 3].map((version) => {
  const fixture = (name) => readFileSync(new URL(`../fixtures/version-${version}/${name}`, import.meta.url));
  return {
    file: fixture("project.terrasketch"),
    link: fixture("link.txt").toString().trim(),
    autosave: JSON.parse(fixture("autosave.json")),
  };
});

const numbersIn = (value) => (value instanceof Object ? Object.values(value).flatMap(numbersIn) : [Number(value)]);

function useHeightmap({ name, bytes, others = [] }) {
  const map = readTiles([{ name, bytes }, ...others]);
  if (map.width * map.height > 1e6) return;
  const terrain = Terrain.from(map);
  try {
    if (terrain.width * terrain.height > 1e6) return;
    assert.ok(terrain.heights.every(Number.isFinite));
    // Its coordinate system is written again.
    for (const format of map.georeference ? ["tiff", "asc", "geojson"] : []) terrain.export(format, { size: 3 });
  } finally {
    terrain.dispose();
  }
}

function useProject(project) {
  try {
    const saved = project.save({ heights: false });
    const again = Project.open(saved);
    assert.deepEqual(again.layers, project.layers);
    again.dispose();
    // A tiny cell size or a vast home is allowed, and is honest work on up to 8193² samples.
    const cells = ({ home, content }) => {
      const metres = Math.max(project.extent, ...numbersIn([home, project.origin]).map(Math.abs));
      const own = metres / Math.min(project.extent / 16, content.operation?.cellSize ?? Infinity);
      return Math.max(own, ...(content.group ?? []).map(cells));
    };
    const { layers, frozen = {} } = JSON.parse(Buffer.from(unzipSync(saved)["project.json"])).document;
    const locks = layers.flatMap(({ content }) => content.lock ?? []);
    const isVast = ({ frozen: id, scale }) => {
      const { settings, layers } = frozen[id];
      return scale * settings.frame.cellSize > project.extent || layers.some((layer) => cells(layer) > 400);
    };
    if (layers.some((layer) => cells(layer) > 400) || locks.some(isVast)) return;
    const terrain = project.build({ size: 17 });
    assert.ok(terrain.heights.every(Number.isFinite));
    terrain.dispose();
    project.materialWeights({ size: 17 });
    const [, set] = project.scatters;
    if (project.size < 100 && set?.spacing > project.extent / 200) {
      assert.ok(project.objectsOf(set.id).every(Number.isFinite));
    }
  } finally {
    project.dispose();
  }
}

/** Each is a file, or a list of files that are read together. */
const damaged = (cases) => (random) => {
  const files = [random.among(cases)].flat();
  const { name, bytes } = random.among(files);
  return { name, bytes: damage(bytes, random), others: files.filter((file) => file.name !== name) };
};
const [ascii, tiff, picture] = exported(["asc"], ["tiff"], ["png8"]);
const others = [
  ...exported(["r16"], ["r32"], ["png16"], ["terrainRgb"], ["exr"], ["png16", { zip: true }]),
  { name: "a.gz", bytes: gzipSync(ascii.bytes) },
];
const CONIC = ["-a_srs", "+proj=lcc +lat_1=30 +lat_2=36 +lat_0=33 +datum=WGS84 +units=ft"];
const translated = (...words) => madeByGdal("gdal_translate", tiff, ...words);
const tar = withGdal([ascii, picture], (run, folder) => {
  run("tar", "-b1", "-cf", "a.tar", ascii.name, picture.name);
  return { name: "a.tar", bytes: readFileSync(join(folder, "a.tar")) };
});

const placed = Project.fromTerrain(Terrain.from(readTiles(translated("a.tif", "-a_srs", "EPSG:32633"))));
const source = Project.open(placed.save());
source.addLayer({ operation: "path" });
source.addMarker({ x: 90, y: 90 });
const [geojson] = source.export("geojson").files;
const [lon, lat] = JSON.parse(Buffer.from(geojson.bytes)).features[1].geometry.coordinates;
const stop = (tag, aside) => `<${tag} lat="${lat - aside}" lon="${lon + aside}"><name>A</name></${tag}>`;
const gpx = text(`<gpx>${stop("wpt", 0)}<trk><trkseg>${stop("trkpt", 0)}${stop("trkpt", 0.001)}</trkseg></trk></gpx>`);
const coordinates = [`33°51'27"S 151°12'54"E`, "-33,8575; 151,215", "https://a/#map=12/-33.8/151.2"].map((own) =>
  text(own),
);

const TARGETS = {
  "ASCII grids": [damaged([ascii]), useHeightmap],
  "XYZ grids": [
    damaged([throughGdal(tiff, "a.xyz", "-srcwin", 0, 0, 4, 3, ...options("ADD_HEADER_LINE=YES"))]),
    useHeightmap,
  ],
  GeoTIFF: [
    damaged([
      tiff,
      translated(
        "a.tif",
        ...CONIC,
        ...options("COMPRESS=ZSTD", "PREDICTOR=3", "TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16"),
      ),
      translated(
        "a.tif",
        "-ot",
        "UInt16",
        "-mask",
        1,
        "--config",
        "GDAL_TIFF_INTERNAL_MASK",
        "YES",
        ...options("COMPRESS=DEFLATE", "PREDICTOR=2"),
      ),
      throughGdal(picture, "a.tif", "-b", 1, "-b", 1, "-b", 1, "-b", 1, ...options("INTERLEAVE=BAND", "ALPHA=YES")),
    ]),
    useHeightmap,
  ],
  "RAW, pictures and archives": [
    damaged([
      ...others,
      tar,
      throughGdal(picture, "a.pgm"),
      {
        name: "a.tga",
        bytes: Buffer.from([0, 0, 11, ...Array(9).fill(0), 4, 0, 3, 0, 8, 0, 133, 9, 5, 1, 2, 3, 4, 5, 6]),
      },
      ...["YES", "NO"].map((answer) =>
        throughGdal(picture, "a.webp", "-b", 1, "-b", 1, "-b", 1, ...options(`LOSSLESS=${answer}`)),
      ),
    ]),
    useHeightmap,
  ],
  ".hdr files": [damaged(["EHdr", "ENVI"].map((format) => translated("a.bil", "-of", format))), useHeightmap],
  "world, .prj and .aux.xml files": [
    damaged([
      translated("a.png", ...CONIC, "-ot", "UInt16", "-a_scale", 2, ...options("WORLDFILE=YES")),
      translated("a.asc", ...CONIC),
    ]),
    useHeightmap,
  ],
  BT: [damaged([throughGdal(tiff, "a.bt")]), useHeightmap],
  Terragen: [
    damaged([
      throughGdal(tiff, "a.ter", "-of", "Terragen", ...options("MINUSERPIXELVALUE=-200", "MAXUSERPIXELVALUE=200")),
    ]),
    useHeightmap,
  ],
  PFM: [
    damaged([
      { name: "a.pfm", bytes: Buffer.concat([Buffer.from("Pf\n3 2\n-1\n"), raw([1, 2, 3, 4, 5, 6, 7], "Float32")]) },
    ]),
    useHeightmap,
  ],
  "tiles and their settings": [
    damaged(
      ["unity", "png16", "tiff"].map((format) => {
        const { files, settings } = placed.export(format, { tiles: 2, size: format === "unity" ? 33 : 9 });
        return [
          ...files.filter(({ name }) => name.startsWith("heightmap")),
          text(JSON.stringify(settings), "settings.json"),
        ];
      }),
    ),
    useHeightmap,
  ],
  "GeoJSON and GPX": [
    (random) => {
      const confused = () => text(JSON.stringify(confuse(JSON.parse(Buffer.from(geojson.bytes)), random)));
      return random.below(2) ? damaged([geojson, gpx])(random) : confused();
    },
    ({ bytes }) => {
      placed.importLines(bytes);
      placed.retract();
    },
  ],
  coordinates: [
    damaged(coordinates),
    ({ bytes }) =>
      assert.ok(Object.values(parseCoordinates(String(bytes))).every((degrees) => Math.abs(degrees) <= 180)),
  ],
  "project files": [
    (random) => {
      const { file } = random.among([...STORED, HOSTED]);
      const entries = unzipSync(file);
      const name = random.among(Object.keys(entries));
      const inside = () => zipSync({ ...entries, [name]: damage(entries[name], random) }, { level: 0 });
      const manifest = () => withManifest(file, (json) => confuse(json, random));
      return { bytes: random.among([() => damage(file, random), inside, manifest, manifest, manifest])() };
    },
    ({ bytes }) => useProject(Project.open(bytes)),
  ],
  "links and commands": [
    (random) => {
      const { link, autosave } = random.among(STORED);
      const json = JSON.parse(inflateSync(Buffer.from(link.split("=")[1], "base64url")));
      const commands = autosave.commands
        .slice(0, 1 + random.below(autosave.commands.length))
        .map((command) => JSON.parse(command));
      confuse(commands.at(-1), random);
      return {
        autosave,
        bytes: JSON.stringify(
          random.among([commands, `#map=${deflateSync(JSON.stringify(confuse(json, random))).toString("base64url")}`]),
        ),
      };
    },
    ({ autosave, bytes }) => {
      const given = JSON.parse(bytes);
      const project =
        typeof given === "string" ? Project.fromLink(given) : Project.open(Buffer.from(autosave.file, "base64"));
      for (const command of typeof given === "string" ? [] : given) project.apply(command);
      useProject(project);
    },
  ],
};

/** Inputs that are all taken, or all refused, would test little. */
const FEWEST_OF_EACH = 10;

for (const [title, [make, use]] of Object.entries(TARGETS)) {
  test(`fuzzing ${title}`, (context) => {
    const deadline = performance.now() + 1000 * (process.env.FUZZ_SECONDS ?? 0);
    const first = Number(process.env.FUZZ_SEED ?? 0);
    const counts = { taken: 0, refused: 0, slowest: [0, 0] };
    for (let seed = first; seed < first + QUICK_CASES || performance.now() < deadline; seed++) {
      const input = make(chooser(seed));
      const start = performance.now();
      try {
        use(input);
        counts.taken++;
      } catch (error) {
        counts.refused++;
        if (error.constructor !== Error && error.name !== "AmbiguousFileError") {
          mkdirSync("test-results", { recursive: true });
          writeFileSync(`test-results/fuzz-${seed}-${input.name ?? "project"}`, input.bytes);
          assert.fail(`seed ${seed}: ${error.stack}`);
        }
      }
      if (performance.now() - start > counts.slowest[1]) counts.slowest = [seed, Math.round(performance.now() - start)];
    }
    context.diagnostic(JSON.stringify(counts));
    assert.ok(counts.taken > FEWEST_OF_EACH && counts.refused > FEWEST_OF_EACH);
  });
}

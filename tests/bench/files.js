// Each reader and writer.

import { gzipSync, zipSync } from "fflate";
import { fromArrayBuffer } from "geotiff";
import { exportFormats, Project, readHeightmap, readTiles } from "terrasketch";
import { bmp, srtm, throughGdal } from "../files.js";
import { against, heading, median, within } from "./measure.js";
import { fractal } from "./peers.js";

async function readers(y) {
  heading("Reading, 1025²");
  const terrain = fractal(1025);
  const ours = (format) => terrain.export(format).files[0];
  const tiff = (...options) => throughGdal(ours("tiff"), "in.tif", ...options.flatMap((option) => ["-co", option]));
  const grey = (column, row) => (terrain.heights[row * 1025 + column] / 8 + 128) & 255;
  const files = {
    ...Object.fromEntries(
      ["png16", "png8", "terrainRgb", "terrarium", "r16", "r32", "asc", "exr", "tiff"].map((format) => [
        `\`${format}\``,
        ours(format),
      ]),
    ),
    "GeoTIFF, Deflate and float predictor": tiff("COMPRESS=DEFLATE", "PREDICTOR=3", "TILED=YES"),
    "GeoTIFF, LZW": tiff("COMPRESS=LZW"),
    "GeoTIFF, ZSTD": tiff("COMPRESS=ZSTD", "PREDICTOR=3"),
    XYZ: throughGdal(ours("tiff"), "in.xyz"),
    BT: throughGdal(ours("tiff"), "in.bt"),
    "`terrainRgb` as WebP": throughGdal(ours("terrainRgb"), "in.webp", "-co", "LOSSLESS=YES"),
    JPEG: throughGdal(ours("png8"), "in.jpg"),
    BMP: { name: "in.bmp", bytes: bmp(1025, 1025, grey) },
    "SRTM, 1201²": { name: "N44W072.hgt", bytes: srtm((column, row) => column + row) },
    "`r16` in a zip": { name: "in.zip", bytes: zipSync({ "in.r16": ours("r16").bytes }) },
    "`r16` in a gzip": { name: "in.r16.gz", bytes: gzipSync(ours("r16").bytes) },
  };
  for (const [title, { name, bytes }] of Object.entries(files)) {
    within(title, await median(() => readHeightmap(bytes, { name })), ["Y", y]);
  }
  const tiles = terrain.export("png16", { tiles: 4 }).files;
  within("16 `png16` tiles", await median(() => readTiles(tiles)), ["Y", y]);
  terrain.dispose();
}

async function writers(y) {
  heading("Writing, from 1025²");
  const project = Project.fromPreset("alpine");
  const terrain = project.build({ size: 1025 });
  for (const { name } of exportFormats()) within(`\`${name}\``, await median(() => terrain.export(name)), ["Y", y]);
  project.refreshNow();
  for (const instancing of [true, false]) {
    const time = await median(() => project.export("scene", { instancing }));
    within(`A project's \`scene\`, with ${instancing ? "instances" : "plain nodes"}`, time, ["Y", y]);
  }
  within("`unity`, as a zip", await median(() => terrain.export("unity", { zip: true })), ["Y", y]);
  for (const used of [terrain, project]) used.dispose();
}

async function againstGeotiff() {
  heading("Reading a Deflate GeoTIFF, 2049², against geotiff.js");
  const project = Project.fromPreset("alpine");
  const terrain = project.build({ size: 2049 });
  const [source] = terrain.export("tiff").files;
  const kinds = {
    "floats in strips": [],
    "floats in tiles, with their predictor": ["-co", "PREDICTOR=3", "-co", "TILED=YES"],
    "whole metres in tiles, with their predictor": ["-ot", "Int16", "-co", "PREDICTOR=2", "-co", "TILED=YES"],
  };
  for (const [title, words] of Object.entries(kinds)) {
    const { name, bytes } = throughGdal(source, "in.tif", "-co", "COMPRESS=DEFLATE", ...words);
    const { buffer } = Uint8Array.from(bytes);
    const peer = await median(async () => (await (await fromArrayBuffer(buffer)).getImage()).readRasters());
    against(`Deflate GeoTIFF: ${title}`, await median(() => readHeightmap(bytes, { name })), ["geotiff.js", peer], 4);
  }
  for (const used of [terrain, project]) used.dispose();
}

async function heightfield() {
  heading("For physics, 4097²");
  const terrain = fractal(4097);
  const copy = await median(() => terrain.heights.slice());
  within("`heightfield`", await median(() => terrain.heightfield()), ["copy", copy]);
  terrain.dispose();
}

export async function files(y) {
  await againstGeotiff();
  await readers(y);
  await writers(y);
  await heightfield();
}

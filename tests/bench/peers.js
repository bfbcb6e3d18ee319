// The rows that have a peer on npm.

import { createRequire } from "node:module";
import { setTimeout } from "node:timers/promises";
import Delatin from "delatin";
import * as fastPng from "fast-png";
import FastNoiseLite from "fastnoise-lite";
import { createNoise2D } from "simplex-noise";
import { readHeightmap, Terrain } from "terrasketch";
import { against, heading, median, sizeAgainst } from "./measure.js";

const SIDE = 1024;
const OCTAVES = 8;
/** In cells. The eighth octave is then three cells long. */
const WAVELENGTH = 384;
const TRIANGLES = 450_000;
/** V8 goes on compiling opencv-js in the background, and would slow whichever was timed first. */
const COMPILING_MILLISECONDS = 5000;
const output = new Float32Array(SIDE * SIDE);

export function fractal(side) {
  const terrain = new Terrain({ width: side, height: side, cellSize: 8000 / (side - 1) });
  terrain.noise({ seed: 11, amplitude: 600 });
  return terrain;
}

/** Y, the unit for work that has no peer. */
export function timeSimplexNoise() {
  const noise = createNoise2D();
  return median(() => {
    for (let row = 0; row < SIDE; row++) {
      for (let column = 0; column < SIDE; column++) {
        let sum = 0;
        let frequency = 1 / WAVELENGTH;
        let amplitude = 1;
        for (let octave = 0; octave < OCTAVES; octave++) {
          sum += amplitude * noise(column * frequency, row * frequency);
          frequency *= 2;
          amplitude /= 2;
        }
        output[row * SIDE + column] = sum;
      }
    }
  });
}

function timeFastNoiseLite(type) {
  const noise = new FastNoiseLite(1);
  noise.SetNoiseType(FastNoiseLite.NoiseType[type]);
  noise.SetFractalType(FastNoiseLite.FractalType.FBm);
  noise.SetFractalOctaves(OCTAVES);
  noise.SetFrequency(1 / WAVELENGTH);
  return median(() => {
    for (let row = 0; row < SIDE; row++) {
      for (let column = 0; column < SIDE; column++) output[row * SIDE + column] = noise.GetNoise(column, row);
    }
  });
}

async function mesh() {
  const terrain = fractal(1025);
  const heights = terrain.heights.slice();
  const { maxError } = terrain.mesh({ maxTriangles: TRIANGLES });
  const theirs = () => {
    const net = new Delatin(heights, 1025, 1025);
    net.run(maxError);
    return net;
  };
  const time = await median(() => terrain.mesh({ maxError }));
  against("`mesh`, 1025², about 450,000 triangles", time, ["delatin", await median(theirs)], 2);
  const count = terrain.mesh({ maxError }).indices.length / 3;
  sizeAgainst("`mesh` at the same error", count, ["delatin", theirs().triangles.length / 3], "triangles", 102);
  terrain.dispose();
}

export async function peers(y) {
  heading("Beside a peer");
  const small = new Terrain({ width: SIDE, height: SIDE });
  const noise = (basis) => median(() => small.noise({ basis, octaves: OCTAVES, wavelength: WAVELENGTH }));
  against("`noise`, simplex, 8 octaves, 1024²", await noise("simplex"), ["simplex-noise", y], 11);
  against("`noise`, perlin", await noise("perlin"), ["fastnoise-lite", await timeFastNoiseLite("Perlin")], 15);
  against("`noise`, cellular", await noise("cellular"), ["fastnoise-lite", await timeFastNoiseLite("Cellular")], 10);

  const cv = await createRequire(import.meta.url)("@techstark/opencv-js");
  const terrain = fractal(2048);
  const source = new cv.Mat(2048, 2048, cv.CV_32F);
  const target = new cv.Mat();
  const original = terrain.heights.slice();
  source.data32F.set(original);
  await setTimeout(COMPILING_MILLISECONDS);
  const ours = (work) => median(work, () => terrain.heights.set(original));
  const opencv = async (work) => ["opencv-js", await median(work, () => source.data32F.set(original))];
  against(
    "`smooth`, 2048²",
    await ours(() => terrain.smooth()),
    await opencv(() => cv.blur(source, target, new cv.Size(3, 3))),
    2,
  );
  for (const [sigma, ratio] of [
    [2, 3],
    [16, 15],
  ]) {
    const peer = await opencv(() =>
      cv.GaussianBlur(source, target, new cv.Size(0, 0), sigma, sigma, cv.BORDER_REPLICATE),
    );
    against(
      `\`blur\`, sigma ${sigma} cells, 2048²`,
      await ours(() => terrain.blur({ sigma: sigma * terrain.cellSize })),
      peer,
      ratio,
    );
  }
  const resize = await opencv(() => cv.resize(source, target, new cv.Size(4033, 4033), 0, 0, cv.INTER_CUBIC));
  against(
    "`resample`, 2048² to 4033²",
    await ours(() => terrain.resample({ width: 4033, height: 4033 }).dispose()),
    resize,
    2,
  );

  const file = terrain.export("png16").files[0].bytes;
  const image = { width: 2048, height: 2048, depth: 16, channels: 1, data: fastPng.decode(file).data };
  const theirs = fastPng.encode(image);
  against(
    "`png16` out, 2048²",
    await median(() => terrain.export("png16")),
    ["fast-png", await median(() => fastPng.encode(image))],
    8,
  );
  against(
    "`png16` in, our file",
    await median(() => readHeightmap(file)),
    ["fast-png", await median(() => fastPng.decode(file))],
    3,
  );
  against(
    "`png16` in, its file",
    await median(() => readHeightmap(theirs)),
    ["fast-png", await median(() => fastPng.decode(theirs))],
    3,
  );
  sizeAgainst("`png16` size", file.length / 1024, ["fast-png", theirs.length / 1024], "KB", 100);
  for (const used of [small, terrain]) used.dispose();
  await mesh();
}

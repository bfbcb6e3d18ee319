// Reads an export's files back with other libraries.

import { decode } from "fast-png";
import { FloatType } from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { valuesOf } from "./files.js";

export function fileNamed({ files }, wanted) {
  const file = files.find(({ name }) => name === wanted);
  if (!file) throw new Error(`there is no ${wanted} among ${files.map(({ name }) => name)}`);
  return file.bytes;
}

/** The bits of an EXR's floats, north row first. */
export function exrWords(bytes) {
  const { width, height, data } = new EXRLoader().setDataType(FloatType).parse(bytes.buffer);
  const bits = new Uint32Array(data.buffer);
  const channels = data.length / (width * height);
  const wordAt = (column, row) => bits[((height - 1 - row) * width + column) * channels];
  return { width, height, data: Uint32Array.from(valuesOf(width, height, wordAt)) };
}

/** An export's pictures of one channel that begin with `stem`, each where its settings put it. */
export function joinedTiles({ files, settings }, stem, read = decode) {
  const tiles = settings.tiles ?? [{ column: 0, row: 0, ...settings }];
  const width = Math.max(...tiles.map((tile) => tile.column + tile.width));
  const data = [];
  for (const [index, { bytes }] of files.filter(({ name }) => name.startsWith(stem)).entries()) {
    const picture = read(bytes);
    const { column, row } = tiles[index];
    for (const [pixel, value] of picture.data.entries())
      data[(row + Math.floor(pixel / picture.width)) * width + column + (pixel % picture.width)] = value;
  }
  return { width, data };
}

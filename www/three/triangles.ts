// Loose triangles of the engine's, as a three.js mesh: a map's water, or its roads.

import { BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute, Mesh } from "three";
import type { Frame } from "../library/index.js";
import type { Box } from "../view/box.js";
import { FLOATS } from "../view/mesh.js";
import type { Finish } from "./finish.js";
import { faceUp, setBounds } from "./meshes.js";

/** The corners of a square's two triangles, east and south. */
const CORNERS = [0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0];

export class Triangles {
  readonly mesh = new Mesh();
  readonly finish: Finish;
  readonly #names: readonly [string, string];
  #numbers: Float32Array | undefined;

  /** After its position, each corner has one number and then four. The shader knows them by these `names`. */
  constructor(finish: Finish, names: readonly [string, string], order: number) {
    this.finish = finish;
    this.#names = names;
    finish.coat(this.mesh);
    this.mesh.renderOrder = order;
    this.mesh.frustumCulled = false;
  }

  /** They lie about within `box`. */
  show(numbers: Float32Array, box: Box): void {
    const { mesh } = this;
    mesh.visible = numbers.length > 0;
    setBounds(mesh, box);
    if (numbers === this.#numbers) return;
    this.#numbers = numbers;
    const buffer = new InterleavedBuffer(numbers, FLOATS);
    mesh.geometry.dispose();
    mesh.geometry = new BufferGeometry()
      .setAttribute("position", new InterleavedBufferAttribute(buffer, 3, 0))
      .setAttribute(this.#names[0], new InterleavedBufferAttribute(buffer, 1, 3))
      .setAttribute(this.#names[1], new InterleavedBufferAttribute(buffer, 4, 4));
    faceUp(mesh.geometry, buffer.count);
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.finish.dispose();
  }
}

/** The triangles of the squares that `waterSheets` gives, cut off at the map's borders. */
export function sheetTriangles(sheets: number[], { width, height, cellSize }: Frame): Float32Array {
  const numbers: number[] = [];
  for (let at = 0; at < sheets.length; at += 4) {
    const [column = 0, row = 0, side = 0, level = 0] = sheets.slice(at, at + 4);
    for (let corner = 0; corner < CORNERS.length; corner += 2) {
      const east = Math.min(column + side * (CORNERS[corner] ?? 0), width - 1);
      const south = Math.min(row + side * (CORNERS[corner + 1] ?? 0), height - 1);
      numbers.push(east * cellSize, level, south * cellSize, ...new Array(FLOATS - 3).fill(0));
    }
  }
  return new Float32Array(numbers);
}

// Keeps the chunks around a place: a quadtree that is finer nearby, and shows a chunk until its four parts have come.

import * as THREE from "three";
import { disposeMeshes, meshesOf } from "./meshes.js";

const SIZE = 129;
const COARSEST = 4;
/** A chunk is split when the eye is nearer than this share of its side, and its parts are kept a little longer. */
const SPLIT = 1.3;
const KEEP = 1.6;
/** More would be asked for before it is known whether they are still the nearest. */
const MOST_PENDING = 3;

export class Land extends THREE.Group {
  #world;
  #reach;
  /** By level, column and row. */
  #nodes = new Map();
  #pending = 0;
  /** Whether every chunk that is wanted has come. */
  isComplete = false;

  /** It shows a world for `reach` metres around the eye. */
  constructor(world, reach) {
    super();
    this.#world = world;
    this.#reach = reach;
  }

  #sideOf(level) {
    return (SIZE - 1) * this.#world.cellSize * 2 ** level;
  }

  /** The ground's height beneath a place, on the finest chunk that has come. */
  heightAt(x, z) {
    for (let level = 0; level <= COARSEST; level++) {
      const side = this.#sideOf(level);
      const [column, row] = [x, z].map((metres) => Math.floor(metres / side));
      const chunk = this.#nodes.get(`${level} ${column} ${row}`)?.chunk;
      if (chunk) return chunk.heightAt(x - column * side, z - row * side);
    }
  }

  /** Meshes are placed from the eye, so that floats hold their places however far it has flown. */
  update(eye) {
    const wanted = new Map();
    const visit = (level, column, row, isShown) => {
      const side = this.#sideOf(level);
      const [x, z] = [column * side - eye.x, row * side - eye.z];
      const away = Math.hypot(Math.max(x, -x - side, 0), Math.max(z, -z - side, 0));
      if (level === COARSEST && away > this.#reach) return;
      const key = `${level} ${column} ${row}`;
      const node = this.#nodes.get(key) ?? { options: { column, row, level } };
      wanted.set(key, Object.assign(node, { urgency: away / side - level }));
      const parts = [0, 1, 2, 3].map((part) => [level - 1, 2 * column + (part % 2), 2 * row + (part >> 1)]);
      const isReplaced = parts.every((part) => this.#nodes.get(part.join(" "))?.meshes);
      const distance = Math.hypot(away, Math.max(eye.y - node.top, 0));
      const isSplit = level > 0 && node.meshes && distance < (isReplaced ? KEEP : SPLIT) * side;
      if (isSplit) for (const part of parts) visit(...part, isShown && isReplaced);
      node.meshes?.position.set(x, 0, z);
      if (node.meshes) node.meshes.visible = isShown && !(isSplit && isReplaced);
    };
    const side = this.#sideOf(COARSEST);
    const span = (metres) => [metres - this.#reach, metres + this.#reach].map((end) => Math.floor(end / side));
    const [[west, east], [north, south]] = [span(eye.x), span(eye.z)];
    for (let row = north; row <= south; row++) {
      for (let column = west; column <= east; column++) visit(COARSEST, column, row, true);
    }
    for (const [key, node] of this.#nodes) if (!wanted.has(key)) this.#drop(node);
    this.#nodes = wanted;
    const missing = [...wanted.values()].filter((node) => !node.request).sort((a, b) => a.urgency - b.urgency);
    this.isComplete = missing.length + this.#pending === 0;
    for (const node of missing.slice(0, MOST_PENDING - this.#pending)) this.#fetch(node);
  }

  async #fetch(node) {
    node.request = new AbortController();
    const { signal } = node.request;
    this.#pending++;
    try {
      node.chunk = await this.#world.chunkAsync({ ...node.options, size: SIZE, materials: true }, { signal });
      node.top = node.chunk.range().max;
      node.meshes = meshesOf(node.chunk);
      node.meshes.visible = false;
      this.add(node.meshes);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#pending--;
    }
  }

  #drop({ request, chunk, meshes }) {
    request?.abort();
    chunk?.dispose();
    if (meshes) disposeMeshes(meshes.removeFromParent());
  }
}

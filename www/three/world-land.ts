// Keeps a world's chunks around the camera: a quadtree that is finer nearby, and shows a chunk until its four parts have come.

import { BufferGeometry } from "three";
import type { Vector, World } from "../library/index.js";
import { along, type Box, distanceTo, sightTest } from "../view/box.js";
import type { Viewer } from "../view/camera.js";
import { isLikeTheme, materialUniforms } from "../view/materials.js";
import { canopyFading } from "../view/object-tiles.js";
import { qualities } from "../view/quality.js";
import { ChunkMeshes, type Shared } from "./chunk-meshes.js";
import { Context } from "./context.js";
import { Uniforms } from "./finish.js";
import { COARSENING, type Land, type Setting } from "./land.js";
import { asLattice } from "./meshes.js";
import { CHUNK_SIZE, SKIRT } from "./shadings.js";
import { fitMaterials } from "./world-materials.js";

/** The coarsest chunks are at least this share of the reach across. The reach is at most so many of them. */
const TOP_SHARE = 0.6;
const MOST_REACH_CHUNKS = 8;
const HIGHEST_LEVEL = 12;
/** A chunk is split when the eye is within so many of its sides, as its quads grow too large. */
const SPLITTING_SIDES = { least: 0.5, most: 2.5 };
/** Its parts are kept a little farther, and one out of sight counts as farther than it is. */
const KEEPING = 1.25;
const UNSEEN_DISTANCE = 2;
/** More would be asked for before it is known whether they are still the nearest. */
const MOST_PENDING = 3;
/** Patterns and waves are as large as on a map of this many metres. */
const PATTERN_EXTENT = 8000;

interface Square {
  level: number;
  column: number;
  row: number;
}

interface Node extends Square {
  /** The least is asked for first. */
  urgency: number;
  request?: AbortController;
  meshes?: ChunkMeshes;
}

const nameOf = ({ level, column, row }: Square) => `${level} ${column} ${row}`;

const partsOf = ({ level, column, row }: Square): Square[] =>
  [0, 1, 2, 3].map((part) => ({ level: level - 1, column: 2 * column + (part & 1), row: 2 * row + (part >> 1) }));

export class WorldLand implements Land {
  readonly isEdited = false;
  readonly cellSize: number;
  readonly #world: World;
  readonly #setting: Setting;
  readonly #reach: number;
  readonly #topLevel: number;
  readonly #ending = new AbortController();
  readonly #context: Context;
  readonly #shared: Shared;
  #nodes = new Map<string, Node>();
  #pending = 0;
  /** The names of the chunks on show. */
  #shown = "";

  /** It shows `reach` metres around the camera. */
  constructor(world: World, reach: number, setting: Setting) {
    const { materials: all, country, tints, coarsestLevel } = world.look;
    const { renderer, quality, viewerOf } = setting;
    const highest = Math.min(coarsestLevel, HIGHEST_LEVEL);
    this.cellSize = world.cellSize;
    const farthest = MOST_REACH_CHUNKS * this.#sideOf(highest);
    if (!(typeof reach === "number" && reach > 0 && reach <= farthest))
      throw new Error(`reach must be above 0 and at most ${farthest} metres in this world, but is ${reach}`);
    this.#world = world;
    this.#setting = setting;
    this.#reach = reach;
    this.#topLevel = Math.min(highest, Math.max(0, Math.ceil(Math.log2((TOP_SHARE * reach) / this.#sideOf(0)))));
    this.#context = new Context(renderer, quality, this.#ending.signal, () => this.#restart());
    const { materials, weightsOf } = fitMaterials(all);
    const uniforms = new Uniforms();
    uniforms.set({
      ...materialUniforms({ materials, paving: 0, tints }, country, { texture: null, layerOf: () => -1 }),
      pageSize: [CHUNK_SIZE, CHUNK_SIZE],
      lastSample: [CHUNK_SIZE - 1, CHUNK_SIZE - 1],
      colorStride: 1,
      reliefStride: 1,
      extent: PATTERN_EXTENT,
      seaLevel: 0,
      canopyFading: canopyFading([]),
    });
    this.#shared = {
      lattice: asLattice(new BufferGeometry(), CHUNK_SIZE + 1),
      uniforms,
      flags: { CHUNK: true, RICH: quality !== "fast", LISTED: !isLikeTheme(materials) },
      anisotropy: this.#context.anisotropy,
      weightsOf,
      viewerOf,
    };
  }

  get hasWork(): boolean {
    return !this.#context.isReady && !this.#context.gl.isContextLost();
  }

  get isWaiting(): boolean {
    return this.#pending > 0;
  }

  work(viewer: Viewer | undefined, deadline: number): boolean {
    if (this.hasWork) this.#context.prepare(deadline);
    if (viewer) this.#choose(viewer);
    this.#shared.uniforms.set(this.#context.uniforms);
    const earlier = this.#shown;
    this.#shown = this.#shownNodes.map(nameOf).join();
    return this.#shown !== earlier;
  }

  heightAt(x: number, z: number): number | undefined {
    for (let level = 0; level <= this.#topLevel; level++) {
      const side = this.#sideOf(level);
      const meshes = this.#nodes.get(
        nameOf({ level, column: Math.floor(x / side), row: Math.floor(z / side) }),
      )?.meshes;
      if (meshes?.group.parent) return meshes.heightAt(x, z);
    }
    return undefined;
  }

  castRay(origin: Vector, direction: Vector): Vector | undefined {
    const away = (hit: Vector) => Math.hypot(...along(hit, origin, -1));
    const hits = this.#shownNodes.flatMap(({ level, meshes }) => {
      const hit = meshes?.castRay(origin, direction);
      if (!meshes || !hit) return [];
      // To the engine a chunk is a solid block, but only its top and its skirt are drawn.
      const depth = meshes.heightAt(hit[0], hit[2]) - hit[1];
      return away(hit) > 0 && depth < SKIRT * this.cellSize * 2 ** level ? [hit] : [];
    });
    return hits.sort((a, b) => away(a) - away(b))[0];
  }

  dispose(): void {
    this.#ending.abort();
    this.#clear();
    this.#context.dispose();
  }

  get #shownNodes(): Node[] {
    return [...this.#nodes.values()].filter(({ meshes }) => meshes?.group.parent);
  }

  #sideOf(level: number): number {
    return (CHUNK_SIZE - 1) * this.cellSize * 2 ** level;
  }

  #choose({ eye, focalLength, viewProjection }: Viewer): void {
    const { parts, quality } = this.#setting;
    const isSeen = sightTest(viewProjection, eye);
    const sides = focalLength / ((CHUNK_SIZE - 1) * COARSENING * qualities[quality].quadPixels);
    const splitting = Math.min(Math.max(sides, SPLITTING_SIDES.least), SPLITTING_SIDES.most);
    const wanted = new Map<string, Node>();

    /** `heights` is a guess at the square's lowest and highest ground, until it has come. */
    const visit = (square: Square, isShown: boolean, heights: readonly [number, number]): void => {
      const { level, column, row } = square;
      const side = this.#sideOf(level);
      const node = this.#nodes.get(nameOf(square)) ?? { ...square, urgency: 0 };
      const { meshes } = node;
      const box: Box = meshes?.box ?? {
        low: [column * side, heights[0], row * side],
        high: [(column + 1) * side, heights[1], (row + 1) * side],
      };
      if (level === this.#topLevel && distanceTo(box, [eye[0], box.low[1], eye[2]]) > this.#reach) return;
      const away = (distanceTo(box, eye) * (isSeen(box) ? 1 : UNSEEN_DISTANCE)) / side;
      node.urgency = away - level;
      wanted.set(nameOf(square), node);
      if (!meshes) return;
      const hasParts = partsOf(square).every((part) => this.#nodes.get(nameOf(part))?.meshes);
      const isSplit = level > 0 && away < splitting * (hasParts ? KEEPING : 1);
      if (isSplit) for (const part of partsOf(square)) visit(part, isShown && hasParts, [box.low[1], box.high[1]]);
      if (!isShown || (isSplit && hasParts)) meshes.group.removeFromParent();
      else if (!meshes.group.parent) parts.add(meshes.group);
    };
    const side = this.#sideOf(this.#topLevel);
    const first = (metres: number) => Math.floor((metres - this.#reach) / side);
    const last = (metres: number) => Math.floor((metres + this.#reach) / side);
    for (let row = first(eye[2]); row <= last(eye[2]); row++) {
      for (let column = first(eye[0]); column <= last(eye[0]); column++)
        visit({ level: this.#topLevel, column, row }, this.#context.isReady, [0, Math.max(0, eye[1])]);
    }

    for (const [name, node] of this.#nodes) if (!wanted.has(name)) drop(node);
    this.#nodes = wanted;
    const missing = [...wanted.values()].filter(({ request }) => !request).sort((a, b) => a.urgency - b.urgency);
    for (const node of missing.slice(0, Math.max(0, MOST_PENDING - this.#pending))) this.#fetch(node);
  }

  async #fetch(node: Node): Promise<void> {
    const { level, column, row } = node;
    const side = this.#sideOf(level);
    node.request = new AbortController();
    const { signal } = node.request;
    this.#pending++;
    try {
      const chunk = await this.#world.chunkAsync({ level, column, row, size: CHUNK_SIZE, materials: true }, { signal });
      if (signal.aborted) chunk.dispose();
      else node.meshes = new ChunkMeshes(chunk, column * side, row * side, this.#shared);
    } catch (error) {
      if (!signal.aborted) this.#setting.fail(error);
    } finally {
      this.#pending--;
      this.#setting.wake();
    }
  }

  #clear(): void {
    for (const node of this.#nodes.values()) drop(node);
    this.#nodes.clear();
    this.#shared.lattice.dispose();
  }

  /** The context has been lost, or is back. */
  #restart(): void {
    this.#clear();
    this.#setting.wake();
  }
}

function drop({ request, meshes }: Node): void {
  request?.abort();
  meshes?.dispose();
}

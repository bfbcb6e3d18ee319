// One chunk of a world as three.js meshes: its ground, with a skirt, and its water.

import {
  type BufferGeometry,
  type Camera,
  DataArrayTexture,
  DataTexture,
  FloatType,
  Group,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  RedFormat,
  type Texture,
} from "three";
import { inner } from "../core/handle.js";
import type { Chunk, Vector } from "../library/index.js";
import { along, type Box } from "../view/box.js";
import type { Viewer } from "../view/camera.js";
import type { Flags } from "../view/programs.js";
import { Finish, Uniforms } from "./finish.js";
import { ORDERS, setBounds, waterParameters } from "./meshes.js";
import { CHUNK_SIZE, DRY, ground, SKIRT, water } from "./shadings.js";

/** The patterns of fine detail start again after this many metres, or floats would blur them far from the origin. */
const PATTERN_PERIOD = 65_536;

/** What all of a world's chunks have in common. */
export interface Shared {
  lattice: BufferGeometry;
  uniforms: Uniforms;
  flags: Flags;
  anisotropy: number;
  /** Gives the splat maps as the shader takes them, one after another. */
  weightsOf(splats: Uint8Array[]): Uint8Array;
  viewerOf(camera: Camera): Viewer;
}

export class ChunkMeshes {
  readonly group = new Group();
  /** In the world's metres. */
  readonly box: Box;
  readonly #chunk: Chunk;
  readonly #corner: Vector;
  readonly #owned: { dispose(): void }[] = [];

  /** It takes `chunk` over. Its north-west sample lies at `x` and `z`. */
  constructor(chunk: Chunk, x: number, z: number, shared: Shared) {
    const { extent, cellSize } = chunk;
    const { min, max } = chunk.range();
    const samples = CHUNK_SIZE ** 2;
    const pages = new Float32Array(2 * samples);
    const levels = chunk.channel("waterLevel").map((level) => (Number.isNaN(level) ? DRY : level));
    const highestWater = levels.reduce((highest, level) => Math.max(highest, level));
    pages.set(chunk.heights);
    pages.set(levels, samples);
    const own: Box = { low: [0, min - SKIRT * cellSize, 0], high: [extent, Math.max(max, highestWater), extent] };
    this.#chunk = chunk;
    this.#corner = [x, 0, z];
    this.box = { low: along(own.low, this.#corner, 1), high: along(own.high, this.#corner, 1) };
    this.group.position.set(x, 0, z);

    const heightPages = this.#keep(new DataArrayTexture(pages, CHUNK_SIZE, CHUNK_SIZE, 2));
    heightPages.format = RedFormat;
    heightPages.type = FloatType;
    const weights = shared.weightsOf(chunk.splats ?? []);
    const smooth = (texture: Texture) => {
      Object.assign(texture, { minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter, generateMipmaps: true });
      texture.anisotropy = shared.anisotropy;
      return this.#keep(texture);
    };
    const uniforms = new Uniforms("eye", "focalLength");
    uniforms.set({
      heightPages,
      colors: smooth(new DataTexture(chunk.colors, CHUNK_SIZE, CHUNK_SIZE)),
      reliefs: smooth(new DataTexture(chunk.relief, CHUNK_SIZE, CHUNK_SIZE)),
      weightMaps: smooth(new DataArrayTexture(weights, CHUNK_SIZE, CHUNK_SIZE, weights.length / 4 / samples)),
      cellSize,
      patternOrigin: this.#corner.map((metres) => metres - PATTERN_PERIOD * Math.round(metres / PATTERN_PERIOD)),
    });

    const addMesh = (finish: Finish) => {
      const mesh = finish.coat(new Mesh(shared.lattice));
      finish.setFlags(shared.flags);
      setBounds(mesh, own);
      mesh.onBeforeRender = (_renderer, _scene, camera) => {
        const { eye, focalLength } = shared.viewerOf(camera);
        uniforms.set({ eye: along(eye, this.#corner, -1), focalLength });
      };
      this.#owned.push(finish);
      this.group.add(mesh);
      return mesh;
    };
    const all = [shared.uniforms, uniforms];
    addMesh(new Finish(ground, all));
    if (highestWater > DRY / 2) addMesh(new Finish(water, all, waterParameters(false))).renderOrder = ORDERS.sheets;
  }

  heightAt(x: number, z: number): number {
    return this.#chunk.heightAt(x - this.#corner[0], z - this.#corner[2]);
  }

  castRay(origin: Vector, direction: Vector): Vector | undefined {
    const start = Float64Array.from(along(origin, this.#corner, -1));
    const hit = this.#chunk[inner].cast_ray(start, Float64Array.from(direction));
    return hit ? along(hit, this.#corner, 1) : undefined;
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const owned of [...this.#owned, this.#chunk]) owned.dispose();
  }

  #keep<Kept extends Texture>(texture: Kept): Kept {
    texture.needsUpdate = true;
    this.#owned.push(texture);
    return texture;
  }
}

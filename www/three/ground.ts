// A project's ground: patches that are chosen afresh for each camera that draws it.

import { type Camera, DataTexture, FloatType, InstancedBufferGeometry, Mesh, RGBAFormat } from "three";
import type { Patches } from "../view/patches.js";
import { PATCH_QUADS } from "../view/shaders/patch.js";
import { Finish, type Uniforms } from "./finish.js";
import { asLattice } from "./meshes.js";
import { ground, PATCHES_A_ROW } from "./shadings.js";

/** The floats that place a patch. */
const FLOATS = 4;

export class Ground {
  readonly mesh = new Mesh(asLattice(new InstancedBufferGeometry(), PATCH_QUADS));
  readonly finish: Finish;
  readonly #uniforms: Uniforms;
  /** A texture, because three.js has sent a frame's attributes by the time that it says which camera is drawing. */
  #placements: DataTexture | undefined;
  #patches: Patches | undefined;

  /** `patchesFor` gives the same object for as long as it would give the same patches. */
  constructor(uniforms: Uniforms, patchesFor: (camera: Camera) => Patches | undefined) {
    const { mesh } = this;
    this.#uniforms = uniforms;
    this.finish = new Finish(ground, [uniforms]);
    this.finish.coat(mesh);
    mesh.frustumCulled = false;
    mesh.onBeforeRender = (_renderer, _scene, camera) => this.#place(patchesFor(camera), false);
    mesh.onBeforeShadow = (_renderer, _object, camera) => this.#place(patchesFor(camera), true);
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.finish.dispose();
    this.#placements?.dispose();
  }

  #place(patches: Patches | undefined, isShadow: boolean): void {
    const { ground = [], unseen = [] } = patches ?? {};
    this.mesh.geometry.instanceCount = (ground.length + (isShadow ? unseen.length : 0)) / FLOATS;
    if (!patches || patches === this.#patches) return;
    this.#patches = patches;
    const placements = this.#withRoomFor(ground.length + unseen.length);
    const numbers = placements.image.data as Float32Array;
    numbers.set(ground);
    numbers.set(unseen, ground.length);
    placements.needsUpdate = true;
    this.#uniforms.set({ ...patches.uniforms, placements });
  }

  #withRoomFor(floats: number): DataTexture {
    const rows = Math.max(1, Math.ceil(floats / FLOATS / PATCHES_A_ROW));
    if (!this.#placements || this.#placements.image.height < rows) {
      this.#placements?.dispose();
      const numbers = new Float32Array(FLOATS * PATCHES_A_ROW * rows);
      this.#placements = new DataTexture(numbers, PATCHES_A_ROW, rows, RGBAFormat, FloatType);
    }
    return this.#placements;
  }
}

// Works a shading of ours into three.js's standard material, and into those that cast its shadows.

import {
  ExternalTexture,
  type IUniform,
  type Material,
  type Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  MeshStandardMaterial,
  type MeshStandardMaterialParameters,
} from "three";
import type { Flags } from "../view/programs.js";

/** GLSL. The heads go before `main`, and the rest within it. */
export interface Shading {
  name: string;
  vertexHead: string;
  /** Changes `transformed`. */
  vertex: string;
  /** Changes `gl_Position`. */
  projected?: string;
  fragmentHead?: string;
  /** Changes `diffuseColor`, `normal` and `roughnessFactor`. */
  fragment?: string;
  /** Changes the light from all around: `irradiance` and `radiance`. */
  surroundings?: string;
  /** Discards what is not there. */
  gaps?: string;
  /** The same for shadows, which have nothing of `fragment`. */
  shadowGaps?: string;
}

/** The numbers and textures that some finishes share. */
export class Uniforms {
  readonly all: Record<string, IUniform> = {};

  /** three.js takes a material's list of them once, as it compiles. A host may have it do so before any camera draws. */
  constructor(...setForEachCamera: string[]) {
    for (const name of setForEachCamera) this.all[name] = { value: null };
  }

  set(values: object): void {
    for (const [name, value] of Object.entries(values)) {
      this.all[name] ??= { value: null };
      const uniform = this.all[name];
      if (!(value instanceof WebGLTexture)) uniform.value = value;
      else if (uniform.value?.sourceTexture !== value) uniform.value = new ExternalTexture(value);
    }
  }
}

const MAIN = "void main() {";

/** Puts `code` after one of three.js's chunks. */
function after(source: string, chunk: string, code = ""): string {
  const include = `#include <${chunk}>`;
  if (!source.includes(include)) throw new Error(`this version of three.js has no ${chunk} in its shaders`);
  return source.replace(include, `${include}\n${code}\n`);
}

export class Finish {
  readonly #lit: MeshStandardMaterial;
  readonly #depth = new MeshDepthMaterial();
  readonly #distance = new MeshDistanceMaterial();
  #flags = "";

  /** Later `uniforms` take the place of earlier ones. */
  constructor(shading: Shading, uniforms: Uniforms[], parameters?: MeshStandardMaterialParameters) {
    this.#lit = new MeshStandardMaterial({ name: shading.name, ...parameters });
    for (const material of this.#materials) {
      material.customProgramCacheKey = () => `terrasketch ${shading.name}`;
      material.onBeforeCompile = (shader) => {
        Object.assign(shader.uniforms, ...uniforms.map(({ all }) => all));
        shader.vertexShader = vertexOf(shader.vertexShader, shading);
        shader.fragmentShader = fragmentOf(shader.fragmentShader, shading, material === this.#lit);
      };
    }
  }

  get #materials(): Material[] {
    return [this.#lit, this.#depth, this.#distance];
  }

  setFlags(flags: Flags): void {
    const names = Object.keys(flags).filter((name) => flags[name]);
    if (names.join() === this.#flags) return;
    this.#flags = names.join();
    for (const material of this.#materials) {
      const own = [material === this.#lit ? "STANDARD" : "SHADOW", ...names];
      material.defines = Object.fromEntries(own.map((name) => [name, ""]));
      material.needsUpdate = true;
    }
  }

  /** Gives the mesh back. */
  coat<Coated extends Mesh>(mesh: Coated): Coated {
    mesh.name = this.#lit.name;
    mesh.material = this.#lit;
    mesh.customDepthMaterial = this.#depth;
    mesh.customDistanceMaterial = this.#distance;
    return mesh;
  }

  dispose(): void {
    for (const material of this.#materials) material.dispose();
  }
}

function vertexOf(source: string, { vertexHead, vertex, projected }: Shading): string {
  const placed = after(source.replace(MAIN, `${vertexHead}\n${MAIN}`), "begin_vertex", vertex);
  return after(placed, "project_vertex", projected);
}

function fragmentOf(source: string, shading: Shading, isLit: boolean): string {
  const { fragmentHead = "", fragment, surroundings, gaps, shadowGaps } = shading;
  const headed = source.replace(MAIN, `${fragmentHead}\n${MAIN}`);
  if (!isLit) return shadowGaps ? after(headed, "alphatest_fragment", shadowGaps) : source;
  const shaded = after(after(headed, "normal_fragment_maps", fragment), "lights_fragment_maps", surroundings);
  // Last, as the pixels beside a discarded one have no derivatives on some GPUs.
  return after(shaded, "dithering_fragment", gaps);
}

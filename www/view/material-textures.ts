// The materials' own textures, as the layers of one array. It outlives each model of the terrain.

import type { Findings, Surface } from "../library/index.js";
import { levelCount } from "./gl.js";
import { TEXTURE_SIDE } from "./shaders/materials.js";

/** Room is made for this many at a time. */
const LAYERS_AT_ONCE = 4;

type Materials = Findings["materials"];

export class MaterialTextures {
  texture: WebGLTexture | null = null;
  readonly #gl: WebGL2RenderingContext;
  /** The asset in each layer. */
  #layers: (string | undefined)[] = [];
  #areMipmapsStale = false;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  /** Negative for no texture, and for one that is not loaded. */
  layerOf(asset: string | undefined): number {
    return asset === undefined ? -1 : this.#layers.indexOf(asset);
  }

  hasWork(materials: Materials): boolean {
    return this.#missing(materials) !== undefined;
  }

  /** Loads one, in the place of any that no material has. */
  step(materials: Materials, surface: Surface): void {
    const gl = this.#gl;
    const asset = this.#missing(materials);
    if (asset === undefined) return;
    const wanted = new Set(materials.flatMap(({ texture }) => texture ?? []));
    if (wanted.size > this.#layers.length) this.#allocate(LAYERS_AT_ONCE * Math.ceil(wanted.size / LAYERS_AT_ONCE));
    const layer = this.#layers.findIndex((held) => held === undefined || !wanted.has(held));
    const bytes = surface.texture(asset);
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, this.texture);
    gl.texSubImage3D(
      gl.TEXTURE_2D_ARRAY,
      0,
      0,
      0,
      layer,
      TEXTURE_SIDE,
      TEXTURE_SIDE,
      1,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      bytes,
    );
    this.#layers[layer] = asset;
    this.#areMipmapsStale = true;
  }

  /** Readies them for drawing. */
  filter(setAnisotropy: (target: GLenum) => void): void {
    const gl = this.#gl;
    if (!this.texture) return;
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, this.texture);
    if (this.#areMipmapsStale) gl.generateMipmap(gl.TEXTURE_2D_ARRAY);
    this.#areMipmapsStale = false;
    setAnisotropy(gl.TEXTURE_2D_ARRAY);
  }

  dispose(): void {
    this.#gl.deleteTexture(this.texture);
    this.texture = null;
    this.#layers = [];
  }

  #missing(materials: Materials): string | undefined {
    return materials.find(({ texture }) => texture !== undefined && this.layerOf(texture) < 0)?.texture;
  }

  #allocate(layers: number): void {
    const gl = this.#gl;
    this.dispose();
    this.texture = gl.createTexture();
    this.#layers = new Array(layers).fill(undefined);
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, this.texture);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, levelCount(TEXTURE_SIDE, 1), gl.RGBA8, TEXTURE_SIDE, TEXTURE_SIDE, layers);
  }
}

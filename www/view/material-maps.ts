// The engine's pictures of the ground on the GPU: its colors, its relief, and the weights of its materials.

import type { Overview } from "../core/surface.js";
import type { Frame, Rectangle } from "../library/index.js";
import { createTexture, levelCount } from "./gl.js";
import { Queue } from "./queue.js";

/** Texels each way in one step. It is a whole number of the engine's tiles, and never holds the thread for long. */
const PIECE = 128;
/** The pictures that come before those of weights. */
const FIRST_WEIGHTS = 2;

export class MaterialMaps {
  readonly width: number;
  readonly height: number;
  readonly colors: WebGLTexture;
  readonly reliefs: WebGLTexture;
  /** A layer for each four materials. */
  weights: WebGLTexture | null = null;
  readonly waiting = new Queue();
  readonly #gl: WebGL2RenderingContext;
  #layers = 0;
  #areMipmapsStale = true;

  /** A texel stands for `stride` samples each way. */
  constructor(
    gl: WebGL2RenderingContext,
    frame: Frame,
    readonly stride: number,
  ) {
    this.#gl = gl;
    this.width = Math.ceil((frame.width - 1) / stride) + 1;
    this.height = Math.ceil((frame.height - 1) / stride) + 1;
    this.colors = this.#createMap();
    this.reliefs = this.#createMap();
    this.invalidateAll();
  }

  /** `area` and the `margin` around it count samples. */
  invalidate(area: Rectangle, margin: number): void {
    // A material also depends on the heights one texel away.
    const around = 2 + Math.ceil(margin / this.stride);
    const span = (first: number, length: number, texels: number) => {
      const start = Math.max(0, Math.floor(first / this.stride) - around);
      return [start, Math.min(texels, Math.ceil((first + length) / this.stride) + around + 1) - start] as const;
    };
    const [column, width] = span(area.column, area.width, this.width);
    const [row, height] = span(area.row, area.height, this.height);
    this.waiting.add({ column, row, width, height });
  }

  invalidateAll(): void {
    this.waiting.clear();
    this.waiting.add({ column: 0, row: 0, width: this.width, height: this.height });
  }

  /** Paints the next piece. */
  step(overview: Overview): void {
    const gl = this.#gl;
    const piece = this.waiting.take(PIECE, PIECE);
    if (!piece) return;
    const bytes = overview.texels(piece, this.stride);
    const { column, row, width, height } = piece;
    const picture = 4 * width * height;
    [this.colors, this.reliefs].forEach((texture, index) => {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, column, row, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes, picture * index);
    });
    const layers = bytes.length / picture - FIRST_WEIGHTS;
    if (layers !== this.#layers) this.#allocateWeights(layers);
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, this.weights);
    const weights = bytes.subarray(FIRST_WEIGHTS * picture);
    gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, column, row, 0, width, height, layers, gl.RGBA, gl.UNSIGNED_BYTE, weights);
    this.#areMipmapsStale = true;
  }

  /** Readies them for drawing. A slow device does without mipmaps, as it makes them slowly. */
  filter(hasMipmaps: boolean, setAnisotropy: (target: GLenum) => void): void {
    const gl = this.#gl;
    for (const texture of [this.colors, this.reliefs, this.weights].filter(Boolean)) {
      const target = texture === this.weights ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
      gl.bindTexture(target, texture);
      gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, hasMipmaps ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
      if (hasMipmaps && this.#areMipmapsStale) gl.generateMipmap(target);
      setAnisotropy(target);
    }
    if (hasMipmaps) this.#areMipmapsStale = false;
  }

  dispose(): void {
    for (const texture of [this.colors, this.reliefs, this.weights]) this.#gl.deleteTexture(texture);
  }

  #createMap(): WebGLTexture {
    const gl = this.#gl;
    const texture = createTexture(gl, gl.TEXTURE_2D, gl.LINEAR);
    gl.texStorage2D(gl.TEXTURE_2D, levelCount(this.width, this.height), gl.RGBA8, this.width, this.height);
    return texture;
  }

  #allocateWeights(layers: number): void {
    const gl = this.#gl;
    const { width, height } = this;
    gl.deleteTexture(this.weights);
    this.weights = createTexture(gl, gl.TEXTURE_2D_ARRAY, gl.LINEAR);
    this.#layers = layers;
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, levelCount(width, height), gl.RGBA8, width, height, layers);
  }
}

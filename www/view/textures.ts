// The textures that belong to no one terrain: the patterns of fine detail, a chart's ramp, and the overlays.

import { engine } from "../core/engine.js";
import { createTexture, levelCount } from "./gl.js";

const GRAIN_SIZE = 512;
const GRAIN_BAND = 64;

type Source = ImageData | ImageBitmap | Uint8Array;

export class Textures {
  readonly grains: WebGLTexture[] = [];
  readonly #gl: WebGL2RenderingContext;
  readonly #held = new Map<string, { texture: WebGLTexture; source: Source | undefined }>();

  /** The rows of the patterns that have been made. */
  #rows = 0;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  get isReady(): boolean {
    return this.#rows === 2 * GRAIN_SIZE;
  }

  /** Makes the next band of the patterns. */
  step(): void {
    const gl = this.#gl;
    const pattern = Math.floor(this.#rows / GRAIN_SIZE);
    const row = this.#rows % GRAIN_SIZE;

    this.grains[pattern] ??= gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.grains[pattern]);
    if (row === 0) gl.texStorage2D(gl.TEXTURE_2D, levelCount(GRAIN_SIZE, 1), gl.RGBA8, GRAIN_SIZE, GRAIN_SIZE);
    const bytes = engine().Functions.grain(pattern === 1, GRAIN_SIZE, row, GRAIN_BAND);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, row, GRAIN_SIZE, GRAIN_BAND, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    this.#rows += GRAIN_BAND;
    if (this.#rows % GRAIN_SIZE === 0) gl.generateMipmap(gl.TEXTURE_2D);
  }

  /** Readies the patterns for drawing. */
  filter(isRich: boolean, setAnisotropy: (target: GLenum) => void): void {
    const gl = this.#gl;
    for (const texture of this.grains) {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texParameteri(
        gl.TEXTURE_2D,
        gl.TEXTURE_MIN_FILTER,
        isRich ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR_MIPMAP_NEAREST,
      );
      setAnisotropy(gl.TEXTURE_2D);
    }
  }

  /** Uploads `source` unless it is the one last given under that name. Bytes are one row, and nothing is clear. */
  hold(name: string, source: Source | undefined): WebGLTexture {
    const gl = this.#gl;
    const held = this.#held.get(name);
    if (held && held.source === source) return held.texture;
    gl.deleteTexture(held?.texture ?? null);
    const texture = createTexture(gl, gl.TEXTURE_2D, gl.LINEAR);
    const bytes = source ?? new Uint8Array(4);
    const image = bytes instanceof Uint8Array ? new ImageData(new Uint8ClampedArray(bytes), bytes.length / 4) : bytes;
    // Otherwise the color of clear texels would seep into the edges of a tint.
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, name === "tint");
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    this.#held.set(name, { texture, source });
    return texture;
  }
}

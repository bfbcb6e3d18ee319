// Lends a renderer's WebGL context to the studio's own classes, which make and fill textures behind its back.

import type { WebGLRenderer } from "three";
import { type Quality, qualities } from "../view/quality.js";
import { Textures } from "../view/textures.js";

export class Context {
  readonly gl: WebGL2RenderingContext;
  readonly #renderer: WebGLRenderer;
  readonly #quality: Quality;
  #textures: Textures;

  /** `follow` is called when the context is lost, and again when it is back. `signal` ends that. */
  constructor(renderer: WebGLRenderer, quality: Quality, signal: AbortSignal, follow: () => void) {
    this.gl = renderer.getContext() as WebGL2RenderingContext;
    this.#renderer = renderer;
    this.#quality = quality;
    this.#textures = new Textures(this.gl);
    const restart = () => {
      this.#textures = new Textures(this.gl);
      follow();
    };
    for (const name of ["webglcontextlost", "webglcontextrestored"])
      renderer.domElement.addEventListener(name, restart, { signal });
  }

  /** Whether the patterns of fine detail have been made. */
  get isReady(): boolean {
    return this.#textures.isReady;
  }

  get uniforms(): object {
    const [crags = null, lumps = null] = this.#textures.grains;
    return { crags, lumps };
  }

  /** Runs `work`, which may bind textures. The renderer remembers what it has set, so it is told of all that changes. */
  lend<Result>(work: () => Result): Result {
    const { gl } = this;
    const { state } = this.#renderer;
    state.activeTexture(gl.TEXTURE0);
    state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    state.pixelStorei(gl.UNPACK_ALIGNMENT, 4);
    try {
      return work();
    } finally {
      state.unbindTexture();
    }
  }

  /** Works on the patterns until about `deadline`. */
  prepare(deadline: number): void {
    if (this.isReady) return;
    this.lend(() => {
      while (!this.isReady && performance.now() < deadline) this.#textures.step();
      this.#textures.filter(this.#quality !== "fast", this.setAnisotropy);
    });
  }

  get anisotropy(): number {
    return Math.min(qualities[this.#quality].filtering, this.#renderer.capabilities.getMaxAnisotropy());
  }

  /** For the texture that is bound. */
  readonly setAnisotropy = (target: GLenum): void => {
    const extension = this.gl.getExtension("EXT_texture_filter_anisotropic");
    if (extension) this.gl.texParameterf(target, extension.TEXTURE_MAX_ANISOTROPY_EXT, this.anisotropy);
  };

  dispose(): void {
    for (const texture of this.#textures.grains) this.gl.deleteTexture(texture);
  }
}

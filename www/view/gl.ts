// Textures, and targets to draw into.

export function createTexture(gl: WebGL2RenderingContext, target: GLenum, filter: GLenum): WebGLTexture {
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(target, name, filter);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(target, name, gl.CLAMP_TO_EDGE);
  return texture;
}

export function levelCount(width: number, height: number): number {
  return 32 - Math.clz32(Math.max(width, height));
}

/** A texture to draw into, which takes whatever size is asked of it. */
export class Target {
  texture: WebGLTexture | undefined;
  readonly #gl: WebGL2RenderingContext;
  readonly #format: GLenum;
  readonly #drawn: WebGLFramebuffer;
  readonly #resolved: WebGLFramebuffer;
  #buffers: WebGLRenderbuffer[] = [];
  #shape = { width: 0, height: 0, samples: 0 };

  constructor(gl: WebGL2RenderingContext, format: GLenum) {
    this.#gl = gl;
    this.#format = format;
    this.#drawn = gl.createFramebuffer();
    this.#resolved = gl.createFramebuffer();
  }

  /** With any `samples` it has a depth buffer, and with more than one it is multisampled. */
  begin(width: number, height: number, samples = 0): void {
    const gl = this.#gl;
    const shape = this.#shape;
    if (width !== shape.width || height !== shape.height || samples !== shape.samples) {
      this.#shape = { width, height, samples };
      this.#allocate();
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, samples > 1 ? this.#drawn : this.#resolved);
    gl.viewport(0, 0, width, height);
  }

  end(): void {
    const gl = this.#gl;
    const { width, height, samples } = this.#shape;
    if (samples <= 1) return;
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.#resolved);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }

  #allocate(): void {
    const gl = this.#gl;
    const { width, height, samples } = this.#shape;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#resolved);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, null);
    for (const buffer of this.#buffers.splice(0)) gl.deleteRenderbuffer(buffer);
    gl.deleteTexture(this.texture ?? null);
    this.texture = createTexture(gl, gl.TEXTURE_2D, gl.LINEAR);
    gl.texStorage2D(gl.TEXTURE_2D, 1, this.#format, width, height);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.texture, 0);
    const attach = (attachment: GLenum, format: GLenum) => {
      const buffer = gl.createRenderbuffer();
      this.#buffers.push(buffer);
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples > 1 ? samples : 0, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
    };
    if (samples > 1) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.#drawn);
      attach(gl.COLOR_ATTACHMENT0, this.#format);
    }
    if (samples > 0) attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24);
  }
}

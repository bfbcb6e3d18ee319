// Loose triangles: a map's rivers and lakes, or its roads. They go to the GPU when they are first drawn.

/** The floats in each vertex, as two attributes of four. */
export const FLOATS = 8;

export class Mesh {
  /** A change gives it another array. */
  numbers: Float32Array = new Float32Array();
  readonly #gl: WebGL2RenderingContext;
  #buffer: WebGLBuffer | null = null;
  #vertices: WebGLVertexArrayObject | null = null;
  #sent: Float32Array | undefined;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  get isEmpty(): boolean {
    return this.numbers.length === 0;
  }

  draw(): void {
    const gl = this.#gl;
    this.#vertices ??= gl.createVertexArray();
    gl.bindVertexArray(this.#vertices);
    if (this.#sent !== this.numbers) this.#send();
    gl.drawArrays(gl.TRIANGLES, 0, this.numbers.length / FLOATS);
    gl.bindVertexArray(null);
  }

  dispose(): void {
    this.#gl.deleteBuffer(this.#buffer);
    this.#gl.deleteVertexArray(this.#vertices);
  }

  #send(): void {
    const gl = this.#gl;
    // All else is drawn from the buffer of instances, which stays bound.
    const instances = gl.getParameter(gl.ARRAY_BUFFER_BINDING);
    this.#buffer ??= gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferData(gl.ARRAY_BUFFER, this.numbers, gl.STATIC_DRAW);
    for (const attribute of [0, 1]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, 4, gl.FLOAT, false, 4 * FLOATS, 16 * attribute);
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, instances);
    this.#sent = this.numbers;
  }
}

// Loose triangles on the GPU: a map's rivers and lakes, or its roads.

/** The floats in each vertex, as two attributes of four. */
const FLOATS = 8;

export class Mesh {
  readonly #gl: WebGL2RenderingContext;
  readonly #buffer: WebGLBuffer;
  readonly #vertices: WebGLVertexArrayObject;
  #count = 0;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#buffer = gl.createBuffer();
    this.#vertices = gl.createVertexArray();
  }

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  upload(numbers: Float32Array): void {
    const gl = this.#gl;
    // All else is drawn from the buffer of instances, which stays bound.
    const instances = gl.getParameter(gl.ARRAY_BUFFER_BINDING);
    gl.bindVertexArray(this.#vertices);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
    for (const attribute of [0, 1]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, 4, gl.FLOAT, false, 4 * FLOATS, 16 * attribute);
    }
    gl.bindVertexArray(null);
    gl.bindBuffer(gl.ARRAY_BUFFER, instances);
    this.#count = numbers.length / FLOATS;
  }

  draw(): void {
    const gl = this.#gl;
    gl.bindVertexArray(this.#vertices);
    gl.drawArrays(gl.TRIANGLES, 0, this.#count);
    gl.bindVertexArray(null);
  }

  dispose(): void {
    this.#gl.deleteBuffer(this.#buffer);
    this.#gl.deleteVertexArray(this.#vertices);
  }
}

// A map's heights on the GPU.

import type { Frame, Rectangle } from "../library/index.js";
import { createTexture } from "./gl.js";

/** The largest texture that every device has. Larger maps are split into the pages of an array texture. */
const LARGEST_PAGE = 4096;

export class Heights {
  readonly uniforms: { heightPages: WebGLTexture; pageSize: [number, number]; pagesAcross: number };
  readonly #gl: WebGL2RenderingContext;
  readonly #width: number;

  constructor(gl: WebGL2RenderingContext, { width, height }: Frame) {
    this.#gl = gl;
    this.#width = width;
    const pagesAcross = Math.ceil(width / LARGEST_PAGE);
    const pagesDown = Math.ceil(height / LARGEST_PAGE);
    const pageSize: [number, number] = [Math.ceil(width / pagesAcross), Math.ceil(height / pagesDown)];
    // Many phones cannot filter floats, so the shaders do that themselves.
    this.uniforms = { heightPages: createTexture(gl, gl.TEXTURE_2D_ARRAY, gl.NEAREST), pageSize, pagesAcross };
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.R32F, ...pageSize, pagesAcross * pagesDown);
  }

  upload(heights: Float32Array, { column, row, width, height }: Rectangle): void {
    const gl = this.#gl;
    const { heightPages, pageSize, pagesAcross } = this.uniforms;
    const [pageWidth, pageHeight] = pageSize;
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, heightPages);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, this.#width);
    for (const [down, top, rows] of splitByPage(row, height, pageHeight)) {
      for (const [across, left, columns] of splitByPage(column, width, pageWidth)) {
        const corner = [left % pageWidth, top % pageHeight, down * pagesAcross + across] as const;
        const first = top * this.#width + left;
        gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, ...corner, columns, rows, 1, gl.RED, gl.FLOAT, heights, first);
      }
    }
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 0);
  }

  dispose(): void {
    this.#gl.deleteTexture(this.uniforms.heightPages);
  }
}

/** The parts of a run of samples, as page, first sample and length. */
function* splitByPage(first: number, length: number, pageSize: number): Generator<[number, number, number]> {
  for (let start = first; start < first + length; ) {
    const page = Math.floor(start / pageSize);
    const end = Math.min(first + length, (page + 1) * pageSize);
    yield [page, start, end - start];
    start = end;
  }
}

// A large map's closeups on the GPU: a fixed number of slots, and a directory of what they hold.

import type { Closeup } from "../../library/index.js";
import { createTexture } from "../gl.js";
import { DIRECTORY, TILE_CELLS } from "../shaders/closeup.js";
import type { Tile } from "./pyramid.js";
import type { Sharpness } from "./sharpness.js";

/** With a theme's eight materials, each takes 1.3 MB. */
export const SLOTS = 112;
const SIDE = TILE_CELLS + 1;

export const pictureCount = ({ texels, width, height }: Closeup) => texels.length / (4 * width * height);

export class Atlas {
  /** Of each tile's texels. They lie side by side in its slot. */
  pictures = 0;
  readonly #gl: WebGL2RenderingContext;
  readonly #directory: WebGLTexture;
  readonly #nodesATile: number;
  #heights: WebGLTexture | null = null;
  #texels: WebGLTexture | null = null;

  constructor(gl: WebGL2RenderingContext, { width, height, nodesATile }: Sharpness) {
    this.#gl = gl;
    this.#nodesATile = nodesATile;
    this.#directory = createTexture(gl, gl.TEXTURE_2D_ARRAY, gl.LINEAR);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.R8, width, height, Object.keys(DIRECTORY).length);
  }

  get uniforms(): object {
    return {
      directory: this.#directory,
      nodesATile: this.#nodesATile,
      // Until the first tile comes these are not read, and take no memory.
      closeupHeights: this.#heights ?? this.#directory,
      closeupTexels: this.#texels ?? this.#directory,
    };
  }

  /** Empties every slot. */
  allocate(pictures: number): void {
    const gl = this.#gl;
    this.pictures = pictures;
    gl.deleteTexture(this.#heights);
    gl.deleteTexture(this.#texels);
    this.#heights = createTexture(gl, gl.TEXTURE_2D_ARRAY, gl.NEAREST);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.R32F, SIDE, SIDE, SLOTS);
    this.#texels = createTexture(gl, gl.TEXTURE_2D_ARRAY, gl.LINEAR);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA8, pictures * SIDE, SIDE, SLOTS);
  }

  upload({ level, column, row }: Tile, slot: number, { width, height, heights, texels }: Closeup): void {
    const gl = this.#gl;
    const target = gl.TEXTURE_2D_ARRAY;
    gl.bindTexture(target, this.#heights);
    gl.texSubImage3D(target, 0, 0, 0, slot, width, height, 1, gl.RED, gl.FLOAT, heights);
    gl.bindTexture(target, this.#texels);
    for (let picture = 0; picture < this.pictures; picture++) {
      const first = 4 * width * height * picture;
      gl.texSubImage3D(target, 0, picture * SIDE, 0, slot, width, height, 1, gl.RGBA, gl.UNSIGNED_BYTE, texels, first);
    }
    // The tiles that share a corner each have an entry of their own beside it.
    const side = this.#nodesATile << level;
    const entry = [column * side + (level & 3), row * side + (level >> 2), DIRECTORY.slots] as const;
    gl.bindTexture(target, this.#directory);
    gl.texSubImage3D(target, 0, ...entry, 1, 1, 1, gl.RED, gl.UNSIGNED_BYTE, Uint8Array.of(slot));
  }

  /** Sends what has changed of a sharpness map to that layer of the directory. */
  send(sharpness: Sharpness, layer: number): void {
    const { shown, unsent: area, width } = sharpness;
    if (!area) return;
    sharpness.unsent = undefined;
    const gl = this.#gl;
    const target = gl.TEXTURE_2D_ARRAY;
    gl.bindTexture(target, this.#directory);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, width);
    const box = [area.column, area.row, layer, area.width, area.height, 1] as const;
    gl.texSubImage3D(target, 0, ...box, gl.RED, gl.UNSIGNED_BYTE, shown, area.row * width + area.column);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 0);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 4);
  }

  dispose(): void {
    for (const texture of [this.#directory, this.#heights, this.#texels]) this.#gl.deleteTexture(texture);
  }
}

// One terrain on the GPU: its heights, materials, lakes and trees, brought up to date in short steps.

import { clamp, sizeOf } from "../core/frame.js";
import type { Overview } from "../core/surface.js";
import type { Findings, Frame, Rectangle, Surface, Vector } from "../library/index.js";
import { Forest } from "./forest.js";
import { createTexture, levelCount } from "./gl.js";
import { Heights } from "./heights.js";
import { Queue } from "./queue.js";

/** Samples and texels in one step, so that a whole map never holds the thread for long. */
const HEIGHT_PIECE = 1 << 18;
const TEXEL_PIECE = 1 << 14;
const SKETCH_TEXELS = 256;

const cellAt = (position: number, cells: number) => clamp(Math.floor(position), 0, cells - 1);

/** A preview has no trees. Nor has a sketch, whose materials are coarse too. */
export type ModelKind = "full" | "preview" | "sketch";

export class TerrainModel {
  readonly frame: Frame;
  readonly colorMap: Surface["colorMap"];
  readonly forest: Forest;
  /** A range that holds every height. */
  bounds: readonly [number, number];
  readonly #gl: WebGL2RenderingContext;
  readonly #surface: Surface;
  readonly #heights: Heights;
  readonly #materialMaps: WebGLTexture[];
  readonly #lakeLevels: WebGLTexture;
  readonly #waiting = { heights: new Queue(), texels: new Queue() };
  #overview: Overview | undefined;
  #levels: Float32Array = new Float32Array();
  #needsOverview = true;
  #areMipmapsStale = true;

  constructor(
    gl: WebGL2RenderingContext,
    surface: Surface,
    readonly kind: ModelKind,
  ) {
    this.#gl = gl;
    this.#surface = surface;
    this.frame = surface.frame;
    this.bounds = surface.bounds;
    const samples = sizeOf(this.frame);
    const stride = kind === "sketch" ? Math.ceil((samples - 1) / SKETCH_TEXELS) : surface.colorMap.stride;
    const texels = (side: number) => Math.ceil((side - 1) / stride) + 1;
    this.colorMap = { width: texels(this.frame.width), height: texels(this.frame.height), stride };
    this.#heights = new Heights(gl, this.frame);
    const { width, height } = this.colorMap;
    this.#materialMaps = [0, 1, 2, 3].map(() => {
      const texture = createTexture(gl, gl.TEXTURE_2D, gl.LINEAR);
      gl.texStorage2D(gl.TEXTURE_2D, levelCount(width, height), gl.RGBA8, width, height);
      return texture;
    });
    this.#lakeLevels = createTexture(gl, gl.TEXTURE_2D, gl.NEAREST);
    this.forest = new Forest(gl);
    this.#waiting.heights.add({ column: 0, row: 0, ...this.frame });
    this.repaint();
  }

  get findings(): Findings {
    return (this.#overview ?? this.#takeOverview()).findings;
  }

  get uniforms(): object {
    const [colors, reliefs, soils, stones] = this.#materialMaps;
    const { width, height, cellSize } = this.frame;
    return {
      ...this.#heights.uniforms,
      colors,
      reliefs,
      soils,
      hardWeights: stones,
      colorStride: this.colorMap.stride,
      lakeLevels: this.#lakeLevels,
      blockSize: this.findings.blocks.size,
      lastSample: [width - 1, height - 1],
      cellSize,
    };
  }

  /** The height of the ground or of the lake on it, at metres east and south. */
  floorAt(x: number, z: number): number {
    const ground = this.#surface.probe(x, z).height;
    const { width, height, size } = this.findings.blocks;
    return Math.max(ground, this.#levels[cellAt(z / size, height) * width + cellAt(x / size, width)] ?? ground);
  }

  /** The share of forest and river on the ground beneath a point. */
  obstructionAt([x, , z]: Vector): number {
    const { width, height, stride } = this.colorMap;
    const size = stride * this.frame.cellSize;
    const texel = { column: cellAt(x / size + 0.5, width), row: cellAt(z / size + 0.5, height), width: 1, height: 1 };
    const [, , , , , , forest = 0, water = 0] = this.#overview?.texels(texel, stride) ?? [];
    return (water + forest) / 255;
  }

  hasWork(wantsTrees: boolean): boolean {
    const { heights, texels } = this.#waiting;
    return this.#needsOverview || !heights.isEmpty || !texels.isEmpty || (wantsTrees && this.forest.isStale);
  }

  /** The ground has changed in `area`. */
  invalidate(area: Rectangle): void {
    this.#waiting.heights.add(area);
    // A material depends on the heights one texel away, and on any road whose verge it may lie in.
    const { stride } = this.colorMap;
    const margin = 2 + Math.ceil((this.#overview?.findings.reach ?? 0) / (stride * this.frame.cellSize));
    const span = (first: number, length: number, texels: number) => {
      const start = Math.max(0, Math.floor(first / stride) - margin);
      return [start, Math.min(texels, Math.ceil((first + length) / stride) + margin + 1) - start] as const;
    };
    const [column, width] = span(area.column, area.width, this.colorMap.width);
    const [row, height] = span(area.row, area.height, this.colorMap.height);
    this.#repaint({ column, row, width, height });
  }

  /** The look has changed, but no height. */
  repaint(): void {
    this.#needsOverview = true;
    this.#repaint({ column: 0, row: 0, ...this.colorMap });
  }

  /** Looks for what an edit has changed beyond its own ground, such as a lake's level. */
  renewOverview(): void {
    this.#needsOverview = true;
  }

  /** Does one short piece of the waiting work. */
  step(): void {
    const gl = this.#gl;
    this.bounds = this.#surface.bounds;
    // Once begun, a repainting keeps its overview, or a slider's drag would leave no time for anything else.
    if (!this.#overview || (this.#needsOverview && !this.#waiting.texels.isBegun)) {
      this.#takeOverview();
      return;
    }
    const heights = this.#waiting.heights.take(HEIGHT_PIECE);
    const texels = heights ? undefined : this.#waiting.texels.take(TEXEL_PIECE);
    if (heights) {
      this.#heights.upload(this.#surface.heights, heights);
    } else if (texels) {
      const bytes = this.#overview.texels(texels, this.colorMap.stride);
      const { column, row, width, height } = texels;
      this.#materialMaps.forEach((texture, index) => {
        gl.bindTexture(gl.TEXTURE_2D, texture);
        const first = 4 * width * height * index;
        if (first >= bytes.length) return;
        gl.texSubImage2D(gl.TEXTURE_2D, 0, column, row, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes, first);
      });
      this.#areMipmapsStale = true;
    } else {
      this.forest.step(this.#overview);
    }
  }

  /** Readies the material maps for drawing. A slow device does without mipmaps, as it makes them slowly. */
  filter(hasMipmaps: boolean, setAnisotropy: () => void): void {
    const gl = this.#gl;
    for (const texture of this.#materialMaps) {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, hasMipmaps ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
      if (hasMipmaps && this.#areMipmapsStale) gl.generateMipmap(gl.TEXTURE_2D);
      setAnisotropy();
    }
    if (hasMipmaps) this.#areMipmapsStale = false;
  }

  dispose(): void {
    this.#overview?.dispose();
    this.#heights.dispose();
    this.forest.dispose();
    for (const texture of [...this.#materialMaps, this.#lakeLevels]) this.#gl.deleteTexture(texture);
  }

  #repaint(area: Rectangle): void {
    if (area.width === 0) return;
    this.#waiting.texels.add(area);
    this.forest.invalidate(area, this.colorMap.stride * this.frame.cellSize);
  }

  #takeOverview(): Overview {
    const gl = this.#gl;
    const earlier = this.#overview;
    const overview = this.#surface.survey();
    this.#overview = overview;
    this.#needsOverview = false;
    if (!earlier) this.forest.plan(this.frame);
    const changed = earlier && overview.changedSince(earlier);
    earlier?.dispose();
    if (changed?.width === 0) return overview;
    if (changed && this.kind !== "sketch") this.#repaint(changed);
    const { width, height } = overview.findings.blocks;
    this.#levels = overview.levels();
    gl.bindTexture(gl.TEXTURE_2D, this.#lakeLevels);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, width, height, 0, gl.RED, gl.FLOAT, this.#levels);
    return overview;
  }
}

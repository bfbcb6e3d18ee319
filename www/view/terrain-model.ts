// One terrain on the GPU: its heights, materials, water and objects, brought up to date in short steps.

import { clamp, sizeOf } from "../core/frame.js";
import type { Overview } from "../core/surface.js";
import type { Findings, Frame, Rectangle, Surface, Vector } from "../library/index.js";
import type { Closeups } from "./closeups/closeups.js";
import { createTexture } from "./gl.js";
import { Heights } from "./heights.js";
import { MaterialMaps } from "./material-maps.js";
import type { MaterialTextures } from "./material-textures.js";
import { isLikeTheme } from "./materials.js";
import { Mesh } from "./mesh.js";
import type { ObjectSet } from "./object-set.js";
import { Objects, type SetMaker } from "./objects.js";
import { Queue } from "./queue.js";
import type { ObjectSource, TiledSet } from "./tiled-set.js";

/** The columns and rows of samples in one step, so that a whole map never holds the thread for long. */
const HEIGHT_PIECE = [4096, 64] as const;
/** The most texels each way in a sketch's materials, and in those that must keep up with a slider. */
const SKETCH_TEXELS = 256;
const COARSE_TEXELS = 192;

const cellAt = (position: number, cells: number) => clamp(Math.floor(position), 0, cells - 1);

/** A preview has no objects. Nor has a sketch, whose materials are coarse too. */
export type ModelKind = "full" | "preview" | "sketch";

/** What a renderer keeps from one model to the next. */
export interface Lasting<Set extends TiledSet> {
  textures: MaterialTextures;
  makeSet: SetMaker<Set>;
}

export class TerrainModel<Set extends TiledSet = ObjectSet> {
  readonly frame: Frame;
  readonly maps: MaterialMaps;
  readonly textures: MaterialTextures;
  readonly objects: Objects<Set>;
  readonly water: Mesh;
  readonly roads: Mesh;
  /** A range that holds every height. */
  bounds: readonly [number, number];
  readonly #gl: WebGL2RenderingContext;
  readonly #surface: Surface;
  readonly #heights: Heights;
  readonly #waitingHeights = new Queue();
  readonly #lakeLevels: WebGLTexture;
  readonly #coarseStride: number;
  /** A new look is shown on these, until `maps` have it too. */
  #coarse: MaterialMaps | undefined;
  #overview: Overview | undefined;
  /** Those of the settings that it has, or is being given. */
  #keys: Surface["keys"];
  #needsOverview = true;
  #hasNewLook = false;
  /** Once begun, a coarse picture is finished first, or a slider's drag might never see one. */
  #isPaintingLook = false;

  constructor(
    gl: WebGL2RenderingContext,
    surface: Surface,
    { textures, makeSet }: Lasting<Set>,
    readonly kind: ModelKind,
    /** Those of a large map. They outlast its models. */
    readonly closeups?: Closeups,
  ) {
    this.#gl = gl;
    this.#surface = surface;
    this.textures = textures;
    this.#keys = surface.keys;
    this.frame = surface.frame;
    this.bounds = surface.bounds;
    this.#coarseStride = Math.ceil((sizeOf(this.frame) - 1) / COARSE_TEXELS);
    const sketchStride = Math.ceil((sizeOf(this.frame) - 1) / SKETCH_TEXELS);
    this.maps = new MaterialMaps(gl, this.frame, kind === "sketch" ? sketchStride : surface.colorMap.stride);
    this.water = new Mesh(gl);
    this.roads = new Mesh(gl);
    this.#heights = new Heights(gl, this.frame);
    this.#lakeLevels = createTexture(gl, gl.TEXTURE_2D, gl.NEAREST);
    this.objects = new Objects(makeSet, this.frame, this.maps.stride * this.frame.cellSize);
    this.#waitingHeights.add({ column: 0, row: 0, ...this.frame });
  }

  get findings(): Findings {
    return (this.#overview ?? this.#takeOverview()).findings;
  }

  get uniforms(): object {
    const { width, height, cellSize } = this.frame;
    const { colors, weights, stride } = this.#coarse ?? this.maps;
    return {
      ...this.#heights.uniforms,
      ...this.closeups?.uniforms,
      fineness: cellSize / (this.closeups?.cellSize ?? cellSize),
      colors,
      weightMaps: weights,
      colorStride: stride,
      // No look changes the normals, so the light stays sharp on coarse materials.
      reliefs: this.maps.reliefs,
      reliefStride: this.maps.stride,
      lakeLevels: this.#lakeLevels,
      blockSize: this.findings.blocks.size,
      lastSample: [width - 1, height - 1],
      cellSize,
    };
  }

  /** The variant of the shaders that it needs. */
  get flags(): Record<"FINE" | "CLOSEUPS" | "LISTED" | "TEXTURED" | "HOLES", boolean> {
    const { materials, hasHoles } = this.findings;
    return {
      FINE: this.maps.stride > 1,
      CLOSEUPS: this.closeups !== undefined,
      LISTED: !isLikeTheme(materials),
      TEXTURED: materials.some(({ texture }) => this.textures.layerOf(texture) >= 0),
      HOLES: hasHoles,
    };
  }

  get hasWork(): boolean {
    return this.#needsOverview || this.isRestyling || this.#nextWork() !== undefined;
  }

  /** While it is, `restyle` must be called, and not `step`. */
  get isRestyling(): boolean {
    return this.#hasNewLook || this.#isPaintingLook;
  }

  /** The height of the ground, or of the water or the bridge above it, at metres east and south. */
  floorAt(x: number, z: number): number {
    const ground = this.closeups?.ground;
    const water = ground?.waterLevelAt(x, z) ?? (this.#overview ?? this.#takeOverview()).levelAt(x, z);
    return Math.max((ground ?? this.#surface).heightAt(x, z), water, this.#surface.deckAt(x, z) ?? water);
  }

  /** The share of forest, river and hole on the ground beneath a point. */
  obstructionAt([x, , z]: Vector): number {
    const { width, height, stride } = this.maps;
    const size = stride * this.frame.cellSize;
    const texel = { column: cellAt(x / size + 0.5, width), row: cellAt(z / size + 0.5, height), width: 1, height: 1 };
    const [, , , solidity = 255, , , forest = 0, water = 0] = this.#overview?.texels(texel, stride) ?? [];
    return (water + forest + 255 - solidity) / 255;
  }

  /** The ground has changed in `area`. */
  invalidate(area: Rectangle): void {
    this.#waitingHeights.add(area);
    this.#repaint(area, (this.#overview?.findings.reach ?? 0) / this.frame.cellSize);
  }

  /** Takes in the closeups that have arrived, until about `deadline`. */
  sharpen(deadline: number): void {
    const samples = (metres: number) => metres / this.frame.cellSize;
    for (const { x, y, width, height } of this.closeups?.work(deadline) ?? [])
      this.objects.invalidate(
        { column: samples(x), row: samples(y), width: samples(width), height: samples(height) },
        0,
      );
  }

  /** Takes in any change of the settings that materials and objects follow, and gives which it was. */
  followKeys(): "look" | "objects" | undefined {
    const earlier = this.#keys;
    this.#keys = this.#surface.keys;
    if (this.#keys.objects === earlier.objects && this.#keys.look === earlier.look) return undefined;
    this.#needsOverview = true;
    if (this.#keys.look === earlier.look) return "objects";
    this.#hasNewLook = true;
    return "look";
  }

  /** Call after an edit, as a handle's drag would otherwise leave its road behind until the next overview. */
  followRoads(): void {
    if (this.#overview) this.roads.numbers = this.#surface.roadMesh();
  }

  /** Looks for what an edit has changed beyond its own ground, such as a lake's level. */
  renewOverview(): void {
    this.#needsOverview = true;
  }

  /** Works on the first, coarse picture of a new look until about `deadline`, and gives whether it can be drawn. */
  restyle(deadline: number): boolean {
    const overview = this.#isPaintingLook && this.#overview ? this.#overview : this.#beginRestyling();
    const maps = this.#coarse ?? this.maps;
    while (!maps.waiting.isEmpty && performance.now() < deadline) maps.step(overview);
    this.#isPaintingLook = !maps.waiting.isEmpty;
    return !this.#isPaintingLook;
  }

  /** Does one short piece of the waiting work. */
  step(): void {
    this.bounds = this.#surface.bounds;
    if (!this.#overview || this.#needsOverview) this.#takeOverview();
    else this.#nextWork()?.(this.#overview);
  }

  /** Readies its pictures for drawing. */
  filter(hasMipmaps: boolean, setAnisotropy: (target: GLenum) => void): void {
    this.maps.filter(hasMipmaps, setAnisotropy);
    this.#coarse?.filter(hasMipmaps, setAnisotropy);
    this.textures.filter(setAnisotropy);
  }

  dispose(): void {
    this.#overview?.dispose();
    this.#heights.dispose();
    this.maps.dispose();
    this.#coarse?.dispose();
    this.objects.dispose();
    this.water.dispose();
    this.roads.dispose();
    this.#gl.deleteTexture(this.#lakeLevels);
  }

  #nextWork(): ((overview: Overview) => void) | undefined {
    const coarse = this.#coarse;
    const materials = this.#overview?.findings.materials ?? [];
    if (!this.#waitingHeights.isEmpty) return () => this.#uploadHeights();
    if (this.textures.hasWork(materials)) return () => this.textures.step(materials, this.#surface);
    if (coarse && !coarse.waiting.isEmpty) return (overview) => coarse.step(overview);
    if (!this.maps.waiting.isEmpty) return (overview) => this.maps.step(overview);
    if (coarse) return () => this.#dropCoarse();
    if (this.objects.hasWork) return (overview) => this.objects.step(this.#objectSource(overview));
    return undefined;
  }

  #objectSource(overview: Overview): ObjectSource {
    const ground = this.closeups?.ground;
    if (!ground) return overview;
    return {
      findings: overview.findings,
      objects: (id, region) => ground.objects(id, region, (piece) => overview.objects(id, piece)),
    };
  }

  #uploadHeights(): void {
    const piece = this.#waitingHeights.take(...HEIGHT_PIECE);
    if (piece) this.#heights.upload(this.#surface.heights, piece);
  }

  #dropCoarse(): void {
    this.#coarse?.dispose();
    this.#coarse = undefined;
  }

  #beginRestyling(): Overview {
    const overview = this.#takeOverview();
    if (this.#coarseStride > this.maps.stride)
      this.#coarse ??= new MaterialMaps(this.#gl, this.frame, this.#coarseStride);
    this.#coarse?.invalidateAll();
    this.maps.invalidateAll();
    this.objects.invalidateAll();
    this.#hasNewLook = false;
    return overview;
  }

  /** `area` and the `margin` around it count samples. */
  #repaint(area: Rectangle, margin: number): void {
    this.maps.invalidate(area, margin);
    this.#coarse?.invalidate(area, margin);
    this.objects.invalidate(area, margin + 3 * this.maps.stride);
  }

  #takeOverview(): Overview {
    const gl = this.#gl;
    const earlier = this.#overview;
    const overview = this.#surface.survey();
    this.#overview = overview;
    this.#needsOverview = false;
    if (this.kind === "full") this.objects.follow(overview.findings.scatters);
    this.water.numbers = this.#surface.waterMesh();
    this.roads.numbers = this.#surface.roadMesh();
    const changed = earlier && overview.changedSince(earlier);
    earlier?.dispose();
    if (changed?.width === 0) return overview;
    if (changed && this.kind !== "sketch") {
      const { column, row, width, height } = changed;
      const { stride } = this.maps;
      this.#repaint({ column: column * stride, row: row * stride, width: width * stride, height: height * stride }, 0);
    }
    const { width, height } = overview.findings.blocks;
    gl.bindTexture(gl.TEXTURE_2D, this.#lakeLevels);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, width, height, 0, gl.RED, gl.FLOAT, overview.levels());
    return overview;
  }
}

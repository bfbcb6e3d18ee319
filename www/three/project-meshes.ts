// Shows the studio's model of a terrain as three.js meshes.

import type { Camera } from "three";
import { extentOf, sidesOf } from "../core/frame.js";
import type { Findings } from "../library/index.js";
import type { Box } from "../view/box.js";
import type { Viewer } from "../view/camera.js";
import { materialUniforms } from "../view/materials.js";
import { canopyFading } from "../view/object-tiles.js";
import { choosePatches, type Patches, waterSheets } from "../view/patches.js";
import { qualities } from "../view/quality.js";
import type { TerrainModel } from "../view/terrain-model.js";
import { Finish, Uniforms } from "./finish.js";
import { Ground } from "./ground.js";
import type { InstancedSet } from "./instanced-set.js";
import { COARSENING, type Setting } from "./land.js";
import { ORDERS, setBounds, waterParameters } from "./meshes.js";
import { roads, water } from "./shadings.js";
import { sheetTriangles, Triangles } from "./triangles.js";
import { keyOf } from "./viewer.js";

type Model = TerrainModel<InstancedSet>;

/** The rivers' clock starts again after this long, before its floats grow coarse. Their patterns repeat by then. */
const CLOCK_SECONDS = 3500;

export class ProjectMeshes {
  readonly #setting: Setting;
  readonly #uniforms = new Uniforms("eye", "focalLength", "seconds", "placements", "focus", "range");
  readonly #ground = new Ground(this.#uniforms, (camera) => this.#face(camera));
  readonly #roads: Triangles;
  readonly #sheets: Triangles;
  readonly #inland: Triangles;
  #model: Model | undefined;
  #bounds: readonly [number, number] = [0, 0];
  /** The sheets of water, and what they were made for. */
  #sheeted: { findings: Findings; hasSea: boolean; numbers: Float32Array } | undefined;
  #chosen: { key: string; patches: Patches } | undefined;

  constructor(setting: Setting) {
    const uniforms = [this.#uniforms];
    const waterOf = (isInland: boolean) => new Finish(water, uniforms, waterParameters(isInland));
    this.#setting = setting;
    this.#roads = new Triangles(new Finish(roads, uniforms, { transparent: true }), ["finish", "facing"], ORDERS.roads);
    this.#sheets = new Triangles(waterOf(false), ["foam", "motion"], ORDERS.sheets);
    this.#inland = new Triangles(waterOf(true), ["foam", "motion"], ORDERS.inland);
    for (const { mesh } of [this.#roads, this.#sheets, this.#inland])
      mesh.onBeforeRender = (_renderer, _scene, camera) => this.#face(camera);
  }

  get #parts(): (Ground | Triangles)[] {
    return [this.#ground, this.#roads, this.#sheets, this.#inland];
  }

  /** Call whenever the model has changed. `patterns` are the uniforms that it lacks. */
  show(model: Model, patterns: object): void {
    const { frame, findings } = model;
    const { parts, quality } = this.#setting;
    const [east, south] = sidesOf(frame);
    this.#model = model;
    this.#bounds = model.closeups?.widen(model.bounds) ?? model.bounds;
    this.#chosen = undefined;
    this.#uniforms.set({
      ...patterns,
      ...model.uniforms,
      ...materialUniforms(findings, findings.rules.country, model.textures),
      extent: extentOf(frame),
      seaLevel: findings.seaLevel,
      canopyFading: canopyFading(model.objects.sets.map(({ look }) => look)),
      patternOrigin: [0, 0, 0],
    });
    const box: Box = { low: [0, this.#bounds[0], 0], high: [east, this.#bounds[1], south] };
    setBounds(this.#ground.mesh, box);
    this.#roads.show(model.roads.numbers, box);
    this.#sheets.show(this.#sheetsOf(model), box);
    this.#inland.show(model.water.numbers, box);
    const RICH = quality !== "fast";
    const { CLOSEUPS } = model.flags;
    this.#ground.finish.setFlags({ ...model.flags, RICH });
    this.#roads.finish.setFlags({ CLOSEUPS, HOSTED: true });
    this.#sheets.finish.setFlags({ CLOSEUPS, RICH });
    this.#inland.finish.setFlags({ CLOSEUPS, RICH, INLAND: true });
    for (const { mesh } of this.#parts) if (!mesh.parent) parts.add(mesh);
  }

  /** It can be shown again afterwards, as three.js makes anew whatever it has freed. */
  dispose(): void {
    this.#model = undefined;
    for (const part of this.#parts) {
      part.mesh.removeFromParent();
      part.dispose();
    }
  }

  #sheetsOf(model: Model): Float32Array {
    const { frame, findings, bounds } = model;
    const hasSea = bounds[0] < findings.seaLevel;
    if (this.#sheeted?.findings !== findings || this.#sheeted.hasSea !== hasSea)
      this.#sheeted = { findings, hasSea, numbers: sheetTriangles(waterSheets(model, hasSea), frame) };
    return this.#sheeted.numbers;
  }

  /** Readies the uniforms for a camera that is about to draw, and gives its patches. */
  #face(camera: Camera): Patches | undefined {
    if (!this.#model) return undefined;
    const viewer = this.#setting.viewerOf(camera);
    const key = keyOf(viewer);
    const seconds = (performance.now() / 1000) % CLOCK_SECONDS;
    this.#uniforms.set({ eye: viewer.eye, focalLength: viewer.focalLength, seconds });
    if (this.#chosen?.key !== key) this.#chosen = { key, patches: this.#choose(this.#model, viewer) };
    return this.#chosen.patches;
  }

  #choose({ frame, closeups }: Model, viewer: Viewer): Patches {
    const quadSize = (COARSENING * qualities[this.#setting.quality].quadPixels) / viewer.focalLength;
    return choosePatches(frame, this.#bounds, viewer, quadSize, closeups, true);
  }
}

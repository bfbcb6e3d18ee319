// A project or a world in a host's three.js scene.

import {
  type Camera,
  Group,
  type Intersection,
  LOD,
  Object3D,
  type Object3DEventMap,
  type Raycaster,
  REVISION,
  Vector2,
  Vector3,
  type WebGLRenderer,
} from "three";
import { Project, World } from "../library/index.js";
import type { Viewer } from "../view/camera.js";
import { qualities } from "../view/quality.js";
import type { Land, Setting } from "./land.js";
import { ProjectLand } from "./project-land.js";
import { water } from "./shadings.js";
import { keyOf, viewerOf } from "./viewer.js";
import { WorldLand } from "./world-land.js";

export interface TerrainObjectOptions {
  /** The one that will draw it. */
  renderer: WebGLRenderer;
  /** The one that objects, closeups and chunks are loaded for. By default, whichever drew it last. */
  camera?: Camera;
  /** By default "good". */
  quality?: "fast" | "good" | "best";
  /** The metres around the camera that a world is shown for. By default 10,000. */
  reach?: number;
}

export interface TerrainObjectEventMap extends Object3DEventMap {
  /** It needs drawing again. */
  change: object;
}

/** Older ones have no `state.pixelStorei`, and cannot take an array texture that was made outside. */
const OLDEST_THREE = 184;
const OPTIONS = ["renderer", "camera", "quality", "reach"];
const USUAL_REACH = 10_000;
/** It holds the thread for about this long at a time. */
const WORK_MILLISECONDS = 6;
/** While it loads, it asks to be drawn no oftener than this. */
const LOADING_MILLISECONDS = 200;

/** Shows a project or a world, in metres: x east, y up and z south. It casts and receives shadows unless told not to. */
export class TerrainObject extends Object3D<TerrainObjectEventMap> {
  /** As the option. */
  camera: Camera | undefined;
  readonly #renderer: WebGLRenderer;
  readonly #parts = new Group();
  readonly #land: Land;
  /** That of the camera that it loads for. */
  #viewer: Viewer | undefined;
  /** The last that was worked out, as each mesh of a frame asks for it. */
  #faced: { camera: Camera; frame: number; viewer: Viewer } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** What the host has not yet been told of. It is asked for a first picture, which shows where the camera is. */
  #untold: "edit" | "loading" | undefined = "loading";
  #toldAt = -Infinity;
  readonly #waiting: { resolve(): void; reject(error: unknown): void }[] = [];
  #isDisposed = false;

  /** `source` stays the host's to dispose of. */
  constructor(source: Project | World, options: TerrainObjectOptions) {
    super();
    check(source, options);
    const { renderer, camera, quality = "good", reach = USUAL_REACH } = options;
    this.camera = camera;
    this.castShadow = true;
    this.receiveShadow = true;
    this.#renderer = renderer;
    // The renderer tells an LOD of each camera before it gathers what to draw.
    const lookout = Object.assign(new LOD(), { update: (camera: Camera) => this.#meet(camera), layers: this.layers });
    // Rays are answered from the heights. This keeps them from the meshes.
    Object.assign(this.#parts, { raycast: () => false, layers: this.layers });
    this.add(this.#parts.add(lookout));
    const setting: Setting = {
      renderer,
      quality,
      parts: this.#parts,
      viewerOf: (camera) => this.#face(camera),
      wake: () => this.#wake(),
      fail: (error) => this.#fail(error),
    };
    this.#land = source instanceof World ? new WorldLand(source, reach, setting) : new ProjectLand(source, setting);
    this.#wake();
  }

  /** Resolves when all is built and loaded for its camera. It rejects if anything fails, or its land cannot be built. */
  idle(): Promise<void> {
    if (this.#isDisposed) return Promise.resolve();
    if (this.#land.failure) return Promise.reject(this.#land.failure);
    this.#wake();
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** The ground's height at its own `x` and `z`, once that has been built. Beyond a map it is that of the border. */
  heightAt(x: number, z: number): number | undefined {
    return this.#isDisposed ? undefined : this.#land.heightAt(x, z);
  }

  /** Meets the ground itself, however coarsely it is drawn. Rays pass through holes, water, bridges and objects. */
  override raycast(raycaster: Raycaster, intersections: Intersection[]): void {
    if (this.#isDisposed) return;
    this.updateWorldMatrix(true, false);
    const toOwn = this.matrixWorld.clone().invert();
    const ray = raycaster.ray.clone().recast(raycaster.near).applyMatrix4(toOwn);
    const hit = this.#land.castRay(ray.origin.toArray(), ray.direction.toArray());
    if (!hit) return;
    const point = new Vector3(...hit).applyMatrix4(this.matrixWorld);
    const distance = point.distanceTo(raycaster.ray.origin);
    if (distance > raycaster.far) return;
    const normal = this.#normalAt(hit[0], hit[2]);
    const face = { a: 0, b: 0, c: 0, normal: normal.clone(), materialIndex: 0 };
    intersections.push({ distance, point, normal, face, object: this });
  }

  /** Frees all that it has made, and leaves its parent. */
  override dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    clearTimeout(this.#timer);
    this.#land.dispose();
    this.#parts.removeFromParent();
    this.removeFromParent();
    for (const { resolve } of this.#waiting.splice(0)) resolve();
    this.dispatchEvent({ type: "dispose" });
  }

  #normalAt(x: number, z: number): Vector3 {
    const reach = this.#land.cellSize;
    const here = this.heightAt(x, z) ?? 0;
    const at = (east: number, south: number) => this.heightAt(x + east, z + south) ?? here;
    return new Vector3(at(-reach, 0) - at(reach, 0), 2 * reach, at(0, -reach) - at(0, reach)).normalize();
  }

  #viewerOf(camera: Camera): Viewer {
    const { x, z } = this.worldToLocal(new Vector3().setFromMatrixPosition(camera.matrixWorld));
    return viewerOf(camera, this, this.#renderer.getSize(new Vector2()).y, this.heightAt(x, z) ?? 0);
  }

  #face(camera: Camera): Viewer {
    const { frame } = this.#renderer.info.render;
    if (this.#faced?.camera !== camera || this.#faced.frame !== frame)
      this.#faced = { camera, frame, viewer: this.#viewerOf(camera) };
    return this.#faced.viewer;
  }

  /** A camera is about to draw it. */
  #meet(camera: Camera): void {
    this.#faced = undefined;
    if (camera === (this.camera ?? camera)) {
      const viewer = this.#face(camera);
      if (keyOf(viewer) !== keyOf(this.#viewer)) this.#wake();
      this.#viewer = viewer;
      this.#land.face?.(viewer);
    }
    // A stroke shows in the very next picture.
    if (this.#land.isEdited) this.#work();
    this.#parts.updateMatrixWorld();
    this.#parts.traverse((part) => {
      part.layers = this.layers;
      part.castShadow = this.castShadow && part.name !== water.name;
      part.receiveShadow = this.receiveShadow;
    });
  }

  #wake(): void {
    if (!this.#isDisposed) this.#timer ??= setTimeout(() => this.#tick());
  }

  /** Gives whether it went well. */
  #work(): boolean {
    const kind = this.#land.isEdited ? "edit" : "loading";
    try {
      const hasChanged = this.#land.work(this.#viewer, performance.now() + WORK_MILLISECONDS);
      if (hasChanged && this.#untold !== "edit") this.#untold = kind;
      return true;
    } catch (error) {
      this.#fail(error);
      return false;
    }
  }

  #tick(): void {
    const land = this.#land;
    this.#timer = undefined;
    if (this.camera) {
      this.camera.updateWorldMatrix(true, false);
      this.#viewer = this.#viewerOf(this.camera);
    }
    if (!this.#work()) return;
    if (land.hasWork) this.#wake();
    const isBusy = land.hasWork || land.isWaiting;
    const isDue = this.#untold === "edit" || !isBusy || performance.now() - this.#toldAt > LOADING_MILLISECONDS;
    if (this.#untold && isDue) {
      this.#untold = undefined;
      // The host may draw with another camera, or edit, so it is not known to be idle until the next tick.
      this.#wake();
      this.dispatchEvent({ type: "change" });
      this.#toldAt = performance.now();
    }
    if (!isBusy && this.#timer === undefined) for (const { resolve } of this.#waiting.splice(0)) resolve();
  }

  /** With no call of `idle` to reject, the page is told as of any uncaught error. */
  #fail(error: unknown): void {
    const waiting = this.#waiting.splice(0);
    for (const { reject } of waiting) reject(error);
    if (waiting.length === 0) reportError(error);
  }
}

function check(source: unknown, options: TerrainObjectOptions): void {
  if (Number.parseInt(REVISION, 10) < OLDEST_THREE)
    throw new Error(`a TerrainObject needs three.js r${OLDEST_THREE} or later, but this is r${REVISION}`);
  if (!(source instanceof Project || source instanceof World))
    throw new Error(`a TerrainObject shows a Project or a World, but was given ${source?.constructor?.name ?? source}`);
  const { renderer, camera, quality = "good" } = options ?? {};
  if (!(renderer as { isWebGLRenderer?: boolean })?.isWebGLRenderer)
    throw new Error("renderer must be the WebGLRenderer that will draw the TerrainObject");
  if (camera !== undefined && !camera?.isCamera) throw new Error("camera must be a three.js Camera");
  if (!Object.hasOwn(qualities, quality))
    throw new Error(`quality must be one of ${Object.keys(qualities).join(", ")}, but is ${quality}`);
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown) throw new Error(`a TerrainObject has no option "${unknown}"; its options are ${OPTIONS.join(", ")}`);
}

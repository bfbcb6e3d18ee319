// Keeps a project on show through its edits, by the studio's own stage.

import type { Project, Rectangle, Vector } from "../library/index.js";
import type { Viewer } from "../view/camera.js";
import { sightFrom } from "../view/object-tiles.js";
import { qualities } from "../view/quality.js";
import { Stage } from "../view/stage.js";
import type { TerrainModel } from "../view/terrain-model.js";
import { Context } from "./context.js";
import { DETAILS, InstancedSet, SetFinishes } from "./instanced-set.js";
import type { Land, Setting } from "./land.js";
import { ProjectMeshes } from "./project-meshes.js";
import { castOnTop } from "./rays.js";

export class ProjectLand implements Land {
  isEdited = false;
  failure: Error | undefined;
  readonly #project: Project;
  readonly #setting: Setting;
  readonly #ending = new AbortController();
  readonly #context: Context;
  readonly #stage: Stage<InstancedSet>;
  readonly #meshes: ProjectMeshes;
  readonly #finishes = new SetFinishes();
  /** The latest call of `refresh`, until it ends. */
  #refreshing: Promise<void> | undefined;
  /** An edit may have changed more than its own ground, such as a lake's level. That waits for a stroke to end. */
  #owesOverview = false;
  #reportedFailure: string | undefined;

  constructor(project: Project, setting: Setting) {
    const { renderer, quality, wake } = setting;
    const { signal } = this.#ending;
    this.#project = project;
    this.#setting = setting;
    this.#context = new Context(renderer, quality, signal, () => this.#restart());
    this.#stage = new Stage(this.#context.gl, (layout) => new InstancedSet(layout, quality, this.#finishes), wake);
    this.#meshes = new ProjectMeshes(setting);
    project.addEventListener("surface", ({ rectangle }) => this.#follow(() => this.#invalidate(rectangle)), { signal });
    project.addEventListener("change", () => this.#followEdit(), { signal });
    this.#follow(() => this.#invalidate());
    this.#refresh();
  }

  get hasWork(): boolean {
    const { newest, shown } = this.#stage;
    if (!this.#canWork) return false;
    if (!this.#context.isReady || newest !== shown) return true;
    return Boolean(newest?.hasWork || newest?.closeups?.hasWork || newest?.closeups?.isFading);
  }

  get isWaiting(): boolean {
    return this.#refreshing !== undefined || Boolean(this.#stage.closeups?.isBuilding);
  }

  get cellSize(): number {
    return this.#project.frame.cellSize;
  }

  /** A project that its host has disposed of has no surface. What is on show then stays as it is. */
  get #canWork(): boolean {
    return this.#project.surface !== undefined && !this.#context.gl.isContextLost();
  }

  work(viewer: Viewer | undefined, deadline: number): boolean {
    const { isEdited } = this;
    this.isEdited = false;
    if (!this.#canWork) return false;
    this.#context.prepare(deadline);
    if (!this.#context.isReady) return false;
    const hasAdvanced = this.#context.lend(() => this.#advance(viewer, deadline));
    const { shown } = this.#stage;
    if (!shown) return false;
    let hasChanged = isEdited || hasAdvanced;
    // Even work on another model may have replaced a texture that they share.
    this.#show(shown);
    if (viewer) for (const set of shown.objects.sets) hasChanged = set.show(this.#setting.parts, viewer) || hasChanged;
    return hasChanged;
  }

  face(viewer: Viewer): void {
    for (const set of this.#stage.shown?.objects.sets ?? []) set.face(viewer);
  }

  heightAt(x: number, z: number): number | undefined {
    const { surface } = this.#project;
    return surface && (this.#stage.newest?.closeups?.ground ?? surface).heightAt(x, z);
  }

  castRay(origin: Vector, direction: Vector): Vector | undefined {
    const { surface } = this.#project;
    const closeups = this.#stage.newest?.closeups;
    if (!surface) return undefined;
    const overview = (solid: boolean) =>
      castOnTop(surface, surface.frame, origin, direction, (from) => surface.castRay(from, direction, { solid }));
    const hit = overview(false);
    // Closeups know of no holes, so a ray that passes through one keeps to the overview.
    if (!closeups || String(hit) !== String(overview(true))) return hit;
    const { ground } = closeups;
    const bounds = closeups.widen(surface.bounds);
    return castOnTop(ground, surface.frame, origin, direction, (from) => ground.castRay(from, direction, bounds));
  }

  dispose(): void {
    this.#ending.abort();
    this.#clear();
    this.#context.dispose();
  }

  /** Gives whether what is shown has changed. */
  #advance(viewer: Viewer | undefined, deadline: number): boolean {
    const stage = this.#stage;
    const { newest, shown } = stage;
    if (!newest) return false;
    if (this.#owesOverview && !this.#project.isStroking) {
      this.#owesOverview = false;
      newest.renewOverview();
    }
    const { leastPixels } = DETAILS[this.#setting.quality];
    newest.objects.aim(viewer && sightFrom(viewer, newest.bounds, leastPixels));
    const isSharper = newest === shown && viewer !== undefined && this.#sharpen(newest, viewer, deadline);
    const isRetouched = newest === shown && newest.hasWork;
    // The host may draw at any time, so the first, coarse picture of a new look is painted in one go.
    if (newest.isRestyling) newest.restyle(Infinity);
    const isReplaced = stage.work(deadline);
    // Shown at once, it has yet to ask for its closeups.
    if (isReplaced) this.#setting.wake();
    return isReplaced || isRetouched || isSharper;
  }

  /** Gives whether a large map is now drawn from other closeups. */
  #sharpen(model: TerrainModel<InstancedSet>, viewer: Viewer, deadline: number): boolean {
    const { closeups } = model;
    if (!closeups) return false;
    if (closeups.failure && closeups.failure !== this.#reportedFailure) this.#setting.fail(new Error(closeups.failure));
    this.#reportedFailure = closeups.failure;
    model.sharpen(deadline);
    closeups.aim(viewer, this.#setting.quality);
    if (!closeups.isFading) return false;
    closeups.fade(false);
    return true;
  }

  #show(model: TerrainModel<InstancedSet>): void {
    const context = this.#context;
    context.lend(() => {
      model.closeups?.send();
      model.filter(qualities[this.#setting.quality].filtering > 1, context.setAnisotropy);
      this.#meshes.show(model, context.uniforms);
    });
    this.#finishes.keepOnly(model.objects.sets.concat(this.#stage.newest?.objects.sets ?? []));
  }

  /** Runs a `change` of the stage, which may make textures, and has it shown. */
  #follow(change: () => void): void {
    if (!this.#canWork) return;
    this.#context.lend(change);
    this.#stage.newest?.followKeys();
    this.isEdited = true;
    this.#setting.wake();
  }

  #invalidate(area?: Rectangle): void {
    const project = this.#project;
    if (project.surface && this.#stage.invalidate(project, project.surface, area)) this.#owesOverview = true;
  }

  #followEdit(): void {
    this.#follow(() => {
      if (this.#stage.followEdit(this.#project)) this.#invalidate();
      this.#stage.newest?.followRoads();
    });
    this.#refresh();
  }

  /** The calls share one build and end together, so the latest speaks for them all. */
  #refresh(): void {
    this.failure = undefined;
    const refreshing = this.#project
      .refresh({ signal: this.#ending.signal })
      .catch((error: Error) => {
        const isCancelled = this.#ending.signal.aborted || error?.name === "AbortError";
        if (this.#refreshing !== refreshing || isCancelled) return;
        this.failure = error;
        this.#setting.fail(error);
      })
      .then(() => {
        if (this.#refreshing !== refreshing) return;
        this.#refreshing = undefined;
        this.#setting.wake();
      });
    this.#refreshing = refreshing;
  }

  #clear(): void {
    this.#meshes.dispose();
    this.#stage.dispose();
    this.#finishes.dispose();
  }

  /** The context has been lost, or is back. */
  #restart(): void {
    this.#clear();
    this.#follow(() => this.#invalidate());
  }
}

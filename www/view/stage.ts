// Keeps a project's terrain on the GPU through its edits.

import type { Project, Rectangle, Surface } from "../library/index.js";
import { Closeups } from "./closeups/closeups.js";
import { MaterialTextures } from "./material-textures.js";
import type { SetMaker } from "./objects.js";
import { type Lasting, type ModelKind, TerrainModel } from "./terrain-model.js";
import type { TiledSet } from "./tiled-set.js";

export class Stage<Set extends TiledSet> {
  /** The model to draw. A new one fills up behind it, so that a half-loaded map is never seen. */
  shown: TerrainModel<Set> | undefined;
  /** The model that has the surface's frame. */
  newest: TerrainModel<Set> | undefined;
  /** Those of a large map, from when its overview is first built. */
  closeups: Closeups | undefined;
  readonly #gl: WebGL2RenderingContext;
  readonly #lasting: Lasting<Set>;
  readonly #wake: () => void;
  #surface: Surface | undefined;

  /** `wake` is called when a closeup has been built. */
  constructor(gl: WebGL2RenderingContext, makeSet: SetMaker<Set>, wake: () => void) {
    this.#wake = wake;
    this.#gl = gl;
    this.#lasting = { textures: new MaterialTextures(gl), makeSet };
  }

  /** Takes in a change of the heights in `area`, or everywhere. Gives whether it could be made in place. */
  invalidate(project: Project, surface: Surface, area?: Rectangle): boolean {
    const { shown, newest } = this;
    const { width, height } = surface.frame;
    const isPreview = !isOwnSize(project, surface);
    const closeups = this.#followCloseups(project, isPreview ? undefined : surface, area);
    const fits =
      newest !== undefined &&
      JSON.stringify(newest.frame) === JSON.stringify(surface.frame) &&
      newest.closeups === closeups;
    this.#surface = surface;
    if (fits && area && (area.width < width || area.height < height)) {
      newest.invalidate(area);
      return true;
    }
    // Whole maps that come faster than they can be loaded, as from a slider, are sketched. A full load follows.
    const isRushed = fits && newest !== shown;
    if (isRushed && newest.kind === "sketch") return false;
    this.#dropNewest();
    const unrushed = isPreview ? "preview" : "full";
    this.#begin(surface, isRushed ? "sketch" : unrushed, closeups);
    return false;
  }

  /** Takes in an edit. Gives whether the map's closeups are now of another size, though its surface may be as it was. */
  followEdit(project: Project): boolean {
    const { closeups } = this;
    if (!closeups?.fits(project)) return closeups !== undefined || (project.levels > 0 && project.isCurrent);
    closeups.followEdit();
    return false;
  }

  /** Stops reading the surface, which may be about to go. What is shown stays as it is. */
  abandon(): void {
    this.#dropNewest();
    this.#dropCloseups();
  }

  /** Works until about `deadline`, and gives whether another model is now shown. */
  work(deadline: number): boolean {
    const { shown, newest } = this;
    while (newest?.hasWork && !newest.isRestyling && performance.now() < deadline) newest.step();
    if (!newest || newest === shown || newest.hasWork) return false;
    this.#dropShown();
    this.shown = newest;
    if (newest.kind === "sketch" && this.#surface) this.#begin(this.#surface, "full", newest.closeups);
    return true;
  }

  dispose(): void {
    this.abandon();
    this.#dropShown();
    this.#lasting.textures.dispose();
  }

  #begin(surface: Surface, kind: ModelKind, closeups: Closeups | undefined): void {
    this.newest = new TerrainModel(this.#gl, surface, this.#lasting, kind, closeups);
  }

  /** Gives those to draw on `overview`. They wait out a preview, as the ground may come back much as it was. */
  #followCloseups(project: Project, overview: Surface | undefined, area?: Rectangle): Closeups | undefined {
    if (!this.closeups?.fits(project)) this.#dropCloseups();
    if (!overview || project.levels === 0) return undefined;
    if (this.closeups) this.closeups.followSurface(area);
    else this.closeups = new Closeups(this.#gl, project, overview, this.#wake);
    return this.closeups;
  }

  #dropNewest(): void {
    if (this.newest !== this.shown) this.newest?.dispose();
    this.newest = undefined;
  }

  #dropShown(): void {
    if (this.shown?.closeups !== this.closeups) this.shown?.closeups?.dispose();
    this.shown?.dispose();
    this.shown = undefined;
  }

  #dropCloseups(): void {
    if (this.closeups === this.shown?.closeups) this.closeups?.stop();
    else this.closeups?.dispose();
    this.closeups = undefined;
  }
}

/** Closeups are placed by the overview's metres, so a large map's must also be of the new extent. */
function isOwnSize({ surfaceFrame: own, levels }: Project, { frame }: Surface): boolean {
  return frame.width === own.width && frame.height === own.height && (levels === 0 || frame.cellSize === own.cellSize);
}

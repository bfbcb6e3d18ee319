// Keeps a project's terrain on the GPU through its edits.

import type { Project, Rectangle, Surface } from "../library/index.js";
import { MaterialTextures } from "./material-textures.js";
import { TerrainModel } from "./terrain-model.js";

export class Stage {
  /** The model to draw. A new one fills up behind it, so that a half-loaded map is never seen. */
  shown: TerrainModel | undefined;
  /** The model that has the surface's frame. */
  newest: TerrainModel | undefined;
  readonly #gl: WebGL2RenderingContext;
  readonly #textures: MaterialTextures;
  #surface: Surface | undefined;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#textures = new MaterialTextures(gl);
  }

  /** Takes in a change of the heights in `area`, or everywhere. Gives whether it could be made in place. */
  invalidate(project: Project, surface: Surface, area?: Rectangle): boolean {
    const { shown, newest } = this;
    const { width, height } = surface.frame;
    const fits = newest !== undefined && JSON.stringify(newest.frame) === JSON.stringify(surface.frame);
    this.#surface = surface;
    if (fits && area && (area.width < width || area.height < height)) {
      newest.invalidate(area);
      return true;
    }
    // Whole maps that come faster than they can be loaded, as from a slider, are sketched. A full load follows.
    const isRushed = fits && newest !== shown;
    if (isRushed && newest.kind === "sketch") return false;
    const isPreview = width !== project.frame.width || height !== project.frame.height;
    this.abandon();
    const unrushed = isPreview ? "preview" : "full";
    this.newest = new TerrainModel(this.#gl, surface, this.#textures, isRushed ? "sketch" : unrushed);
    return false;
  }

  /** Stops reading the surface, which may be about to go. What is shown stays as it is. */
  abandon(): void {
    if (this.newest !== this.shown) this.newest?.dispose();
    this.newest = undefined;
  }

  /** Works until about `deadline`, and gives whether another model is now shown. */
  work(deadline: number): boolean {
    const { shown, newest } = this;
    while (newest?.hasWork && !newest.isRestyling && performance.now() < deadline) newest.step();
    if (!newest || newest === shown || newest.hasWork) return false;
    shown?.dispose();
    this.shown = newest;
    if (newest.kind === "sketch" && this.#surface)
      this.newest = new TerrainModel(this.#gl, this.#surface, this.#textures, "full");
    return true;
  }

  dispose(): void {
    this.abandon();
    this.shown?.dispose();
    this.shown = undefined;
    this.#textures.dispose();
  }
}

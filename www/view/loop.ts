// Decides what each animation frame does, and stops when nothing is left to do.

import type { Project, Rectangle } from "../library/index.js";
import type { Camera } from "./camera.js";
import { ObjectSet } from "./object-set.js";
import { Pacer } from "./pacer.js";
import { Governor, type Quality, qualities, qualityBelow } from "./quality.js";
import { Renderer } from "./renderer.js";
import { type Overlays, type Ring, type Scene, type Settings, sightOf } from "./scene.js";
import { Stage } from "./stage.js";
import type { TerrainModel } from "./terrain-model.js";

const WORK_MILLISECONDS = 10;
/** A frame is worth drawing only once it has a new look, so that has longer. */
const RESTYLE_MILLISECONDS = 25;
/** Finer work waits this long after a new look, as a slider's next step would undo it. */
const RESTYLE_PAUSE_MILLISECONDS = 100;
/** After a lull this long, the picture is finished: at full resolution, with all its shadows and lakes. */
const LULL_MILLISECONDS = 160;
/** The longest that a frame waits for the work on a model, before it shows what there is. */
const PATIENCE_MILLISECONDS = 700;
/** A slow device shows new closeups no oftener than this, until it has them all. */
const SLOW_SHARPENING_MILLISECONDS = 3000;
/** The longest side of a texture on every device. */
const MOST_PIXELS = 4096;

/** What the loop draws, and whom it tells. */
export interface Subject {
  readonly camera: Camera;
  settings: Settings;
  overlays: Overlays;
  ring: Ring | undefined;
  /** Called before each frame. Gives whether the camera is still moving by itself. */
  animate(): boolean;
  /** "model" says that another model is on show, "draw" that a scene is, and "change" that it is finished. */
  notify(what: "model" | "draw" | "change"): void;
}

export class Loop {
  readonly stage: Stage<ObjectSet>;
  triangles = 0;
  failure: string | undefined;
  readonly #canvas: HTMLCanvasElement;
  readonly #gl: WebGL2RenderingContext;
  readonly #subject: Subject;
  readonly #governor: Governor;
  readonly #pacer: Pacer;
  #renderer: Renderer;
  /** What the next frame must do. The ring alone needs no new scene. */
  readonly #needs = { scene: false, ring: false };
  /** What the next lull must make good. */
  #owed = { frame: false, overview: false };
  #drawn: Scene | undefined;
  /** From when a slow scene is sent until it is on the page. */
  #isAwaiting = false;
  #waitingSince: number | undefined;
  #pausedUntil = 0;
  #sharpenedAt = 0;
  #frame: number | undefined;
  #lull: ReturnType<typeof setTimeout> | undefined;
  readonly #pictures: ((picture: Blob | null) => void)[] = [];

  constructor(canvas: HTMLCanvasElement, gl: WebGL2RenderingContext, subject: Subject) {
    this.#canvas = canvas;
    this.#gl = gl;
    this.#subject = subject;
    const name = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
    this.#governor = new Governor(gl.getParameter(name));
    this.#renderer = new Renderer(gl);
    this.#pacer = new Pacer(gl);
    this.stage = new Stage(
      gl,
      (layout) => new ObjectSet(gl, layout),
      () => this.#wake(),
    );
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.stage.dispose();
      this.#refusePictures();
      this.#stepDown();
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer = new Renderer(gl);
      this.#drawn = undefined;
      this.failure = undefined;
    });
  }

  get isIdle(): boolean {
    const isWaiting = this.#isAwaiting || !this.#pacer.isIdle || this.stage.closeups?.isBuilding;
    return this.#frame === undefined && this.#lull === undefined && !isWaiting;
  }

  get quality(): Quality {
    const { quality } = this.#subject.settings;
    return quality === "auto" ? this.#governor.quality : quality;
  }

  /** The project's ground has changed in `area`, or everywhere. */
  invalidate(project: Project, area?: Rectangle): void {
    if (!project.surface || this.#gl.isContextLost()) return;
    if (this.stage.invalidate(project, project.surface, area)) {
      this.#renderer.relight(area);
      this.#owed.overview = true;
      this.redraw(true);
    }
    this.#pausedUntil = 0;
    this.#wake();
  }

  followEdit(project: Project): void {
    if (this.stage.followEdit(project)) this.invalidate(project);
    this.followKeys();
    this.stage.newest?.followRoads();
    if (this.stage.closeups) this.#wake();
  }

  /** The project has changed, perhaps in its materials or its objects. */
  followKeys(): void {
    if (this.stage.newest?.followKeys()) this.redraw(true);
  }

  /** `isMoving` says that more changes are likely to follow at once. */
  redraw(isMoving = false): void {
    this.#needs.scene = true;
    if (isMoving) {
      clearTimeout(this.#lull);
      this.#lull = setTimeout(() => this.#settle(), LULL_MILLISECONDS);
    }
    this.#wake();
  }

  redrawRing(): void {
    this.#needs.ring = true;
    this.#wake();
  }

  /** Gives null if there is nothing to draw, or no way to draw it. */
  picture(): Promise<Blob | null> {
    return new Promise((resolve) => {
      this.#pictures.push(resolve);
      if (this.stage.newest) this.redraw();
      else this.#refusePictures();
    });
  }

  dispose(): void {
    this.stage.dispose();
    this.#gl.getExtension("WEBGL_lose_context")?.loseContext();
  }

  /** A context is lost when the GPU runs out of memory or time, and the same frame would lose it again. */
  #stepDown(): void {
    const { settings } = this.#subject;
    if (settings.quality === "auto") this.#governor.stepDown();
    else this.#subject.settings = { ...settings, quality: qualityBelow(settings.quality) };
  }

  #settle(): void {
    const { frame, overview } = this.#owed;
    this.#lull = undefined;
    this.#owed = { frame: false, overview: false };
    if (overview) {
      this.stage.newest?.renewOverview();
      this.#renderer.relight();
    }
    if (frame || overview) this.redraw();
    else this.#subject.notify("change");
  }

  #wake(): void {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      try {
        if (!this.#gl.isContextLost() && this.#advance()) this.#wake();
      } catch (error) {
        this.#fail(error as Error);
      }
    });
  }

  /** Does one frame's share of the work, and gives whether any is left. */
  #advance(): boolean {
    if (this.#isAwaiting || this.#pacer.isBehind) return true;
    const { stage } = this;
    const subject = this.#subject;
    const needs = this.#needs;
    const isAnimated = subject.animate();
    const isPicture = this.#pictures.length > 0;
    const quality = isPicture ? "best" : this.quality;
    const { newest } = stage;
    const deadline = performance.now() + WORK_MILLISECONDS;
    if (newest?.isRestyling) {
      if (!newest.restyle(performance.now() + RESTYLE_MILLISECONDS)) return true;
      this.#pausedUntil = performance.now() + RESTYLE_PAUSE_MILLISECONDS;
      needs.scene = true;
    }
    const isPaused = newest === stage.shown && performance.now() < this.#pausedUntil;
    newest?.objects.aim(sightOf(newest, subject.camera, subject.settings, quality));
    const isSharpening = newest !== undefined && newest === stage.shown && this.#sharpen(newest, deadline);
    if (newest === stage.shown && newest?.hasWork && !isPaused) needs.scene = true;
    if (!isPaused && stage.work(deadline)) {
      this.#renderer.relight();
      needs.scene = true;
      subject.notify("model");
    }
    const model = stage.shown;
    const hasWork = stage.newest?.hasWork ?? false;
    // While the first model is being loaded, the shaders for it can be compiled.
    if (!model && stage.newest) this.#renderer.prepare(this.#sceneOf(stage.newest, quality), deadline);
    if (model && this.#drawn && needs.ring && !needs.scene) this.#present(this.#drawn, subject.ring);
    if (!model || !needs.scene) return hasWork || isSharpening;
    if (hasWork) {
      this.#waitingSince ??= performance.now();
      const isUrgent = this.#lull !== undefined || model.kind === "sketch";
      if (isPicture || (!isUrgent && performance.now() - this.#waitingSince < PATIENCE_MILLISECONDS)) return true;
    }
    subject.camera.setMap(model.frame, model.bounds);
    const scene = this.#sceneOf(model, quality);
    // It has time of its own, or a stream of edits would keep a new shader from ever being ready.
    if (!this.#renderer.prepare(scene, performance.now() + WORK_MILLISECONDS / 2)) return true;
    this.#draw(scene).catch((error) => this.#fail(error));
    // Drawing may have moved the camera onto tiles that have no objects yet.
    return (stage.newest?.hasWork ?? false) || isAnimated || isSharpening;
  }

  /** Does a frame's share of the work on a large map's closeups, and gives whether any is left. */
  #sharpen(model: TerrainModel, deadline: number): boolean {
    const { closeups } = model;
    if (!closeups) return false;
    // A slow device would spend on each picture the time that the next closeups need.
    const isSlow = this.#governor.movingScale < 1;
    const isRecent = performance.now() - this.#sharpenedAt < SLOW_SHARPENING_MILLISECONDS;
    closeups.aim(this.#subject.camera, this.quality);
    if (isSlow && isRecent && closeups.isBuilding) return false;
    model.sharpen(deadline);
    closeups.aim(this.#subject.camera, this.quality);
    if (closeups.isFading && !(isSlow && closeups.hasWork)) {
      closeups.fade(isSlow);
      this.#sharpenedAt = performance.now();
      this.#needs.scene = true;
    }
    return closeups.hasWork || closeups.isFading;
  }

  #sceneOf(model: TerrainModel, quality: Quality): Scene {
    const { camera, settings, overlays } = this.#subject;
    const isPicture = this.#pictures.length > 0;
    const scale = this.#lull === undefined || isPicture ? 1 : this.#governor.movingScale;
    // A device that needs the fast quality would take minutes over a large picture.
    const enlarged = this.quality === "fast" ? 1 : 2;
    const wanted = isPicture ? enlarged : Math.min(devicePixelRatio, qualities[quality].pixelRatio);
    const ratio = scale * Math.min(wanted, MOST_PIXELS / Math.max(camera.width, camera.height));
    const pixels = (length: number) => Math.max(1, Math.round(length * ratio));
    return {
      model,
      camera,
      settings,
      overlays,
      quality,
      isAnisotropic: this.#governor.isAnisotropic,
      size: [pixels(camera.width), pixels(camera.height)],
      isDraft: scale < 1,
    };
  }

  async #draw(scene: Scene): Promise<void> {
    const isMoving = this.#lull !== undefined;
    const isPicture = this.#pictures.length > 0;
    const governor = this.#governor;
    const start = performance.now();
    this.triangles = this.#renderer.draw(scene);
    const sending = performance.now() - start;
    this.#drawn = scene;
    this.#needs.scene = false;
    this.#waitingSince = undefined;
    this.#owed.frame = scene.isDraft;
    // Some browsers hold the page from when the canvas is touched until the GPU is done, so a slow scene is awaited.
    const isSlow = isPicture || governor.movingScale < 1;
    this.#isAwaiting = isSlow;
    let milliseconds = isSlow ? await this.#pacer.follow() : 0;
    if (isSlow && !isPicture) await new Promise(requestAnimationFrame);
    if (!this.#gl.isContextLost() && this.#drawn === scene) {
      if (isPicture) {
        this.#present(scene, undefined);
        this.#takePictures();
      } else {
        const resumed = performance.now();
        const presented = this.#present(scene, this.#subject.ring);
        // WebKit with no GPU draws within the calls themselves, and leaves nothing to wait for.
        const inCalls = sending + performance.now() - resumed;
        this.#subject.notify("draw");
        milliseconds = Math.max(inCalls, milliseconds + (await presented));
        if (scene.quality !== "fast" && !scene.isDraft) governor.recordDetailed(milliseconds);
        if (scene.quality === governor.quality) governor.record(milliseconds, isMoving);
      }
      if (!isMoving) this.#subject.notify("change");
    }
    if (isSlow) this.#isAwaiting = false;
  }

  #present(scene: Scene, ring: Ring | undefined): Promise<number> {
    const [width, height] = scene.size;
    if (width !== this.#canvas.width || height !== this.#canvas.height) {
      this.#canvas.width = width;
      this.#canvas.height = height;
    }
    this.#needs.ring = false;
    this.#renderer.present(scene, ring);
    return this.#pacer.follow();
  }

  #takePictures(): void {
    const waiting = this.#pictures.splice(0);
    this.#canvas.toBlob((picture) => {
      for (const resolve of waiting) resolve(picture);
    });
    this.redraw();
  }

  #refusePictures(): void {
    for (const resolve of this.#pictures.splice(0)) resolve(null);
  }

  #fail(error: Error): void {
    this.failure = error.message;
    this.#isAwaiting = false;
    this.#refusePictures();
    this.#subject.notify("change");
    reportError(error);
  }
}

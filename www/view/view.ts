// Shows a project on a canvas: what the studio's tools and controls can ask of the view.

import { sidesOf } from "../core/frame.js";
import type { Findings, Frame, Project, Rectangle, Rules, SurfaceEvent, Vector } from "../library/index.js";
import { along } from "./box.js";
import { Camera, type CameraMode } from "./camera.js";
import { towardSun } from "./daylight.js";
import { Loop, type Subject } from "./loop.js";
import type { Quality } from "./quality.js";
import type { Overlays, Ring, Settings, Trace } from "./scene.js";
import { Steering } from "./steering.js";
import { findViewpoint } from "./viewpoint.js";

export type { Ring, Settings, Trace };

/** CSS pixels right and down from the top left corner of the view. */
export interface Pixel {
  x: number;
  y: number;
}

/** Beyond this, a level plane is too near the horizon to point at. */
const FARTHEST_PICK_EXTENTS = 20;

const OPENING: Settings = {
  mode: "landscape",
  palette: "terrain",
  sun: { altitude: 27, azimuth: 255 },
  mapSun: { altitude: 45, azimuth: 315 },
  clouds: 0.4,
  quality: "auto",
};

/** Fires "draw" after each new frame, and "change" when what its controls show has changed. */
export class View extends EventTarget {
  readonly camera = new Camera();
  readonly #canvas: HTMLCanvasElement;
  readonly #resizing = new ResizeObserver(() => this.#measure());
  readonly #steering = new Steering();
  readonly #loop: Loop;
  readonly #subject: Subject = {
    camera: this.camera,
    settings: OPENING,
    overlays: {},
    ring: undefined,
    animate: () => {
      if (this.#steering.isActive) this.moveCamera((camera) => this.#steering.advance(camera));
      return this.#steering.isActive;
    },
    notify: (what) => (what === "model" ? this.#fit() : this.dispatchEvent(new Event(what))),
  };
  #project: Project | undefined;
  #listening: AbortController | undefined;
  /** How the map is kept in view until the user moves the camera. */
  #framing: Exclude<CameraMode, "walk"> | undefined;
  /** The frame of the model that the camera was last fitted to. */
  #fitted: Frame | undefined;

  constructor(canvas: HTMLCanvasElement) {
    super();
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
    if (!gl)
      throw new Error(
        "This browser has no WebGL2, so the terrain cannot be shown. Try another browser, or turn on graphics acceleration.",
      );
    this.#canvas = canvas;
    this.#loop = new Loop(canvas, gl, this.#subject);
    this.camera.floorAt = (x, z) =>
      Math.max(this.#project?.seaLevel ?? 0, this.#loop.stage.newest?.floorAt(x, z) ?? -Infinity);
    canvas.addEventListener("webglcontextrestored", () => this.#invalidate());
    canvas.addEventListener("blur", () => this.#steering.release());
    this.#resizing.observe(canvas);
    this.#measure();
  }

  get isIdle(): boolean {
    return this.#loop.isIdle;
  }

  get settings(): Readonly<Settings> {
    return this.#subject.settings;
  }

  /** The quality in use, which "auto" leaves to the device's speed. */
  get quality(): Quality {
    return this.#loop.quality;
  }

  /** The triangles in the ground as last drawn. */
  get triangles(): number {
    return this.#loop.triangles;
  }

  /** On a large map: the closeups that are held, those that are still to come, and why any cannot be built. */
  get closeups(): { held: number; missing: number; failure?: string } | undefined {
    const { closeups } = this.#loop.stage;
    return closeups && { ...closeups.counts, failure: closeups.failure };
  }

  /** Why nothing can be drawn, if so. */
  get failure(): string | undefined {
    return this.#loop.failure;
  }

  /** The range of heights on show, its sea level, and what the look's automatic settings came to. */
  get shown():
    | { bounds: readonly [number, number]; seaLevel: number; rules: Rules; scatters: Findings["scatters"] }
    | undefined {
    const model = this.#loop.stage.shown;
    return (
      model && {
        bounds: model.bounds,
        seaLevel: model.findings.seaLevel,
        rules: model.findings.rules,
        scatters: model.findings.scatters,
      }
    );
  }

  /** On a symmetric map it is shown at its copies too. */
  set ring(given: Ring | undefined) {
    const ring = given && {
      ...given,
      copies: this.#project?.surface && this.#project.copiesOf({ x: given.x, y: given.y }),
    };
    if (JSON.stringify(ring) !== JSON.stringify(this.#subject.ring)) this.#loop.redrawRing();
    this.#subject.ring = ring;
  }

  /** Unlit colors, laid corner on corner over the whole map. */
  set tint(tint: ImageData | undefined) {
    if (tint !== this.#subject.overlays.tint) this.#setOverlays({ tint });
  }

  set trace(trace: Trace | undefined) {
    const old = this.#subject.overlays.trace;
    if (trace?.image !== old?.image || trace?.opacity !== old?.opacity)
      this.#setOverlays({ trace: trace && { ...trace } });
  }

  /** Metres between grid lines on the ground. */
  set gridSpacing(gridSpacing: number | undefined) {
    if (gridSpacing !== this.#subject.overlays.gridSpacing) this.#setOverlays({ gridSpacing });
  }

  /** `isDragging` says that more changes are about to follow. */
  adjust(changes: Partial<Settings>, isDragging = false): void {
    this.#subject.settings = { ...this.settings, ...changes };
    this.#loop.redraw(isDragging);
    this.#subject.notify("change");
  }

  show(project: Project): void {
    this.#listening?.abort();
    this.#listening = new AbortController();
    const options = { signal: this.#listening.signal };
    project.addEventListener("surface", (event) => this.#invalidate((event as SurfaceEvent).rectangle), options);
    project.addEventListener("change", () => this.#loop.followEdit(project), options);
    this.#loop.stage.abandon();
    this.#project = project;
    this.#fitted = undefined;
    this.#framing = this.camera.mode === "walk" ? "orbit" : this.camera.mode;
    this.#invalidate();
  }

  /** Fits the whole map in view; or, for a walk, stands somewhere in what is in view now. */
  setCamera(mode: CameraMode): void {
    const surface = this.#project?.surface;
    const model = this.#loop.stage.newest;
    this.#steering.release();
    if (mode !== "walk") this.#framing = mode;
    else if (surface && model && this.camera.mode !== "walk") {
      this.#framing = undefined;
      this.camera.stand(...findViewpoint(surface, model, this.camera, towardSun(this.settings.sun)));
    }
    this.#fit();
  }

  frame(framing: "angled" | "above"): void {
    this.setCamera(framing === "above" ? "top" : "orbit");
  }

  /** Gives the canvas the keyboard. */
  focus(): void {
    this.#canvas.focus();
  }

  /** From here on the camera is the user's, until the map changes its extent. */
  moveCamera(move?: (camera: Camera) => void): void {
    const { mode } = this.camera;
    this.#framing = undefined;
    move?.(this.camera);
    if (move) this.#loop.redraw(true);
    if (mode !== this.camera.mode) this.#subject.notify("change");
  }

  /** Moves the camera by the keyboard. Takes keydown and keyup, and gives whether the key was one of its own. */
  steer(event: KeyboardEvent): boolean {
    const isOwn = this.#steering.handle(event, this.camera);
    if (isOwn) this.moveCamera(() => {});
    return isOwn;
  }

  /** The CSS pixel at which a point is drawn, unless it is behind the camera or the globe. */
  locate(point: Vector): Pixel | undefined {
    const { x, y, isAhead } = this.camera.project(point);
    return isAhead ? { x, y } : undefined;
  }

  /** The ground at metres east and south, as sharp as it is drawn. */
  heightAt(x: number, y: number): number | undefined {
    return (this.#loop.stage.newest?.closeups?.ground ?? this.#project?.surface)?.heightAt(x, y);
  }

  /** As `heightAt`, with the slope in degrees. */
  probe(x: number, y: number): { height: number; slope: number } | undefined {
    const ground = this.#loop.stage.newest?.closeups?.ground;
    const slope = ground?.slopeAt(x, y);
    return ground && slope !== undefined
      ? { height: ground.heightAt(x, y), slope }
      : this.#project?.surface?.probe(x, y);
  }

  /** The ground under a pixel, even in a hole. Off the map it is on the level plane at `fallbackHeight`, if one is given. */
  pick(x: number, y: number, fallbackHeight?: number): Vector | undefined {
    if (this.camera.mode === "globe") return undefined;
    const { eye } = this.camera;
    const ray = this.camera.ray(x, y);
    const surface = this.#project?.surface;
    const closeups = this.#loop.stage.newest?.closeups;
    const hit =
      surface && closeups
        ? closeups.ground.castRay(eye, ray, closeups.widen(surface.bounds))
        : surface?.castRay(eye, ray, { solid: true });
    return hit ?? (fallbackHeight === undefined ? undefined : this.pickLevel(x, y, fallbackHeight));
  }

  /** The point under a pixel on a level plane, unless that is near or beyond the horizon. */
  pickLevel(x: number, y: number, height: number): Vector | undefined {
    const eye = this.camera.eye;
    const ray = this.camera.ray(x, y);
    const distance = (height - eye[1]) / ray[1];
    const isNear = distance * Math.hypot(ray[0], ray[2]) < FARTHEST_PICK_EXTENTS * (this.#project?.extent ?? 0);
    return distance > 0 && isNear && this.camera.mode !== "globe" ? along(eye, ray, distance) : undefined;
  }

  /** A PNG of the view without the brush, at the best quality. It is twice the view's size, unless the quality is fast. */
  async picture(): Promise<Blob> {
    const picture = await this.#loop.picture();
    if (!picture) throw new Error("there is no picture to save until the terrain is on show");
    return picture;
  }

  dispose(): void {
    this.#listening?.abort();
    this.#resizing.disconnect();
    this.#steering.release();
    this.#project = undefined;
    this.#loop.dispose();
  }

  #setOverlays(changes: Overlays): void {
    this.#subject.overlays = { ...this.#subject.overlays, ...changes };
    this.#loop.redraw(true);
  }

  #measure(): void {
    const width = Math.max(1, this.#canvas.clientWidth);
    const height = Math.max(1, this.#canvas.clientHeight);
    if (width === this.camera.width && height === this.camera.height) return;
    this.camera.width = width;
    this.camera.height = height;
    this.#fit();
  }

  #fit(): void {
    const model = this.#loop.stage.shown ?? this.#loop.stage.newest;
    if (model) {
      if (this.#fitted && !coversSameGround(this.#fitted, model.frame)) this.#followMap(model.frame);
      this.#fitted = model.frame;
      this.camera.setMap(model.frame, model.bounds);
    }
    if (this.#framing) this.camera.frame(this.#framing);
    this.#loop.redraw();
    this.#subject.notify("change");
  }

  /** After a new extent or a crop, where the user left the camera may be far from any ground. */
  #followMap(frame: Frame): void {
    const { mode } = this.camera;
    if (mode === "walk") this.camera.carryOnto(frame);
    else this.#framing = mode;
  }

  #invalidate(area?: Rectangle): void {
    if (this.#project) this.#loop.invalidate(this.#project, area);
    this.#loop.followKeys();
    if (!this.#loop.stage.shown) this.#fit();
  }
}

/** A preview, or another size, rounds the shorter side to its own cells. */
function coversSameGround(first: Frame, second: Frame): boolean {
  const rounding = Math.max(first.cellSize, second.cellSize);
  const sides = sidesOf(second);
  return sidesOf(first).every((side, axis) => Math.abs(side - (sides[axis] ?? 0)) <= rounding);
}

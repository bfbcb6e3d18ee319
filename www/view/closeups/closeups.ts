// Has a large map's closeups built around the camera, one at a time, and keeps them true to the project's edits.

import { sidesOf } from "../../core/frame.js";
import type { Closeup, Project, Rectangle, Region, Surface } from "../../library/index.js";
import type { Viewer } from "../camera.js";
import { type Quality, qualities } from "../quality.js";
import { TILE_CELLS } from "../shaders/closeup.js";
import { SLOTS } from "./atlas.js";
import { Baseline } from "./baseline.js";
import { SharpGround } from "./ground.js";
import { Held } from "./held.js";
import { Pyramid, type Tile } from "./pyramid.js";
import { RIM } from "./sharpness.js";

/** The other slots keep what was lately in view. */
const MOST_WANTED = SLOTS - 16;
/** The most that wait for a frame, which on a slow device takes longer than they do. */
const MOST_ARRIVED = 12;
/** A tile that is not held has its range of heights guessed from so many places each way. */
const RANGE_PLACES = 5;

const REVISION_MILLISECONDS = 120;

/** What closeups are of. They cannot be carried over to another. */
const groundOf = ({ frame, surfaceFrame, origin }: Project) => JSON.stringify([frame, surfaceFrame, origin]);

export class Closeups {
  readonly ground: SharpGround;
  /** Why the last one could not be built. None is tried again before the next edit. */
  failure: string | undefined;
  /** It changes as the drawn heights rise to new tiles, but not at every frame of that. */
  revision = 0;
  readonly #project: Project;
  readonly #surface: Surface;
  readonly #builtFor: string;
  readonly #pyramid: Pyramid;
  readonly #held: Held;
  readonly #baseline: Baseline;
  readonly #wake: () => void;
  /** It counts edits. */
  #time = 1;
  #keys: Surface["keys"];
  #aim = "";
  #wanted: Tile[] = [];
  /** The keys of held tiles that an edit has reached, and whether it has hidden any of each. */
  readonly #touched = new Map<number, boolean | undefined>();
  #building: { tile: Tile; stop: AbortController } | undefined;
  #arrived: { tile: Tile; closeup: Closeup }[] = [];
  /** The ground that has come or gone since it was last asked for. */
  #changed: Region[] = [];
  #revisedAt = 0;
  #isStopped = false;

  /** `surface` must be the overview, and not a preview of it. `wake` is called when there is work for a frame. */
  constructor(gl: WebGL2RenderingContext, project: Project, surface: Surface, wake: () => void) {
    this.#project = project;
    this.#surface = surface;
    this.#wake = wake;
    this.#builtFor = groundOf(project);
    this.#keys = surface.keys;
    this.#pyramid = new Pyramid(Array.from({ length: project.levels }, (_, level) => project.frameAt(level)));
    this.#held = new Held(gl, this.#pyramid);
    this.#baseline = new Baseline(surface);
    this.ground = new SharpGround(surface, this.#pyramid, this.#held);
  }

  /** The map's own. */
  get cellSize(): number {
    return this.#pyramid.level(0).cellSize;
  }

  get uniforms(): object {
    return this.#held.uniforms;
  }

  get isBuilding(): boolean {
    return this.#building !== undefined;
  }

  get hasWork(): boolean {
    return this.#arrived.length > 0 || this.#held.hasWork;
  }

  get isFading(): boolean {
    return this.#held.isFading;
  }

  /** The tiles that are held, and those of the wanted ones that are still to be built. */
  get counts(): { held: number; missing: number } {
    return { held: this.#held.tiles.size, missing: this.#missing().length };
  }

  /** Widens a range of the overview's heights to hold theirs too. */
  widen([low, high]: readonly [number, number]): [number, number] {
    const ranges = [...this.#held.tiles.values()].map(({ range }) => range);
    return [Math.min(low, ...ranges.map(([own]) => own)), Math.max(high, ...ranges.map(([, own]) => own))];
  }

  /** A range that holds every height in a region, if a tile that no edit has reached holds all of that. */
  rangeIn({ x, y, width, height }: Region): readonly [number, number] | undefined {
    const { levels } = this.#pyramid;
    // Finer and coarser levels differ from it by less than this.
    const margin = this.cellSize * 2 ** levels.length;
    for (let level = 0; level < levels.length; level++) {
      const held = this.#held.at(level, x + width / 2, y + height / 2);
      if (!held || this.#touched.has(held.tile.key)) continue;
      const own = this.#held.regionOf(held.tile);
      const isWithin = x >= own.x && y >= own.y && x + width <= own.x + own.width && y + height <= own.y + own.height;
      if (isWithin) return [held.range[0] - margin, held.range[1] + margin];
    }
    return undefined;
  }

  fits(project: Project): boolean {
    return project === this.#project && !this.#isStopped && groundOf(project) === this.#builtFor;
  }

  /** The overview has changed in `area`, or everywhere. */
  followSurface(area?: Rectangle): void {
    const { frame, heights } = this.#surface;
    const { sharpness, tiles } = this.#held;
    const changed = area ?? { column: 0, row: 0, ...frame };
    const reached = this.#baseline.regionOf(changed);
    this.followEdit();
    const hasMoved = this.#baseline.follow(heights, changed, (region) => {
      sharpness.heights.outdate(region, this.#time);
      sharpness.materials.outdate(region, this.#time);
    });
    const isPaint = !hasMoved && (changed.width < frame.width || changed.height < frame.height);
    if (isPaint) sharpness.materials.outdate(reached, this.#time);
    for (const [key, { tile, objects }] of tiles) {
      if (!meet(this.#held.regionOf(tile), reached)) continue;
      this.#touched.set(key, undefined);
      objects.clear();
    }
  }

  /** Any edit may change what is too fine for the overview, so all are built again. They stand in until then. */
  followEdit(): void {
    const earlier = this.#keys;
    this.#keys = this.#surface.keys;
    this.#time++;
    this.#arrived = [];
    this.failure = undefined;
    this.#abort();
    if (this.#keys.objects !== earlier.objects) for (const { objects } of this.#held.tiles.values()) objects.clear();
    if (this.#keys.look === earlier.look) return;
    const [width, height] = sidesOf(this.#pyramid.level(0));
    this.#held.sharpness.materials.outdate({ x: 0, y: 0, width, height }, this.#time);
  }

  /** Chooses the tiles for a camera, and has the next one built. */
  aim(camera: Viewer, quality: Quality): void {
    if (this.#isStopped) return;
    const aim = [camera.eye, camera.viewProjection, camera.focalLength, quality, this.#time].join();
    if (aim !== this.#aim) {
      const rangeOf = (tile: Tile) => this.#rangeOf(tile);
      const { cellPixels } = qualities[quality];
      this.#aim = aim;
      this.#wanted = camera.mode === "globe" ? [] : this.#pyramid.choose(camera, cellPixels, MOST_WANTED, rangeOf);
      if (!this.#wanted.some(({ key }) => key === this.#building?.tile.key)) this.#abort();
    }
    this.#buildNext();
  }

  /** Takes in what has arrived until about `deadline`, and gives the ground that is now drawn from other tiles. */
  work(deadline: number): Region[] {
    const held = this.#held;
    while (this.hasWork && performance.now() < deadline) {
      if (held.hasWork) held.step();
      else this.#admitNext();
    }
    return held.hasWork ? [] : this.#changed.splice(0);
  }

  /** With `isSudden`, new tiles are shown in full at once. */
  fade(isSudden: boolean): void {
    this.#held.fade(isSudden);
    if (this.isFading && performance.now() - this.#revisedAt < REVISION_MILLISECONDS) return;
    this.#revisedAt = performance.now();
    this.revision++;
  }

  /** Call before drawing. */
  send(): void {
    this.#held.send();
  }

  /** Stops reading the project, which may be about to go. What is held can still be drawn. */
  stop(): void {
    this.#isStopped = true;
    this.#arrived = [];
    this.#abort();
  }

  dispose(): void {
    this.stop();
    this.#held.dispose();
  }

  #abort(): void {
    this.#building?.stop.abort();
    this.#building = undefined;
  }

  #missing(): Tile[] {
    const hasArrived = (key: number) => this.#arrived.some(({ tile }) => tile.key === key);
    return this.#wanted.filter(({ key }) => this.#held.builtAt[key] !== this.#time && !hasArrived(key));
  }

  /** What an edit has hidden comes first, then what it has touched, then new ground, and last what is merely old. */
  #next(): Tile | undefined {
    const missing = this.#missing();
    const touched = missing.filter(({ key }) => this.#touched.has(key));
    const isHidden = (tile: Tile) => {
      const isHidden = this.#touched.get(tile.key) ?? this.#held.sharpness.materials.hides(tile);
      this.#touched.set(tile.key, isHidden);
      return isHidden;
    };
    return (
      touched.find(isHidden) ??
      // An edit too small to hide anything shows only in the finest.
      touched.sort((a, b) => a.level - b.level)[0] ??
      missing.find(({ key }) => !this.#held.tiles.has(key)) ??
      missing[0]
    );
  }

  #buildNext(): void {
    const project = this.#project;
    if (this.#building || this.#isStopped || this.failure || this.#arrived.length >= MOST_ARRIVED) return;
    const tile = this.#next();
    // The worker is the overview's first, and knows nothing of a stroke until it ends.
    if (!tile || !project.isCurrent || project.isStroking) return;
    const building = { tile, stop: new AbortController() };
    const finish = (record: () => void) => {
      if (this.#building !== building) return;
      this.#building = undefined;
      record();
      this.#buildNext();
      this.#wake();
    };
    this.#building = building;
    project.closeup({ window: this.#pyramid.windowOf(tile), level: tile.level, signal: building.stop.signal }).then(
      (closeup) => finish(() => this.#arrived.push({ tile, closeup })),
      (error: Error) => finish(() => (this.failure = error.message)),
    );
  }

  #admitNext(): void {
    const [{ tile, closeup }] = this.#arrived as [{ tile: Tile; closeup: Closeup }];
    const held = this.#held;
    if (!this.#wanted.some(({ key }) => key === tile.key)) return void this.#arrived.shift();
    held.keep(this.#wanted);
    const dropped = held.makeRoom(tile, closeup);
    for (const { key } of dropped) this.#touched.delete(key);
    // Nothing may be drawn from a slot when it is filled anew.
    if (dropped.length > 0) return;
    held.add(tile, closeup, this.#time);
    this.#arrived.shift();
    this.#touched.delete(tile.key);
    held.keep(this.#wanted);
    // Its neighbors no longer fade toward it.
    const { x, y, width, height } = held.regionOf(tile);
    const rim = RIM * TILE_CELLS * closeup.cellSize;
    this.#changed.push({ x: x - rim, y: y - rim, width: width + 2 * rim, height: height + 2 * rim });
    // Its true range of heights may call for other tiles.
    this.#aim = "";
  }

  #rangeOf(tile: Tile): readonly [number, number] {
    const held = this.#held.tiles.get(tile.key);
    if (held) return held.range;
    const { x, y, width, height } = this.#held.regionOf(tile);
    const share = (index: number) => index / (RANGE_PLACES - 1);
    const heights = Array.from({ length: RANGE_PLACES ** 2 }, (_, index) =>
      this.#surface.heightAt(
        x + width * share(index % RANGE_PLACES),
        y + height * share(Math.floor(index / RANGE_PLACES)),
      ),
    );
    const margin = width / RANGE_PLACES / 2;
    return [Math.min(...heights) - margin, Math.max(...heights) + margin];
  }
}

function meet(a: Region, b: Region): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

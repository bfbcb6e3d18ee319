// The project, with the calls that use a worker.

import { encode } from "../core/encode.js";
import { engine } from "../core/engine.js";
import type { PresetName } from "../core/generated/declared.js";
import { inner } from "../core/handle.js";
import { Project as CoreProject } from "../core/project.js";
import { Terrain } from "../core/terrain.js";
import type { TaskOptions } from "../core/types.js";
import { BuildWorker, type Built } from "../worker/client.js";

const PREVIEW_SIZE = 257;
/** A build that ends sooner than this needs no preview, which would only flicker. */
const PREVIEW_AFTER_MILLISECONDS = 50;

export class Project extends CoreProject {
  readonly #worker = new BuildWorker();
  #refresh: { done: Promise<void>; options: TaskOptions } | undefined;
  #round: { slowKey: bigint; stop: AbortController } | undefined;

  /** An ordinary project of a few layers. `presets` lists the names. */
  static fromPreset(name: PresetName, options?: { seed?: number; size?: number }): Project {
    return new Project(engine().ProjectHandle.from_preset(String(name), encode(options)));
  }

  /** A project whose one layer is a copy of `terrain`. */
  static fromTerrain(terrain: Terrain, { name = "Heightmap" }: { name?: string } = {}): Project {
    if (!(terrain instanceof Terrain)) throw new Error(`terrain must be a Terrain, but is ${typeof terrain}`);
    return new Project(engine().ProjectHandle.from_terrain(terrain[inner], String(name)));
  }

  /** As `build`, in a worker. The project can be edited meanwhile. */
  async buildAsync({ signal, onProgress, ...target }: { size?: number } & TaskOptions = {}): Promise<Terrain> {
    const { terrain } = await this.#worker.build(this[inner], encode(target), { signal, onProgress });
    return new Terrain(engine().TerrainHandle.unpack(terrain));
  }

  /**
   * Brings `surface` up to date in a worker, coarse first if that takes a while. Call it after each edit:
   * the newest call wins, and all resolve together. Strokes go on meanwhile.
   */
  refresh(options: TaskOptions = {}): Promise<void> {
    if (this.#round && this.#round.slowKey !== this[inner].slow_key()) this.#round.stop.abort();
    const stop = () => this.#round?.stop.abort();
    options.signal?.addEventListener("abort", stop);
    // Started in a microtask, so that several edits in a row make one build.
    const done = this.#refresh?.done ?? Promise.resolve().then(() => this.#catchUp());
    this.#refresh = { done, options };
    return done.finally(() => options.signal?.removeEventListener("abort", stop));
  }

  override dispose(): void {
    this.#worker.stop(new Error("this Project has been disposed"));
    super.dispose();
  }

  protected override get isRefreshing(): boolean {
    return this.#refresh !== undefined;
  }

  async #catchUp(): Promise<void> {
    try {
      while (!this.isCurrent) {
        this.#refresh?.options.signal?.throwIfAborted();
        this.#round = { slowKey: this[inner].slow_key(), stop: new AbortController() };
        await this.#buildOnce(this.#round.stop.signal);
      }
    } finally {
      this.#refresh = this.#round = undefined;
    }
  }

  async #buildOnce(signal: AbortSignal): Promise<void> {
    const handle = this[inner];
    const previewSize = this.size > 1.5 * PREVIEW_SIZE ? PREVIEW_SIZE : undefined;
    const isOver = new AbortController();
    let preview: Promise<void> | undefined;
    // A preview outlives a newer edit, so that a slider being dragged still shows something.
    const startPreview = () => {
      const built =
        previewSize && this.#worker.build(this[inner], encode({ size: previewSize }), { signal: isOver.signal });
      // Whatever stops a preview stops the full build too, which reports it.
      preview = built ? built.then((built) => this.#show(built)).catch(() => {}) : undefined;
    };
    const timer = setTimeout(startPreview, this.surface ? PREVIEW_AFTER_MILLISECONDS : 0);
    handle.expect_build();
    try {
      const onProgress = (share: number) => this.#refresh?.options.onProgress?.(share);
      this.#show(await this.#worker.build(handle, encode({}), { signal, onProgress }));
    } catch (error) {
      clearTimeout(timer);
      if (!signal.aborted) throw error;
      if (this.#refresh?.options.signal?.aborted) return;
      if (!preview) startPreview();
      await preview;
    } finally {
      clearTimeout(timer);
      isOver.abort();
    }
  }

  #show({ terrain, key }: Built): void {
    this[inner].show(engine().TerrainHandle.unpack(terrain), key);
    this.syncSurface();
  }
}

// The project, with the calls that use a worker.

import { bytesOf, encode } from "../core/encode.js";
import { engine, steady } from "../core/engine.js";
import {
  type ExportFormat,
  type PackedExport,
  type ProjectExport,
  type ProjectExportOptions,
  unpackExport,
} from "../core/export.js";
import type { PresetName } from "../core/generated/declared.js";
import { inner } from "../core/handle.js";
import { EditableProject, LINK_PREFIX } from "../core/project.js";
import type { SaveOptions } from "../core/project-types.js";
import { Terrain, type TerrainOptions } from "../core/terrain.js";
import type { TaskOptions } from "../core/types.js";
import { runAlone, TaskWorker } from "../worker/client.js";
import type { PackedTerrain, Task } from "../worker/messages.js";
import { Mirror } from "../worker/mirror.js";
import { threadsFor } from "../worker/pool.js";

type Built = [terrain: PackedTerrain, key: bigint, warnings: string];

const PREVIEW_SIZE = 257;
/** With nothing on show yet, a yet coarser preview comes first. */
const FIRST_SIGHT_SIZE = 129;
/** A build that ends sooner than this needs no preview, which would only flicker. */
const PREVIEW_AFTER_MILLISECONDS = 50;

/** A map as a stack of layers. It fires "change" after each edit, and "surface" whenever the terrain on show changes. */
export class Project extends EditableProject {
  readonly #worker = new TaskWorker();
  readonly #mirror = new Mirror();
  #isStalled = false;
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

  /** A project whose one layer is a copy of a host's own heights, in metres, row by row from the north. */
  static fromHeights(heights: Float32Array, size: TerrainOptions): Project {
    const [own, terrain] = [heights instanceof Float32Array ? steady(heights) : heights, new Terrain(size)];
    try {
      if (own?.length !== terrain.width * terrain.height) {
        throw new Error(`the length of heights must be ${terrain.width} × ${terrain.height}, but is ${own?.length}`);
      }
      terrain.heights.set(own);
      return Project.fromTerrain(terrain);
    } finally {
      terrain.dispose();
    }
  }

  /** Reads what `save` wrote. `name` is used in messages. */
  static open(bytes: Uint8Array | ArrayBuffer, { name = "the project" }: { name?: string } = {}): Project {
    return new Project(engine().ProjectHandle.open(bytesOf("bytes", bytes), String(name)));
  }

  /** As `open`, with the unpacking done in a worker. */
  static async openAsync(
    bytes: Uint8Array | ArrayBuffer,
    { name = "the project", ...options }: { name?: string } & TaskOptions = {},
  ): Promise<Project> {
    const task: Task = { kind: "call", name: "unpack_project", parameters: [bytesOf("bytes", bytes), String(name)] };
    const unpacked = await runAlone<[Uint8Array, string[], PackedTerrain[]]>(() => task, options);
    return new Project(engine().ProjectHandle.from_unpacked(String(name), ...unpacked));
  }

  /** Whether a file is a project, by its name or by its first 41 bytes, as mail programs rename attachments. */
  static isFile(bytes: Uint8Array, name = ""): boolean {
    return /\.terrasketch$/i.test(name) || new TextDecoder().decode(bytes.subarray(30, 41)) === "terrasketch";
  }

  /** Reads what `toLink` wrote. */
  static fromLink(link: string | URL): Project {
    const [, project] = String(link).split(LINK_PREFIX);
    if (project === undefined) throw new Error(`cannot read the link: it has no "${LINK_PREFIX}"`);
    return new Project(engine().ProjectHandle.from_link(project));
  }

  /** As `build`, in a worker. The project can be edited meanwhile. */
  async buildAsync({ signal, onProgress, ...target }: { size?: number } & TaskOptions = {}): Promise<Terrain> {
    const [terrain] = await this.#build(target, { signal, onProgress });
    return new Terrain(engine().TerrainHandle.unpack(terrain));
  }

  /** As `export`, in a worker. */
  async exportAsync(
    format: ExportFormat,
    { signal, onProgress, ...options }: ProjectExportOptions & TaskOptions = {},
  ): Promise<ProjectExport> {
    const task = { kind: "export", format: String(format), options: encode(options) } as const;
    const [exported, range] = await this.#run<[PackedExport, string]>(
      task,
      { signal, onProgress },
      options.size ?? this.size,
    );
    this.edited(this[inner].keep_range(task.format, range));
    return unpackExport(exported) as ProjectExport;
  }

  /** As `save`, in a worker. The file holds the project as it is at the call. */
  async saveAsync({ heights = true, ...options }: SaveOptions & TaskOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    return (await this.#run<[Uint8Array<ArrayBuffer>]>({ kind: "save", heights }, options))[0];
  }

  /** As `bakeLayer`, in a worker. It is refused if the layers that it bakes are edited meanwhile. */
  async bakeLayerAsync(id: number, options?: TaskOptions): Promise<number> {
    if (!this.layers.some((layer) => layer.id === id)) return this.bakeLayer(id);
    const [terrain, key] = await this.#run<Built>({ kind: "build", target: encode({}), last: id }, options);
    return this.edited(this[inner].finish_bake(id, engine().TerrainHandle.unpack(terrain), key));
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
    // A build that was cancelled or failed must not start again on this thread.
    return this.#refresh !== undefined || this.#isStalled;
  }

  protected override follow(command: string): void {
    this.#isStalled = false;
    this.#mirror.follow(command);
  }

  #run<Result extends unknown[]>(task: Task, options?: TaskOptions, size = this.size): Promise<Result> {
    return this.#worker.run(
      (thread) => {
        this.#mirror.update(thread, this[inner]);
        return task;
      },
      { ...options, size },
    );
  }

  #build(target: { size?: number }, options: TaskOptions): Promise<Built> {
    return this.#run({ kind: "build", target: encode(target) }, options, target.size);
  }

  async #preview(options: TaskOptions): Promise<void> {
    if (this.size <= 1.5 * PREVIEW_SIZE) return;
    if (!this.surface) this.#show(await this.#firstSight(options));
    this.#show(await this.#build({ size: PREVIEW_SIZE }, options));
  }

  #firstSight(options: TaskOptions): Promise<Built> {
    const target = { size: FIRST_SIGHT_SIZE };
    if (threadsFor(this.size) === 1) return this.#build(target, options);
    // The project's own worker may be waiting for the threaded engine's download, and a first sight must not.
    return runAlone((thread) => {
      new Mirror().update(thread, this[inner]);
      return { kind: "build", target: encode(target) };
    }, options);
  }

  async #catchUp(): Promise<void> {
    try {
      while (!this.isCurrent) {
        this.#refresh?.options.signal?.throwIfAborted();
        this.#round = { slowKey: this[inner].slow_key(), stop: new AbortController() };
        await this.#buildOnce(this.#round.stop.signal);
      }
    } catch (error) {
      this.#isStalled = true;
      throw error;
    } finally {
      this.#refresh = this.#round = undefined;
    }
  }

  async #buildOnce(signal: AbortSignal): Promise<void> {
    const handle = this[inner];

    const isOver = new AbortController();
    let preview: Promise<void> | undefined;
    // A preview outlives a newer edit, so that a slider being dragged still shows something.
    const startPreview = () => {
      // Whatever stops a preview stops the full build too, which reports it.
      preview = this.#preview({ signal: isOver.signal }).catch(() => {});
    };
    const timer = this.surface && setTimeout(startPreview, PREVIEW_AFTER_MILLISECONDS);
    handle.expect_build();
    try {
      const onProgress = (share: number) => this.#refresh?.options.onProgress?.(share);
      // A first sight in a worker of its own takes the one that is ready soonest.
      const isApart = !this.surface && threadsFor(this.size) > 1;
      if (isApart) startPreview();
      const building = this.#build({}, { signal, onProgress });
      // A worker runs its newest task first.
      if (!this.surface && !isApart) startPreview();
      this.#show(await building);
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

  #show([terrain, key, warnings]: Built): void {
    this[inner].show(engine().TerrainHandle.unpack(terrain), key, warnings);
    this.syncSurface();
  }
}

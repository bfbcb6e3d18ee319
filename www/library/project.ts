// The project, with the calls that use a worker.

import { bytesOf, encode } from "../core/encode.js";
import { engine, steady } from "../core/engine.js";
import type { ExportFormat, ProjectExport, ProjectExportOptions } from "../core/export.js";
import type { Framing, Place, PresetName, Routing, TerrainOptions, Variant } from "../core/generated/declared.js";
import type { Closeup, ImportedLines, Packed } from "../core/generated/terrasketch.js";
import { inner } from "../core/handle.js";
import { EditableProject, LINK_PREFIX } from "../core/project.js";
import type { LinesOptions, SaveOptions } from "../core/project-types.js";
import { Terrain } from "../core/terrain.js";
import type { TaskOptions } from "../core/types.js";
import { callAlone } from "../worker/client.js";
import { ProjectWorker } from "../worker/project-worker.js";
import { Scheduler } from "../worker/scheduler.js";
import { beginStream, type ExportedFile, ExportStream, type StreamOptions } from "./export-stream.js";

const HEIGHTMAP_NAME = "Heightmap";

/** The key of the option by which an export waits for all the other work of its project's worker. */
export const inBackground = Symbol("inBackground");

/** A map as a stack of layers. It fires "change" after each edit, and "surface" whenever the terrain on show changes. */
export class Project extends EditableProject {
  readonly #worker = new ProjectWorker(this, () => this.syncSurface());
  readonly #scheduler = new Scheduler(this.#worker);

  /** An ordinary project of a few layers. `presets` lists the names. */
  static fromPreset(name: PresetName, options?: Variant): Project {
    return new Project(engine().ProjectHandle.from_preset(String(name), encode(options)));
  }

  /** A project whose one layer is a copy of `terrain`, with its georeference, its sea level and its credits. */
  static fromTerrain(terrain: Terrain, { name = HEIGHTMAP_NAME }: { name?: string } = {}): Project {
    if (!(terrain instanceof Terrain)) throw new Error(`terrain must be a Terrain, but is ${typeof terrain}`);
    return new Project(engine().ProjectHandle.from_terrain(terrain[inner], String(name)));
  }

  /** A project whose one layer is a copy of a host's own heights, in metres, row by row from the north. */
  static fromHeights(heights: Float32Array, size: TerrainOptions): Project {
    const own = heights instanceof Float32Array ? steady(heights) : Float32Array.from(heights ?? []);
    return new Project(engine().ProjectHandle.from_heights(own, encode(size), HEIGHTMAP_NAME));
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
    const unpacked = await callAlone("unpack_project", [bytesOf("bytes", bytes), String(name)], options);
    return new Project(engine().ProjectHandle.from_unpacked(unpacked, String(name)));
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
  async buildAsync({ signal, onProgress, ...framing }: Framing & TaskOptions = {}): Promise<Terrain> {
    const task = { signal, onProgress, size: framing.size ?? undefined };
    const { built, window } = await this.#worker.run({ terrain: framing }, task);
    return new Terrain(built ? this[inner].finish_build(built) : engine().TerrainHandle.unpack(window as Packed));
  }

  /** A window with its water, its colors and its objects, for a renderer. It is built in a worker. */
  closeup({ signal, onProgress, ...framing }: Framing & TaskOptions): Promise<Closeup> {
    return this.#worker.run({ closeup: framing }, { signal, onProgress, isPatient: true });
  }

  /** As `export`, in a worker. */
  async exportAsync(
    format: ExportFormat,
    given: ProjectExportOptions & TaskOptions & { [inBackground]?: boolean } = {},
  ): Promise<ProjectExport> {
    const { signal, onProgress, [inBackground]: isPatient, ...options } = given;
    const task = { export: { format: String(format), options } };
    const size = options.size ?? undefined;
    const { exported, record } = await this.#worker.run(task, { signal, onProgress, size, isPatient });
    this.edited(this[inner].finish_export(record), "export");
    return exported as ProjectExport;
  }

  /**
   * An export of any size, one file at a time, ending with README.txt and settings.json. It holds the project as it is
   * when the first file is asked for. Leaving the loop stops it.
   */
  async *exportFiles(format: ExportFormat, options?: StreamOptions): AsyncGenerator<ExportedFile, void> {
    const stream = await this[beginStream](format, options);
    yield* stream.files();
  }

  async [beginStream](format: ExportFormat, options?: StreamOptions): Promise<ExportStream> {
    const stream = await ExportStream.begin(this[inner].whole(), String(format), options);
    this.edited(this[inner].finish_export(stream.record), "export");
    return stream;
  }

  /** As `route`, in a worker. */
  routeAsync({ signal, onProgress, ...route }: Routing & TaskOptions): Promise<Place[]> {
    return this.#worker.run({ route }, { signal, onProgress });
  }

  /** As `importLines`, with the reading done in a worker. It is read again if the map is cropped or scaled meanwhile. */
  async importLinesAsync(
    bytes: Uint8Array | ArrayBuffer,
    { signal, onProgress, ...options }: LinesOptions & TaskOptions = {},
  ): Promise<ImportedLines> {
    const request = this.linesRequest(bytes, options);
    const tracing = await callAlone("read_lines", request, { signal, onProgress });
    const isSameMap = request[2] === this.linesRequest(new Uint8Array())[2];
    return isSameMap ? this.addTracing(tracing) : this.importLinesAsync(request[0], { signal, onProgress, ...options });
  }

  /** As `save`, in a worker. The file holds the project as it is at the call. */
  saveAsync({ heights = true, ...options }: SaveOptions & TaskOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    return this.#worker.run({ save: { heights: Boolean(heights) } }, options);
  }

  /** As `bakeLayer`, in a worker. It is refused if the layers that it bakes are edited meanwhile. */
  async bakeLayerAsync(id: number, options?: TaskOptions): Promise<number> {
    const built = await this.#worker.run({ build: { target: {}, last: id } }, options);
    const bare = await this.#worker.run({ bare: { layer: id } }, { ...options, onProgress: () => {} });
    return this.edited(this[inner].finish_bake(id, built, bare));
  }

  /**
   * Brings `surface` up to date in a worker, coarse first if that takes a while. Call it after each edit: the calls
   * share one build, and all resolve together. An abort ends that call, and the build once no call waits for it.
   */
  refresh(options?: TaskOptions): Promise<void> {
    return this.#scheduler.request(options);
  }

  /**
   * Builds a coarse copy of the land beneath a visible layer, in a worker. `maskOf` and `previewMask` read it for that
   * layer until it changes. Without it they read the finished land, which holds the layer's own effect.
   */
  async refreshBeneath(layer: number, options?: TaskOptions): Promise<void> {
    const built = await this.#worker.run({ beneath: { layer } }, { ...options, isUrgent: true });
    this[inner].keep_beneath(built);
  }

  /** Stops the build that `refresh` started, whoever asked for it. Each call rejects with an `AbortError`. */
  cancelRefresh(): void {
    this.#scheduler.cancel(AbortSignal.abort().reason);
  }

  override dispose(): void {
    super.dispose();
    const reason = new Error("this Project has been disposed");
    this.#scheduler.cancel(reason);
    this.#worker.stop(reason);
  }

  protected override get isRefreshing(): boolean {
    return this.#scheduler.state !== "idle";
  }

  protected override noteEdit(): void {
    this.#scheduler.noteEdit();
  }
}

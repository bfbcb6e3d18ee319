// What can be read from a project, and the events that say it has changed.

import { encode } from "./encode.js";
import { engine } from "./engine.js";
import type { ExportFormat } from "./export.js";
import { sizeOf } from "./frame.js";
import type { StyleSettings, WalkerSettings } from "./generated/declared.js";
import { ProjectHandle } from "./generated/terrasketch.js";
import { Handle, inner } from "./handle.js";
import { ChangeEvent, type ChangeSource, type Emitter, type ProjectEvents, SurfaceEvent } from "./project-events.js";
import type {
  Layer,
  Marker,
  Measurement,
  Place,
  ProjectOptions,
  Region,
  StrokeData,
  Theme,
  Walkability,
  Warning,
} from "./project-types.js";
import { Surface, type SurfaceState } from "./surface.js";
import type { Frame } from "./types.js";

type Style = { readonly [Name in keyof StyleSettings]: NonNullable<StyleSettings[Name]> } & { readonly theme: Theme };

interface State {
  settings: { name: string; frame: Frame; seaLevel: number; grid: number; style: Style };
  extent: number;
  layers: readonly Layer[];
  markers: readonly Marker[];
  trace: { region: Region } | null;
  paintStrokeCount: number;
  exportRanges: Readonly<Partial<Record<ExportFormat, readonly [number, number]>>>;
  canUndo: boolean;
  canRedo: boolean;
}

const ProjectEmitter = EventTarget as new () => Emitter<ProjectEvents>;

export abstract class ProjectState extends ProjectEmitter {
  readonly #handle: Handle<ProjectHandle>;
  #state: State | undefined;
  #shown: SurfaceState | undefined;
  #surface: Surface | undefined;
  #trace: { picture: Uint8Array; region: Region } | undefined;

  /** Level ground with no layers. */
  constructor(options?: ProjectOptions);
  /** @internal */
  constructor(handle: ProjectHandle);
  constructor(source?: ProjectOptions | ProjectHandle) {
    super();
    const handle = source instanceof ProjectHandle ? source : new (engine().ProjectHandle)(encode(source));
    this.#handle = new Handle(handle, "Project");
    handle.take_changes();
    this.syncSurface();
  }

  get [inner](): ProjectHandle {
    return this.#handle.inner;
  }

  protected get state(): State {
    const handle = this[inner];
    this.#state ??= JSON.parse(handle.state(), (_key, value) => Object.freeze(value)) as State;
    return this.#state;
  }

  get name(): string {
    return this.state.settings.name;
  }

  get frame(): Frame {
    return this.state.settings.frame;
  }

  /** Samples along the longer side. */
  get size(): number {
    return sizeOf(this.frame);
  }

  /** The longer side in metres. */
  get extent(): number {
    return this.state.extent;
  }

  /** The spacing that `snap` rounds to, or zero. */
  get grid(): number {
    return this.state.settings.grid;
  }

  /** The settings of the look. One that is automatic is absent. */
  get style(): Style {
    return this.state.settings.style;
  }

  get theme(): Theme {
    return this.style.theme;
  }

  /** Bottom first. */
  get layers(): readonly Layer[] {
    return this.state.layers;
  }

  get markers(): readonly Marker[] {
    return this.state.markers;
  }

  /** The strokes of the material brush. */
  get paintStrokeCount(): number {
    return this.state.paintStrokeCount;
  }

  /** The picture to draw over. It is the same object until it changes. */
  get trace(): { picture: Uint8Array; region: Region } | undefined {
    const region = this.state.trace?.region;
    this.#trace ??= region && { picture: this[inner].trace_picture() as Uint8Array, region };
    return this.#trace;
  }

  /** The heights that each engine's files span, fixed by its first export. */
  get exportRanges(): State["exportRanges"] {
    return this.state.exportRanges;
  }

  get canUndo(): boolean {
    return this.state.canUndo;
  }

  get canRedo(): boolean {
    return this.state.canRedo;
  }

  /** The terrain on show. A new project has none until the first stroke or `refresh`. */
  get surface(): Surface | undefined {
    return this.#surface;
  }

  /** Whether `surface` holds every edit, at the project's own size. */
  get isCurrent(): boolean {
    return this[inner].is_current();
  }

  /** What the last build could not do as asked, such as a road that cannot reach its end within its grade. */
  get warnings(): Warning[] {
    const warnings = JSON.parse(this[inner].warnings()) as [number | null, string][];
    return warnings.map(([layer, message]) => (layer === null ? { message } : { layer, message }));
  }

  /** The bytes that this thread holds for undo, and for building again quickly. */
  get memory(): { history: number; strokeUndo: number; cache: number } {
    const [history = 0, strokeUndo = 0, cache = 0] = this[inner].memory();
    return { history, strokeUndo, cache };
  }

  /** A layer's strokes, as data in metres. */
  strokesOf(id: number): StrokeData[] {
    return JSON.parse(this[inner].strokes(encode(id)));
  }

  /** The nearest crossing of the grid, or with no grid the same place. */
  snap({ x, y }: Place): Place {
    const round = (metres: number) => (this.grid > 0 ? Math.round(metres / this.grid) * this.grid : metres);
    return { x: round(x), y: round(y) };
  }

  /** The ground along straight lines through two or more places. */
  measure(...places: Place[]): Measurement {
    return JSON.parse(this.shown().measure(encode(places.map((place) => ({ x: place?.x, y: place?.y })))));
  }

  /** The ground along a path's or a ramp's center line. */
  measureLayer(id: number): Measurement {
    return JSON.parse(this.shown().measure_layer(encode(id)));
  }

  /** The ground that can be walked on, and reached from a place. Its grid has at most 2049 samples a side. */
  walkable(walker?: WalkerSettings): Walkability {
    const [frame, states] = this.shown().walkable(encode(walker));
    return { ...JSON.parse(frame), states };
  }

  /** A small picture of a layer's mask, with any stroke under way, as weights from 0 to 1 over the whole map. */
  maskOf(id: number): { width: number; height: number; weights: Float32Array } {
    const [width, height, weights] = this.shown().mask_preview(encode(id));
    return { width, height, weights };
  }

  /** Brings `surface` up to date on this thread. */
  refreshNow(): Surface {
    this[inner].refresh();
    this.syncSurface();
    return this.#surface as Surface;
  }

  dispose(): void {
    this.#handle.dispose();
    this.#surface = this.#shown = undefined;
  }

  /** Whether `surface` is looked after by someone else, so that a call need not wait for a build. */
  protected abstract get isRefreshing(): boolean;

  /** Told each command, as JSON, before any listener is. */
  protected abstract follow(command: string): void;

  /** The handle, once it has a terrain on show. */
  protected shown(): ProjectHandle {
    if (!this.#surface || !this.isRefreshing) this.refreshNow();
    return this[inner];
  }

  protected syncSurface(): void {
    const state = this[inner].take_surface();
    if (state === undefined) return;
    const shown = JSON.parse(state) as SurfaceState;
    this.#shown = shown;
    this.#surface ??= new Surface(this.#handle, () => {
      if (!this.#shown) throw new Error("this Project has been disposed");
      return this.#shown;
    });
    if (shown.changed.width > 0) this.dispatchEvent(new SurfaceEvent(shown.changed));
  }

  /** Call with the result of each call that may have changed the document or its history. */
  protected edited<Result>(result: Result, source: ChangeSource = "edit"): Result {
    const [texts, events] = [this[inner].take_changes(), [] as ChangeEvent[]];
    this.#state = undefined;
    for (let [command, header] = texts.splice(0, 2); command && header; [command, header] = texts.splice(0, 2)) {
      const [text, [version, ids]] = [command, JSON.parse(header) as [number, string[]]];
      const assets = () => ({ assets: Object.fromEntries(ids.map((id) => [id, this[inner].encode_asset(id)])) });
      events.push(
        new ChangeEvent(source, () => ({ version, command: JSON.parse(text), ...(ids.length > 0 && assets()) })),
      );
      if (text.includes('"setTrace"')) this.#trace = undefined;
      this.follow(text);
    }
    this.syncSurface();
    for (const event of events.length > 0 ? events : [new ChangeEvent(source)]) this.dispatchEvent(event);
    return result;
  }
}

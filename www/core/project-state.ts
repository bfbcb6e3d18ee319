// What can be read from a project, and the events that say it has changed.

import { encode } from "./encode.js";
import { engine } from "./engine.js";
import type { Place } from "./generated/declared.js";
import { ProjectMethods } from "./generated/project-methods.js";
import { ProjectHandle, type State, type SurfaceState } from "./generated/terrasketch.js";
import { Handle, inner } from "./handle.js";
import { ChangeEvent, type ChangeSource, SurfaceEvent } from "./project-events.js";
import type { Measurement, ProjectCommand, ProjectOptions, Region } from "./project-types.js";
import { Surface } from "./surface.js";

function frozen<Value>(value: Value): Value {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** Every project, for as long as the host holds it. */
const projects = new Set<WeakRef<ProjectState>>();
const dropped = new FinalizationRegistry<WeakRef<ProjectState>>((reference) => projects.delete(reference));

export abstract class ProjectState extends ProjectMethods {
  readonly #handle: Handle<ProjectHandle>;
  readonly #reference = new WeakRef(this);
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
    const handle = source instanceof ProjectHandle ? source : engine().ProjectHandle.level(encode(source));
    this.#handle = new Handle(handle, "Project");
    this.syncSurface();
    projects.add(this.#reference);
    dropped.register(this, this.#reference);
  }

  /** @internal To those that use the operation, its new definition is an edit with no command. */
  static followDefinition(name: string): void {
    for (const reference of projects) {
      const project = reference.deref();
      if (!project?.[inner].follow_definition(name)) continue;
      project.noteEdit();
      project.edited(undefined);
    }
  }

  get [inner](): ProjectHandle {
    return this.#handle.inner;
  }

  protected get state(): State {
    const handle = this[inner];
    this.#state ??= frozen(handle.state());
    return this.#state;
  }

  /** The picture to draw over. It is the same object until it changes. */
  get trace(): { picture: Uint8Array; region: Region } | undefined {
    const region = this.state.traceRegion;
    if (encode(region) !== encode(this.#trace?.region)) this.#trace = undefined;
    this.#trace ??= region && { picture: this[inner].trace_picture(), region };
    return this.#trace;
  }

  /** The terrain on show. A new project has none until the first stroke or `refresh`. */
  get surface(): Surface | undefined {
    return this.#surface;
  }

  /** The nearest crossing of the grid, or with no grid the same place. */
  snap({ x, y }: Place): Place {
    const round = (metres: number) => (this.grid > 0 ? Math.round(metres / this.grid) * this.grid : metres);
    return { x: round(x), y: round(y) };
  }

  /** The ground along straight lines through two or more places. */
  measure(...places: Place[]): Measurement {
    return this.shown().measure(places.map((place) => encode({ x: place?.x, y: place?.y })));
  }

  /** Brings `surface` up to date on this thread. */
  refreshNow(): Surface {
    this[inner].refresh();
    this.syncSurface();
    return this.#surface as Surface;
  }

  dispose(): void {
    this.#handle.dispose();
    projects.delete(this.#reference);
    this.#surface = undefined;
    this.#shown = undefined;
  }

  /** Whether `surface` is looked after by someone else, so that a call need not wait for a build. */
  protected abstract get isRefreshing(): boolean;

  /** Called before any listener is told. */
  protected abstract noteEdit(): void;

  protected shown(): ProjectHandle {
    if (!this.#surface || !this.isRefreshing) this.refreshNow();
    return this[inner];
  }

  protected syncSurface(): void {
    const shown = this[inner].take_surface();
    if (!shown) return;
    this.#shown = shown;
    this.#surface ??= new Surface(this.#handle, () => {
      if (!this.#shown) throw new Error("this Project has been disposed");
      return this.#shown;
    });
    if (shown.changed.width > 0) this.dispatchEvent(new SurfaceEvent(shown.changed));
  }

  /** Call with the result of each call that may have changed the document or its history. */
  protected edited<Result>(result: Result, source: ChangeSource | "export" = "edit"): Result {
    const changes = this[inner].take_changes();
    const events = changes.map((change) => new ChangeEvent(source, () => this.#read(change), change.bytes));
    this.#state = undefined;
    if (changes.some(({ command }) => command.includes('"setTrace"'))) this.#trace = undefined;
    if (changes.length > 0) this.noteEdit();
    this.syncSurface();
    for (const event of events.length > 0 ? events : [new ChangeEvent(source)]) this.dispatchEvent(event);
    return result;
  }

  #read({ version, command, assets }: ReturnType<ProjectHandle["take_changes"]>[number]): ProjectCommand {
    const encoded = Object.fromEntries(assets.map((id) => [id, this[inner].encode_asset(id)]));
    return { version, command: JSON.parse(command), ...(assets.length > 0 && { assets: encoded }) };
  }
}

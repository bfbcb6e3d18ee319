// The <terrain-studio> element: what a host can set, call and listen to.

import { html, LitElement, nothing } from "lit";
import {
  init,
  type ParameterDeclarations,
  type PresetName,
  Project,
  type SaveOptions,
  type Terrain,
  type TerrainOptions,
  type TileSource,
  terrainTiles,
} from "../library/index.js";
import { View } from "../view/view.js";
import { pause } from "../worker/pause.js";
import { startSpare } from "../worker/thread.js";
import { deferred } from "./common/deferred.js";
import { Latest } from "./common/latest.js";
import { worded } from "./common/wording.js";
import type { StudioEvents } from "./events.js";
import { type First, firstProject } from "./first-project.js";
import { drawGizmos } from "./handles/gizmos.js";
import { Focus } from "./input/focus.js";
import { Keyboard } from "./input/keys.js";
import { watchPage } from "./input/page.js";
import { Pointer } from "./input/pointer.js";
import { watchPresses } from "./input/presses.js";
import { layout, PANELS } from "./panels/layout.js";
import { Session } from "./session.js";
import { BrowserStorage } from "./storage/browser-storage.js";
import { studioStyles } from "./styles/index.js";
import { HostTools, type ToolDefinition } from "./tools/hosted.js";

const FIRST_MAP = ["preset", "seed", "size"];

// Where there is no DOM, lit stands in for HTMLElement.
export class TerrainStudio extends LitElement {
  static override styles = studioStyles;
  static override properties = {
    preset: {},
    seed: { type: Number },
    size: { type: Number },
    panels: {},
    autosave: {},
    links: { type: Boolean },
    places: { type: Boolean },
    tileSource: { type: Object, attribute: "tile-source" },
  };

  /** The first map. Changing one of these three opens a new one. */
  declare preset: PresetName | undefined;
  declare seed: number | undefined;
  declare size: number | undefined;
  /** Which to show, of "top tools layers status view". By default, all. */
  declare panels: string | undefined;
  /** The key that projects are kept under in the browser. With none, nothing is stored. Read once, at the start. */
  declare autosave: string | undefined;
  /** Whether the page's address belongs to the studio, to open and share links with. */
  declare links: boolean | undefined;
  /** Whether users can open real places, which are fetched from `tileSource` when they ask. */
  declare places: boolean | undefined;
  /** By default, the open Terrain Tiles on AWS. */
  declare tileSource: TileSource | undefined;

  #pointer: Pointer | undefined;
  #session: Session | undefined;
  #failure: Error | undefined;
  readonly #focus = new Focus(this);
  readonly #openings = new Latest();
  readonly #hostTools = new HostTools(
    () => {
      this.#session?.toolbox.followHostTools();
      this.requestUpdate();
    },
    (error) => this.#emit("error", { error }),
  );
  /** A change of preset, seed or size, which waits for the next update so that all three can be set. */
  #presetRequest: AbortSignal | undefined;
  /** A panel's first drawing is slow, so at the start they come one by one. */
  #panelCount = 0;
  #connection: AbortController | undefined;
  #starting = deferred();
  /** A project that was given before the start. */
  #given: Project | undefined;

  /** The open project. Edits made to it show in the studio. One that the host sets stays the host's to dispose of. */
  get project(): Project | undefined {
    return this.#session?.editor.project ?? this.#given;
  }

  set project(project: Project) {
    if (!(project instanceof Project)) throw new Error(`project must be a Project, but is ${typeof project}`);
    this.#openings.begin();
    if (!this.#session) this.#given = project;
    else if (project !== this.#session.editor.project) this.#session.opener.replace({ project, isBorrowed: true });
  }

  /** @internal For the tests and the benchmark. */
  get view(): View | undefined {
    return this.#session?.view;
  }

  /** Resolves when the first project is open. */
  get ready(): Promise<void> {
    return this.#starting.promise;
  }

  /** Opens a `.terrasketch` file. If another project is asked for meanwhile, that one wins, and this resolves. */
  load(bytes: Uint8Array | ArrayBuffer): Promise<void> {
    return this.#openLatest((signal) => Project.openAsync(bytes, { signal }));
  }

  /** Opens a copy of the host's heights, in metres, row by row from the north. */
  loadHeights(heights: Float32Array, size: TerrainOptions): Promise<void> {
    return this.#openLatest(() => Project.fromHeights(heights, size));
  }

  /** The open project as a `.terrasketch` file. */
  async save(options?: SaveOptions): Promise<Uint8Array<ArrayBuffer>> {
    return (await this.#started()).editor.project.saveAsync(options);
  }

  /** A copy of the finished heights, by default at the project's own size. */
  async readHeights(options?: { size?: number }): Promise<Required<TerrainOptions> & { heights: Float32Array }> {
    const terrain: Terrain = await (await this.#started()).editor.project.buildAsync(options);
    const { width, height, cellSize } = terrain;
    const heights = terrain.heights.slice();
    terrain.dispose();
    return { width, height, cellSize, heights };
  }

  /** Puts a tool of the host's own on the rail, at any time, for every project. Gives a function that removes it. */
  addTool<const Declared extends ParameterDeclarations = Record<never, never>>(
    tool: ToolDefinition<Declared>,
  ): () => void {
    return this.#hostTools.add(tool as ToolDefinition);
  }

  /** Resolves when nothing is being built, stored or drawn. */
  async idle(): Promise<void> {
    const session = await this.#started();
    do await new Promise(requestAnimationFrame);
    while (this.#session === session && (!session.isIdle || this.isUpdatePending));
  }

  /** Where on the screen the ground at metres east and south is drawn, in a pointer event's client coordinates. */
  locate(x: number, y: number): { x: number; y: number } | undefined {
    const pixel = this.#session?.projection.locate({ x, y });
    const box = this.#canvas?.getBoundingClientRect();
    return pixel && box && { x: box.left + pixel.x, y: box.top + pixel.y };
  }

  override addEventListener<Name extends keyof StudioEvents>(
    name: Name,
    listener: (event: StudioEvents[Name]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener<Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener(
    name: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener(
    name: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | AddEventListenerOptions,
  ): void {
    super.addEventListener(name, listener, options);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.#connection) return;
    const starting = this.#starting;
    this.#connection = new AbortController();
    this.#start(this.#connection.signal).catch((error) => {
      this.#failure = error;
      this.#emit("error", { error });
      this.requestUpdate();
      starting.reject(error);
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // An element that is only being moved keeps its work.
    queueMicrotask(() => {
      if (this.isConnected || !this.#connection) return;
      this.#connection.abort();
      this.#openings.begin();
      this.#session?.dispose();
      this.#starting.reject(new Error("the studio was removed before it was ready"));
      this.#session = undefined;
      this.#connection = undefined;
      this.#failure = undefined;
      this.#starting = deferred();
      this.#canvas?.remove();
      this.requestUpdate();
    });
  }

  override requestUpdate(...change: Parameters<LitElement["requestUpdate"]>): void {
    const [name, old] = change;
    const isNewMap = this.hasUpdated && FIRST_MAP.includes(String(name)) && Reflect.get(this, String(name)) !== old;
    if (isNewMap) this.#presetRequest = this.#openings.begin();
    super.requestUpdate(...change);
  }

  /** During a drag the ground is drawn first, and the panels after it. */
  protected override async scheduleUpdate(): Promise<void> {
    if (this.#pointer?.isBusy) await new Promise(requestAnimationFrame);
    super.scheduleUpdate();
  }

  override willUpdate(): void {
    this.#focus.note();
    const session = this.#session;
    const request = this.#presetRequest;
    this.#presetRequest = undefined;
    if (request && !request.aborted)
      session?.activity.attempt(() => session.opener.replace({ project: this.#fromPreset() }));
  }

  override render() {
    const text = this.#failure ? worded(this.#failure.message) : "Loading…";
    const notice = html`<p class="notice" role="status">${text}</p>`;
    return layout(this.#session, this.#session ? nothing : notice, {
      panels: PANELS.slice(0, this.#panelCount).filter((name) => this.panels?.split(/[\s,]+/).includes(name) ?? true),
      hasLinks: this.links === true,
    });
  }

  override updated(): void {
    this.#session?.maskEditing.settle();
    this.#session?.toolbox.followMask();
    this.#session?.toolbox.updateOverlays();
    this.#focus.restore();
    this.#drawGizmos();
  }

  /** An attribute that is not JSON must not send the host's users to another service. */
  get #tileSource(): TileSource | undefined {
    const usual = this.hasAttribute("tile-source") ? undefined : terrainTiles;
    return this.places ? (this.tileSource ?? usual) : undefined;
  }

  get #canvas(): HTMLCanvasElement | null {
    return this.renderRoot?.querySelector("canvas.view") ?? null;
  }

  get #gizmos(): SVGElement {
    return this.renderRoot.querySelector(".gizmos") as SVGElement;
  }

  #drawGizmos(): void {
    this.#focus.note();
    if (this.#session) drawGizmos(this.#session, this.#gizmos);
    this.#focus.restore();
  }

  #emit(name: keyof StudioEvents, detail: object): boolean {
    return this.dispatchEvent(new CustomEvent(name, { detail, cancelable: name === "export" }));
  }

  async #started(): Promise<Session> {
    await this.ready;
    if (!this.#session) throw new Error("the studio has been removed");
    return this.#session;
  }

  async #openLatest(read: (request: AbortSignal) => Project | Promise<Project>): Promise<void> {
    const request = this.#openings.begin();
    const session = await this.#started();
    try {
      const project = await read(request);
      if (request.aborted) project.dispose();
      else session.opener.replace({ project });
    } catch (error) {
      if (error !== request.reason) throw error;
    }
  }

  #fromPreset(): Project {
    return Project.fromPreset(this.preset ?? "island", { seed: this.seed ?? undefined, size: this.size ?? undefined });
  }

  async #start(signal: AbortSignal): Promise<void> {
    // Each pause ends a task, so that none holds the page for long. A build reports a worker that cannot start.
    pause()
      .then(() => startSpare(signal))
      .catch(() => {});
    const [storage] = await Promise.all([BrowserStorage.open(this.autosave ?? undefined), init(), this.updateComplete]);
    const { opening, refusal }: First = this.#given
      ? { opening: { project: this.#given, isBorrowed: true } }
      : await firstProject(storage, this.links === true, () => this.#fromPreset());
    const { project } = opening;
    // The worker builds while this thread sets WebGL up. The session joins the build, and reports any failure.
    project.refresh().catch(() => {});
    await pause();
    const abandon = () => {
      storage.close();
      if (!opening.isBorrowed) project.dispose();
    };
    if (signal.aborted) return abandon();
    const canvas = createCanvas();
    this.renderRoot.querySelector(".stage")?.prepend(canvas);
    let view: View;
    try {
      view = new View(canvas);
    } catch (error) {
      abandon();
      throw error;
    }
    const emit = (name: keyof StudioEvents, detail: object) => this.#session === undefined || this.#emit(name, detail);
    const tileSource = () => this.#tileSource;
    const session = new Session(view, storage, {
      redraw: () => this.requestUpdate(),
      emit,
      openings: this.#openings,
      tileSource,
      tools: () => this.#hostTools.tools,
    });
    session.opener.replace(opening);
    this.#session = session;
    // The host may have given one while the autosave was being read.
    if (this.#given && this.#given !== project) session.opener.replace({ project: this.#given, isBorrowed: true });
    this.#given = undefined;
    if (refusal) session.activity.attempt(() => Promise.reject(refusal));
    this.#listen(session, canvas, signal);
    // Focusing lays the page out, which is quick before there are panels.
    if (this.autofocus) canvas.focus();
    await this.#showPanels();
    if (signal.aborted) return;
    this.#starting.resolve();
    this.#emit("ready", { project: session.editor.project });
  }

  async #showPanels(): Promise<void> {
    while (this.#panelCount < PANELS.length) {
      await pause();
      this.#panelCount++;
      this.requestUpdate();
      // Measuring lays this panel out now, and not all of them in one frame.
      await pause().then(() => this.getBoundingClientRect());
    }
  }

  #listen(session: Session, canvas: HTMLCanvasElement, signal: AbortSignal): void {
    watchPresses(this.renderRoot as ShadowRoot, session.activity, signal);
    const pointer = new Pointer(canvas, this.#gizmos, session, signal);
    this.#pointer = pointer;
    new Keyboard(this, session, pointer, signal);
    session.view.addEventListener("draw", () => this.#drawGizmos(), { signal });
    watchPage(this, canvas, session, signal);
  }
}

function createCanvas(): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  canvas.className = "view";
  canvas.tabIndex = 0;
  canvas.role = "application";
  canvas.ariaLabel = "Terrain";
  return canvas;
}

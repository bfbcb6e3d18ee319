// What the user has open and selected. Panels read it and call it; it tells the element to draw them again.

import type { ChangeEvent, EditOptions, Export, Layer, Place, Project, Region } from "../library/index.js";
import type { View } from "../view/view.js";
import { Activity, type Host } from "./activity.js";
import type { Values } from "./controls/control.js";
import { DragStep } from "./drag-step.js";
import { Drapes } from "./drapes.js";
import { download } from "./files/index.js";
import { type Reframe, Reframing } from "./reframing.js";
import type { Origin } from "./storage/autosave.js";
import type { Entry } from "./storage/database.js";
import type { Keeper } from "./storage/keeper.js";
import { hill } from "./tools/brushes.js";
import { reframed, type Tool } from "./tools/tool.js";
import { worded } from "./wording.js";

export type DialogName = "new" | "open" | "share" | "import" | "export" | "add" | "crop" | "help";
export type Opening = Origin & { /** Whether the host made it, and so disposes of it. */ isBorrowed?: boolean };

type Settable =
  | "selectedLayer"
  | "dialog"
  | "showsLayers"
  | "showsHandles"
  | "cursor"
  | "nearHandle"
  | "isAiming"
  | "message"
  | "search"
  | "newMap"
  | "draft"
  | "isSmoothing"
  | "picks"
  | "recent"
  | "margins";

export class Session extends Activity {
  project!: Project;
  tool: Tool = hill;
  selectedLayer: number | undefined;
  showsHandles = false;
  /** The line being drawn, and the layer that it has become. */
  draft: { points: Place[]; layer?: number } = { points: [] };
  isSmoothing = false;
  /** The setting that the next click on the ground gives its height to. */
  picks: "elevation" | undefined;
  dialog: DialogName | undefined;
  /** What the dialogs hold. */
  search = "";
  newMap: { generator: string; size: number; seed: number; extent?: number } = {
    generator: "noise",
    size: 1025,
    seed: 1,
  };
  margins = { west: 0, east: 0, north: 0, south: 0 };
  recent: Entry[] = [];
  /** On a narrow screen the layers are a sheet. */
  showsLayers = false;
  /** The ground under the pointer. */
  cursor: (Place & { height: number; slope: number }) | undefined;
  /** The key of the handle that the pointer means. */
  nearHandle: string | undefined;
  /** Whether the keyboard is in use, so that the map shows its focus and where Enter acts. */
  isAiming = false;
  /** From 0 to 1, while a build runs. */
  progress: number | undefined;
  /** Whether there are edits that are in no file. */
  isEdited = false;
  /** Asks before edits that nothing keeps are replaced. */
  pending: [Project, Opening] | undefined;
  readonly drapes = new Drapes(this);
  readonly #settings = new Map<Tool, Values>();
  readonly #dragStep = new DragStep();
  #opened: { listening: AbortController; reframing: Reframing; isBorrowed?: boolean } | undefined;
  #building: object | undefined;
  #warned = "";

  constructor(
    readonly view: View,
    readonly keeper: Keeper,
    host: Host,
  ) {
    super(host);
  }

  override get isIdle(): boolean {
    return super.isIdle && this.view.isIdle && this.drapes.isIdle && !this.keeper.isWriting;
  }

  get layer(): Layer | undefined {
    return this.project.layers.find(({ id }) => id === this.selectedLayer);
  }

  get settings(): Values {
    return this.settingsOf(this.tool);
  }

  get wouldLoseWork(): boolean {
    return this.isEdited && (!this.keeper.isOn || this.keeper.problem !== undefined);
  }

  /** Aborts just before the open project is closed. */
  get closing(): AbortSignal | undefined {
    return this.#opened?.listening.signal;
  }

  settingsOf(tool: Tool): Values {
    return { ...tool.defaults(this.project), ...this.#settings.get(tool) };
  }

  set(state: Partial<Pick<Session, Settable>>): void {
    Object.assign(this, "dialog" in state && this.message?.isError ? { message: undefined } : {}, state);
    const {
      radius,
      falloff = 0,
      outline,
      width,
      shape,
    } = this.settings as { radius?: number; falloff?: number; width?: number } & Values;
    const reach = radius ?? (width ?? 0) / 2;
    const isSquare = outline === "square" || shape === "rectangle";
    this.view.ring =
      this.cursor && reach > 0 ? { x: this.cursor.x, y: this.cursor.y, radius: reach, falloff, isSquare } : undefined;
    this.changed();
  }

  choose(tool: Tool): void {
    this.tool = tool;
    this.set({ draft: { points: [] }, picks: undefined, isSmoothing: false, showsHandles: false, showsLayers: false });
  }

  /** Changes the active tool's settings. */
  adjust(changes: Values): void {
    this.#settings.set(this.tool, { ...this.#settings.get(this.tool), ...changes });
    this.set({});
  }

  select(selectedLayer: number | undefined): void {
    this.set({ selectedLayer, showsHandles: true, draft: { points: [] } });
  }

  endDraft(): void {
    this.set({ draft: { points: [] } });
  }

  /** The CSS pixel of the view at which a place on the ground is drawn. */
  locate({ x, y }: Place): Place | undefined {
    const height = this.project.surface?.probe(x, y).height;
    return height === undefined ? undefined : this.view.locate([x, height, y]);
  }

  /** About how many metres so many pixels span at a place. */
  reach({ x, y }: Place, pixels: number): number {
    const height = this.project.surface?.probe(x, y).height ?? 0;
    const step = this.project.frame.cellSize;
    const here = this.view.locate([x, height, y]);
    const others = [this.view.locate([x + step, height, y]), this.view.locate([x, height, y + step])];
    const spans = others.map((there) => (here && there ? Math.hypot(there.x - here.x, there.y - here.y) : 1));
    return (pixels * step) / Math.max(1e-3, ...spans);
  }

  /** Call as soon as the user asks for a project that takes time to read. The signal aborts if another is asked for. */
  beginOpening(): AbortSignal {
    return this.host.openings.begin();
  }

  /** The earlier project stays in the recent list. If nothing keeps it, the user is asked first.
   * A project whose `request` has been overtaken is disposed of. */
  open(project: Project, opening: Opening = {}, request = this.beginOpening()): void {
    if (request.aborted) {
      project.dispose();
      return;
    }
    this.answerReplace(false);
    if (this.wouldLoseWork) this.pending = [project, opening];
    else this.replace(project, opening);
    this.set({ dialog: undefined });
  }

  answerReplace(isAgreed: boolean): void {
    const pending = this.pending;
    this.pending = undefined;
    if (pending && isAgreed) {
      this.beginOpening();
      this.replace(...pending);
    } else {
      pending?.[0].dispose();
    }
    this.changed();
  }

  /** Opens `project` with no question. */
  replace(project: Project, opening: Opening = {}): void {
    this.keeper.keep(project, opening, () => this.changed());
    this.answerReplace(false);
    this.#close();
    this.project = project;
    this.#opened = {
      listening: new AbortController(),
      reframing: new Reframing(project),
      isBorrowed: opening.isBorrowed,
    };
    const { signal } = this.#opened.listening;
    project.addEventListener("change", (event) => this.#follow(event), { signal });
    project.addEventListener("surface", () => this.drapes.invalidate(), { signal });
    this.#settings.clear();
    this.tool = hill;
    this.picks = undefined;
    this.isSmoothing = false;
    this.isEdited = false;
    this.view.show(project);
    const selectedLayer = (project.layers.find(({ operation }) => operation === "rivers") ?? project.layers[0])?.id;
    this.set({ selectedLayer, cursor: undefined, showsHandles: false, draft: { points: [] } });
    this.refresh();
    this.host.emit("change", { project, source: "open" });
  }

  /** As `attempt`, for an edit: whatever was said about the last one no longer holds. */
  edit(action: (project: Project) => unknown): void {
    this.message = undefined;
    this.attempt(() => action(this.project));
  }

  /** As `edit`, for one move of a slider or a handle. `isContinued` is true for each move of a drag after its first. */
  editByDrag(isContinued: boolean, action: (options: EditOptions) => unknown): void {
    this.edit((project) => this.#dragStep.move(project, isContinued, action));
  }

  takeDragBack(): void {
    this.#dragStep.takeBack(this.project);
  }

  crop(region: Region): void {
    this.project.crop(region);
  }

  /** Offers files to the host, and downloads them unless it takes them. */
  deliver(exported: Pick<Export, "files">, format: string): void {
    if (this.host.emit("export", { ...exported, format })) exported.files.forEach(download);
  }

  refresh(): void {
    const building = {};
    const { project } = this;
    this.#building = building;
    const show = (progress: number | undefined) => {
      if (this.#building !== building) return;
      this.progress = progress;
      this.changed();
    };
    show(project.isCurrent ? undefined : (this.progress ?? 0));
    this.attempt(() =>
      project
        .refresh({ signal: this.#opened?.listening.signal, onProgress: show })
        .then(() => this.#building === building && this.#warn())
        .catch((error) => (this.#building === building ? Promise.reject(error) : undefined))
        .finally(() => show(undefined)),
    );
  }

  cancelBuild(): void {
    this.project.cancelRefresh();
  }

  dispose(): void {
    this.keeper.close();
    this.drapes.dispose();
    this.view.dispose();
    this.answerReplace(false);
    this.#close();
  }

  #follow(event: ChangeEvent): void {
    this.isEdited ||= this.project.canUndo;
    this.#dragStep.follow();
    const reframe = this.#opened?.reframing.follow();
    if (reframe) this.#reframe(reframe);
    this.drapes.invalidate();
    this.refresh();
    this.host.emit("change", {
      project: this.project,
      source: event.source,
      get command() {
        return event.command;
      },
    });
  }

  #reframe(reframe: Reframe): void {
    for (const [tool, settings] of this.#settings) this.#settings.set(tool, reframed(tool, settings, reframe));
    const points = this.draft.points.flatMap((point) => reframe.move(point) ?? []);
    const isWhole = points.length === this.draft.points.length;
    this.set({ draft: isWhole ? { ...this.draft, points } : { points: [] }, cursor: undefined });
  }

  /** Each warning is said once. Its layer goes on showing it. */
  #warn(): void {
    const [warning] = this.project.warnings;
    const layer = this.project.layers.find(({ id }) => id === warning?.layer);
    const text = warning ? `${layer?.name ?? "Note"}: ${worded(warning.message)}.` : "";
    if (text && text !== this.#warned) this.say(text);
    this.#warned = text;
  }

  #close(): void {
    for (const { stop } of this.running) stop.abort();
    this.#building = undefined;
    this.progress = undefined;
    this.#opened?.listening.abort();
    if (this.#opened && !this.#opened.isBorrowed) this.project.dispose();
  }
}

// Makes the parts of one running studio, and has them follow the open project. Each part names those that it uses.

import type { ChangeEvent, TileSource } from "../library/index.js";
import type { View } from "../view/view.js";
import { pause } from "../worker/pause.js";
import { type Deliver, download } from "./common/browser.js";
import type { Latest } from "./common/latest.js";
import type { Taker } from "./common/reading.js";
import type { Redraw } from "./common/widgets.js";
import { Exporting } from "./files/exporting.js";
import { GroupFiles } from "./files/group-files.js";
import { Importer } from "./files/importing.js";
import { LinesForm } from "./files/lines-form.js";
import { LiveFolder } from "./files/live-folder.js";
import { ProjectFiles } from "./files/project-files.js";
import { RealPlace } from "./files/real-place.js";
import { RecentProjects } from "./files/recent-projects.js";
import { AddMenu } from "./panels/add-menu.js";
import { CropForm } from "./panels/crop-form.js";
import { NewForm } from "./panels/new-form.js";
import { Activity } from "./state/activity.js";
import { Builds } from "./state/builds.js";
import { Cursor } from "./state/cursor.js";
import { Dialogs } from "./state/dialogs.js";
import { DraftLine } from "./state/draft-line.js";
import { Editor } from "./state/editor.js";
import { GroundSelection } from "./state/ground-selection.js";
import { LandBeneath } from "./state/land-beneath.js";
import { MaskEditing } from "./state/mask-editing.js";
import { Opener } from "./state/opener.js";
import { Overlays } from "./state/overlays.js";
import { Projection } from "./state/projection.js";
import { type Reframe, Reframing } from "./state/reframing.js";
import { Selection } from "./state/selection.js";
import { SidePanel } from "./state/side-panel.js";
import type { BrowserStorage } from "./storage/browser-storage.js";
import type { Preferences } from "./storage/preferences.js";
import type { Tool } from "./tools/tool.js";
import { Toolbox } from "./tools/toolbox.js";
import { ViewBar } from "./view/bar.js";

/** What the element lends its session. */
export interface Host {
  redraw: Redraw;
  /** Fires one of the element's events, and gives whether no listener cancelled it. */
  emit(name: "change" | "error" | "export", detail: object): boolean;
  /** The requests to open a project, the host's and the user's alike. */
  openings: Latest;
  tileSource(): TileSource | undefined;
  tools(): Tool[];
}

export class Session {
  readonly redraw: Redraw;
  readonly preferences: Preferences;
  readonly activity: Activity;
  readonly editor: Editor;
  readonly landBeneath: LandBeneath;
  readonly draft: DraftLine;
  readonly cursor: Cursor;
  readonly sidePanel: SidePanel;
  readonly opener: Opener;
  readonly toolbox: Toolbox;
  readonly builds: Builds = new Builds(this);
  readonly selection: Selection = new Selection(this);
  readonly ground: GroundSelection = new GroundSelection(this);
  readonly maskEditing: MaskEditing = new MaskEditing(this);
  readonly dialogs: Dialogs = new Dialogs(this);
  readonly projection: Projection = new Projection(this);
  readonly overlays: Overlays = new Overlays(this);
  readonly importer: Importer = new Importer(this);
  readonly linesForm: LinesForm = new LinesForm(this);
  readonly liveFolder: LiveFolder = new LiveFolder(this);
  readonly realPlace: RealPlace = new RealPlace(this);
  readonly projectFiles: ProjectFiles = new ProjectFiles(this);
  readonly groupFiles: GroupFiles = new GroupFiles(this);
  readonly recentProjects: RecentProjects = new RecentProjects(this);
  readonly addMenu: AddMenu = new AddMenu(this);
  readonly newForm: NewForm = new NewForm(this);
  readonly cropForm: CropForm = new CropForm(this);
  readonly viewBar: ViewBar = new ViewBar(this);
  readonly #host: Host;
  #exporting: Exporting | undefined;

  constructor(
    readonly view: View,
    readonly storage: BrowserStorage,
    host: Host,
  ) {
    const { redraw } = host;
    const redrawWithRing = () => {
      view.ring = this.cursor.place && this.toolbox.ringAt(this.cursor.place);
      redraw();
    };
    this.#host = host;
    this.redraw = redraw;
    this.preferences = storage.preferences;
    this.activity = new Activity(redraw, (error) => host.emit("error", { error }));
    this.editor = new Editor(this.activity);
    this.landBeneath = new LandBeneath(this.editor);
    this.draft = new DraftLine(redraw);
    this.cursor = new Cursor(redrawWithRing);
    this.sidePanel = new SidePanel(redraw);
    this.opener = new Opener(this, host.openings, () => this.#followProject());
    const { activity, draft, editor, ground, landBeneath, maskEditing, sidePanel, overlays, projection, selection } =
      this;
    this.toolbox = new Toolbox({
      activity,
      chooseTerrain: this.chooseTerrain,
      draft,
      editor,
      ground,
      landBeneath,
      maskEditing,
      sidePanel,
      overlays,
      projection,
      selection,
      hostTools: host.tools,
      redraw: redrawWithRing,
    });
    // The panels are drawn in a task of their own, as the view's frame has used up its time.
    view.addEventListener("change", () => activity.attempt(pause));
  }

  get isIdle(): boolean {
    return this.activity.isIdle && this.view.isIdle && this.overlays.isIdle && !this.storage.isWriting;
  }

  get tileSource(): TileSource | undefined {
    return this.#host.tileSource();
  }

  get exporting(): Exporting {
    this.#exporting ??= new Exporting(this);
    return this.#exporting;
  }

  readonly deliver: Deliver = (exported, format) => {
    if (this.#host.emit("export", { ...exported, format })) exported.files.forEach(download);
  };

  readonly chooseTerrain = (taker: Taker): void => this.importer.choose({ taker });

  dispose(): void {
    this.storage.close();
    this.overlays.dispose();
    this.view.dispose();
    this.opener.answer(false);
    this.editor.close();
  }

  #followProject(): void {
    const { project, closing: signal } = this.editor;
    const reframing = new Reframing(project);
    // An export may end at any time, and must not disturb what the user is doing.
    const follow = (event: ChangeEvent) => {
      if (!event.isExport) this.#followEdit(event, reframing.follow());
      if (!event.isExport || event.command) this.#announce(event);
    };
    project.addEventListener("change", follow, { signal });
    project.addEventListener("surface", () => this.overlays.invalidate(), { signal });
    this.#exporting = undefined;
    this.view.show(project);
    this.cursor.forgetPlace();
    this.toolbox.reset();
    this.draft.clear();
    this.selection.reset();
    this.ground.reset();
    this.maskEditing.reset();
    this.landBeneath.reset();
    this.builds.restart();
    this.liveFolder.follow();
    this.#host.emit("change", { project, source: "open" });
  }

  #followEdit(event: ChangeEvent, reframe: Reframe | undefined): void {
    if (reframe) {
      this.toolbox.reframe(reframe);
      this.draft.reframe(reframe);
      this.cursor.forgetPlace();
    }
    this.draft.follow(this.editor.project, event.source === "undo");
    this.ground.follow();
    this.maskEditing.stopOutlining();
    this.landBeneath.follow();
    this.overlays.invalidate();
    this.builds.refresh();
  }

  #announce(event: ChangeEvent): void {
    this.#host.emit("change", {
      project: this.editor.project,
      source: event.source,
      get command() {
        return event.command;
      },
    });
  }
}

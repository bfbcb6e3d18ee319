// What the user has open and selected. Panels read it and call it; it tells the element to draw them again.

import { type BrushSettings, Project } from "../library/index.js";
import type { View } from "../view/view.js";
import { defaultSettings, type Tool, tools } from "./tools.js";

export type DialogName = "new" | "export" | "add";
type Settable = "tool" | "selectedLayer" | "dialog" | "showsLayers" | "cursor" | "message" | "search" | "newMap";

export class Session {
  project!: Project;
  tool: Tool = tools[0];
  selectedLayer: number | undefined;
  dialog: DialogName | undefined;
  /** What was last typed in the dialogs. */
  search = "";
  newMap = { generator: "noise", size: 1025, extent: 8000, seed: 1 };
  /** On a narrow screen the layers are a sheet. */
  showsLayers = false;
  /** The ground under the pointer. */
  cursor: { x: number; y: number; height: number; slope: number } | undefined;
  message: { text: string; isError: boolean } | undefined;
  /** From 0 to 1, while a build runs. */
  progress: number | undefined;
  hasUnsavedWork = false;
  /** Asks before edits that were never exported are replaced. */
  pendingProject: Project | undefined;
  #settings = new Map<Tool, BrushSettings>();
  #building: AbortController | undefined;
  #tasks = 0;

  constructor(
    readonly view: View,
    readonly changed: () => void,
  ) {
    this.open(Project.fromPreset("island"));
  }

  get isIdle(): boolean {
    return this.#tasks === 0 && this.view.isIdle;
  }

  get settings(): BrushSettings {
    return this.#settings.get(this.tool) ?? defaultSettings(this.tool, this.project);
  }

  set(state: Partial<Pick<Session, Settable>>): void {
    Object.assign(this, state);
    const [{ radius, falloff }, cursor] = [this.settings, this.cursor];
    this.view.ring = cursor && { x: cursor.x, y: cursor.y, radius: radius ?? 0, falloff: falloff ?? 0 };
    this.changed();
  }

  adjustBrush(changes: BrushSettings): void {
    this.#settings.set(this.tool, { ...this.settings, ...changes });
    this.set({});
  }

  /** Opens `project`, after asking if that would lose work. */
  replace(project: Project): void {
    this.pendingProject?.dispose();
    this.pendingProject = this.hasUnsavedWork ? project : undefined;
    if (!this.pendingProject) this.open(project);
    this.set({ dialog: undefined });
  }

  answerReplace(isAgreed: boolean): void {
    const project = this.pendingProject;
    this.pendingProject = undefined;
    if (project && isAgreed) this.open(project);
    else project?.dispose();
    this.changed();
  }

  open(project: Project): void {
    this.#building?.abort();
    this.project?.dispose();
    this.project = project;
    this.#settings.clear();
    this.hasUnsavedWork = false;
    project.addEventListener("change", () => {
      this.hasUnsavedWork = project.canUndo;
      this.refresh();
    });
    this.view.show(project);
    this.set({
      selectedLayer: (project.layers.find(({ operation }) => operation === "rivers") ?? project.layers[0])?.id,
      cursor: undefined,
    });
    this.refresh();
  }

  /** Runs a user's action. If it is refused, the reason goes to the status line. */
  async attempt(action: () => unknown): Promise<void> {
    this.#tasks++;
    try {
      await action();
    } catch (error) {
      const { name, message } = error as Error;
      if (name !== "AbortError")
        this.message = { text: message.replace(/^./, (first) => first.toUpperCase()), isError: true };
    }
    this.#tasks--;
    this.changed();
  }

  /** As `attempt`, for an edit: whatever was said about the last one no longer holds. */
  edit(action: (project: Project) => unknown): void {
    this.message = undefined;
    this.attempt(() => action(this.project));
  }

  refresh(): void {
    const building = new AbortController();
    this.#building = building;
    const show = (progress: number | undefined) => {
      if (this.#building !== building) return;
      this.progress = progress;
      this.changed();
    };
    show(this.project.isCurrent ? undefined : (this.progress ?? 0));
    const project = this.project;
    this.attempt(() =>
      project
        .refresh({ signal: building.signal, onProgress: show })
        .catch((error) => (project === this.project ? Promise.reject(error) : undefined))
        .finally(() => show(undefined)),
    );
  }

  cancelBuild(): void {
    this.#building?.abort();
  }

  dispose(): void {
    this.cancelBuild();
    this.view.dispose();
    this.pendingProject?.dispose();
    this.project.dispose();
  }
}

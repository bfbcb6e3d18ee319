// The open project, and the way by which the user's edits reach it.

import type { EditOptions, Project } from "../../library/index.js";
import type { Activity } from "./activity.js";
import { DragStep } from "./drag-step.js";

export class Editor {
  project!: Project;
  /** Whether there are edits that are in no file. */
  isEdited = false;
  readonly #activity: Activity;
  readonly #dragStep = new DragStep();
  #closing = new AbortController();
  #isOwned = false;

  constructor(activity: Activity) {
    this.#activity = activity;
  }

  /** Aborts just before the open project is closed. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** A borrowed project stays the host's to dispose of. */
  open(project: Project, isBorrowed = false): void {
    this.close();
    this.project = project;
    this.isEdited = false;
    this.#isOwned = !isBorrowed;
    this.#closing = new AbortController();
    project.addEventListener("change", (event) => event.isExport || this.#follow(), { signal: this.closing });
  }

  close(): void {
    this.#activity.stopTasks();
    this.#withdrawUndo();
    this.#closing.abort();
    if (this.#isOwned) this.project.dispose();
    this.#isOwned = false;
  }

  /** If the edit is refused, the reason is shown. */
  edit(action: (project: Project) => unknown): void {
    this.#activity.perform(() => action(this.project));
  }

  /** As `edit`, for one move of a slider or a handle. `isContinued` is true for each move of a drag after its first. */
  editByDrag(isContinued: boolean, action: (options: EditOptions) => unknown): void {
    this.edit((project) => this.#dragStep.move(project, isContinued, action));
  }

  takeDragBack(): void {
    this.#dragStep.takeBack(this.project);
  }

  /** The offer was for an edit that is no longer the last. */
  #withdrawUndo(): void {
    if (this.#activity.message?.offersUndo) this.#activity.say(undefined);
  }

  #follow(): void {
    this.isEdited ||= this.project.canUndo;
    this.#dragStep.follow();
    this.#withdrawUndo();
  }
}

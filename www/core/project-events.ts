// The events that a project fires.

import type { ProjectCommand } from "./project-types.js";
import type { Rectangle } from "./types.js";

/** Heights, or what lies on them, have changed in `project.surface`. */
export class SurfaceEvent extends Event {
  /** @internal */
  constructor(readonly rectangle: Rectangle) {
    super("surface");
  }
}

export type ChangeSource = "edit" | "undo" | "redo" | "apply";

/** The project has been edited. */
export class ChangeEvent extends Event {
  /** A host that syncs projects leaves out what came by "apply". */
  readonly source: ChangeSource;
  /** @internal Whether it only tells of an export, whose numbers the project keeps. */
  readonly isExport: boolean;
  readonly #read: (() => ProjectCommand) | undefined;
  #command: ProjectCommand | undefined;

  /** @internal */
  constructor(
    source: ChangeSource | "export",
    read?: () => ProjectCommand,
    /** @internal Those of the grids that its command brings, which take time to write. */
    readonly gridBytes = 0,
  ) {
    super("change");
    this.source = source === "export" ? "edit" : source;
    this.isExport = source === "export";
    this.#read = read;
  }

  /** Read it in the listener: it is written only when asked for. There is none if only the history or a definition changed. */
  get command(): ProjectCommand | undefined {
    this.#command ??= this.#read?.();
    return this.#command;
  }
}

export interface ProjectEvents {
  change: ChangeEvent;
  surface: SurfaceEvent;
}

/** An `EventTarget` whose listeners know the type of their event. */
export interface Emitter<Events> extends EventTarget {
  addEventListener<Name extends keyof Events>(
    name: Name,
    listener: (event: Events[Name]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...parameters: Parameters<EventTarget["addEventListener"]>): void;
  removeEventListener<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): void;
  removeEventListener(...parameters: Parameters<EventTarget["removeEventListener"]>): void;
}

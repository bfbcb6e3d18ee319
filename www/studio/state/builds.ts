// Asks for the open project to be built, and keeps the progress to show. The project decides which build runs.

import type { Layer, Project } from "../../library/index.js";
import type { Redraw } from "../common/widgets.js";
import { namedWarning } from "../common/wording.js";
import type { Activity } from "./activity.js";
import type { Editor } from "./editor.js";

interface Parts {
  activity: Activity;
  editor: Editor;
  redraw: Redraw;
}

export class Builds {
  readonly #parts: Parts;
  /** The studio's calls of `refresh` that have not ended. */
  #waiting = 0;
  #share = 0;
  #isBuilt = false;
  #lastWarning: Activity["message"];
  /** Those of the last build that ended. */
  warnings: Project["warnings"] = [];
  /** Why the project cannot be built as it now is. */
  failure: string | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** From 0 to 1, while a build runs. */
  get progress(): number | undefined {
    return this.#waiting > 0 && !this.#parts.editor.project.isCurrent ? this.#share : undefined;
  }

  /** Call when another project has been opened. */
  restart(): void {
    this.#share = 0;
    this.#isBuilt = false;
    this.warnings = [];
    const { activity } = this.#parts;
    if (activity.message === this.#lastWarning) activity.say(undefined);
    this.refresh();
  }

  refresh(): void {
    const { activity, editor, redraw } = this.#parts;
    const { project, closing } = editor;
    const onProgress = (share: number) => {
      this.#share = share;
      redraw();
    };
    this.#waiting++;
    this.failure = undefined;
    redraw();
    activity.attempt(async () => {
      const [outcome] = await Promise.allSettled([project.refresh({ signal: closing, onProgress })]);
      this.#waiting--;
      // The calls end together, so the last speaks for them all.
      if (this.#waiting > 0 || closing.aborted) return;
      this.#share = 0;
      const wasBuilt = this.#isBuilt;
      this.#isBuilt = outcome.status === "fulfilled";
      if (outcome.status === "fulfilled") this.#warn(project);
      if (outcome.status === "fulfilled" || outcome.reason?.name === "AbortError") return;
      this.failure = outcome.reason?.message;
      // If the map could be built until now, the last edit is at fault.
      activity.refuse(outcome.reason, { offersUndo: wasBuilt && project.canUndo });
    });
  }

  /** A layer's warnings, and the failure if that names it. */
  troublesOf({ id, name }: Layer): string[] {
    const own = this.#parts.editor.project.warnings.filter(({ layer }) => layer === id).map(({ message }) => message);
    return this.failure?.startsWith(`layer "${name}": `) ? [this.failure, ...own] : own;
  }

  /** Stops the build, even if the host has asked for it too. */
  cancel(): void {
    this.#parts.editor.project.cancelRefresh();
  }

  /** Each warning is said once. Its layer goes on showing it. */
  #warn(project: Project): void {
    const { warnings } = project;
    const warning = warnings.find(({ message }) => !this.warnings.some((said) => said.message === message));
    this.warnings = warnings;
    if (!warning) return;
    this.#parts.activity.say(`${namedWarning(project, warning)}.`);
    this.#lastWarning = this.#parts.activity.message;
  }
}

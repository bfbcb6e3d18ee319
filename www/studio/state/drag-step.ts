// Makes one undo step of a drag's edits, and of nothing else.

import type { EditOptions, Project } from "../../library/index.js";

/** All that a slider or a handle can change. */
function contentOf(project: Project): string {
  const { layers, markers, seaLevel, grid, style, materials, scatters, holes, masks } = project;
  return JSON.stringify([layers, markers, seaLevel, grid, style, materials, scatters, holes, masks]);
}

export class DragStep {
  /** Whether the last undo step is this drag's. A move that is refused, or changes nothing, makes none. */
  #isRecorded = false;
  #isMoving = false;

  /** `isContinued` is true for each move of a drag after its first. */
  move(project: Project, isContinued: boolean, edit: (options: EditOptions) => unknown): void {
    this.#isRecorded &&= isContinued;
    const before = this.#isRecorded ? undefined : contentOf(project);
    this.#isMoving = true;
    try {
      edit({ amend: this.#isRecorded });
    } finally {
      this.#isMoving = false;
    }
    this.#isRecorded ||= contentOf(project) !== before;
  }

  /** Call after every change to the project. Any but the drag's own closes its step. */
  follow(): void {
    this.#isRecorded &&= this.#isMoving;
  }

  takeBack(project: Project): void {
    if (this.#isRecorded) project.retract();
  }
}

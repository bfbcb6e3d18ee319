// Replaces the open project: the latest request wins, and the user is asked before edits that nothing keeps are lost.

import type { Project } from "../../library/index.js";
import type { Latest } from "../common/latest.js";
import type { Redraw } from "../common/widgets.js";
import type { Origin } from "../storage/autosave.js";
import type { BrowserStorage } from "../storage/browser-storage.js";
import type { Dialogs } from "./dialogs.js";
import type { Editor } from "./editor.js";

export interface Opening {
  project: Project;
  origin?: Origin;
  /** Whether the host made it, and so disposes of it. */
  isBorrowed?: boolean;
}

interface Parts {
  dialogs: Dialogs;
  editor: Editor;
  redraw: Redraw;
  storage: BrowserStorage;
}

export class Opener {
  readonly #parts: Parts;
  readonly #requests: Latest;
  readonly #onOpen: () => void;
  #pending: Opening | undefined;

  /** `requests` are the host's and the user's alike. */
  constructor(parts: Parts, requests: Latest, onOpen: () => void) {
    this.#parts = parts;
    this.#requests = requests;
    this.#onOpen = onOpen;
  }

  get isAsking(): boolean {
    return this.#pending !== undefined;
  }

  get wouldLoseWork(): boolean {
    const { editor, storage } = this.#parts;
    return editor.isEdited && (!storage.isOn || storage.problem !== undefined);
  }

  /** Call as soon as the user asks for a project that takes time to read. The signal aborts if another is asked for. */
  begin(): AbortSignal {
    return this.#requests.begin();
  }

  /** A project whose `request` has been overtaken is disposed of. */
  open(opening: Opening, request = this.begin()): void {
    if (request.aborted) {
      opening.project.dispose();
      return;
    }
    this.answer(false);
    if (this.wouldLoseWork) this.#pending = opening;
    else this.replace(opening);
    this.#parts.dialogs.close();
  }

  answer(isAgreed: boolean): void {
    const pending = this.#pending;
    this.#pending = undefined;
    if (pending && isAgreed) {
      this.begin();
      this.replace(pending);
    } else {
      pending?.project.dispose();
    }
    this.#parts.redraw();
  }

  /** Opens it with no question. */
  replace({ project, origin = {}, isBorrowed }: Opening): void {
    const { editor, redraw, storage } = this.#parts;
    storage.keep(project, origin, redraw);
    this.answer(false);
    editor.open(project, isBorrowed);
    this.#onOpen();
  }
}

// Which dialog is open.

import type { Redraw } from "../common/widgets.js";
import type { Activity } from "./activity.js";

export type DialogName = "new" | "open" | "share" | "import" | "lines" | "place" | "export" | "add" | "crop" | "help";

interface Parts {
  activity: Activity;
  redraw: Redraw;
}

export class Dialogs {
  shown: DialogName | undefined;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  open(name: DialogName): void {
    this.#show(name);
  }

  close(): void {
    this.#show(undefined);
  }

  #show(name: DialogName | undefined): void {
    const { activity, redraw } = this.#parts;
    this.shown = name;
    // A refusal belongs where it was made.
    if (activity.message?.isError) activity.say(undefined);
    redraw();
  }
}

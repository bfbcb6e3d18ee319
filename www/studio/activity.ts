// The work that a studio has under way, and what it has to say about it.

import type { TaskOptions } from "../library/index.js";
import type { Latest } from "./latest.js";
import { worded } from "./wording.js";

export interface Host {
  /** Draws the panels again. */
  changed(): void;
  /** Fires one of the element's events, and gives whether no listener cancelled it. */
  emit(name: "change" | "error" | "export", detail: object): boolean;
  /** The requests to open a project, the host's and the user's alike. */
  openings: Latest;
}

export interface Running {
  label: string;
  /** From 0 to 1. */
  share: number;
  stop: AbortController;
}

export class Activity {
  message: { text: string; isError: boolean } | undefined;
  /** The newest is last. */
  readonly running: Running[] = [];
  protected readonly host: Host;
  #attempts = 0;

  constructor(host: Host) {
    this.host = host;
  }

  get isIdle(): boolean {
    return this.#attempts === 0;
  }

  changed(): void {
    this.host.changed();
  }

  say(text: string | undefined): void {
    this.message = text ? { text, isError: false } : undefined;
    this.changed();
  }

  /** Tells the user why something was not done, and the host in the library's own words. */
  refuse(error: Error): void {
    this.message = { text: worded(error.message), isError: true };
    this.host.emit("error", { error });
    this.changed();
  }

  /** Runs a user's action. If it is refused, the reason is shown. */
  async attempt(action: () => unknown): Promise<void> {
    this.#attempts++;
    try {
      await action();
    } catch (error) {
      if ((error as Error).name !== "AbortError") this.refuse(error as Error);
    }
    this.#attempts--;
    this.changed();
  }

  /** As `attempt`, for long work, with progress and Cancel. */
  task(label: string, work: (options: Required<TaskOptions>) => Promise<unknown>): Promise<void> {
    const running = { label, share: 0, stop: new AbortController() };
    const onProgress = (share: number) => {
      running.share = share;
      this.changed();
    };
    this.running.push(running);
    this.changed();
    return this.attempt(async () => {
      try {
        await work({ signal: running.stop.signal, onProgress });
      } finally {
        this.running.splice(this.running.indexOf(running), 1);
      }
    });
  }
}

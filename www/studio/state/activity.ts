// The work that a studio has under way, and what it has to say about it.

import type { TaskOptions } from "../../library/index.js";
import type { Redraw } from "../common/widgets.js";
import { worded } from "../common/wording.js";

export interface Running {
  label: string;
  /** From 0 to 1. */
  share: number;
  /** How far it has come, in words. */
  detail?: string;
  stop: AbortController;
}

export class Activity {
  message: { text: string; isError: boolean; offersUndo?: boolean } | undefined;
  /** The newest is last. */
  readonly running: Running[] = [];
  readonly #redraw: Redraw;
  readonly #onRefusal: (error: Error) => void;
  #attempts = 0;

  constructor(redraw: Redraw, onRefusal: (error: Error) => void) {
    this.#redraw = redraw;
    this.#onRefusal = onRefusal;
  }

  get isIdle(): boolean {
    return this.#attempts === 0;
  }

  say(text: string | undefined): void {
    this.message = text ? { text, isError: false } : undefined;
    this.#redraw();
  }

  /** Says what the last edit did, beside a button that undoes it. */
  offerUndo(text: string): void {
    this.message = { text, isError: false, offersUndo: true };
    this.#redraw();
  }

  /** Tells the user why something was not done, and the host in the library's own words. */
  refuse(error: Error, { offersUndo = false } = {}): void {
    this.message = { text: worded(error.message), isError: true, offersUndo };
    this.#onRefusal(error);
    this.#redraw();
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
    this.#redraw();
  }

  /** As `attempt`, for an action after which whatever was said about the last one no longer holds. */
  perform(action: () => unknown): void {
    this.message = undefined;
    this.attempt(action);
  }

  /** For the task that was given `signal`. */
  detail(signal: AbortSignal | undefined, detail: string): void {
    for (const running of this.running) if (running.stop.signal === signal) running.detail = detail;
    this.#redraw();
  }

  /** Those with a label, or all. */
  stopTasks(wanted?: string): void {
    for (const { label, stop } of this.running) if (label === (wanted ?? label)) stop.abort();
  }

  /** As `attempt`, for long work, with progress and Cancel. */
  task(label: string, work: (options: Required<TaskOptions>) => Promise<unknown>): Promise<void> {
    const running = { label, share: 0, stop: new AbortController() };
    const onProgress = (share: number) => {
      running.share = share;
      this.#redraw();
    };
    this.running.push(running);
    this.#redraw();
    return this.attempt(async () => {
      try {
        await work({ signal: running.stop.signal, onProgress });
      } finally {
        this.running.splice(this.running.indexOf(running), 1);
      }
    });
  }
}

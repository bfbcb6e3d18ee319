// Decides which build of a project runs, and when. One is in flight at a time, and the newest edit wins.

import type { TaskOptions } from "../core/types.js";

/** A build that ends sooner than this needs no preview, which would only flicker. */
const PREVIEW_AFTER_MILLISECONDS = 35;

export interface Builder {
  /** Whether the terrain on show holds every edit. */
  isCurrent(): boolean;
  hasSurface(): boolean;
  /** Changes only with an edit that makes a build under way useless. */
  slowKey(): unknown;
  /** Builds at the project's own size, and shows the result. */
  build(options: TaskOptions): Promise<void>;
  /** Shows coarse results, ahead of any other work. */
  preview(options: TaskOptions): Promise<void>;
}

type State =
  | { name: "idle" }
  /** Starts in a microtask, so that several edits in a row make one build. */
  | { name: "queued" }
  | { name: "building"; round: Round }
  /** The build has been overtaken by an edit. Its preview goes on, so that a dragged slider still shows something. */
  | { name: "previewing"; round: Round }
  /** The last build failed or was cancelled. It must not start again until there is an edit or a request. */
  | { name: "stalled" };

interface Subscriber {
  onProgress?: TaskOptions["onProgress"];
  resolve(): void;
  reject(reason: unknown): void;
}

export class Scheduler {
  readonly #builder: Builder;
  readonly #subscribers = new Set<Subscriber>();
  #state: State = { name: "idle" };

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  get state(): State["name"] {
    return this.#state.name;
  }

  /** Resolves when the terrain on show is current. An abort ends this request, and the build if no other wants it. */
  async request({ signal, onProgress }: TaskOptions = {}): Promise<void> {
    let subscriber!: Subscriber;
    const settled = new Promise<void>((resolve, reject) => {
      subscriber = { onProgress, resolve, reject };
    });
    const leave = () => this.#leave(subscriber, signal?.reason);
    this.#subscribers.add(subscriber);
    signal?.addEventListener("abort", leave);
    if (signal?.aborted) leave();
    else this.#wake();
    return settled.finally(() => signal?.removeEventListener("abort", leave));
  }

  noteEdit(): void {
    if (this.#state.name === "stalled") this.#state = { name: "idle" };
  }

  /** Stops the build, and rejects every request. */
  cancel(reason: unknown): void {
    if (this.#state.name !== "idle") this.#settle({ name: "stalled" }, ({ reject }) => reject(reason));
  }

  #wake(): void {
    const state = this.#state;
    if (state.name === "idle" || state.name === "stalled") {
      const queued: State = { name: "queued" };
      this.#state = queued;
      queueMicrotask(() => this.#state === queued && this.#next());
    } else if (state.name === "building" && state.round.slowKey !== this.#builder.slowKey()) {
      this.#enter({ name: "previewing", round: state.round }, state.round.finishPreview());
    }
  }

  #next(): void {
    if ("round" in this.#state) this.#state.round.stop();
    if (this.#builder.isCurrent()) {
      this.#settle({ name: "idle" }, ({ resolve }) => resolve());
      return;
    }
    const round = new Round(this.#builder);
    this.#enter(
      { name: "building", round },
      round.start((share) => this.#report(share)),
    );
  }

  /** Stays in `state` until `work` ends, unless something else moves it on first. */
  #enter(state: State, work: Promise<void>): void {
    this.#state = state;
    work.then(
      () => this.#state === state && this.#next(),
      (error) => this.#state === state && this.cancel(error),
    );
  }

  #report(share: number): void {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber.onProgress?.(share);
      } catch (error) {
        this.#leave(subscriber, error);
      }
    }
  }

  #leave(subscriber: Subscriber, reason: unknown): void {
    if (!this.#subscribers.delete(subscriber)) return;
    subscriber.reject(reason);
    if (this.#subscribers.size === 0) this.cancel(reason);
  }

  #settle(state: State, tell: (subscriber: Subscriber) => void): void {
    if ("round" in this.#state) this.#state.round.stop();
    this.#state = state;
    this.#subscribers.forEach(tell);
    this.#subscribers.clear();
  }
}

/** One build, and the preview that stands in for it if it takes a while. */
class Round {
  readonly slowKey: unknown;
  readonly #builder: Builder;
  readonly #build = new AbortController();
  readonly #preview = new AbortController();
  #previewing: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(builder: Builder) {
    this.#builder = builder;
    this.slowKey = builder.slowKey();
  }

  start(onProgress: (share: number) => void): Promise<void> {
    if (this.#builder.hasSurface()) this.#timer = setTimeout(() => this.#startPreview(), PREVIEW_AFTER_MILLISECONDS);
    else this.#startPreview();
    return this.#builder.build({ signal: this.#build.signal, onProgress });
  }

  /** Gives up the build. */
  finishPreview(): Promise<void> {
    this.#build.abort();
    return this.#startPreview();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#build.abort();
    this.#preview.abort();
  }

  #startPreview(): Promise<void> {
    // Whatever stops a preview stops the full build too, which reports it.
    this.#previewing ??= this.#builder.preview({ signal: this.#preview.signal }).catch(() => {});
    return this.#previewing;
  }
}

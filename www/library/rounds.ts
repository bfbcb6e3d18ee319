// Runs one piece of work again and again: after a pause, one round at a time, and the latest request wins.

const FIRST_RETRY_MILLISECONDS = 2000;
const LAST_RETRY_MILLISECONDS = 60_000;

export class Rounds {
  readonly #work: (signal: AbortSignal) => Promise<void>;
  #latest = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #last = Promise.resolve();
  #retryMilliseconds = FIRST_RETRY_MILLISECONDS;

  /** `work` reports its own failures. Its signal aborts when the round has been overtaken. */
  constructor(work: (signal: AbortSignal) => Promise<void>) {
    this.#work = work;
  }

  request(afterMilliseconds: number): void {
    this.#retryMilliseconds = FIRST_RETRY_MILLISECONDS;
    this.#start(afterMilliseconds);
  }

  /** After a failure. Each pause is twice the last. */
  retry(): void {
    this.#start(this.#retryMilliseconds);
    this.#retryMilliseconds = Math.min(2 * this.#retryMilliseconds, LAST_RETRY_MILLISECONDS);
  }

  /** Resolves when the round under way has ended. */
  cancel(): Promise<void> {
    this.#latest.abort();
    clearTimeout(this.#timer);
    return this.#last;
  }

  #start(afterMilliseconds: number): void {
    const last = this.cancel();
    this.#latest = new AbortController();
    const { signal } = this.#latest;
    this.#timer = setTimeout(() => {
      this.#last = last.then(() => (signal.aborted ? undefined : this.#work(signal)));
    }, afterMilliseconds);
  }
}

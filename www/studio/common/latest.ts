// Of several requests for one thing, the latest wins.

export class Latest {
  #request: AbortController | undefined;

  /** Gives a signal that aborts when the next request begins. */
  begin(): AbortSignal {
    this.#request?.abort();
    this.#request = new AbortController();
    return this.#request.signal;
  }
}

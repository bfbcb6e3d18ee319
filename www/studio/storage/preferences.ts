// Small values that a studio remembers, under the key that its host gave. With no key they last only as long as it does.

export class Preferences {
  readonly #key: string | undefined;
  readonly #values = new Map<string, unknown>();

  constructor(key: string | undefined) {
    this.#key = key;
  }

  get(name: string): unknown {
    if (!this.#values.has(name)) this.#values.set(name, this.#stored("localStorage", name));
    return this.#values.get(name);
  }

  set(name: string, value: unknown): void {
    this.#values.set(name, value);
    this.#stored("localStorage", name, value);
  }

  /** One that belongs to this tab alone. */
  getForTab(name: string): unknown {
    return this.#stored("sessionStorage", name);
  }

  setForTab(name: string, value: unknown): void {
    this.#stored("sessionStorage", name, value);
  }

  /** Reads a value, after writing it if one is given. Losing one is harmless, so a refusal is not reported. */
  #stored(storage: "localStorage" | "sessionStorage", name: string, value?: unknown): unknown {
    if (this.#key === undefined) return undefined;
    const key = `terrasketch ${this.#key} ${name}`;
    try {
      if (value !== undefined) window[storage].setItem(key, JSON.stringify(value));
      return JSON.parse(window[storage].getItem(key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }
}

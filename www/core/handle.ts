// Owns one object in wasm memory.

import { checkNoneIsRunning } from "./defined.js";

export class Handle<Inner extends { free(): void }> {
  #inner: Inner | undefined;
  readonly #owner: string;

  constructor(inner: Inner, owner: string) {
    this.#inner = inner;
    this.#owner = owner;
  }

  get inner(): Inner {
    this.#checkFree();
    if (!this.#inner) throw new Error(`this ${this.#owner} has been disposed`);
    return this.#inner;
  }

  dispose(): void {
    this.#checkFree();
    this.#inner?.free();
    this.#inner = undefined;
  }

  #checkFree(): void {
    if (this.#owner === "Project") checkNoneIsRunning("a project cannot be used");
  }
}

/** The key for what the package's own classes need of each other, and hosts do not. */
export const inner = Symbol("inner");

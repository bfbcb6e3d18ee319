// All that a studio keeps in the browser, under the key that its host gave. With no key it keeps nothing.

import type { Project } from "../../library/index.js";
import { Autosave, type Origin, restore } from "./autosave.js";
import { type Entry, Shelf } from "./shelf.js";

export class Keeper {
  readonly #key: string | undefined;
  readonly #remembered = new Map<string, unknown>();
  #shelf: Shelf | undefined;
  #refusal: Error | undefined;
  #autosave: Autosave | undefined;

  private constructor(key: string | undefined) {
    this.#key = key;
  }

  static async open(key: string | undefined): Promise<Keeper> {
    const keeper = new Keeper(key);
    try {
      keeper.#shelf = key === undefined ? undefined : await Shelf.open(key);
    } catch (error) {
      keeper.#refusal = error as Error;
    }
    return keeper;
  }

  get isOn(): boolean {
    return this.#key !== undefined;
  }

  get isWriting(): boolean {
    return this.#autosave?.isWriting ?? false;
  }

  /** Why edits are not being kept, in words for the user. */
  get problem(): string | undefined {
    const error = this.#refusal ?? this.#autosave?.failure;
    if (error?.name === "QuotaExceededError") return "The browser's storage is full, so your edits are not being kept.";
    return error && `The browser refuses to keep your edits (${error.message || error.name}).`;
  }

  /** All but the open project. */
  async recent(): Promise<Entry[]> {
    return ((await this.#shelf?.list()) ?? []).filter(({ id }) => id !== this.#autosave?.keptAs);
  }

  /** With no id, the project that this tab last had open, or else the newest. */
  async restore(id?: string): Promise<[Project, Origin] | undefined> {
    if (!this.#shelf) return undefined;
    const chosen = id ?? (this.#stored("sessionStorage", "open") as string | undefined);
    const restored = chosen === undefined ? undefined : await restore(this.#shelf, chosen);
    const newest = restored || id ? undefined : (await this.#shelf.list())[0];
    return newest ? restore(this.#shelf, newest.id) : restored;
  }

  async forget(id: string): Promise<void> {
    await this.#shelf?.remove(id);
  }

  keep(project: Project, origin: Origin, onWrite: () => void): void {
    this.#autosave?.stop();
    const note = () => this.#stored("sessionStorage", "open", this.#autosave?.keptAs);
    this.#autosave =
      this.#shelf && new Autosave(this.#shelf, project, origin, () => queueMicrotask(() => [note(), onWrite()]));
    note();
  }

  remembered(name: string): unknown {
    if (!this.#remembered.has(name)) this.#remembered.set(name, this.#stored("localStorage", name));
    return this.#remembered.get(name);
  }

  remember(name: string, value: unknown): void {
    this.#remembered.set(name, value);
    this.#stored("localStorage", name, value);
  }

  close(): void {
    this.#autosave?.stop();
    this.#shelf?.close();
  }

  /** Reads a preference, after writing it if one is given. Losing one is harmless, so a refusal is not reported. */
  #stored(storage: "localStorage" | "sessionStorage", name: string, value?: unknown): unknown {
    if (!this.isOn) return undefined;
    const key = `terrasketch ${this.#key} ${name}`;
    try {
      if (value !== undefined) window[storage].setItem(key, JSON.stringify(value));
      return JSON.parse(window[storage].getItem(key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }
}

// All that a studio keeps in the browser, under the key that its host gave. With no key it keeps nothing.

import type { Project } from "../../library/index.js";
import { Autosave, type Origin, replay } from "./autosave.js";
import { type Entry, ProjectDatabase, versionOf } from "./database.js";
import { EntryLocks } from "./locks.js";
import { Preferences } from "./preferences.js";

/** What a tab notes in place of an entry's id, while it shows the preset that it started with. */
const UNTOUCHED_PRESET = "";

export class BrowserStorage {
  readonly preferences: Preferences;
  readonly #key: string | undefined;
  readonly #locks: EntryLocks;
  #database: ProjectDatabase | undefined;
  #refusal: Error | undefined;
  #autosave: Autosave | undefined;
  #hasAskedToPersist = false;

  private constructor(key: string | undefined) {
    this.#key = key;
    this.preferences = new Preferences(key);
    this.#locks = new EntryLocks(key ?? "");
  }

  static async open(key: string | undefined): Promise<BrowserStorage> {
    const storage = new BrowserStorage(key);
    try {
      storage.#database = key === undefined ? undefined : await ProjectDatabase.open(key);
    } catch (error) {
      storage.#refusal = error as Error;
    }
    return storage;
  }

  get isOn(): boolean {
    return this.#key !== undefined;
  }

  get isWriting(): boolean {
    return this.#autosave?.isWriting ?? false;
  }

  /** The open project's. */
  get entry(): Entry | undefined {
    return this.#autosave?.entry;
  }

  /** Why edits are not being kept, in words for the user. */
  get problem(): string | undefined {
    const error = this.#refusal ?? this.#autosave?.failure;
    if (error?.name === "QuotaExceededError") return "The browser's storage is full, so your edits are not being kept.";
    return error && `The browser refuses to keep your edits (${error.message || error.name}).`;
  }

  /** Each version once, but for the one that is open. */
  async recent(): Promise<Entry[]> {
    const entries = (await this.#database?.list()) ?? [];
    const versions = new Map(entries.map((entry) => [versionOf(entry), entry]));
    if (this.#autosave) versions.delete(versionOf(this.#autosave.entry));
    return [...versions.values()].filter(({ id }) => id !== this.#autosave?.entry.id);
  }

  /** With no id, what this tab last had open; and in a new tab, the newest. */
  async restore(id?: string): Promise<{ project: Project; origin: Origin } | undefined> {
    if (!this.#database) return undefined;
    const wanted = id ?? (await this.#lastOpen());
    const own = await this.#takeOne(await this.#alike(wanted));
    const stored = await this.#database.read(own ?? wanted);
    if (!stored) return undefined;
    return { project: await replay(stored), origin: { ...stored, isCopy: own === undefined, isUntouched: true } };
  }

  async forget(id: string): Promise<void> {
    for (const alike of await this.#alike(id)) await this.#database?.remove(alike);
  }

  keep(project: Project, origin: Origin, onWrite: () => void): void {
    if (!this.#database) return;
    this.#autosave?.stop();
    const follow = () => {
      this.#noteOpen();
      this.#askToPersist();
      onWrite();
    };
    this.#autosave = new Autosave(this.#database, project, origin, () => queueMicrotask(follow));
    const { id } = this.#autosave.entry;
    this.#locks.releaseAllBut(id);
    this.#locks.take(id);
    this.#noteOpen();
  }

  keepFolderLink(link: Entry["folderLink"]): void {
    this.#autosave?.keepFolderLink(link);
  }

  close(): void {
    this.#autosave?.stop();
    this.#database?.close();
    this.#locks.releaseAllBut(undefined);
  }

  async #lastOpen(): Promise<string> {
    const noted = this.preferences.getForTab("open");
    if (typeof noted === "string") return noted;
    const [newest] = (await this.#database?.list()) ?? [];
    if (!newest) this.preferences.setForTab("open", UNTOUCHED_PRESET);
    return newest?.id ?? UNTOUCHED_PRESET;
  }

  #noteOpen(): void {
    this.preferences.setForTab("open", this.#autosave?.keptAs);
  }

  /** An entry's id, and then those of its unedited copies. But one with a live folder comes first. */
  async #alike(id: string): Promise<string[]> {
    const entries = (await this.#database?.list()) ?? [];
    const wanted = entries.find((entry) => entry.id === id);
    if (!wanted) return [];
    const copies = entries.filter((entry) => entry !== wanted && versionOf(entry) === versionOf(wanted));
    return [wanted, ...copies].sort((a, b) => Number(!a.folderLink) - Number(!b.folderLink)).map(({ id }) => id);
  }

  /** The first that no other tab has open. */
  async #takeOne(ids: string[]): Promise<string | undefined> {
    for (const id of ids) if (await this.#locks.take(id)) return id;
    return undefined;
  }

  /** Firefox puts the question to the user, so it waits until there is an edit to keep. */
  #askToPersist(): void {
    if (this.#hasAskedToPersist || !this.#autosave?.isEdited) return;
    this.#hasAskedToPersist = true;
    // Neither plain HTTP nor WebKitGTK has it.
    navigator.storage?.persist?.().catch(() => {});
  }
}

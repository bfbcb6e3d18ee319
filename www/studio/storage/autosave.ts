// Writes each edit of one project to the shelf. Each opening writes under a new id, so two tabs never share one.

import { type ChangeEvent, Project } from "../../library/index.js";
import type { Contents, Entry, Shelf } from "./shelf.js";

/** After this long with no edit, the commands are folded into a new file. */
const QUIET_MILLISECONDS = 4000;
/** Larger maps are kept without their built heights, which would crowd the browser's storage. */
const LARGEST_WITH_HEIGHTS = 2049;
/** A large map's heightmaps take seconds to pack, so it is folded only after this many. */
const MOST_COMMANDS = 500;
const PICTURE_SIZE = 97;

export interface Origin extends Partial<Contents> {
  /** The entry that it was read from. */
  entry?: Entry;
  /** Whether it is worth keeping only once it has been edited. */
  isUntouched?: boolean;
}

export async function restore(shelf: Shelf, id: string): Promise<[Project, Origin] | undefined> {
  const kept = await shelf.read(id);
  if (!kept) return undefined;
  const project = await Project.openAsync(kept.file, { name: `the autosave of ${kept.entry.name}` });
  try {
    for (const command of kept.commands) project.apply(command);
  } catch (error) {
    project.dispose();
    throw error;
  }
  project.clearHistory();
  return [project, { ...kept, isUntouched: true }];
}

export class Autosave {
  readonly id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  /** Why the last edit is not on the shelf. */
  failure: Error | undefined;
  readonly #shelf: Shelf;
  readonly #project: Project;
  readonly #onWrite: () => void;
  #earlier: Entry | undefined;
  #contents: Contents | undefined;
  #picture: ImageData | undefined;
  #isUntouched: boolean;
  #isOnShelf = false;
  #writes = 0;
  #folding = new AbortController();
  #quiet: ReturnType<typeof setTimeout> | undefined;

  /** `onWrite` is called as each write begins, since a reload may come before its end, and again when it has ended. */
  constructor(
    shelf: Shelf,
    project: Project,
    { file, commands = [], entry, isUntouched }: Origin,
    onWrite: () => void,
  ) {
    [this.#shelf, this.#project, this.#onWrite] = [shelf, project, onWrite];
    [this.#earlier, this.#picture] = [entry, entry?.picture];
    this.#isUntouched = isUntouched === true;
    // A project with a heightmap in it takes too long to pack on this thread, and an untouched one can wait.
    const canWait = isUntouched || project.layers.some(({ kind }) => kind === "import");
    const packed = file ?? (canWait ? undefined : project.save({ heights: false }));
    this.#contents = packed && { file: packed, commands };
    project.addEventListener("change", this.#follow);
    if (isUntouched) return;
    this.#write();
    this.#foldAfter(packed ? QUIET_MILLISECONDS : 0);
  }

  get isWriting(): boolean {
    return this.#writes > 0;
  }

  /** The entry that holds the project as it is, if one does. */
  get keptAs(): string | undefined {
    return this.#isOnShelf ? this.id : this.#earlier?.id;
  }

  stop(): void {
    // With no file yet, the project would not be on the shelf at all.
    if (!this.#contents && !this.#isUntouched) this.#pack();
    this.#project.removeEventListener("change", this.#follow);
    this.#folding.abort();
    clearTimeout(this.#quiet);
  }

  readonly #follow = ({ command }: ChangeEvent) => {
    if (!command) return;
    this.#isUntouched = false;
    this.#contents?.commands.push(JSON.stringify(command));
    if (this.#contents) this.#write();
    else this.#pack();
    this.#foldAfter(QUIET_MILLISECONDS);
  };

  #pack(): void {
    this.#write(() => ({ file: this.#project.save({ heights: false }), commands: [] }));
  }

  async #write(replacement?: () => Contents): Promise<void> {
    const [isWhole, earlier] = [!this.#isOnShelf || replacement !== undefined, this.#earlier];
    this.#writes++;
    try {
      this.#contents = replacement?.() ?? this.#contents;
      if (!this.#contents) return;
      this.#isOnShelf = true;
      this.#onWrite();
      const entry = { id: this.id, name: this.#project.name, time: Date.now(), picture: this.#picture };
      // An earlier write failed, or another tab deleted the entry.
      if (!(await this.#shelf.write(entry, this.#contents, isWhole)))
        await this.#shelf.write(entry, this.#contents, true);
      this.failure = this.#earlier = undefined;
      if (earlier) await this.#shelf.supersede(earlier);
    } catch (error) {
      [this.failure, this.#isOnShelf] = [error as Error, false];
    } finally {
      this.#writes--;
      this.#onWrite();
    }
  }

  #foldAfter(milliseconds: number): void {
    this.#folding.abort();
    clearTimeout(this.#quiet);
    this.#folding = new AbortController();
    const { signal } = this.#folding;
    // The commands are on the shelf already, so a fold that fails loses nothing.
    this.#quiet = setTimeout(() => this.#fold(signal).catch(() => {}), milliseconds);
  }

  async #fold(signal: AbortSignal): Promise<void> {
    const [project, isLarge] = [this.#project, this.#project.size > LARGEST_WITH_HEIGHTS];
    if (isLarge && this.#contents && this.#contents.commands.length < MOST_COMMANDS) return;
    const file = await project.saveAsync({ heights: project.isCurrent && !isLarge, signal });
    const small = await project.buildAsync({ size: PICTURE_SIZE, signal }).catch(() => undefined);
    if (small && !signal.aborted) this.#picture = project.picture(small);
    small?.dispose();
    if (!signal.aborted) await this.#write(() => ({ file, commands: [] }));
  }
}

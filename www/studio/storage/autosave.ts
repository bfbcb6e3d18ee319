// Writes each edit of one project to its entry in the database.

import { type ChangeEvent, Project } from "../../library/index.js";
import { allLayers } from "../common/layer-tree.js";
import { type Contents, type Entry, type ProjectDatabase, type StoredProject, versionOf } from "./database.js";

/** After this long with no edit, the commands are folded into a new file. */
const QUIET_MILLISECONDS = 4000;
/** Commands hold no output of a host's operation, so a new one is put in a file as soon as a drag has paused. */
const OUTPUT_MILLISECONDS = 250;
/** Larger maps are kept without their built heights, which would crowd the browser's storage. */
const LARGEST_WITH_HEIGHTS = 2049;
/** A large map's heightmaps take seconds to pack, so it is folded only after this many. */
const MOST_COMMANDS = 500;
/** More grids than this would hold the page for too long, and are packed in a worker. */
const MOST_GRID_BYTES = 5 * 2 ** 20;
const PICTURE_SIZE = 97;

export interface Origin extends Partial<Contents> {
  /** The entry that it was read from. */
  entry?: Entry;
  /** Whether another tab has that entry open, so that this one needs a copy of its own. */
  isCopy?: boolean;
  /** Whether it needs no writing until it has been edited. */
  isUntouched?: boolean;
}

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export async function replay({ entry, file, commands }: StoredProject): Promise<Project> {
  const project = await Project.openAsync(file, { name: `the autosave of ${entry.name}` });
  try {
    for (const command of commands) project.replay(command);
  } catch (error) {
    project.dispose();
    throw error;
  }
  project.clearHistory();
  return project;
}

export class Autosave {
  /** Why the last edit is not in the database. */
  failure: Error | undefined;
  readonly #database: ProjectDatabase;
  readonly #project: Project;
  readonly #onWrite: () => void;
  #entry: Entry;
  #contents: Contents | undefined;
  /** The commands since a file that a worker is still packing. */
  #later: string[] | undefined;
  #keptAs: string | undefined;
  #isEdited = false;
  /** Whether the database has all that came before the next command. */
  #isUpToDate: boolean;
  #writes = 0;
  /** The project's `hostedKey` when its file was made. */
  #hostedKey: bigint | undefined;
  #awaitsOutputs = false;
  #folding = new AbortController();
  #quiet: ReturnType<typeof setTimeout> | undefined;

  /** `onWrite` is called as each write begins, since a reload may come before its end, and again when it has ended. */
  constructor(database: ProjectDatabase, project: Project, origin: Origin, onWrite: () => void) {
    const { file, commands = [], entry, isCopy, isUntouched } = origin;
    this.#database = database;
    this.#project = project;
    this.#onWrite = onWrite;
    this.#entry = entry
      ? { ...entry, ...(isCopy && { id: newId(), folderLink: undefined }), version: versionOf(entry) }
      : { id: newId(), name: project.name, time: Date.now() };
    this.#keptAs = entry?.id;
    this.#isUpToDate = entry !== undefined && !isCopy;
    // A project with a heightmap in it takes too long to pack on this thread, and an untouched one can wait.
    const canWait = isUntouched || allLayers(project).some(({ kind, declaration }) => kind === "import" || declaration);
    const packed = file ?? (canWait ? undefined : project.save({ heights: false }));
    this.#contents = packed && { file: packed, commands };
    this.#hostedKey = packed && commands.length === 0 ? project.hostedKey : undefined;
    project.addEventListener("change", this.#follow);
    if (isCopy || !isUntouched) this.#write();
    const isHeavy = !packed && !isUntouched && 4 * project.frame.width * project.frame.height > MOST_GRID_BYTES;
    if (isHeavy) this.#packInWorker();
    if (!isUntouched || (packed && this.#lacksOutputs)) this.#foldAfter(packed || isHeavy ? QUIET_MILLISECONDS : 0);
  }

  /** As it is, or will be, in the database. */
  get entry(): Entry {
    return this.#entry;
  }

  get isEdited(): boolean {
    return this.#isEdited;
  }

  get isWriting(): boolean {
    return this.#writes > 0 || this.#awaitsOutputs;
  }

  /** The entry that a reload should open, if there is one yet. */
  get keptAs(): string | undefined {
    return this.isWriting ? this.#entry.id : this.#keptAs;
  }

  keepFolderLink(folderLink: Entry["folderLink"]): void {
    this.#entry = { ...this.#entry, folderLink };
    this.#store();
  }

  stop(): void {
    // With its first fold still to come, the project would not be in the database at all.
    if (this.#later || this.#awaitsOutputs || (!this.#contents && this.#quiet !== undefined)) this.#pack();
    else if (this.failure) this.#write();
    this.#project.removeEventListener("change", this.#follow);
    this.#folding.abort();
    this.#awaitsOutputs = false;
    clearTimeout(this.#quiet);
  }

  get #lacksOutputs(): boolean {
    const { hostedKey } = this.#project;
    return hostedKey !== 0n && hostedKey !== this.#hostedKey;
  }

  readonly #follow = (event: ChangeEvent) => {
    const isHeavy = event.gridBytes > MOST_GRID_BYTES;
    if (!isHeavy && !event.command) {
      // An operation has been defined again.
      if (this.#contents && this.#lacksOutputs) this.#foldAfter(QUIET_MILLISECONDS);
      return;
    }
    const { id, picture, folderLink } = this.#entry;
    this.#entry = { id, name: this.#project.name, time: Date.now(), picture, folderLink, version: newId() };
    this.#isEdited = true;
    if (isHeavy) this.#packInWorker();
    else this.#append(JSON.stringify(event.command));
    this.#foldAfter(QUIET_MILLISECONDS);
  };

  #append(command: string): void {
    (this.#later ?? this.#contents?.commands)?.push(command);
    this.#store();
  }

  #store(): void {
    if (this.#later) return;
    if (this.#contents) this.#write();
    else if (this.#lacksOutputs) this.#packInWorker();
    else this.#pack();
  }

  async #packInWorker(): Promise<void> {
    const later: string[] = [];
    this.#later = later;
    this.#writes++;
    const file = await this.#project.saveAsync({ heights: false }).catch(() => undefined);
    // A newer file may have taken its place meanwhile.
    if (this.#later === later && file) this.#write(() => file, later);
    else if (this.#later === later) this.#pack();
    this.#writes--;
    this.#onWrite();
  }

  #pack(): void {
    this.#write(() => this.#project.save({ heights: false }));
  }

  /** With `newFile`, that takes the place of the earlier file and its commands. */
  async #write(newFile?: () => Uint8Array, commands: string[] = []): Promise<void> {
    const isWhole = !this.#isUpToDate || newFile !== undefined;
    this.#writes++;
    try {
      if (newFile) {
        this.#later = undefined;
        this.#contents = { file: newFile(), commands };
      }
      if (!this.#contents) return;
      this.#isUpToDate = true;
      this.#onWrite();
      await this.#database.write(() => ({ entry: this.#entry, ...(this.#contents as Contents) }), isWhole);
      this.#keptAs = this.#entry.id;
      this.failure = undefined;
    } catch (error) {
      this.failure = error as Error;
      this.#isUpToDate = false;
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
    const fold = async () => {
      // The commands are in the database already, so a fold that fails loses no edit.
      await this.#fold(signal).catch(() => {});
      if (!signal.aborted) this.#awaitsOutputs = false;
    };
    this.#awaitsOutputs = this.#lacksOutputs;
    this.#quiet = setTimeout(fold, this.#awaitsOutputs ? Math.min(milliseconds, OUTPUT_MILLISECONDS) : milliseconds);
  }

  async #fold(signal: AbortSignal): Promise<void> {
    const project = this.#project;
    const isLarge = project.size > LARGEST_WITH_HEIGHTS;
    const { hostedKey } = project;
    // It joins the studio's own build, which would otherwise be made twice.
    if (this.#awaitsOutputs) await project.refresh({ signal }).catch(() => {});
    else if (isLarge && this.#contents && this.#contents.commands.length < MOST_COMMANDS) return;
    const file = await project.saveAsync({ heights: project.isCurrent && !isLarge, signal });
    const small = await project.buildAsync({ size: PICTURE_SIZE, signal }).catch(() => undefined);
    if (small && !signal.aborted) this.#entry = { ...this.#entry, picture: project.picture(small) };
    small?.dispose();
    if (signal.aborted) return;
    this.#hostedKey = hostedKey;
    await this.#write(() => file);
  }
}

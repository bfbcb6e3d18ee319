// A folder on the user's disk, which takes an export a file at a time.

import type { ExportedFile } from "../../library/index.js";
import { countOf, LAST_FILES } from "./bulk.js";
import type { Destination } from "./streaming.js";

const TROUBLES: Record<string, string> = {
  QuotaExceededError: "the disk is full",
  NotAllowedError: "the browser no longer has permission to write there",
  NotFoundError: "the folder is no longer there",
};

type Picker = (options: { id: string; mode: "readwrite" }) => Promise<FileSystemDirectoryHandle>;

const picker = () => (globalThis as { showDirectoryPicker?: Picker }).showDirectoryPicker;

/** The entry with that name, unless there is none. */
async function found<Entry>(finding: Promise<Entry>): Promise<Entry | undefined> {
  return finding.catch((error) => (error.name === "NotFoundError" ? undefined : Promise.reject(error)));
}

export class Folder implements Destination {
  readonly #handle: FileSystemDirectoryHandle;
  /** The files that have been written. */
  #count = 0;

  constructor(handle: FileSystemDirectoryHandle) {
    this.#handle = handle;
  }

  static get isOffered(): boolean {
    return picker() !== undefined;
  }

  /** Call it from a click. It rejects with an `AbortError` if the user thinks again. */
  static async choose(): Promise<Folder> {
    try {
      return new Folder(await (picker() as Picker)({ id: "terrasketch", mode: "readwrite" }));
    } catch (error) {
      if ((error as Error).name === "AbortError") throw error;
      throw new Error("this page is not allowed to write into a folder. Download the parts instead", { cause: error });
    }
  }

  get name(): string {
    return this.#handle.name;
  }

  /** Its files and folders that writing those `paths` would change. */
  async clashes(paths: string[]): Promise<string[]> {
    // Most disks take no notice of case.
    const wanted = new Set([...paths, ...LAST_FILES].map((path) => path.split("/")[0]?.toLowerCase()));
    const clashes: string[] = [];
    for await (const name of (this.#handle as unknown as { keys(): AsyncIterable<string> }).keys())
      if (wanted.has(name.toLowerCase())) clashes.push(name);
    return clashes.sort();
  }

  /** Writes all of a file, or leaves its place as it was. */
  async write(file: ExportedFile): Promise<void> {
    // An older export's numbers would not hold for a mix of its tiles and new ones.
    if (this.#count === 0)
      for (const name of LAST_FILES) await this.#explained(name, found(this.#handle.removeEntry(name)));
    await this.#explained(file.name, this.#write(file));
    this.#count++;
  }

  async finish(): Promise<string> {
    return `${countOf(this.#count, "file")} to “${this.name}”`;
  }

  get remains(): string {
    if (this.#count === 0) return "No file was finished";
    return `“${this.name}” keeps the ${countOf(this.#count, "finished file")}`;
  }

  async #write({ name: path, bytes }: ExportedFile): Promise<void> {
    const folders = path.split("/");
    const name = folders.pop() as string;
    let folder = this.#handle;
    for (const inner of folders) folder = await folder.getDirectoryHandle(inner, { create: true });
    const older = await found(folder.getFileHandle(name));
    let stream: FileSystemWritableFileStream | undefined;
    try {
      // The browser writes to a file of its own, which takes the name only once it is closed.
      stream = await (older ?? (await folder.getFileHandle(name, { create: true }))).createWritable();
      await stream.write(bytes);
      await stream.close();
    } catch (error) {
      await Promise.allSettled([stream?.abort()]);
      if (!older) await Promise.allSettled([folder.removeEntry(name)]);
      throw error;
    }
  }

  async #explained(name: string, work: Promise<unknown>): Promise<void> {
    try {
      await work;
    } catch (error) {
      const trouble = TROUBLES[(error as Error).name] ?? (error as Error).message.replace(/\.$/, "");
      throw new Error(`cannot write ${name}: ${trouble}`, { cause: error });
    }
  }
}

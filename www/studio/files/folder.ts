// A folder on the user's disk, which takes an export a file at a time.

import { checksum, type Disk, type File } from "../../library/ledger.js";
import { countOf, LAST_FILES } from "./bulk.js";
import type { Destination } from "./streaming.js";

const TROUBLES: Record<string, string> = {
  QuotaExceededError: "the disk is full",
  NotAllowedError: "the browser no longer has permission to write there",
  NotFoundError: "the folder is no longer there",
  TypeMismatchError: "a folder has that name",
};

type Permissions = Record<
  `${"query" | "request"}Permission`,
  (access: { mode: "readwrite" }) => Promise<PermissionState>
>;

type Picker = (options: { id: string; mode: "readwrite" }) => Promise<FileSystemDirectoryHandle>;

const picker = () => (globalThis as { showDirectoryPicker?: Picker }).showDirectoryPicker;

/** The entry with that name, unless there is none. */
async function found<Entry>(finding: Promise<Entry>): Promise<Entry | undefined> {
  return finding.catch((error) => (error.name === "NotFoundError" ? undefined : Promise.reject(error)));
}

function explained<Result>(deed: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error: Error) => {
    throw new Error(`cannot ${deed}: ${TROUBLES[error.name] ?? error.message.replace(/\.$/, "")}`, { cause: error });
  });
}

export class Folder implements Disk {
  constructor(readonly handle: FileSystemDirectoryHandle) {}

  static get isOffered(): boolean {
    return picker() !== undefined;
  }

  /** Call it from a click. It rejects with an `AbortError` if the user thinks again. */
  static async choose(): Promise<Folder> {
    try {
      return new Folder(await (picker() as Picker)({ id: "terrasketch", mode: "readwrite" }));
    } catch (error) {
      if ((error as Error).name === "AbortError") throw error;
      throw new Error("this page is not allowed to write into a folder. Download the export instead", { cause: error });
    }
  }

  get name(): string {
    return this.handle.name;
  }

  /** Whether the browser lets it be written. It `asks` the user only during a click. */
  async isAllowed({ asks = false } = {}): Promise<boolean> {
    const permissions = this.handle as unknown as Permissions;
    return (await permissions[asks ? "requestPermission" : "queryPermission"]({ mode: "readwrite" })) === "granted";
  }

  /** Its files and folders that writing those `paths` would change. */
  async clashes(paths: string[]): Promise<string[]> {
    // Most disks take no notice of case.
    const wanted = new Set([...paths, ...LAST_FILES].map((path) => path.split("/")[0]?.toLowerCase()));
    const clashes: string[] = [];
    for await (const name of (this.handle as unknown as { keys(): AsyncIterable<string> }).keys())
      if (wanted.has(name.toLowerCase())) clashes.push(name);
    return clashes.sort();
  }

  textOf(name: string): Promise<string | undefined> {
    return this.#read(name, (file) => file.text());
  }

  checksumOf(name: string): Promise<string | undefined> {
    return this.#read(name, async (file) => checksum(await file.arrayBuffer()));
  }

  write(file: File): Promise<void> {
    return explained(`write ${file.name}`, this.#write(file));
  }

  remove(path: string): Promise<void> {
    const removal = this.#placeOf(path).then(({ folder, name }) => folder.removeEntry(name));
    return explained(`remove ${path}`, found(removal));
  }

  async #placeOf(path: string, { create = false } = {}): Promise<{ folder: FileSystemDirectoryHandle; name: string }> {
    const folders = path.split("/");
    const name = folders.pop() as string;
    let folder = this.handle;
    for (const inner of folders) folder = await folder.getDirectoryHandle(inner, { create });
    return { folder, name };
  }

  #read(path: string, use: (file: Blob) => Promise<string>): Promise<string | undefined> {
    const entry = this.#placeOf(path).then(({ folder, name }) => folder.getFileHandle(name));
    return explained(`read ${path}`, found(entry.then((entry) => entry.getFile()).then(use)));
  }

  async #write({ name: path, bytes }: File): Promise<void> {
    const { folder, name } = await this.#placeOf(path, { create: true });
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
}

/** A folder that takes one streamed export. */
export class Filling implements Destination {
  readonly #folder: Folder;
  /** The files that have been written. */
  #count = 0;

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  async write(file: File): Promise<void> {
    // An older export's numbers would not hold for a mix of its tiles and new ones.
    if (this.#count === 0) for (const name of LAST_FILES) await this.#folder.remove(name);
    await this.#folder.write(file);
    this.#count++;
  }

  async finish(): Promise<string> {
    return `${countOf(this.#count, "file")} to “${this.#folder.name}”`;
  }

  get remains(): string {
    if (this.#count === 0) return "No file was finished";
    return `“${this.#folder.name}” keeps the ${countOf(this.#count, "finished file")}`;
  }
}

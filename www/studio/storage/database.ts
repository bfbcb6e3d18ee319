// The projects that the browser keeps. docs/project-file.md describes the database.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { ExportFormat, ExportOptions, ImportStep } from "../../library/index.js";

/** A project's live folder. */
export interface FolderLink {
  handle: FileSystemDirectoryHandle;
  format: ExportFormat;
  options: ExportOptions;
  /** The steps whose numbers the engine has, if the format has numbers to type. */
  typed?: ImportStep[];
}

export interface Entry {
  id: string;
  name: string;
  /** Milliseconds since 1970, when it was last edited. */
  time: number;
  picture?: ImageData;
  /** A copy has none, so that only one tab writes there. */
  folderLink?: FolderLink;
  /** New with each edit, so entries that share it hold the same. Terrasketch 0.1 wrote none. */
  version?: string;
  /** Terrasketch 0.1 marked a project that was carried on under another id. */
  isSuperseded?: boolean;
}

/** A project file, and the commands since, as JSON. */
export interface Contents {
  file: Uint8Array;
  commands: string[];
}

export interface StoredProject extends Contents {
  entry: Entry;
}

interface Schema extends DBSchema {
  entries: { key: string; value: Entry };
  files: { key: string; value: Uint8Array };
  commands: { key: [string, number]; value: string };
}

type Connection = IDBPDatabase<Schema>;

const STORES = ["entries", "files", "commands"] as const;
const commandsOf = (id: string) => IDBKeyRange.bound([id, 0], [id, Infinity]);

export const versionOf = ({ id, version }: Entry) => version ?? id;

export class ProjectDatabase {
  readonly #key: string;
  #connection: Connection;
  #reconnecting: Promise<void> | undefined;
  #isClosed = false;

  private constructor(key: string, connection: Connection) {
    this.#key = key;
    this.#connection = connection;
  }

  static async open(key: string): Promise<ProjectDatabase> {
    return new ProjectDatabase(key, await connect(key));
  }

  /** The newest first. */
  async list(): Promise<Entry[]> {
    const entries = await this.#use((connection) => connection.getAll("entries"));
    return entries.sort((a, b) => b.time - a.time);
  }

  read(id: string): Promise<StoredProject | undefined> {
    return this.#use(async (connection) => {
      const transaction = connection.transaction(STORES);
      const [entry, file, commands] = await Promise.all([
        transaction.objectStore("entries").get(id),
        transaction.objectStore("files").get(id),
        transaction.objectStore("commands").getAll(commandsOf(id)),
        transaction.done,
      ]);
      return entry && file && { entry, file, commands };
    });
  }

  /**
   * Writes everything, or only the last command. It is handed to the browser before this returns, so closing the tab
   * straight after loses nothing. Each attempt calls `latest`, so that a late one cannot undo a newer write.
   */
  write(latest: () => StoredProject, isWhole: boolean): Promise<void> {
    return this.#use(async (connection, isRetry) => {
      const isComplete = await put(connection, latest(), isWhole || isRetry);
      // An earlier write failed, or another tab deleted the entry.
      if (!isComplete) await put(connection, latest(), true);
    });
  }

  remove(id: string): Promise<void> {
    return this.#use(async (connection) => {
      const transaction = connection.transaction(STORES, "readwrite");
      await Promise.all([
        ...STORES.map((store) => transaction.objectStore(store).delete(store === "commands" ? commandsOf(id) : id)),
        transaction.done,
      ]);
    });
  }

  close(): void {
    this.#isClosed = true;
    this.#connection.close();
  }

  /** Safari closes a background tab's connection, with no event to say so. So what fails is tried on a new one. */
  async #use<Result>(work: (connection: Connection, isRetry: boolean) => Promise<Result>): Promise<Result> {
    const connection = this.#connection;
    try {
      return await work(connection, false);
    } catch (error) {
      if ((error as Error).name === "QuotaExceededError") throw error;
    }
    if (connection === this.#connection) this.#reconnecting ??= this.#reconnect();
    await this.#reconnecting;
    try {
      return await work(this.#connection, true);
    } finally {
      if (this.#isClosed) this.#connection.close();
    }
  }

  async #reconnect(): Promise<void> {
    this.#connection.close();
    try {
      this.#connection = await connect(this.#key);
    } finally {
      this.#reconnecting = undefined;
    }
  }
}

async function connect(key: string): Promise<Connection> {
  const connection = await openDB<Schema>(`terrasketch ${key}`, 1, {
    upgrade(created) {
      for (const store of STORES) created.createObjectStore(store);
    },
    // Another page waits to delete or upgrade the database.
    blocking: () => connection.close(),
  });
  return connection;
}

/** Gives whether the database now holds the whole project. */
async function put(
  connection: Connection,
  { entry, file, commands }: StoredProject,
  isWhole: boolean,
): Promise<boolean> {
  const transaction = connection.transaction(STORES, "readwrite");
  const files = transaction.objectStore("files");
  const journal = transaction.objectStore("commands");
  // The caller goes on adding commands while this waits.
  const expected = commands.length;
  const first = isWhole ? 0 : expected - 1;
  const writes = [
    transaction.done,
    ...(isWhole ? [files.put(file, entry.id), journal.delete(commandsOf(entry.id))] : []),
    ...commands.slice(first).map((command, index) => journal.put(command, [entry.id, first + index])),
    transaction.objectStore("entries").put(entry, entry.id),
  ];
  const counts = Promise.all([files.count(entry.id), journal.count(commandsOf(entry.id))]);
  transaction.commit();
  const [[fileCount, commandCount]] = await Promise.all([counts, ...writes]);
  return fileCount === 1 && commandCount === expected;
}

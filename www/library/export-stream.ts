// Gives an export's files one at a time, from workers of its own that each hold a copy of the project.

import { encode } from "../core/encode.js";
import type { Export, ProjectExportOptions } from "../core/export.js";
import type { Packed, Task, TaskResults } from "../core/generated/terrasketch.js";
import type { TaskOptions } from "../core/types.js";
import { TaskWorker } from "../worker/client.js";

/** The key of the call by which the command learns an export's names before it writes any. */
export const beginStream = Symbol("beginStream");

/** The share of the progress that goes to the overview, in parts. */
const BEGINNING = 1;
/** In a page that can share memory, a map of this size gets every thread. */
const LARGE = 4097;

export type ExportedFile = Export["files"][number];

export interface StreamOptions extends ProjectExportOptions, TaskOptions {
  /** `[2, 8]` gives the second of eight shares of the tiles. Only the first has the files that belong to no tile. */
  shard?: readonly [number, number];
  /** Whether a file is there already. A tile is not built if all of its files are. */
  skip?(name: string): boolean;
  /** How many tiles are built at once, each in up to 1 GiB for heights, or 2 GiB with maps. By default 1. */
  workers?: number;
}

function checkShard(shard: readonly number[]): void {
  const [index = 0, count = 0] = shard;
  if (shard.length === 2 && shard.every(Number.isInteger) && index >= 1 && index <= count) return;
  throw new Error(`shard must be a number from 1 and how many there are, but is ${encode(shard)}`);
}

/** A worker that keeps the project as it was at the start. */
class Builder {
  readonly #worker = new TaskWorker({ isKept: false });
  readonly #project: Packed;

  constructor(project: Packed) {
    this.#project = project;
  }

  run<Given extends Task>(task: Given, options: TaskOptions): Promise<TaskResults[keyof Given & keyof TaskResults]> {
    const prepare = (isFirst: boolean) =>
      ({ kind: "project", update: isFirst ? structuredClone(this.#project) : undefined, task: encode(task) }) as const;
    return this.#worker.run(prepare, { ...options, size: LARGE });
  }

  stop(): void {
    this.#worker.stop();
  }
}

export class ExportStream {
  /** Its settings, steps and notes, and the files that are ready. */
  readonly exported: Export;
  /** What the project is to keep of it. */
  readonly record: string;
  /** The same for every export that gives the same files. */
  readonly identity: string;
  /** Those of every shard. */
  readonly names: string[];
  /** The tiles that have been built so far. */
  tilesDone = 0;
  readonly #parts: string[][];
  readonly #builders: Builder[];
  readonly #task: { format: string; options: ProjectExportOptions };
  readonly #options: StreamOptions;

  static async begin(project: Packed, format: string, given: StreamOptions = {}): Promise<ExportStream> {
    const { signal, onProgress, shard = [1, 1], skip, workers = 1, ...options } = given;
    checkShard(shard);
    if (!Number.isInteger(workers) || workers < 1)
      throw new Error(`workers must be a whole number from 1, but is ${workers}`);
    const first = new Builder(project);
    const task = { format, options };
    const begun = await first.run({ stream: task }, { signal }).catch((error) => {
      first.stop();
      throw error;
    });
    const builders = [first, ...Array.from({ length: workers - 1 }, () => new Builder(project))];
    return new ExportStream(begun, builders, task, { ...given, shard });
  }

  private constructor(
    { exported, record, identity, parts }: TaskResults["stream"],
    builders: Builder[],
    task: { format: string; options: ProjectExportOptions },
    options: StreamOptions,
  ) {
    this.exported = exported;
    this.record = record;
    this.identity = identity;
    this.names = [...new Set([...parts.flat(), ...exported.files.map(({ name }) => name)])];
    this.#parts = parts;
    this.#builders = builders;
    this.#task = task;
    this.#options = options;
  }

  get tileCount(): number {
    return this.#parts.length;
  }

  /** Tiles come as they are finished. */
  async *files(skip = this.#options.skip ?? (() => false)): AsyncGenerator<ExportedFile, void> {
    const { signal, shard: [index, count] = [1, 1] } = this.#options;
    const ready = new Map(this.exported.files.map((file) => [file.name, file]));
    const tiled = new Set(this.#parts.flat());
    const isWanted = (part: number) => part % count === index - 1 && !this.#parts[part]?.every((name) => skip(name));
    const parts = [...this.#parts.keys()].filter(isWanted);
    const batches = parts.map((part) => this.#parts[part]?.flatMap((name) => ready.get(name) ?? []) ?? []);
    const isHeld = batches.every((files) => files.length > 0);
    const shared = index === 1 ? this.exported.files.filter(({ name }) => !tiled.has(name)) : [];
    try {
      for (const source of [isHeld ? batches : this.#build(parts), [shared]]) {
        for await (const files of source) {
          for (const file of files.filter(({ name }) => !skip(name))) {
            signal?.throwIfAborted();
            yield file;
          }
        }
      }
      this.#options.onProgress?.(1);
    } finally {
      this.stop();
    }
  }

  stop(): void {
    for (const builder of this.#builders) builder.stop();
  }

  /** A builder starts its next part only when its last has been taken, so that files never pile up. */
  async *#build(parts: number[]): AsyncGenerator<ExportedFile[]> {
    const { signal, onProgress } = this.#options;
    const waiting = parts.values();
    const running = new Map<Builder, Promise<[Builder, ExportedFile[]]>>();
    const shares = new Map<number, number>();
    let done = BEGINNING;
    const start = (builder: Builder) => {
      const { value: part } = waiting.next();
      if (part === undefined) return builder.stop();
      const report = (share: number) => {
        done += share - (shares.get(part) ?? 0);
        shares.set(part, share);
        onProgress?.(Math.min(done / (BEGINNING + parts.length), 1));
      };
      const files = builder.run({ part: { ...this.#task, part } }, { signal, onProgress: report });
      const finished = files.then((files): [Builder, ExportedFile[]] => [builder, files]);
      // Its failure is met in the race, unless the loop has been left by then.
      finished.catch(() => {});
      running.set(builder, finished);
    };
    this.#builders.forEach(start);
    while (running.size > 0) {
      const [builder, files] = await Promise.race(running.values());
      running.delete(builder);
      start(builder);
      this.tilesDone++;
      yield files;
    }
  }
}

// Endless land, a chunk at a time.

import { encode } from "../core/encode.js";
import { engine } from "../core/engine.js";
import type { ChunkOptions, LandscapeName, WorldSettings } from "../core/generated/declared.js";
import type { PackedChunk, WorldHandle, WorldLook, WorldMaterial } from "../core/generated/terrasketch.js";
import { Handle } from "../core/handle.js";
import { Terrain } from "../core/terrain.js";
import type { TaskOptions } from "../core/types.js";
import { WorldWorkers } from "../worker/world-workers.js";

export type { WorldMaterial };

export interface WorldOptions extends WorldSettings {
  /** One landscape, or several that share the world in provinces. */
  landscape: LandscapeName | readonly LandscapeName[];
}

/** A square of a world. Its `waterLevel` channel holds the sea, the lakes and the rivers. */
export class Chunk extends Terrain {
  /** RGBA for each sample, unlit and without water. Only a chunk that was asked for with `materials` has them. */
  readonly colors: Uint8Array<ArrayBuffer> | undefined;
  /** RGBA pictures, each with the weights of four of the world's `materials`. Each sample's sum to 255. */
  readonly splats: Uint8Array<ArrayBuffer>[] | undefined;
  /** @internal Its normals, as `Overview.texels` has them. */
  readonly relief: Uint8Array<ArrayBuffer> | undefined;

  /** @internal */
  constructor({ terrain, colors, splats, relief }: PackedChunk) {
    super(engine().TerrainHandle.unpack(terrain));
    const bytes = 4 * this.width * this.height;
    this.colors = colors;
    this.relief = relief;
    this.splats =
      splats &&
      Array.from({ length: splats.length / bytes }, (_, index) => splats.subarray(index * bytes, (index + 1) * bytes));
  }
}

/** Eroded land with no edge. The same options give the same chunks, in any order and in any process. */
export class World {
  /** The metres between samples at level 0. */
  readonly cellSize: number;
  /** In the order of a chunk's `splats`. */
  readonly materials: readonly WorldMaterial[];
  readonly #handle: Handle<WorldHandle>;
  readonly #workers: WorldWorkers;

  constructor(options: WorldOptions) {
    const json = encode(options);
    const handle = new (engine().WorldHandle)(json);
    this.#handle = new Handle(handle, "World");
    this.#workers = new WorldWorkers(json);
    this.cellSize = handle.cell_size();
    this.materials = handle.materials();
  }

  /** @internal */
  get look(): WorldLook {
    return this.#handle.inner.look();
  }

  /** Its north-west sample lies `column` times its extent east of the origin, and `row` times south. */
  chunk(options: ChunkOptions): Chunk {
    const task = this.#handle.inner.start(encode(options));
    try {
      return new Chunk(task.advance(Number.POSITIVE_INFINITY));
    } finally {
      task.free();
    }
  }

  /** As `chunk`, in a worker. Chunks are started in the order that they are asked for. */
  async chunkAsync(options: ChunkOptions, task?: TaskOptions): Promise<Chunk> {
    const json = encode(options);
    this.#handle.inner.check(json);
    return new Chunk(await this.#workers.run(json, task));
  }

  /** Frees what it has kept, stops its workers, and rejects the chunks that they owe. Finished chunks stay usable. */
  dispose(): void {
    this.#workers.stop(new Error("this World has been disposed"));
    this.#handle.dispose();
  }
}

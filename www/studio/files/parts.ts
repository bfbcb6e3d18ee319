// Gathers an export's files into zips of a bounded size, for a browser that cannot write into a folder.

import type { ExportedFile } from "../../library/index.js";
import { callAlone } from "../../worker/client.js";
import { countOf } from "./bulk.js";
import type { Destination } from "./streaming.js";

/** A part is held about three times over while it is zipped. */
export const PART_BYTES = 200e6;
/** Without its extension for large archives, a zip holds 65,535 files. */
const PART_FILES = 20_000;

export class ZippedParts implements Destination {
  readonly #deliver: (bytes: ExportedFile["bytes"], number: number) => void;
  readonly #signal: AbortSignal;
  #files: ExportedFile[] = [];
  #bytes = 0;
  /** The parts that have been delivered. */
  #count = 0;

  /** Parts are numbered from 1. */
  constructor(deliver: (bytes: ExportedFile["bytes"], number: number) => void, signal: AbortSignal) {
    this.#deliver = deliver;
    this.#signal = signal;
  }

  /** It takes the file's bytes over. One that is larger than a part has a part to itself. */
  async write(file: ExportedFile): Promise<void> {
    if (this.#bytes + file.bytes.length > PART_BYTES || this.#files.length === PART_FILES) await this.#flush();
    this.#files.push(file);
    this.#bytes += file.bytes.length;
  }

  async finish(): Promise<string> {
    await this.#flush();
    return countOf(this.#count, "part") + (this.#count > 1 ? ". Unzip them all into one folder" : "");
  }

  get remains(): string {
    if (this.#count === 0) return "No part was finished";
    return `Only ${countOf(this.#count, "part")} of it can be found among your downloads`;
  }

  /** Delivers the files that wait. */
  async #flush(): Promise<void> {
    const files = this.#files.splice(0);
    this.#bytes = 0;
    if (files.length === 0) return;
    const contents = files.map(({ bytes }) => bytes);
    const names = files.map(({ name }) => name);
    this.#deliver(await callAlone("zip_files", [contents, names], { signal: this.#signal }), ++this.#count);
  }
}

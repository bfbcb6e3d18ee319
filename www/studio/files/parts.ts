// Gathers an export's files into zips of a bounded size, for a browser that cannot write into a folder.

import { callAlone } from "../../worker/client.js";
import type { ExportedFile } from "../common/browser.js";

/** A part is held about three times over while it is zipped. */
export const PART_BYTES = 200e6;
/** Without its extension for large archives, a zip holds 65,535 files. */
export const PART_FILES = 20_000;

export class Parts {
  /** The parts that have been delivered. */
  count = 0;
  readonly #deliver: (bytes: ExportedFile["bytes"], number: number) => void;
  readonly #signal: AbortSignal;
  #files: ExportedFile[] = [];
  #bytes = 0;

  /** Parts are numbered from 1. */
  constructor(deliver: (bytes: ExportedFile["bytes"], number: number) => void, signal: AbortSignal) {
    this.#deliver = deliver;
    this.#signal = signal;
  }

  /** It takes the file's bytes over. One that is larger than a part has a part to itself. */
  async write(file: ExportedFile): Promise<void> {
    if (this.#bytes + file.bytes.length > PART_BYTES || this.#files.length === PART_FILES) await this.flush();
    this.#files.push(file);
    this.#bytes += file.bytes.length;
  }

  /** Delivers the files that wait. */
  async flush(): Promise<void> {
    const files = this.#files.splice(0);
    this.#bytes = 0;
    if (files.length === 0) return;
    const contents = files.map(({ bytes }) => bytes);
    const names = files.map(({ name }) => name);
    this.#deliver(await callAlone("zip_files", [contents, names], { signal: this.#signal }), ++this.count);
  }

  /** What is left after a stop. */
  get remains(): string {
    if (this.count === 0) return "No part was finished";
    return this.count === 1 ? "The first part was downloaded" : `The first ${this.count} parts were downloaded`;
  }
}

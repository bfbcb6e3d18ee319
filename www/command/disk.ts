// The folder that the command writes to, a file at a time.

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { lstat, mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Disk, File } from "../library/ledger.js";
import { failure } from "./wording.js";

/** In place of a checksum. */
const NEVER_OURS = "a link, a folder or an input";

/** The same for every path and link to one file. */
export async function identityOf(path: string): Promise<string | undefined> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  return found && `${found.dev} ${found.ino}`;
}

export class OutputFolder implements Disk {
  readonly #folder: string;
  readonly #inputs: string[];

  constructor({ folder, inputs }: { folder: string; inputs: string[] }) {
    this.#folder = folder;
    this.#inputs = inputs;
  }

  textOf(name: string): Promise<string | undefined> {
    return readFile(join(this.#folder, name), "utf8").catch(() => undefined);
  }

  async checksumOf(name: string): Promise<string | undefined> {
    const path = join(this.#folder, name);
    const found = await lstat(path).catch(() => undefined);
    if (!found) return undefined;
    if (!found.isFile() || (await this.#inputAt(path))) return NEVER_OURS;
    const hash = createHash("sha256");
    await pipeline(createReadStream(path), hash).catch(failure("read", path));
    return hash.digest("hex");
  }

  /** Whether anything has that name. Throws if it is an input or a folder, which nothing may replace. */
  async isTaken(name: string): Promise<boolean> {
    const path = join(this.#folder, name);
    if (!(await lstat(path).catch(() => false))) return false;
    const input = await this.#inputAt(path);
    if (input) throw new Error(`cannot write ${path}: it is the input ${input}, so choose another folder`);
    if ((await stat(path).catch(() => undefined))?.isDirectory())
      throw new Error(`cannot write ${path}: it is a folder`);
    return true;
  }

  async write({ name, bytes }: File): Promise<void> {
    const path = join(this.#folder, name);
    const partial = join(dirname(path), `.${basename(path)}.partial`);
    await this.isTaken(name);
    await mkdir(dirname(path), { recursive: true }).catch(failure("write to", dirname(path)));
    try {
      await writeFile(partial, bytes, { flush: true }).catch(failure("write", path));
      await rename(partial, path).catch(failure("replace", path));
    } catch (error) {
      await rm(partial, { force: true });
      throw error;
    }
  }

  remove(name: string): Promise<void> {
    const path = join(this.#folder, name);
    return rm(path, { force: true }).catch(failure("remove", path));
  }

  async #inputAt(path: string): Promise<string | undefined> {
    const identity = await identityOf(path);
    const identities = await Promise.all(this.#inputs.map(identityOf));
    return identity && this.#inputs[identities.indexOf(identity)];
  }
}

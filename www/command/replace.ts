// Changes several files of a folder together: all of them, or after any failure none.

import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { File } from "../library/ledger.js";
import { failure } from "./wording.js";

/** Writes the files beside their places. Once all are whole, they go in and those named in `outgoing` go. */
export async function replaceFiles(
  folder: string,
  files: File[],
  outgoing: string[],
  signal?: AbortSignal,
): Promise<void> {
  await mkdir(folder, { recursive: true }).catch(failure("write to", folder));
  const scratch = await mkdtemp(join(folder, ".terrasketch-")).catch(failure("write to", folder));
  const moved: { from: string; to: string }[] = [];
  const move = async (from: string, to: string, name: string) => {
    await rename(from, to).catch(failure("replace", join(folder, name)));
    moved.push({ from, to });
  };
  try {
    for (const { name, bytes } of files) {
      const written = writeFile(join(scratch, `new ${name}`), bytes, { flush: true, signal });
      await written.catch(failure("write", join(folder, name)));
    }
    for (const name of outgoing) await move(join(folder, name), join(scratch, `old ${name}`), name);
    for (const { name } of files) await move(join(scratch, `new ${name}`), join(folder, name), name);
  } catch (error) {
    // If this fails too, the scratch folder stays, as it holds the old files.
    for (const { from, to } of moved.reverse()) await rename(to, from).catch(failure(`move ${to} back to`, from));
    await rm(scratch, { recursive: true });
    throw error;
  }
  await rm(scratch, { recursive: true });
}

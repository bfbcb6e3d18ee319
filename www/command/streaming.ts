// Writes an export a file at a time, so that it can be continued, and shared out among several commands.

import { appendFile, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ExportStream } from "../library/export-stream.js";
import {
  checksum,
  type Disk,
  type File,
  LEDGER_NAME,
  type Ledger,
  ledgerFile,
  parseLedger,
  readLedger,
} from "../library/ledger.js";
import { OutputFolder } from "./disk.js";
import { checkLosses, contentsOf, type Destination } from "./output.js";
import { failure } from "./wording.js";

/** Each line vouches for one file. Shards add to it side by side, and the last to finish turns it into the ledger. */
const JOURNAL_NAME = ".terrasketch-unfinished.jsonl";

/** The entries that this very export has written, whether or not their files are still there. */
async function entriesOf(disk: Disk, identity: string): Promise<Ledger> {
  // A line that a kill or a full disk has cut short vouches for nothing.
  const journal = (await disk.textOf(JOURNAL_NAME))?.split("\n").filter(Boolean) ?? [];
  const entries = new Map([...(await readLedger(disk)), ...journal.flatMap((line) => [...parseLedger(line)])]);
  return new Map([...entries].filter(([, entry]) => entry.identity === identity));
}

/** As `writeExport`, and also gives the files that an earlier run had finished. `extras` go with the first shard. */
export async function writeStream(
  destination: Destination,
  stream: ExportStream,
  extras: File[],
): Promise<Record<"files" | "kept" | "removed" | "left", string[]>> {
  const { folder, target } = destination;
  const { identity } = stream;
  const disk = new OutputFolder(destination);
  const pathOf = (name: string) => join(folder, name);
  const names = [...stream.names, ...extras.map(({ name }) => name)];
  const finished = new Set<string>();
  const present = await contentsOf(destination, names);
  // Read after the folder was, so that a file which another shard has just written is known.
  const entries = await entriesOf(disk, identity);
  for (const name of present.replaced) {
    const entry = entries.get(name);
    if (entry && entry.sha256 === (await disk.checksumOf(name))) finished.add(name);
  }
  const unfinished = present.replaced.filter((name) => !finished.has(name));
  checkLosses(destination, [...unfinished, ...present.stale]);
  for (const name of present.stale) await disk.remove(name);

  const written: string[] = [];
  const write = async ({ name, bytes }: File) => {
    const line = `\n${JSON.stringify({ [name]: { target, sha256: await checksum(bytes), identity } })}\n`;
    await mkdir(folder, { recursive: true }).catch(failure("write to", folder));
    await appendFile(pathOf(JOURNAL_NAME), line).catch(failure("write", pathOf(name)));
    await disk.write({ name, bytes });
    written.push(name);
  };
  for (const file of extras.filter(({ name }) => !finished.has(name))) await write(file);
  for await (const file of stream.files((name) => finished.has(name))) await write(file);

  const all = await entriesOf(disk, identity);
  if (stream.names.every((name) => all.has(name))) {
    // Not by way of a partial file, which two shards that end together would share.
    const { bytes } = ledgerFile(new Map([...present.ledger, ...all]));
    await writeFile(pathOf(LEDGER_NAME), bytes).catch(failure("write", pathOf(LEDGER_NAME)));
    await rm(pathOf(JOURNAL_NAME), { force: true });
  }
  return {
    files: written.map(pathOf),
    kept: [...finished].map(pathOf),
    removed: present.stale.map(pathOf),
    left: present.foreign.map(pathOf),
  };
}

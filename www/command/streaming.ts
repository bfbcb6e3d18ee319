// Writes an export a file at a time, so that it can be continued, and shared out among several commands.

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { appendFile, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { ExportStream } from "../library/export-stream.js";
import { checkLosses, contentsOf, type Destination } from "./output.js";
import type { File } from "./replace.js";
import { checksum, RECORD_NAME, readRecord, type TileRecord } from "./tiles.js";
import { failure } from "./wording.js";

/** Each line vouches for one file. Shards add to it side by side, and the last to finish turns it into the record. */
const JOURNAL_NAME = ".terrasketch-unfinished.jsonl";

/** The entries that this very export has written, whether or not their files are still there. */
async function entriesOf(folder: string, identity: string): Promise<TileRecord> {
  const journal = await readFile(join(folder, JOURNAL_NAME), "utf8").catch(() => "");
  // A line that a kill or a full disk has cut short does not end so.
  const lines = journal.split("\n").filter((line) => line.endsWith("}}"));
  const entries: TileRecord = Object.assign(await readRecord(folder), ...lines.map((line) => JSON.parse(line)));
  return Object.fromEntries(Object.entries(entries).filter(([, entry]) => entry?.identity === identity));
}

async function isWhole(path: string, sha256: string | undefined): Promise<boolean> {
  const hash = createHash("sha256");
  return pipeline(createReadStream(path), hash).then(
    () => hash.digest("hex") === sha256,
    () => false,
  );
}

/** Under its name there is then all of it, or what there was before. */
async function writeWhole(path: string, bytes: Uint8Array): Promise<void> {
  const partial = join(dirname(path), `.${basename(path)}.partial`);
  await mkdir(dirname(path), { recursive: true }).catch(failure("write to", dirname(path)));
  await writeFile(partial, bytes, { flush: true }).catch(async (error) => {
    await rm(partial, { force: true });
    failure("write", path)(error);
  });
  await rename(partial, path).catch(failure("replace", path));
}

/** As `writeExport`, and also gives the files that an earlier run had finished. `extras` go with the first shard. */
export async function writeStream(
  destination: Destination,
  stream: ExportStream,
  extras: File[],
): Promise<Record<"files" | "kept" | "removed" | "left", string[]>> {
  const { folder, target } = destination;
  const { identity } = stream;
  const pathOf = (name: string) => join(folder, name);
  const names = [...stream.names, ...extras.map(({ name }) => name)];
  const finished = new Set<string>();
  const present = await contentsOf(destination, names);
  // Read after the folder was, so that a file which another shard has just written is known.
  const entries = await entriesOf(folder, identity);
  for (const name of present.replaced) {
    if (entries[name] && (await isWhole(pathOf(name), entries[name].sha256))) finished.add(name);
  }
  const unfinished = present.replaced.filter((name) => !finished.has(name));
  checkLosses(destination, [...unfinished, ...present.stale]);
  for (const name of present.stale) await rm(pathOf(name), { force: true });

  const written: string[] = [];
  const write = async ({ name, bytes }: File) => {
    const line = `\n${JSON.stringify({ [name]: { target, sha256: checksum(bytes), identity } })}\n`;
    await mkdir(folder, { recursive: true }).catch(failure("write to", folder));
    await appendFile(pathOf(JOURNAL_NAME), line).catch(failure("write", pathOf(name)));
    await writeWhole(pathOf(name), bytes);
    written.push(name);
  };
  for (const file of extras.filter(({ name }) => !finished.has(name))) await write(file);
  for await (const file of stream.files((name) => finished.has(name))) await write(file);

  const all = await entriesOf(folder, identity);
  if (stream.names.every((name) => all[name])) {
    const record = Object.entries({ ...present.record, ...all }).sort(([one], [other]) => (one < other ? -1 : 1));
    await writeFile(pathOf(RECORD_NAME), JSON.stringify(Object.fromEntries(record), null, 2)).catch(
      failure("write", pathOf(RECORD_NAME)),
    );
    await rm(pathOf(JOURNAL_NAME), { force: true });
  }
  return {
    files: written.map(pathOf),
    kept: [...finished].map(pathOf),
    removed: present.stale.map(pathOf),
    left: present.foreign.map(pathOf),
  };
}

// Brings a folder's files up to those of an export: it writes what has changed, and removes what is ours and stale.

import {
  checksum,
  type Disk,
  type File,
  isTile,
  type Ledger,
  type LedgerEntry,
  ledgerFile,
  type Numbers,
  readLedger,
  sortLeftovers,
  vouches,
} from "./ledger.js";

/** The ledger is written once for each batch of files, and a batch is held in memory. */
const BATCH = { files: 256, bytes: 2 ** 25 };

/** An export's files. */
export interface Supply {
  /** Those that are made already. The last is written last, and only after all the others. */
  held: File[];
  stream?: { names: string[]; identity: string; files(skip: (name: string) => boolean): AsyncIterable<File> };
  numbers?: Numbers;
}

/** Whose export it is. */
export interface Claim {
  target: string;
  source: string;
  /** Whether the user has agreed to lose a file that is not this export's own. */
  mayReplace(name: string): boolean;
}

/** By name. The user has changed those that are `edited`, which the export has not, and those `left`, which are stale. */
export type Changes = Record<"written" | "kept" | "edited" | "removed" | "left", string[]>;

/** These files would be lost unasked. */
export class Clash extends Error {
  constructor(readonly names: string[]) {
    super(`${names[0]} is already there`);
  }
}

/** With a `Clash` among held files, nothing is changed. */
export async function updateFolder(disk: Disk, supply: Supply, claim: Claim): Promise<Changes> {
  return new Update(disk, await readLedger(disk), supply, claim).run();
}

/** Those of the last export that this claim wrote in the folder. */
export async function numbersIn(disk: Disk, { target, source }: Omit<Claim, "mayReplace">) {
  const entries = [...(await readLedger(disk)).values()];
  return entries.find((entry) => entry.source === source && entry.target === target && entry.numbers)?.numbers;
}

class Update {
  readonly #disk: Disk;
  readonly #ledger: Ledger;
  readonly #supply: Supply;
  readonly #claim: Claim;
  readonly #changes: Changes = { written: [], kept: [], edited: [], removed: [], left: [] };
  readonly #clashes: string[] = [];
  /** Those of the held files. */
  readonly #checksums = new Map<string, string>();
  #isLedgerChanged = false;

  constructor(disk: Disk, ledger: Ledger, supply: Supply, claim: Claim) {
    this.#disk = disk;
    this.#ledger = ledger;
    this.#supply = supply;
    this.#claim = claim;
  }

  async run(): Promise<Changes> {
    const { held, stream } = this.#supply;
    for (const { name, bytes } of held) this.#checksums.set(name, await checksum(bytes));
    const names = new Set([...(stream?.names ?? []), ...this.#checksums.keys()]);
    const outdated = this.#outdated(names);
    const { stale, foreign } = await sortLeftovers(this.#disk, this.#ledger, outdated);
    const finished = await this.#survey(names, stale);
    this.#clashes.push(...stale.filter((name) => !this.#isOwn(name) && !this.#claim.mayReplace(name)));
    this.#checkClashes();

    // First, since on most disks a file that has changed only its case is both stale and new.
    for (const name of stale) await this.#disk.remove(name);
    for (const name of outdated) this.#ledger.delete(name);
    this.#isLedgerChanged = outdated.length > 0;
    Object.assign(this.#changes, { removed: stale, left: foreign, kept: [...finished] });
    if (stream) await this.#writeStream(stream.files((name) => finished.has(name)));
    this.#checkClashes();
    await this.#write(held);
    this.#checkClashes();
    return this.#changes;
  }

  /** The ledger's other files of this target. A project's file that went with an export is not among them. */
  #outdated(names: Set<string>): string[] {
    const isOutdated = ([name, { target, source }]: [string, LedgerEntry]) =>
      !names.has(name) && target === this.#claim.target && (source !== undefined || isTile(name));
    return [...this.#ledger].filter(isOutdated).map(([name]) => name);
  }

  #isOwn(name: string): boolean {
    return this.#ledger.get(name)?.source === this.#claim.source;
  }

  /** Notes the clashes that can be told now. Gives the streamed files that this very export has written before. */
  async #survey(names: Set<string>, stale: string[]): Promise<Set<string>> {
    const leaving = new Set(stale.map((name) => name.toLowerCase()));
    const finished = new Set<string>();
    for (const name of names) {
      const found = await this.#disk.checksumOf(name);
      if (found === undefined || leaving.has(name.toLowerCase())) continue;
      const wanted = this.#checksums.get(name);
      const entry = this.#ledger.get(name);
      if (wanted === undefined && this.#isOwn(name)) {
        if (entry?.identity === this.#supply.stream?.identity && entry?.sha256 === found) finished.add(name);
      } else if (this.#verdict(name, found, wanted) === "clash") {
        this.#clashes.push(name);
      }
    }
    return finished;
  }

  #verdict(name: string, found: string | undefined, wanted: string | undefined): "write" | "kept" | "edited" | "clash" {
    if (found === wanted) return "kept";
    if (found === undefined || this.#claim.mayReplace(name)) return "write";
    const entry = this.#isOwn(name) ? this.#ledger.get(name) : undefined;
    if (vouches(entry, found)) return "write";
    // The user's edit stands for as long as the export has nothing new to put there.
    return entry && entry.sha256 === wanted ? "edited" : "clash";
  }

  #checkClashes(): void {
    if (this.#clashes.length > 0) throw new Clash(this.#clashes);
  }

  async #writeStream(files: AsyncIterable<File>): Promise<void> {
    const batch: File[] = [];
    let bytes = 0;
    for await (const file of files) {
      batch.push(file);
      bytes += file.bytes.length;
      if (batch.length < BATCH.files && bytes < BATCH.bytes) continue;
      await this.#write(batch.splice(0), this.#supply.stream?.identity);
      bytes = 0;
    }
    await this.#write(batch, this.#supply.stream?.identity);
  }

  /** The ledger goes first, so that however this ends, each file is known for ours. */
  async #write(files: File[], identity?: string): Promise<void> {
    const changed: File[] = [];
    for (const file of files) {
      const { name, bytes } = file;
      const found = await this.#disk.checksumOf(name);
      const sha256 = this.#checksums.get(name) ?? (await checksum(bytes));
      const verdict = this.#verdict(name, found, sha256);
      if (verdict === "clash") this.#clashes.push(name);
      else if (verdict === "write") changed.push(file);
      else this.#changes[verdict].push(name);
      if (verdict !== "clash") this.#enter(file, { sha256, identity }, verdict === "write" ? found : undefined);
    }
    if (this.#isLedgerChanged) await this.#disk.write(ledgerFile(this.#ledger));
    this.#isLedgerChanged = false;
    for (const file of changed) {
      await this.#disk.write(file);
      this.#changes.written.push(file.name);
    }
  }

  #enter(file: File, { sha256, identity }: Pick<LedgerEntry, "sha256" | "identity">, replaced?: string): void {
    const { target, source } = this.#claim;
    const old = this.#isOwn(file.name) ? this.#ledger.get(file.name) : undefined;
    // The user's own bytes must never be vouched for, though they are to be replaced this once.
    const isVouched = replaced !== undefined && vouches(old, replaced);
    const unchanged = old?.sha256 === sha256 ? old.former : undefined;
    const numbers = file === this.#supply.held.at(-1) ? this.#supply.numbers : undefined;
    const entry = { target, sha256, former: isVouched ? replaced : unchanged, identity, source, numbers };
    this.#isLedgerChanged ||= JSON.stringify(entry) !== JSON.stringify(old);
    this.#ledger.set(file.name, entry);
  }
}

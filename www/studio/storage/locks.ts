// Which entries this studio alone may write to. The browser takes a lock back when its tab is closed or reloaded.

type Release = () => void;

export class EntryLocks {
  readonly #key: string;
  readonly #held = new Map<string, Promise<Release | undefined>>();

  constructor(key: string) {
    this.#key = key;
  }

  /** Gives whether the entry is now this studio's, which it is not if another has it open. */
  async take(id: string): Promise<boolean> {
    const name = `terrasketch ${this.#key} lock ${id}`;
    // A page that is served over plain HTTP has no Web Locks.
    const taking = this.#held.get(id) ?? (navigator.locks ? takeLock(name) : takeFlag(name)).catch(() => undefined);
    this.#held.set(id, taking);
    if (await taking) return true;
    this.#held.delete(id);
    return false;
  }

  releaseAllBut(kept?: string): void {
    for (const [id, taking] of this.#held) {
      if (id === kept) continue;
      this.#held.delete(id);
      taking.then((release) => release?.());
    }
  }
}

function takeLock(name: string): Promise<Release | undefined> {
  return new Promise((resolve, reject) => {
    const hold = (lock: Lock | null) => (lock ? new Promise<void>((release) => resolve(release)) : resolve(undefined));
    navigator.locks.request(name, { ifAvailable: true }, hold).catch(reject);
  });
}

/** A flag outlives a crash, which costs one needless copy. */
async function takeFlag(name: string): Promise<Release | undefined> {
  if (localStorage.getItem(name)) return undefined;
  const held = new AbortController();
  const raise = () => localStorage.setItem(name, "held");
  const lower = () => localStorage.removeItem(name);
  raise();
  window.addEventListener("pageshow", raise, { signal: held.signal });
  window.addEventListener("pagehide", lower, { signal: held.signal });
  return () => {
    held.abort();
    lower();
  };
}

// The projects that the browser has kept, as the Open dialog lists them.

import type { Activity } from "../state/activity.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Opener } from "../state/opener.js";
import type { BrowserStorage } from "../storage/browser-storage.js";
import type { Entry } from "../storage/database.js";

interface Parts {
  activity: Activity;
  dialogs: Dialogs;
  opener: Opener;
  storage: BrowserStorage;
}

export class RecentProjects {
  entries: Entry[] = [];
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Reads the list, and opens the dialog. */
  show(): void {
    const { activity, dialogs, storage } = this.#parts;
    activity.perform(async () => {
      this.entries = await storage.recent();
      dialogs.open("open");
    });
  }

  open({ id, name }: Entry): void {
    const { activity, opener, storage } = this.#parts;
    activity.perform(async () => {
      const request = opener.begin();
      const restored = await storage.restore(id);
      if (!restored) throw new Error(`${name} has been deleted in another tab`);
      opener.open(restored, request);
    });
  }

  forget({ id }: Entry): void {
    const { activity, storage } = this.#parts;
    activity.perform(async () => {
      await storage.forget(id);
      this.show();
    });
  }
}

// Chooses the project that a studio starts with.

import { Project } from "../library/index.js";
import { takeLink } from "./files/project-files.js";
import type { Opening } from "./state/opener.js";
import type { BrowserStorage } from "./storage/browser-storage.js";

export interface First {
  opening: Opening;
  /** Why a link, an autosave or the host's preset was passed over. */
  refusal?: unknown;
}

const untouched = (project: Project): Opening => ({ project, origin: { isUntouched: true } });

/** The first that opens of a link's project, the autosave, the host's preset and the usual one. */
export async function firstProject(
  storage: BrowserStorage,
  hasLinks: boolean,
  fromPreset: () => Project,
): Promise<First> {
  const sources = [
    async () => {
      const project = hasLinks ? takeLink() : undefined;
      return project && { project };
    },
    () => storage.restore(),
    async () => untouched(fromPreset()),
  ];
  let refusal: unknown;
  for (const source of sources) {
    try {
      const opening = await source();
      if (opening) return { opening, refusal };
    } catch (error) {
      refusal ??= error;
    }
  }
  return { opening: untouched(Project.fromPreset("island")), refusal };
}

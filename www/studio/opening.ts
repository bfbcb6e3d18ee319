// Chooses the project that a studio starts with.

import { Project } from "../library/index.js";
import { takeLink } from "./projects.js";
import type { Opening } from "./session.js";
import type { Keeper } from "./storage/keeper.js";

export interface First {
  project: Project;
  opening: Opening;
  /** Why a link, an autosave or the host's preset was passed over. */
  refusal?: unknown;
}

/** The first that opens of a link's project, the autosave, the host's preset and the usual one. */
export async function firstProject(keeper: Keeper, hasLinks: boolean, fromPreset: () => Project): Promise<First> {
  const sources = [
    async () => {
      const project = hasLinks ? takeLink() : undefined;
      return project && ([project, {}] as const);
    },
    () => keeper.restore(),
    async () => [fromPreset(), { isUntouched: true }] as const,
  ];
  let refusal: unknown;
  for (const source of sources) {
    try {
      const found = await source();
      if (found) return { project: found[0], opening: found[1], refusal };
    } catch (error) {
      refusal ??= error;
    }
  }
  return { project: Project.fromPreset("island"), opening: { isUntouched: true }, refusal };
}

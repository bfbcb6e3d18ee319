// Opens and saves whole projects for the user.

import { LINK_PREFIX } from "../core/project.js";
import { Project } from "../library/index.js";
import { importFiles } from "./files/index.js";
import type { Session } from "./session.js";

const EXTENSION = ".terrasketch";
const MOST_BYTES = 2 ** 31 - 1;
const SIGNATURE_BYTES = 64;

/** A project, or else heightmaps. */
export function openFiles(session: Session, files: File[], how: "open" | "drop"): void {
  const [first] = files;
  if (!first) return;
  const request = session.beginOpening();
  session.edit(async () => {
    const start = new Uint8Array(await first.slice(0, SIGNATURE_BYTES).arrayBuffer());
    request.throwIfAborted();
    if (!Project.isFile(start, first.name)) return importFiles(session, files, how, request);
    if (first.size > MOST_BYTES) throw new Error(`cannot read ${first.name}: it is larger than 2 GiB`);
    const file = new Uint8Array(await first.arrayBuffer());
    await session.task("Opening", async ({ signal, onProgress }) => {
      const options = { name: first.name, signal: AbortSignal.any([signal, request]), onProgress };
      session.open(await Project.openAsync(file, options), { file }, request);
    });
  });
}

export function showRecent(session: Session): void {
  session.edit(async () => session.set({ recent: await session.keeper.recent(), dialog: "open" }));
}

export function saveProject(session: Session): void {
  const { project } = session;
  session.say(undefined);
  session.task("Saving", async (options) => {
    const { name, layers } = project;
    const bytes = await project.saveAsync(options);
    session.deliver(
      { files: [{ name: `${name.replace(/[\p{C}/\\:*?"<>|]/gu, "_") || "map"}${EXTENSION}`, bytes }] },
      "terrasketch",
    );
    if (project === session.project && layers === project.layers) session.isEdited = false;
  });
}

/** The project in the page's address, which is then taken out of it so that a reload keeps later edits. */
export function takeLink(): Project | undefined {
  const { href, hash, pathname, search } = location;
  if (!hash.startsWith(LINK_PREFIX)) return undefined;
  history.replaceState(history.state, "", pathname + search);
  return Project.fromLink(href);
}

// Opens and saves whole projects for the user.

import { LINK_PREFIX } from "../../core/project.js";
import { type Place, Project } from "../../library/index.js";
import type { Deliver } from "../common/browser.js";
import { fileStem } from "../common/names.js";
import type { Activity } from "../state/activity.js";
import type { Editor } from "../state/editor.js";
import type { Opener } from "../state/opener.js";
import type { Importer } from "./importing.js";
import { holdsLines, type LinesForm } from "./lines-form.js";

export const EXTENSION = ".terrasketch";
const MOST_BYTES = 2 ** 31 - 1;
const SIGNATURE_BYTES = 64;

interface Parts {
  activity: Activity;
  deliver: Deliver;
  editor: Editor;
  importer: Importer;
  linesForm: LinesForm;
  opener: Opener;
}

export class ProjectFiles {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A project, lines, or else heightmaps. `place` is where they were dropped, if that was on the land. */
  open(files: File[], how: "open" | "drop", place?: Place): void {
    const { activity, importer, linesForm, opener } = this.#parts;
    const [first] = files;
    if (!first) return;
    if (files.every(holdsLines)) return void linesForm.open(files);
    const request = opener.begin();
    activity.perform(async () => {
      const start = new Uint8Array(await first.slice(0, SIGNATURE_BYTES).arrayBuffer());
      request.throwIfAborted();
      if (!Project.isFile(start, first.name))
        return how === "open" ? importer.open(files, request) : importer.drop(files, place, request);
      const file = await projectBytes(first);
      await activity.task("Opening", async ({ signal, onProgress }) => {
        const options = { name: first.name, signal: AbortSignal.any([signal, request]), onProgress };
        opener.open({ project: await Project.openAsync(file, options), origin: { file } }, request);
      });
    });
  }

  save(): void {
    const { activity, deliver, editor } = this.#parts;
    const { project } = editor;
    activity.say(undefined);
    activity.task("Saving", async (options) => {
      const { name, layers } = project;
      const bytes = await project.saveAsync(options);
      deliver({ files: [{ name: fileStem(name, "map") + EXTENSION, bytes }] }, "terrasketch");
      if (project === editor.project && layers === project.layers) editor.isEdited = false;
    });
  }
}

export async function projectBytes(file: File): Promise<Uint8Array<ArrayBuffer>> {
  if (file.size > MOST_BYTES) throw new Error(`cannot read ${file.name}: it is larger than 2 GiB`);
  return new Uint8Array(await file.arrayBuffer());
}

/** The project in the page's address, which is then taken out of it so that a reload keeps later edits. */
export function takeLink(): Project | undefined {
  const { href, hash, pathname, search } = location;
  if (!hash.startsWith(LINK_PREFIX)) return undefined;
  history.replaceState(history.state, "", pathname + search);
  return Project.fromLink(href);
}

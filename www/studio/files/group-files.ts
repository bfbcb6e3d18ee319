// Saves a group of layers to a file, and adds a saved one to the open project.

import { type Layer, Project } from "../../library/index.js";
import { chooseFile, type Deliver } from "../common/browser.js";
import { fileStem } from "../common/names.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Editor } from "../state/editor.js";
import type { Selection } from "../state/selection.js";
import { EXTENSION, projectBytes } from "./project-files.js";

interface Parts {
  deliver: Deliver;
  dialogs: Dialogs;
  editor: Editor;
  selection: Selection;
}

export class GroupFiles {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  save({ id, name }: Layer): void {
    const { deliver, editor } = this.#parts;
    editor.edit((project) => {
      const file = { name: fileStem(name, "group") + EXTENSION, bytes: project.saveGroup(id) };
      deliver({ files: [file] }, "group");
    });
  }

  /** Asks for a file. `group` is the id of the one that it goes in, or 0. */
  choose(group: number): void {
    chooseFile((file) => this.#add(file, group));
  }

  /** Listens on the list of layers. Any other file goes on to the studio, which imports it. */
  readonly takeDrop = (event: DragEvent): void => {
    const [file] = event.dataTransfer?.files ?? [];
    if (!file || !Project.isFile(new Uint8Array(), file.name)) return;
    event.preventDefault();
    event.stopPropagation();
    this.#add(file, 0);
  };

  #add(file: File, group: number): void {
    const { dialogs, editor, selection } = this.#parts;
    const { closing } = editor;
    editor.edit(async (project) => {
      const bytes = await projectBytes(file);
      closing.throwIfAborted();
      project.together(() => {
        const id = project.importGroup(bytes, { name: file.name });
        if (group > 0) project.moveLayer(id, { group });
        selection.select(id);
      });
      dialogs.close();
    });
  }
}

// Every operation in the registry, and groups, to search and add as a layer.

import { html, nothing, type TemplateResult } from "lit";
import { type NewLayer, type OperationInfo, operations, type Position } from "../../library/index.js";
import { allLayers } from "../common/layer-tree.js";
import { freeName } from "../common/names.js";
import type { Use } from "../common/reading.js";
import type { Redraw } from "../common/widgets.js";
import { plainText } from "../common/wording.js";
import { flagField } from "../controls/fields.js";
import type { GroupFiles } from "../files/group-files.js";
import type { Importer } from "../files/importing.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Editor } from "../state/editor.js";
import type { Selection } from "../state/selection.js";

const CATEGORIES = {
  erode: "Erode",
  landform: "Landforms",
  generate: "Generate",
  filter: "Filter",
  shape: "Shape",
  group: "Group",
};

const NEEDS_FILES: Record<string, Use> = { imitate: "example", inlay: "layer" };

interface Entry {
  name?: string;
  title: string;
  category: string;
  help: string;
  add(): void;
}

interface Parts {
  dialogs: Dialogs;
  editor: Editor;
  groupFiles: GroupFiles;
  importer: Importer;
  redraw: Redraw;
  selection: Selection;
}

export class AddMenu {
  readonly #parts: Parts;
  #search = "";
  #isIntoGroup = true;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  render(): TemplateResult {
    const { found, best } = searchEntries(this.#entries(), this.#search);
    const { group } = this.#parts.selection;
    const aim = (isIntoGroup: boolean) => {
      this.#isIntoGroup = isIntoGroup;
      this.#parts.redraw();
    };
    const type = (event: Event) => {
      this.#search = (event.target as HTMLInputElement).value;
      this.#parts.redraw();
    };
    const addBest = (event: KeyboardEvent) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      if (best && !event.repeat) best.add();
    };
    const entry = ({ title, help, add }: Entry) =>
      html`<button type="button" @click=${add}>
        <b>${title}</b><small>${plainText(help)}</small>
      </button>`;
    const section = ([category, heading]: [string, string]) => {
      const members = found.filter((entry) => entry.category === category);
      return members.length > 0 ? html`<h3>${heading}</h3>${members.map(entry)}` : nothing;
    };
    const menu = best ? Object.entries(CATEGORIES).map(section) : html`<p class="hint">No operation matches.</p>`;
    return html`<input type="search" aria-label="Search operations" placeholder="Search" autofocus
        .value=${this.#search} @input=${type} @keydown=${addBest} />
      ${group ? flagField({ title: `Put it in the group “${group.name}”` }, this.#isIntoGroup, aim) : nothing}
      <div class="menu">${menu}</div>`;
  }

  /** The id of the group that the new layer goes in, or 0. */
  get #group(): number {
    return (this.#isIntoGroup && this.#parts.selection.group?.id) || 0;
  }

  #entries(): Entry[] {
    const { editor, groupFiles, importer } = this.#parts;
    const { project } = editor;
    const ofOperation = ({ name, title, category, help }: OperationInfo): Entry => {
      // A second generator adds to the land, which it would otherwise wipe out.
      const parameters = category === "generate" && project.layers.length > 0 ? { blend: "add" } : {};
      // Presets and the brushes call this layer Erosion, and River is a tool.
      const shown = name === "rivers" ? "Erosion" : title;
      const named = shown === title ? {} : { name: freeName(shown, allLayers(project)) };
      const add = () =>
        this.#add((position) => project.addLayer({ operation: name, parameters, ...named } as NewLayer, position));
      const use = NEEDS_FILES[name];
      const askForFiles = () => importer.choose({ use, group: this.#group });
      return { name, title: shown, category, help, add: use ? askForFiles : add };
    };
    return [
      ...operations.map(ofOperation),
      {
        title: "Empty group",
        category: "group",
        help: "Holds layers that share a strength and a mask.",
        add: () => this.#add((position) => project.addGroup({}, position)),
      },
      {
        title: "Saved group…",
        category: "group",
        help: "From a file, which can also be dropped on the list of layers. Dropped on the map, it opens by itself.",
        add: () => groupFiles.choose(this.#group),
      },
    ];
  }

  #add(add: (position: Position) => number): void {
    const { dialogs, editor, selection } = this.#parts;
    editor.edit(() => {
      selection.selectWhileDrawing(add(this.#group ? { group: this.#group } : {}));
      this.#search = "";
      this.#isIntoGroup = true;
      dialogs.close();
    });
  }
}

function searchEntries(entries: Entry[], search: string): { found: Entry[]; best: Entry | undefined } {
  const words = search.toLowerCase().split(/\s+/);
  const holdsAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const found = entries.filter(({ name = "", title, category, help }) =>
    holdsAll(`${name} ${title} ${category} ${help}`),
  );
  const best =
    found.find(({ title }) => title.toLowerCase() === words.join(" ")) ??
    found.find(({ title }) => holdsAll(title)) ??
    found[0];
  return { found, best };
}

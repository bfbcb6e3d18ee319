// Every operation in the registry, to search and add as a layer.

import { html, nothing, type TemplateResult } from "lit";
import { type NewLayer, type OperationInfo, operations } from "../../library/index.js";
import type { Redraw } from "../common/widgets.js";
import { plainText } from "../common/wording.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Editor } from "../state/editor.js";
import type { Selection } from "../state/selection.js";

const CATEGORIES = { erode: "Erode", generate: "Generate", filter: "Filter", shape: "Shape" };

interface Parts {
  dialogs: Dialogs;
  editor: Editor;
  redraw: Redraw;
  selection: Selection;
}

export class AddMenu {
  readonly #parts: Parts;
  #search = "";

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  render(): TemplateResult {
    const { found, best } = searchOperations(this.#search);
    const type = (event: Event) => {
      this.#search = (event.target as HTMLInputElement).value;
      this.#parts.redraw();
    };
    const addBest = (event: KeyboardEvent) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      if (best && !event.repeat) this.#add(best);
    };
    const entry = (operation: OperationInfo) =>
      html`<button type="button" @click=${() => this.#add(operation)}>
        <b>${operation.title}</b><small>${plainText(operation.help)}</small>
      </button>`;
    const section = ([category, heading]: [string, string]) => {
      const members = found.filter((operation) => operation.category === category);
      return members.length > 0 ? html`<h3>${heading}</h3>${members.map(entry)}` : nothing;
    };
    const menu = best ? Object.entries(CATEGORIES).map(section) : html`<p class="hint">No operation matches.</p>`;
    return html`<input type="search" aria-label="Search operations" placeholder="Search" autofocus
        .value=${this.#search} @input=${type} @keydown=${addBest} />
      <div class="menu">${menu}</div>`;
  }

  #add({ name, category }: OperationInfo): void {
    const { dialogs, editor, selection } = this.#parts;
    editor.edit((project) => {
      // A second generator adds to the land, which it would otherwise wipe out.
      const parameters = category === "generate" && project.layers.length > 0 ? { blend: "add" } : {};
      selection.selectWhileDrawing(project.addLayer({ operation: name, parameters } as NewLayer));
      this.#search = "";
      dialogs.close();
    });
  }
}

function searchOperations(search: string): { found: OperationInfo[]; best: OperationInfo | undefined } {
  const words = search.toLowerCase().split(/\s+/);
  const holdsAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const found = operations.filter(({ name, title, category, help }) =>
    holdsAll(`${name} ${title} ${category} ${help}`),
  );
  const best =
    found.find(({ title }) => title.toLowerCase() === words.join(" ")) ??
    found.find(({ title }) => holdsAll(title)) ??
    found[0];
  return { found, best };
}

// Every operation in the registry, to search and add as a layer.

import { html, nothing, type TemplateResult } from "lit";
import { type NewLayer, type OperationInfo, operations } from "../../library/index.js";
import type { Session } from "../session.js";
import { plainText } from "../widgets.js";

const CATEGORIES = { erode: "Erode", generate: "Generate", filter: "Filter", shape: "Shape" };

export function addMenu(session: Session): TemplateResult {
  const words = session.search.toLowerCase().split(/\s+/);
  const holdsAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const found = operations.filter(({ name, title, category, help }) =>
    holdsAll(`${name} ${title} ${category} ${help}`),
  );
  const add = ({ name, category }: OperationInfo) =>
    session.edit((project) => {
      // A second generator adds to the land, which it would otherwise wipe out.
      const parameters = category === "generate" && project.layers.length > 0 ? { blend: "add" } : {};
      session.set({
        selectedLayer: project.addLayer({ operation: name, parameters } as NewLayer),
        dialog: undefined,
        showsHandles: true,
        search: "",
      });
    });
  const addBest = (event: KeyboardEvent) => {
    const best =
      found.find(({ title }) => title.toLowerCase() === words.join(" ")) ??
      found.find(({ title }) => holdsAll(title)) ??
      found[0];
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (best && !event.repeat) add(best);
  };
  const section = ([category, heading]: [string, string]) => {
    const members = found.filter((operation) => operation.category === category);
    const entry = (operation: OperationInfo) =>
      html`<button type="button" @click=${() => add(operation)}>
        <b>${operation.title}</b><small>${plainText(operation.help)}</small>
      </button>`;
    return members.length > 0 ? html`<h3>${heading}</h3>${members.map(entry)}` : nothing;
  };
  const search = (event: Event) => session.set({ search: (event.target as HTMLInputElement).value });
  return html`<input type="search" aria-label="Search operations" placeholder="Search" autofocus .value=${session.search} @input=${search} @keydown=${addBest} />
    <div class="menu">${found.length > 0 ? Object.entries(CATEGORIES).map(section) : html`<p class="hint">No operation matches.</p>`}</div>`;
}

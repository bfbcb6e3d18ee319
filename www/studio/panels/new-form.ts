// Starts a map from a preset or a generator.

import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { Dices } from "lucide";
import { type NewLayer, operations, Project, presets, randomSeed } from "../../library/index.js";
import { row, select } from "../controls/fields.js";
import type { Session } from "../session.js";
import { paintThumbnail } from "../thumbnails.js";
import { button } from "../widgets.js";
import { SIZES } from "./map-controls.js";

const openSea = (size: number) => new Project({ name: "Islands", size, extent: 6000, seaLevel: 30 });

export function newForm(session: Session): TemplateResult {
  const { newMap } = session;
  const { generator, size, extent, seed } = newMap;
  const choose = (changes: Partial<typeof newMap>) => session.set({ newMap: { ...newMap, ...changes } });
  const field = (title: string, name: "seed" | "extent") =>
    html`<input type="number" aria-label=${title} .value=${String(newMap[name])}
      @change=${(event: Event) => choose({ [name]: (event.target as HTMLInputElement).valueAsNumber })} />`;
  const generate = () =>
    session.edit(() => {
      const project = new Project({ size, extent, name: chosen?.title });
      project.addLayer({ operation: generator, parameters: { seed } } as NewLayer);
      project.clearHistory();
      session.open(project);
    });
  const starts = presets.map(({ name, title, help }) => ({
    title,
    help,
    make: (size: number) => Project.fromPreset(name, { seed, size }),
  }));
  starts.push({ title: "Open sea", help: "Shallow water, to sketch islands in.", make: openSea });
  const card = ({ title, help, make }: (typeof starts)[number]) =>
    html`<button type="button" aria-label=${title} title=${help}
      @click=${() => session.edit(() => session.open(make(size)))}>
      ${keyed(seed, html`<canvas ${ref((canvas) => canvas && paintThumbnail(session, canvas as HTMLCanvasElement, make))}></canvas>`)}${title}
    </button>`;
  const generators = operations.filter(({ category }) => category === "generate");
  const chosen = generators.find(({ name }) => name === generator);
  return html`<div class="columns">
      ${row(
        { title: "Size" },
        select(
          "Size",
          SIZES,
          size,
          (size) => choose({ size }),
          (samples) => `${samples} × ${samples}`,
        ),
      )}
      <div class="row">
        <span>Seed</span>
        <span class="pair">${field("Seed", "seed")}${button("Random seed", () => choose({ seed: randomSeed() }), { icon: Dices, isCompact: true })}</span>
      </div>
    </div>
    <h3>From a preset</h3>
    <div class="gallery">${starts.map(card)}</div>
    <h3>From a generator</h3>
    <div class="columns">
      ${row(
        { title: "Generator" },
        select(
          "Generator",
          generators,
          chosen,
          ({ name }) => choose({ generator: name }),
          ({ title }) => title,
        ),
      )}
      ${row({ title: "Extent" }, html`<span class="field">${field("Extent", "extent")}m</span>`)}
    </div>
    <div class="actions"><p class="hint">${chosen?.help}</p>${button("Create", generate, { isPrimary: true })}</div>`;
}

// Starts a map from a preset or a generator.

import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { Dices } from "lucide";
import { type NewLayer, operations, type ParameterInfo, Project, presets, randomSeed } from "../../library/index.js";
import { numberField, row, select } from "../controls/fields.js";
import { numberBox } from "../controls/typing.js";
import type { Session } from "../session.js";
import { paintThumbnail } from "../thumbnails.js";
import { button, plainText } from "../widgets.js";
import { EXTENT, SIZES } from "./map-controls.js";

const FIRST_SEED = 1;
const SEED = operations.flatMap(({ parameters }) => parameters).find(({ name }) => name === "seed") as ParameterInfo;

const openSea = (size: number) => new Project({ name: "Islands", size, extent: 6000, seaLevel: 30 });

export function newForm(session: Session): TemplateResult {
  const { newMap } = session;
  const { generator, size, extent, seed } = newMap;
  const choose = (changes: Partial<typeof newMap>) =>
    session.edit(() => session.set({ newMap: { ...session.newMap, ...changes } }));
  /** What `finish` does to the project is part of its start, and cannot be undone. */
  const start = (make: () => Project, finish: (project: Project) => unknown) =>
    session.edit(() => {
      const project = make();
      try {
        finish(project);
      } catch (error) {
        project.dispose();
        throw error;
      }
      project.clearHistory();
      session.open(project);
    });
  const generate = () =>
    start(
      () => new Project({ size, extent, name: chosen?.title }),
      (project) => project.addLayer({ operation: generator, parameters: { seed } } as NewLayer),
    );
  const scale = (project: Project) => project.update({ extent });
  const starts = presets.map(({ name, title, help }) => ({
    title,
    help,
    make: (size: number) => Project.fromPreset(name, { seed, size }),
  }));
  starts.push({ title: "Open sea", help: "Shallow water, to sketch islands in.", make: openSea });
  const card = ({ title, help, make }: (typeof starts)[number]) =>
    html`<button type="button" aria-label=${title} title=${help}
      @click=${() => start(() => make(size), scale)}>
      ${keyed(seed, html`<canvas ${ref((canvas) => canvas && paintThumbnail(session, canvas as HTMLCanvasElement, make))}></canvas>`)}${title}
    </button>`;
  const generators = operations.filter(({ category }) => category === "generate");
  const chosen = generators.find(({ name }) => name === generator);
  return html`<div class="columns thirds">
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
        <span class="pair">${numberBox(SEED, String(seed), (typed) => choose({ seed: typed ?? FIRST_SEED }))}${button("Random seed", () => choose({ seed: randomSeed() }), { icon: Dices, isCompact: true })}</span>
      </div>
      ${numberField({ ...EXTENT, help: "The longer side. Left empty, each preset has its own." }, extent, (extent) => choose({ extent }))}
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
    </div>
    <div class="actions"><p class="hint">${plainText(chosen?.help ?? "")}</p>${button("Create", generate, { isPrimary: true })}</div>`;
}

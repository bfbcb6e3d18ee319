// Starts a map from a preset, an example or a generator.

import { html, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { Dices } from "lucide";
import {
  type NewLayer,
  type OperationInfo,
  operations,
  type ParameterInfo,
  Project,
  presets,
  randomSeed,
} from "../../library/index.js";
import { button, iconButton } from "../common/widgets.js";
import { plainText } from "../common/wording.js";
import { numberField, row, select } from "../controls/fields.js";
import { paintThumbnail } from "../controls/thumbnails.js";
import { numberBox } from "../controls/typing.js";
import { type Example, examples, fetchExample } from "../examples/index.js";
import type { Activity } from "../state/activity.js";
import type { Opener } from "../state/opener.js";
import { EXTENT, LARGE_SIZES, largeSizeName, SIZES } from "./map-controls.js";

const FIRST_SEED = 1;
const PICTURE_SIZE = 193;
const SEED = operations.flatMap(({ parameters }) => parameters).find(({ name }) => name === "seed") as ParameterInfo;

/** Its usual extent, and its depth as a share of that. */
const OPEN_SEA = { extent: 6000, depth: 1 / 200 };

function openSea(size: number, extent = OPEN_SEA.extent): Project {
  const project = new Project({ name: "Islands", size, extent, seaLevel: OPEN_SEA.depth * extent });
  // As in a preset. Without it a region's rivers would be paint, which no road bridges and no export holds.
  project.addLayer({ operation: "streams" });
  return project;
}

interface NewMap {
  generator: string;
  size: number;
  seed: number;
  extent?: number;
}

interface Start {
  title: string;
  help: string;
  /** With no `extent`, at its own. */
  make(size: number, extent?: number): Project;
}

interface Parts {
  activity: Activity;
  opener: Opener;
}

export class NewForm {
  readonly #parts: Parts;
  #map: NewMap = { generator: "noise", size: 1025, seed: FIRST_SEED };

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** With none typed, a large map has a sample for each metre, and any other is as wide as its preset. */
  get #extent(): number | undefined {
    const { size, extent } = this.#map;
    return extent ?? (LARGE_SIZES.includes(size) ? size - 1 : undefined);
  }

  render(): TemplateResult {
    const { seed } = this.#map;
    const starts: Start[] = presets.map(({ name, title, help }) => ({
      title,
      help,
      make: (size, extent) => Project.fromPreset(name, { seed, size, extent }),
    }));
    starts.push({ title: "Open sea", help: "Shallow water, to sketch islands in.", make: openSea });
    return html`${this.#mapFields()}
      <h3>From a preset</h3>
      <div class="gallery">${starts.map((start) => this.#card(start))}</div>
      <h3>From an example</h3>
      <div class="gallery examples">${examples.map((example) => this.#exampleCard(example))}</div>
      <h3>From a generator</h3>
      ${this.#generatorFields()}`;
  }

  #mapFields(): TemplateResult {
    const { size, extent, seed } = this.#map;
    const sizes = select(
      "Size",
      SIZES,
      size,
      (size) => this.#choose({ size }),
      (samples) => largeSizeName(samples, extent ?? samples - 1) ?? `${samples} × ${samples}`,
    );
    const seedBox = numberBox(SEED, String(seed), (typed) => this.#choose({ seed: typed ?? FIRST_SEED }));
    const dice = iconButton("Random seed", Dices, () => this.#choose({ seed: randomSeed() }));
    const extentField = {
      ...EXTENT,
      ...(LARGE_SIZES.includes(size) && { placeholder: String(size - 1) }),
      help: "The longer side. Land keeps its real size, so a small map is a small piece of it. Left empty, each preset has its own, and a large map has a sample for each metre.",
    };
    return html`<div class="columns thirds">
      ${row({ title: "Size" }, sizes)}
      <div class="row"><span>Seed</span><span class="pair">${seedBox}${dice}</span></div>
      ${numberField(extentField, extent, (extent) => this.#choose({ extent }))}
    </div>`;
  }

  #card({ title, help, make }: Start): TemplateResult {
    const { size, seed } = this.#map;
    const extent = this.#extent;
    const paint = (canvas?: Element) =>
      canvas && paintThumbnail(this.#parts.activity, canvas as HTMLCanvasElement, () => make(PICTURE_SIZE, extent));
    const start = () => this.#start(() => make(size, extent));
    return html`<button type="button" aria-label=${title} title=${help} @click=${start}>
      ${keyed(`${seed} ${extent}`, html`<canvas ${ref(paint)}></canvas>`)}${title}
    </button>`;
  }

  #exampleCard(example: Example): TemplateResult {
    const { title, help, picture } = example;
    return html`<button type="button" @click=${() => this.#open(example)}>
      <img crossorigin src=${picture.href} alt="" />${title}<span class="hint">${help}</span>
    </button>`;
  }

  #generatorFields(): TemplateResult {
    const { generator, size, seed } = this.#map;
    const extent = this.#extent;
    const generators = operations.filter(({ category }) => category === "generate");
    const chosen = generators.find(({ name }) => name === generator);
    const choose = ({ name }: OperationInfo) => this.#choose({ generator: name });
    const choice = select("Generator", generators, chosen, choose, ({ title }) => title);
    const generate = () =>
      this.#start(
        () => new Project({ size, extent, name: chosen?.title }),
        (project) => project.addLayer({ operation: generator, parameters: { seed } } as NewLayer),
      );
    return html`<div class="columns">${row({ title: "Generator" }, choice)}</div>
      <div class="actions">
        <p class="hint">${plainText(chosen?.help ?? "")}</p>
        ${button("Create", generate, { isPrimary: true })}
      </div>`;
  }

  #choose(changes: Partial<NewMap>): void {
    this.#map = { ...this.#map, ...changes };
    this.#parts.activity.say(undefined);
  }

  /** An example has its own size, seed and extent. */
  #open(example: Example): void {
    const { activity, opener } = this.#parts;
    const request = opener.begin();
    activity.say(undefined);
    activity.task("Opening", async ({ signal }) => {
      const bytes = await fetchExample(example, AbortSignal.any([signal, request]));
      opener.open({ project: Project.open(bytes, { name: example.title }) }, request);
    });
  }

  /** What `finish` does to the project is part of its start, and cannot be undone. */
  #start(make: () => Project, finish?: (project: Project) => unknown): void {
    const { activity, opener } = this.#parts;
    activity.perform(() => {
      const project = make();
      try {
        finish?.(project);
      } catch (error) {
        project.dispose();
        throw error;
      }
      project.clearHistory();
      opener.open({ project });
    });
  }
}

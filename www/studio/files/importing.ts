// Files on their way into the studio: what has been chosen for them, and what they become.

import {
  AmbiguousFileError,
  type Placement,
  Project,
  type ReadOptions,
  type TaskOptions,
} from "../../library/index.js";
import { chooseFiles } from "../common/browser.js";
import { allLayers } from "../common/layer-tree.js";
import { freeName } from "../common/names.js";
import { type Reading, readFiles } from "../common/reading.js";
import type { Redraw } from "../common/widgets.js";
import { type Titles, worded } from "../common/wording.js";
import type { Activity } from "../state/activity.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Editor } from "../state/editor.js";
import type { Opener } from "../state/opener.js";
import type { Selection } from "../state/selection.js";

export type Use = "project" | "layer" | "stamp" | "example" | "mask";

export interface Choices {
  use: Use;
  options: ReadOptions;
  placement: Placement;
}

interface Parts {
  activity: Activity;
  dialogs: Dialogs;
  editor: Editor;
  opener: Opener;
  redraw: Redraw;
  selection: Selection;
}

export class Import {
  choices: Choices = { use: "project", options: {}, placement: { removeSteps: true } };
  /** The last that was read. It stays on show during the next, so that the dialog keeps still. */
  reading: Reading | undefined;
  /** Why the user is being asked how to read it. */
  question: AmbiguousFileError | undefined;
  /** The id of the group that an imitation goes in, or 0. */
  group = 0;
  /** The choices that gave `reading`, which refused ones go back to. */
  #accepted: Choices | undefined;
  #turn = 0;
  /** Gives whether the newest choices could be read. */
  #newest = Promise.resolve(false);
  readonly #parts: Parts;
  readonly #files: File[];

  constructor(parts: Parts, files: File[]) {
    this.#parts = parts;
    this.#files = files;
  }

  get name(): string {
    return this.#files.length > 1 ? `${this.#files.length} tiles` : (this.#files[0]?.name ?? "");
  }

  /** What the dialog calls the fields whose declared titles say too little. */
  get titles(): Titles & Record<"min" | "max" | "cellSize", string> {
    const isFraction = this.reading?.map.unit === "fraction";
    const heights = isFraction
      ? { min: "Height of black", max: "Height of white" }
      : { min: "Lowest point", max: "Highest point" };
    return { ...heights, cellSize: "Between samples" };
  }

  /** Reads the files with other choices, and gives whether it could. The newest call wins. */
  read(changes: Partial<Choices> = {}): Promise<boolean> {
    this.choices = { ...this.choices, ...changes };
    this.#parts.activity.say(undefined);
    this.#newest = this.#read(++this.#turn);
    return this.#newest;
  }

  async #read(turn: number): Promise<boolean> {
    let isRead = false;
    await this.#parts.activity.task(`Reading ${this.name}`, async (task) => {
      try {
        const reading = await this.#readOrGuess(task);
        isRead = turn === this.#turn;
        if (isRead) this.#show(reading);
        else reading.terrain.dispose();
      } catch (error) {
        if (turn !== this.#turn) return;
        this.choices = this.#accepted ?? this.choices;
        const { name, message } = error as Error;
        throw name === "AbortError" || !this.reading
          ? error
          : new Error(worded(message, this.titles), { cause: error });
      }
    });
    return isRead;
  }

  async #readOrGuess(task: TaskOptions): Promise<Reading> {
    const { use, options, placement } = this.choices;
    const { min, max, removeSteps } = placement;
    const placements = {
      project: placement,
      layer: { min, max, removeSteps },
      stamp: { removeSteps },
      example: placement,
      mask: { min: 0, max: 1, removeSteps },
    };
    try {
      const reading = await readFiles(this.#files, options, placements[use], task);
      return use === "layer" && reading.map.unit === "fraction" && max == null ? this.#fitted(reading) : reading;
    } catch (error) {
      const isNew =
        error instanceof AmbiguousFileError &&
        Object.keys(error.guess).some((name) => Reflect.get(options, name) == null);
      if (!isNew) throw error;
      this.question = error;
      this.choices = { ...this.choices, options: { ...options, ...error.guess } };
      return this.#readOrGuess(task);
    }
  }

  /** A picture that is stretched over the map keeps its slopes. */
  #fitted(reading: Reading): Reading {
    const floor = this.choices.placement.min ?? 0;
    const stretch = this.#parts.editor.project.extent / reading.terrain.extent;
    const [min = 0, max = 0] = reading.range.map((height) => floor + (height - floor) * stretch);
    if (min < max) reading.terrain.normalize({ min, max });
    return { ...reading, range: [min, max] };
  }

  #show(reading: Reading | undefined): void {
    this.reading?.terrain.dispose();
    this.reading = reading;
    this.#accepted = reading && this.choices;
    this.#parts.redraw();
  }

  /** Puts the terrain to the chosen use, once a value that was typed just now has been read. */
  async accept(request = this.choices.use === "project" ? this.#parts.opener.begin() : undefined): Promise<void> {
    const newest = this.#newest;
    const isRead = this.choices === this.#accepted || (await newest);
    const { activity, dialogs, editor, opener, selection } = this.#parts;
    const { reading, name } = this;
    if (!isRead || !reading) return;
    const { terrain, notes, map } = reading;
    editor.edit((project) => {
      const layerName = freeName(name, allLayers(project));
      const uses = {
        project: () => opener.open({ project: Project.fromTerrain(terrain, { name }) }, request),
        layer: () => selection.select(project.addLayer({ terrain, name: layerName })),
        stamp: () =>
          selection.select(project.addLayer({ operation: "stamp", name: layerName, parameters: { image: terrain } })),
        example: () => {
          const layer = { name: layerName, parameters: { example: terrain } };
          selection.select(project.addLayer({ operation: "imitate", ...layer }, { group: this.group }));
        },
        mask: () => {
          // Making cells square can overshoot.
          terrain.clamp({ min: 0, max: 1 });
          if (selection.layer) project.updateLayer(selection.layer.id, { mask: { by: "image", image: terrain } });
        },
      };
      uses[this.choices.use]();
      dialogs.close();
      const smoothed = map.step && this.choices.placement.removeSteps ? ["They were smoothed away."] : [];
      const said = notes.flatMap((note) => (note.includes("256 levels") ? [note, ...smoothed] : worded(note)));
      if (said.length > 0) activity.say(said.join(" "));
      this.end();
    });
  }

  /** Called with the dialog's content when it appears, and without when it has gone. */
  readonly whileShown = (element: Element | undefined): void => {
    if (!element) this.end();
  };

  /** Frees the terrain, and disowns any reading that is still on its way. */
  end(): void {
    this.#turn++;
    this.#show(undefined);
  }
}

/** Holds the import that is under way. */
export class Importer {
  current: Import | undefined;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Opening makes a new project, and asks only if a file is ambiguous. A drop asks what the files are for. */
  start(files: File[], how: "open" | "drop", request: AbortSignal): Promise<void> {
    return this.#start(new Import(this.#parts, files), how === "drop", request);
  }

  /** Asks for a heightmap to imitate. `group` is the id of the one that its layer goes in, or 0. */
  chooseExample(group: number): void {
    chooseFiles((files) => {
      const started = new Import(this.#parts, files);
      started.choices.use = "example";
      started.group = group;
      if (files.length > 0) this.#start(started, false, this.#parts.editor.closing);
    });
  }

  async #start(started: Import, asksForUse: boolean, request: AbortSignal): Promise<void> {
    const { activity, dialogs } = this.#parts;
    this.current?.end();
    this.current = started;
    await activity.attempt(async () => {
      await started.read();
      if (request.aborted) return started.end();
      if (!started.reading && !started.question) return;
      if (asksForUse || started.question) dialogs.open("import");
      else await started.accept(request);
    });
  }
}

// Files on their way into the studio: what has been chosen for them, and what they become.

import { sidesOf } from "../../core/frame.js";
import {
  AmbiguousFileError,
  type Place,
  type Placement,
  type ReadOptions,
  type TaskOptions,
} from "../../library/index.js";
import { chooseFiles } from "../common/browser.js";
import { type ReadChoices, type Reading, readFiles, type Taker, type Use } from "../common/reading.js";
import type { Redraw } from "../common/widgets.js";
import { type Titles, worded } from "../common/wording.js";
import type { Activity } from "../state/activity.js";
import type { Dialogs } from "../state/dialogs.js";
import { putToUse, type UseParts } from "./uses.js";

/** A stamp or a layer that does not say how wide it is gets this share of the map. */
const PLACED_SHARE = 0.5;

export interface Choices {
  use: Use;
  options: ReadOptions;
  placement: Placement;
  /** Whether a mask runs from the file's lowest point to its highest, and not from black to white. */
  isStretched: boolean;
  /** As an inlay's. */
  meetsGround?: boolean;
}

/** What is known of the files before they are read. */
interface Errand {
  use?: Use;
  /** Where they were dropped. */
  place?: Place;
  /** The id of the group that their layer goes in, or 0. */
  group?: number;
  taker?: Taker;
}

interface Parts extends UseParts {
  activity: Activity;
  dialogs: Dialogs;
  redraw: Redraw;
}

export class Import {
  choices: Choices;
  /** The last that was read. It stays on show during the next, so that the dialog keeps still. */
  reading: Reading | undefined;
  /** Why the user is being asked how to read it. */
  question: AmbiguousFileError | undefined;
  readonly errand: Errand;
  /** The choices that gave `reading`, which refused ones go back to. */
  #accepted: Choices | undefined;
  #turn = 0;
  /** Gives whether the newest choices could be read. */
  #newest = Promise.resolve(false);
  readonly #parts: Parts;
  readonly #files: File[];

  constructor(parts: Parts, files: File[], errand: Errand) {
    this.choices = {
      use: errand.use ?? "project",
      options: {},
      placement: { removeSteps: true, deepenSea: true },
      isStretched: true,
    };
    this.errand = errand;
    this.#parts = parts;
    this.#files = files;
  }

  get name(): string {
    const joined = this.reading?.notes.join().match(/\d+ tiles(?= were joined)/)?.[0];
    const largest = this.#files.reduce((largest, file) => (file.size > largest.size ? file : largest));
    const heights = this.#files.find(({ name }) => name.startsWith("heightmap") && !name.endsWith(".prj"));
    return joined && this.#files.length > 1 ? joined : (heights ?? largest).name;
  }

  /** Whether the files leave their width or their heights open. */
  get lacksScale(): boolean {
    return this.reading !== undefined && (!this.reading.map.cellSize || this.reading.map.unit === "fraction");
  }

  /** A picture has no true heights to keep, until the user gives them. */
  get meetsGround(): boolean {
    const { meetsGround, placement } = this.choices;
    return meetsGround ?? (this.reading?.map.unit === "fraction" && placement.min == null);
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

  #request(): ReadChoices {
    const { use, options, placement, isStretched } = this.choices;
    const share = this.errand.taker ? 1 : PLACED_SHARE;
    const room = sidesOf(this.#parts.editor.project.frame).map((side) => share * side);
    const purposes: Record<Use, ReadChoices["purpose"]> = {
      project: {},
      layer: { room },
      stamp: { room },
      example: {},
      mask: { weights: isStretched ? "stretched" : "stored" },
    };
    return {
      options,
      placement: use === "mask" ? { removeSteps: placement.removeSteps } : placement,
      purpose: purposes[use],
    };
  }

  async #readOrGuess(task: TaskOptions): Promise<Reading> {
    const { options } = this.choices;
    try {
      return await readFiles(this.#files, this.#request(), task);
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
    const { activity, dialogs, editor } = this.#parts;
    const { meetsGround, reading, name } = this;
    if (!isRead || !reading) return;
    const { terrain, notes, map } = reading;
    editor.edit(() => {
      if (this.errand.taker) this.errand.taker.take(terrain);
      else putToUse(this.#parts, reading, { ...this.errand, use: this.choices.use, meetsGround, name, request });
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

  /** A new project. It asks only if a file is ambiguous or has no scale. */
  open(files: File[], request: AbortSignal): Promise<void> {
    return this.#start(new Import(this.#parts, files, {}), ({ lacksScale }) => lacksScale, request);
  }

  /** Asks what the files are for. */
  drop(files: File[], place: Place | undefined, request: AbortSignal): Promise<void> {
    return this.#start(new Import(this.#parts, files, { place }), () => true, request);
  }

  /** Asks for files whose use is known. Only a layer's size is shown before it is added. */
  choose(errand: Errand): void {
    const use = errand.taker?.use ?? errand.use;
    const asks = () => use === "layer" && !errand.taker;
    chooseFiles((files) =>
      this.#start(new Import(this.#parts, files, { ...errand, use }), asks, this.#parts.editor.closing),
    );
  }

  async #start(started: Import, asks: (read: Import) => boolean, request: AbortSignal): Promise<void> {
    const { activity, dialogs } = this.#parts;
    this.current?.end();
    this.current = started;
    await activity.attempt(async () => {
      await started.read();
      if (request.aborted) return started.end();
      if (!started.reading && !started.question) return;
      if (asks(started) || started.question) dialogs.open("import");
      else await started.accept(request);
    });
  }
}

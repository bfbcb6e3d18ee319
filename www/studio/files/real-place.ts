// A real place on its way into the studio: where it is, how much of it is wanted, and its preview.

import { clamp } from "../../core/frame.js";
import {
  type Area,
  type Coordinates,
  fetchHeightmap,
  type Landmark,
  landmarks,
  parseCoordinates,
  type TaskOptions,
  type TileSource,
} from "../../library/index.js";
import { type Reading, readFetched, type Use } from "../common/reading.js";
import type { Redraw } from "../common/widgets.js";
import type { Activity } from "../state/activity.js";
import type { Dialogs } from "../state/dialogs.js";
import { putToUse, type UseParts } from "./uses.js";

const PREVIEW_SIZE = 385;
/** The preview is this many times as wide as the frame. */
const SURROUNDINGS = 1.5;
const WIDEST = 500_000;
const NARROWEST = 100;
/** Near enough for a frame that is then seen and moved again. */
const METRES_IN_DEGREE = 111_200;
const PREVIEWING = "Fetching a preview";
const FETCHING = "Fetching the heights";

interface Parts extends UseParts {
  activity: Activity;
  dialogs: Dialogs;
  redraw: Redraw;
  /** None, unless the host has turned real places on. */
  readonly tileSource: TileSource | undefined;
}

export interface Preview {
  picture: ImageData;
  center: Coordinates;
  /** Its side in metres. */
  extent: number;
  range: [number, number];
}

export class RealPlace {
  text = "";
  center: Coordinates | undefined;
  landmark: Landmark | undefined;
  shape = { extent: 10_000, aspect: 1, size: 1025 };
  use: Use = "project";
  #meetsGround: boolean | undefined;
  preview: Preview | undefined;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get source(): TileSource | undefined {
    return this.#parts.tileSource;
  }

  open(): void {
    this.#parts.dialogs.open("place");
  }

  /** What was shown before must not be opened in its place. */
  type(text: string): void {
    this.text = text;
    this.center = this.landmark = this.preview = undefined;
    this.stop();
    this.#parts.redraw();
  }

  /** Shows what was typed: coordinates, or a famous landscape's name. */
  find(): void {
    const named = landmarks.find(({ name }) => name.toLowerCase() === this.text.trim().toLowerCase());
    if (named) this.choose(named);
    else this.#parts.activity.perform(() => this.#show(parseCoordinates(this.text)));
  }

  choose(landmark: Landmark): void {
    this.landmark = landmark;
    this.preview = undefined;
    this.shape = { ...this.shape, extent: landmark.extent };
    this.#show(landmark);
  }

  /** By so many metres. */
  move(east: number, south: number): void {
    if (!this.center) return;
    const { latitude, longitude } = this.center;
    const moved = longitude + east / METRES_IN_DEGREE / Math.cos((latitude * Math.PI) / 180);
    this.#show({ latitude: latitude - south / METRES_IN_DEGREE, longitude: moved - 360 * Math.round(moved / 360) });
  }

  zoom(factor: number): void {
    this.reshape({ extent: Number((this.shape.extent * factor).toPrecision(2)) });
  }

  reshape(changes: Partial<RealPlace["shape"]>): void {
    this.shape = { ...this.shape, ...changes };
    this.shape.extent = clamp(this.shape.extent, NARROWEST, WIDEST);
    if (changes.extent !== undefined && this.center) this.#show(this.center);
    this.#parts.redraw();
  }

  setUse(use: Use): void {
    this.use = use;
    this.#parts.redraw();
  }

  /** Its true heights mean something only beside other real land. */
  get meetsGround(): boolean {
    return this.#meetsGround ?? !this.#parts.editor.project.georeference;
  }

  setMeetsGround(meetsGround: boolean): void {
    this.#meetsGround = meetsGround;
    this.#parts.redraw();
  }

  get isFetching(): boolean {
    return this.#parts.activity.running.some(({ label }) => label === PREVIEWING);
  }

  /** The metres east and south from the preview's middle to the frame's, while a newer preview is on its way. */
  get offset(): [number, number] {
    const { center, preview } = this;
    if (!center || !preview) return [0, 0];
    const east = (center.longitude - preview.center.longitude) * Math.cos((center.latitude * Math.PI) / 180);
    return [east * METRES_IN_DEGREE, (preview.center.latitude - center.latitude) * METRES_IN_DEGREE];
  }

  /** The metres across the dialog's picture. */
  get shownExtent(): number {
    return SURROUNDINGS * this.shape.extent;
  }

  #show({ latitude, longitude }: Coordinates): void {
    const { activity } = this.#parts;
    const center = { latitude: Number(latitude.toFixed(5)), longitude: Number(longitude.toFixed(5)) };
    const extent = Math.min(this.shownExtent, WIDEST);
    this.center = center;
    this.text = `${center.latitude}, ${center.longitude}`;
    this.stop();
    activity.say(undefined);
    activity.task(PREVIEWING, async (task) => {
      const { terrain, preview, range } = await this.#fetch({ ...center, extent, size: PREVIEW_SIZE }, task);
      terrain.dispose();
      this.preview = { picture: preview, center, extent, range };
    });
  }

  async #fetch(area: Area, task: TaskOptions): Promise<Reading> {
    const { source } = this;
    if (!source) throw new Error("this studio does not fetch real places");
    return readFetched(await fetchHeightmap(area, { source, ...task }), { signal: task.signal });
  }

  accept(): void {
    const { activity, dialogs, editor, opener } = this.#parts;
    const { center, meetsGround, use } = this;
    if (!center) return;
    const name = this.landmark?.name ?? this.text;
    const request = use === "project" ? opener.begin() : editor.closing;
    activity.stopTasks(FETCHING);
    activity.say(undefined);
    activity.task(FETCHING, async ({ signal, onProgress }) => {
      const task = { signal: AbortSignal.any([signal, request]), onProgress };
      const reading = await this.#fetch({ ...center, ...this.shape }, task);
      editor.edit(() => {
        try {
          putToUse(this.#parts, reading, { use, name, meetsGround, request });
        } finally {
          reading.terrain.dispose();
        }
        dialogs.close();
        activity.say(reading.notes.join(" "));
      });
    });
  }

  stop(): void {
    for (const label of [PREVIEWING, FETCHING]) this.#parts.activity.stopTasks(label);
  }

  /** Called with the dialog's content when it appears, and without when it has gone. */
  readonly whileShown = (element: Element | undefined): void => {
    if (!element) this.stop();
  };
}

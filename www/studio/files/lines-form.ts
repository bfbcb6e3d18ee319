// Asks what the lines of a GeoJSON or a GPX file should become, and adds them.

import { html, type TemplateResult } from "lit";
import type { LineOptions } from "../../library/index.js";
import { bytesOfFiles } from "../common/reading.js";
import { button, type Redraw } from "../common/widgets.js";
import { numberField } from "../controls/fields.js";
import type { Activity } from "../state/activity.js";
import type { Dialogs } from "../state/dialogs.js";
import type { Editor } from "../state/editor.js";
import type { Selection } from "../state/selection.js";
import { type Card, cards, notesOf } from "./pieces.js";

interface Parts {
  activity: Activity;
  dialogs: Dialogs;
  editor: Editor;
  redraw: Redraw;
  selection: Selection;
}

const KINDS: Card<LineOptions["kind"]>[] = [
  { value: undefined, title: "Auto", help: "Its lines become rivers if it calls them that, and otherwise roads." },
  { value: "road", title: "Roads", help: "Its lines become roads." },
  { value: "river", title: "Rivers", help: "Its lines become rivers." },
  { value: "outline", title: "Outlines", help: "Its lines are closed, and become named masks." },
];

export const holdsLines = ({ name }: File) => /\.(geojson|gpx|json)$/i.test(name) && !/^settings\b|\.aux\./i.test(name);

export class LinesForm {
  readonly #parts: Parts;
  #files: File[] = [];
  #options: LineOptions = {};
  /** What has been added, which a road's warning would push out of the message line. */
  #results: string[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  open(files: File[]): void {
    this.#files = files;
    this.#options = {};
    this.#results = [];
    this.#parts.dialogs.open("lines");
  }

  render(): TemplateResult {
    const done = button("Done", () => this.#parts.dialogs.close(), { isPrimary: true });
    if (this.#files.length === 0) return html`${notesOf(this.#results)}<div class="actions">${done}</div>`;
    const { kind, width } = this.#options;
    const change = (changes: LineOptions) => {
      this.#options = { ...this.#options, ...changes };
      this.#parts.redraw();
    };
    const widthField = {
      title: "Width",
      unit: "m",
      placeholder: "Auto",
      help: "By default the file's own, or 8 m but at least a cell.",
    };
    return html`<div class="file-form">
      <h3 class="file-name">${this.#files.map(({ name }) => name).join(", ")}</h3>
      ${cards("Lines become", KINDS, kind, (kind) => change({ kind }))}
      <p class="hint">
        ${KINDS.find(({ value }) => value === kind)?.help} Polygons become named masks or lakes, and points become markers.
      </p>
      ${kind === "outline" ? "" : numberField(widthField, width, (width) => change({ width }))}
      <div class="actions">${button("Add to the map", () => this.#add(), { isPrimary: true })}</div>
    </div>`;
  }

  #add(): void {
    const { activity, editor, selection } = this.#parts;
    const { project, closing } = editor;
    activity.stopTasks("Reading lines");
    activity.say(undefined);
    activity.task("Reading lines", async (task) => {
      const signal = AbortSignal.any([task.signal, closing]);
      // A file that has been added is not added again after a later one is refused.
      for (const file of [...this.#files]) {
        const [bytes = new Uint8Array()] = await bytesOfFiles([file]);
        const added = await project.importLinesAsync(bytes, { ...this.#options, name: file.name, signal });
        this.#files = this.#files.filter((other) => other !== file);
        const counts = { layer: added.layers.length, "named mask": added.masks.length, marker: added.markers.length };
        const parts = Object.entries(counts).filter(([, count]) => count > 0);
        const listed = parts.map(([noun, count]) => `${count} ${noun}${count > 1 ? "s" : ""}`);
        const masks = added.masks.length > 0 ? " Named masks are in the Map tab." : "";
        this.#results.push(
          `Added ${new Intl.ListFormat("en").format(listed)} from ${file.name}.${masks}`,
          ...added.notes,
        );
        if (added.layers[0] !== undefined) selection.select(added.layers[0]);
      }
    });
  }
}

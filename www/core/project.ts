// A map as a stack of layers that stay editable.

import { bytesOf, encode, withGrids } from "./encode.js";
import { engine } from "./engine.js";
import type { ExportFormat, ProjectExport, ProjectExportOptions } from "./export.js";
import type { BrushSettings, Framing, Mask, Position } from "./generated/declared.js";
import type { Edit, ImportedLines, Tracing } from "./generated/terrasketch.js";
import { inner } from "./handle.js";
import { ProjectState } from "./project-state.js";
import type {
  EditOptions,
  HostedLayer,
  LinesOptions,
  NewLayer,
  ProjectCommand,
  Region,
  SaveOptions,
  Stroke,
} from "./project-types.js";
import { Terrain } from "./terrain.js";

/** What comes before a project in a link. */
export const LINK_PREFIX = "#map=";

export abstract class EditableProject extends ProjectState {
  #stroke: Stroke | undefined;

  override get seaLevel(): number {
    return this.state.seaLevel;
  }

  override set seaLevel(seaLevel: number) {
    this.update({ seaLevel });
  }

  /** Gives the new layer's id. With no `index` it goes on top, but for `valley`, `cliff`, `imitate`, `inlay` and a river. */
  override addLayer<Name extends string = never>(layer: NewLayer | HostedLayer<Name>, position?: Position): number {
    return super.addLayer(layer as NewLayer, position);
  }

  /** Replaces a layer and the visible ones beneath it by one layer of their heights, and gives its id. */
  bakeLayer(id: number): number {
    return this.edited(this[inner].bake_layer(encode(id)));
  }

  /** Keeps a picture file of up to 8 MiB to draw over, by default stretched over the map. Null takes it away. */
  setTrace(picture: Uint8Array | ArrayBuffer | null, region?: Region): void {
    this.edited(this[inner].set_trace(picture === null ? undefined : bytesOf("picture", picture), encode(region)));
  }

  /** Adds what `saveGroup` wrote on top, or the layers of any project file as one group. Gives the group's id. */
  importGroup(bytes: Uint8Array | ArrayBuffer, { name = "the group" }: { name?: string } = {}): number {
    return this.edited(this[inner].import_group(bytesOf("bytes", bytes), String(name)));
  }

  /** Makes paint of splat maps. Their channels are `materials` in order, by default the project's. Null skips one. */
  importPaint(
    pictures: readonly (Uint8Array | ArrayBuffer)[],
    { materials }: { materials?: readonly (string | null)[] } = {},
  ): void {
    const files = [pictures].flat().map((picture) => bytesOf("each picture", picture));
    this.edited(this[inner].import_paint(files, encode(materials)));
  }

  /** Adds a GeoJSON or GPX file's lines as roads or rivers, its polygons as named masks and its points as markers. */
  importLines(bytes: Uint8Array | ArrayBuffer, options?: LinesOptions): ImportedLines {
    return this.addTracing(engine().read_lines(...this.linesRequest(bytes, options)));
  }

  protected linesRequest(
    bytes: Uint8Array | ArrayBuffer,
    { name = "the file", ...options }: LinesOptions = {},
  ): [Uint8Array, string, string, string] {
    return [bytesOf("bytes", bytes), String(name), encode([this.frame, this.georeference]), encode(options)];
  }

  protected addTracing(tracing: Tracing): ImportedLines {
    return this.edited(this[inner].add_tracing(encode(tracing)));
  }

  /** Gives whether there was anything to undo. */
  undo(): boolean {
    return this.edited(this[inner].undo(), "undo");
  }

  redo(): boolean {
    return this.edited(this[inner].redo(), "redo");
  }

  /** As `undo`, for a drag that is abandoned: it cannot be redone, and what could be redone before it can be again. */
  retract(): boolean {
    return this.edited(this[inner].retract(), "undo");
  }

  /** Makes one undo step of the edits that `edit` makes before it returns. If it throws, they are taken back. */
  together<Result>(edit: () => Result): Result {
    const end = this.beginTogether();
    let isKept = false;
    try {
      const result = edit();
      isKept = true;
      return result;
    } finally {
      end(isKept);
    }
  }

  /** @internal As `together`, for edits that are spread over several events. Gives what ends them. */
  beginTogether(): (isKept: boolean) => void {
    this[inner].begin_transaction();
    return (isKept) => {
      if (!isKept) this.#stroke?.cancel();
      this.edited(this[inner].end_transaction(isKept), isKept ? "edit" : "undo");
    };
  }

  /** Makes the present state the one that undo stops at. */
  clearHistory(): void {
    this.edited(this[inner].clear_history());
  }

  /** Does what the `command` of another copy's "change" event did, as an edit of this one. */
  apply(command: ProjectCommand | string): void {
    this.edited(this[inner].apply(typeof command === "string" ? command : encode(command)), "apply");
  }

  /** @internal As `apply`, but a change that needs an operation which is not defined is taken without its output. */
  replay(command: string): void {
    this.edited(this[inner].replay(command), "apply");
  }

  /** @internal Changes whenever what a file must keep of the host's operations may have. With none, it is 0. */
  get hostedKey(): bigint {
    return this[inner].hosted_key();
  }

  /** @internal Keeps any stroke that is under way. */
  endStroke(): void {
    this.#stroke?.end();
  }

  /** @internal */
  get isStroking(): boolean {
    return this.#stroke !== undefined;
  }

  /** Other edits are refused until the stroke is ended or cancelled. */
  beginStroke(settings: BrushSettings): Stroke {
    this.shown().begin_stroke(encode(settings));
    const whileActive = () => {
      if (this.#stroke !== stroke) throw new Error("this stroke has ended");
      return this[inner];
    };
    const stroke: Stroke = {
      moveTo: (sample) => {
        whileActive().move_stroke(encode(sample));
        this.syncSurface();
      },
      end: () => {
        const handle = whileActive();
        this.#stroke = undefined;
        this.edited(handle.end_stroke());
      },
      cancel: () => {
        if (this.#stroke !== stroke) return;
        this.#stroke = undefined;
        this[inner].cancel_stroke();
        this.syncSurface();
      },
    };
    this.#stroke = stroke;
    return stroke;
  }

  /** A new terrain, built on this thread: the whole map at a `size`, by default the project's own, or a `window` of it. */
  build(options?: Framing): Terrain {
    return new Terrain(this[inner].build(encode(options)));
  }

  /** A mask on the finished land: a weight from 0 to 1 for each sample of a `build` with the same options. */
  maskWeights(mask: Mask, options?: { size?: number }): Float32Array {
    const destination = { frame: () => this.frame, isKept: true };
    return withGrids({ mask }, destination, (json, grids) => this[inner].mask_weights(json, grids, encode(options)));
  }

  /** Builds at the size that the format needs. An engine's height range is kept for its next export. */
  export(format: ExportFormat, options?: ProjectExportOptions): ProjectExport {
    return this.edited(this[inner].export(String(format), encode(options)), "export") as ProjectExport;
  }

  /** A `.terrasketch` file, which `Project.open` reads. */
  save({ heights = true }: SaveOptions = {}): Uint8Array<ArrayBuffer> {
    return this[inner].save(heights);
  }

  /** `address` with the project in its fragment. Throws if the project is too large for a link. */
  toLink(address = ""): string {
    return String(address).replace(/#.*/s, "") + LINK_PREFIX + this[inner].link();
  }

  /** A small build of this project, colored and shaded from above. Needs a page or a worker, for `ImageData`. */
  picture(terrain: Terrain): ImageData {
    return new ImageData(new Uint8ClampedArray(this[inner].thumbnail(terrain[inner])), terrain.width);
  }

  override dispose(): void {
    this.#stroke = undefined;
    super.dispose();
  }

  protected perform(edit: Edit, { amend = false }: EditOptions = {}): number {
    const destination = { frame: () => this.frame, isKept: true };
    return this.edited(withGrids(edit, destination, (json, grids) => this[inner].edit(json, grids, amend))) as number;
  }
}

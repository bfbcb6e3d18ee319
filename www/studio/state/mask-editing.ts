// The mask that the user is working on: which it is, what is unfolded in it, and what it puts on the ground.

import type { Mask, Place } from "../../library/index.js";
import type { View } from "../../view/view.js";
import type { Redraw } from "../common/widgets.js";
import type { DraftLine } from "./draft-line.js";
import type { MaskTint } from "./overlays.js";
import type { SidePanel } from "./side-panel.js";

/** The brush that paints over a mask. */
export interface MaskBrush {
  title: "Mask" | "Paint" | "Objects" | "Hole";
  /** The id of the named mask that it paints. */
  namedId?: number;
}

/** What a mask belongs to. */
export interface MaskOwner {
  /** Unique in the project. */
  key: string;
  name: string;
  /** Whether its mask may follow the materials, as those of objects and holes may. */
  seesMaterials?: boolean;
  /** The id of the layer that it is. */
  layer?: number;
  /** The name of the named mask that it is. */
  maskName?: string;
  brush?: MaskBrush;
  /** Present while anything is painted over its mask. */
  clearPaint?: (() => void) | undefined;
}

export type Span = [low: number, high: number];

export interface EditedOutline {
  points: readonly Place[];
  change(points: readonly Place[], isContinued: boolean): void;
}

/** The one thing that is unfolded, with the lists that hold it. */
export interface Unfolded {
  /** That of its mask. */
  key: string;
  /** The condition's index in each list, from the outermost in. */
  path: readonly number[];
  /** What its sliders span. It is found once, as the land may change with every move of one. */
  span?: { by: string | undefined; ends: Span } | undefined;
  /** The rules on offer, while one is being added to the list at `path`. */
  menu?: readonly string[];
  isNaming?: boolean;
}

interface Shown {
  name: string;
  tint: MaskTint | undefined;
  brush: MaskBrush | undefined;
  outline?: EditedOutline;
}

interface Parts {
  draft: DraftLine;
  exporting: { downloadMask(mask: Mask | { layer: number }, title: string): unknown };
  redraw: Redraw;
  sidePanel: SidePanel;
  toolbox: { takeUp(brush: MaskBrush): void };
  view: View;
}

/** A mask with all that is painted over it, if there is anything to show. */
export function wholeMask(owner: MaskOwner, mask: Mask | undefined): MaskTint | undefined {
  if (owner.maskName !== undefined) return { mask: { by: "mask", name: owner.maskName } };
  if (owner.layer !== undefined) return mask || owner.clearPaint ? { maskOf: owner.layer } : undefined;
  return mask && { mask };
}

export class MaskEditing {
  unfolded: Unfolded | undefined;
  /** What the mask that is being edited puts on the ground. */
  shown: Shown | undefined;
  /** The id of the named mask that the Mask brush paints. With none, it paints the selected layer's. */
  paintedId: number | undefined;
  /** The id of the named mask whose editor is open in their list. */
  namedId: number | undefined;
  readonly #parts: Parts;
  #key: string | undefined;
  #drawn: Shown | undefined;
  #useOutline: ((points: Place[]) => void) | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Whether clicks on the ground are the corners of a new outline. */
  get isOutlining(): boolean {
    return this.#useOutline !== undefined;
  }

  isIn(key: string): boolean {
    return key === this.#key;
  }

  enter(key: string): void {
    if (key === this.#key) return;
    this.stopOutlining();
    this.#key = key;
    this.#parts.redraw();
  }

  leave(): void {
    if (this.#key === undefined) return;
    this.stopOutlining();
    this.#key = undefined;
    this.#parts.redraw();
  }

  unfold(unfolded: Unfolded | undefined): void {
    this.stopOutlining();
    this.unfolded = unfolded;
    this.#parts.redraw();
  }

  /** Turns to a named mask's own editor, or with no id folds it away. */
  openNamed(id: number | undefined): void {
    this.namedId = id;
    if (id === undefined) this.leave();
    else this.enter(namedKey(id));
    this.#parts.sidePanel.turnTo("Map");
  }

  download(whole: MaskTint, title: string): void {
    this.#parts.exporting.downloadMask("mask" in whole ? whole.mask : { layer: whole.maskOf }, title);
  }

  paint(brush: MaskBrush): void {
    // A sheet closes, and would take the focus with it.
    this.#parts.view.focus();
    this.#parts.toolbox.takeUp(brush);
  }

  paintOn(id: number | undefined): void {
    this.paintedId = id;
    this.#parts.redraw();
  }

  startOutlining(use: (points: Place[]) => void): void {
    this.#parts.draft.clear();
    this.#useOutline = use;
    this.#parts.view.focus();
  }

  finishOutlining(points: Place[]): void {
    const use = this.#useOutline;
    this.stopOutlining();
    use?.(points);
  }

  /** Also call after every change to the project, as the outline was meant for the mask as it was. */
  stopOutlining(): void {
    if (!this.isOutlining) return;
    this.#useOutline = undefined;
    this.#parts.draft.clear();
  }

  /** Every editor calls this as it is drawn. */
  note(key: string, shown: Shown): void {
    if (key === this.#key) this.#drawn = shown;
  }

  noteOutline(key: string, outline: EditedOutline): void {
    if (key === this.#key && this.#drawn) this.#drawn.outline = outline;
  }

  /** Call after drawing. An editor that is no longer there has been left, however that came about. */
  settle(): void {
    const before = this.shown;
    this.shown = this.#drawn;
    this.#drawn = undefined;
    if (!this.shown) this.leave();
    const caption = (shown: Shown | undefined) => shown?.tint && shown.name;
    if (caption(before) !== caption(this.shown)) this.#parts.redraw();
  }

  /** Call when another project has been opened. */
  reset(): void {
    this.leave();
    this.unfolded = undefined;
    this.paintedId = undefined;
    this.namedId = undefined;
  }
}

export const namedKey = (id: number) => `named mask ${id}`;

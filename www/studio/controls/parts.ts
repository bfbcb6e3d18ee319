// What every control is given.

import type { Taker } from "../common/reading.js";
import type { Redraw } from "../common/widgets.js";
import type { Activity } from "../state/activity.js";
import type { Editor } from "../state/editor.js";
import type { LandBeneath } from "../state/land-beneath.js";
import type { MaskEditing } from "../state/mask-editing.js";

export type Values = Readonly<Record<string, unknown>>;
/** `isContinued` is true for each move of a drag after its first. */
export type Change<Value> = (value: Value, isContinued: boolean) => void;

export interface ControlParts {
  activity: Activity;
  /** Asks the user for files, and reads them as a drop would. */
  chooseTerrain(taker: Taker): void;
  editor: Editor;
  landBeneath: LandBeneath;
  maskEditing: MaskEditing;
  redraw: Redraw;
}

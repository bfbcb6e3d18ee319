// Who gets a key: the control that has the focus, if it has a use for it, and otherwise the studio.

import { commitTyped, isEdited } from "../controls/typing.js";
import type { Activity } from "../state/activity.js";
import type { Cursor } from "../state/cursor.js";
import type { MaskEditing } from "../state/mask-editing.js";
import type { Selection } from "../state/selection.js";
import type { Pointer } from "./pointer.js";
import { commandFor, type ShortcutParts, shortcutFor } from "./shortcuts.js";

const TEXT = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=color])";
const TAKES_ARROWS = "select, textarea, input:not([type=checkbox])";
/** These show that the user aims with the keyboard. The others are as much a mouse user's. */
const AIMING = /^(Tab|Enter|Escape|Arrow|Page)/;

export interface KeyboardParts extends ShortcutParts {
  activity: Activity;
  cursor: Cursor;
  maskEditing: MaskEditing;
  selection: Selection;
}

export class Keyboard {
  readonly #parts: KeyboardParts;
  readonly #pointer: Pointer;
  /** Whether the focus was last moved by Tab. If it was by a click, the user has no more use for that control. */
  #isTabbing = false;

  constructor(host: HTMLElement, parts: KeyboardParts, pointer: Pointer, signal: AbortSignal) {
    this.#parts = parts;
    this.#pointer = pointer;
    const letGo = () => {
      pointer.isSpaceHeld = false;
    };
    const point = ({ type }: Event) => {
      if (type === "pointerdown") this.#isTabbing = false;
      parts.cursor.setAiming(false);
    };
    host.addEventListener("keydown", (event) => this.#hear(event), { signal });
    host.addEventListener("keyup", (event) => this.#hear(event), { signal });
    host.addEventListener("focusout", letGo, { signal });
    host.addEventListener("pointerdown", point, { signal });
    host.addEventListener("pointermove", point, { signal });
  }

  #hear(event: KeyboardEvent): void {
    const [target] = event.composedPath();
    // The host's own shortcuts must not fire on keys that were meant for the studio.
    event.stopPropagation();
    if (event.key === "Tab") this.#isTabbing = true;
    if (event.code === "Space") this.#pointer.isSpaceHeld = false;
    if (!(target instanceof Element) || target.closest("dialog") || event.defaultPrevented) return;
    if (this.#take(event, target)) event.preventDefault();
    if (!AIMING.test(event.key)) return;
    this.#parts.cursor.setAiming(true);
    if (target.matches("canvas.view")) this.#pointer.aim();
  }

  /** Gives whether the key was the studio's. */
  #take(event: KeyboardEvent, target: Element): boolean {
    const { view } = this.#parts;
    if (event.code === "Space") return this.#holdSpace(event, target);
    if (!target.matches(TAKES_ARROWS) && view.steer(event)) {
      // A walker goes on until the key is let go, which only the map is sure to hear.
      if (view.camera.mode === "walk") view.focus();
      return true;
    }
    const action = event.type === "keydown" ? this.#actionFor(event, target) : undefined;
    action?.();
    return action !== undefined;
  }

  #holdSpace(event: KeyboardEvent, target: Element): boolean {
    if (isEdited(target) && target.type === "text") return false;
    const isSpent = !this.#isTabbing && this.#pointer.isOverMap && !target.matches("input[type=text]");
    const isOwn = isSpent || target.matches('canvas.view, .handle, [tabindex="-1"]');
    // An open dropdown would keep the key's release to itself.
    this.#pointer.isSpaceHeld = event.type === "keydown" && (isOwn || !target.matches("select"));
    return isOwn;
  }

  #actionFor(event: KeyboardEvent, target: Element): (() => unknown) | undefined {
    const pointer = this.#pointer;
    if (pointer.isBusy) return event.key === "Escape" ? () => pointer.abandon() : undefined;
    if (event.key === "Escape") return () => this.#escape(target);
    // Windows reports AltGr, which brackets need on French and German keyboards, as Ctrl and Alt.
    const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey;
    if (event.key === "Enter" && target.matches("canvas.view")) return () => event.repeat || pointer.enter(event);
    if (isCommand) return this.#commandFor(event, target);
    const isTyping = target.matches(TEXT) || (this.#isTabbing && target.matches("select"));
    return isTyping ? undefined : shortcutFor(event, this.#parts);
  }

  #commandFor(event: KeyboardEvent, target: Element): (() => unknown) | undefined {
    const { activity } = this.#parts;
    const command = commandFor(event, this.#parts);
    if (!command || !isEdited(target)) return command;
    // While the user types, undo and redo are the text's.
    if (/^[zy]$/i.test(event.key)) return undefined;
    return () => {
      activity.say(undefined);
      commitTyped(target);
      if (!activity.message?.isError) command();
    };
  }

  /** From anywhere, it is also the way back to the map. */
  #escape(target: Element): void {
    const { draft, maskEditing, selection, toolbox, view } = this.#parts;
    // A line can then start where a handle was, as a second road from one place does.
    if (draft.isEmpty && !maskEditing.shown && target.matches("canvas.view")) selection.hideHandles();
    draft.clear();
    toolbox.modifiers.setPickingHeight(false);
    // From a panel the mask stays on show, so that Tab can go on to its corners.
    if (maskEditing.isOutlining) maskEditing.stopOutlining();
    else if (target.matches("canvas.view") && maskEditing.shown?.tint) maskEditing.leave();
    else if (target.matches("canvas.view")) toolbox.tool.escape?.(toolbox.context);
    view.focus();
  }
}

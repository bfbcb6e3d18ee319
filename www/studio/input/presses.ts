// What must happen between a press anywhere in the studio and the thing that was pressed.

import { commitTyped, type RefusalEvent } from "../controls/typing.js";
import type { Activity } from "../state/activity.js";

const DOUBLE_MILLISECONDS = 500;
const DOUBLE_PIXELS = { mouse: 5, other: 20 };
const MAP = "canvas.view, .gizmos *";
/** These act on what was typed, so they must not go ahead with the old value when the new one is refused. */
const USERS_OF_FIELDS = `${MAP}, dialog .primary, .gallery button`;

function isDouble(first: PointerEvent, second: PointerEvent): boolean {
  const slack = DOUBLE_PIXELS[second.pointerType === "mouse" ? "mouse" : "other"];
  const apart = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return second.timeStamp - first.timeStamp < DOUBLE_MILLISECONDS && apart <= slack;
}

export function watchPresses(root: ShadowRoot, activity: Activity, signal: AbortSignal): void {
  let last: { press: PointerEvent; target: Element } | undefined;
  let isIgnored = false;

  /** The first half of a double click closed a dialog, opened one, or deleted a row. */
  const isStray = (press: PointerEvent, target: Element) => {
    if (!last || !isDouble(last.press, press) || last.target.matches(MAP) || last.target === target) return false;
    return (
      target.matches(MAP) || !last.target.isConnected || target.closest("dialog") !== last.target.closest("dialog")
    );
  };

  /** A field is left only after the press has been heard, which is too late for it. */
  const takeTyped = (press: PointerEvent, target: Element) => {
    const said = activity.message;
    if (target === root.activeElement || !commitTyped(root.activeElement)) return;
    isIgnored = activity.message !== said && activity.message?.isError === true && target.matches(USERS_OF_FIELDS);
    // The new value may move the button from under the pointer.
    if (target.matches("button")) target.setPointerCapture(press.pointerId);
  };

  const ignore = (event: Event) => {
    // A click that no pointer made has no count.
    if (!isIgnored || (event.type === "click" && (event as MouseEvent).detail === 0)) return;
    event.preventDefault();
    event.stopPropagation();
  };

  const hear = (event: Event) => {
    const press = event as PointerEvent;
    const target = event.target as Element;
    isIgnored = isStray(press, target);
    if (!isIgnored) {
      last = { press, target };
      takeTyped(press, target);
    }
    // Cancelling this one would silence the mousedown, whose moving of the focus must be cancelled too.
    if (isIgnored) event.stopPropagation();
  };

  const options = { signal, capture: true };
  root.addEventListener("pointerdown", hear, options);
  for (const name of ["mousedown", "click", "dblclick"]) root.addEventListener(name, ignore, options);
  root.addEventListener("refusal", (event) => activity.refuse((event as RefusalEvent).error), { signal });
}

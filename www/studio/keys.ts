// Keyboard shortcuts. They act only while the studio has focus, and never while the user types.

import type { Pointer } from "./pointer.js";
import type { Session } from "./session.js";
import { tools } from "./tools.js";

const TYPING = "select, textarea, input:not([type=range], [type=checkbox], [type=radio])";

export function listenToKeys(host: HTMLElement, session: Session, pointer: Pointer, signal: AbortSignal): void {
  const press = (event: KeyboardEvent) => {
    const [target] = event.composedPath();
    if (!(target instanceof Element) || target.matches(TYPING) || target.closest("dialog")) return;
    const isPanKey = event.code === "Space" && target instanceof HTMLCanvasElement;
    const action = isPanKey ? () => Object.assign(pointer, { isSpaceHeld: true }) : actionFor(event, session, pointer);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  const letGo = () => Object.assign(pointer, { isSpaceHeld: false });
  host.addEventListener("keydown", press, { signal });
  host.addEventListener("keyup", (event) => event.code === "Space" && letGo(), { signal });
  host.addEventListener("focusout", letGo, { signal });
}

function actionFor(event: KeyboardEvent, session: Session, pointer: Pointer): (() => unknown) | undefined {
  const key = event.key.toLowerCase();
  if (pointer.isSculpting) return key === "escape" ? () => pointer.abandon() : undefined;
  // Windows reports AltGr, which brackets need on French and German keyboards, as Ctrl and Alt.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) {
    const isRedo = key === "y" || (key === "z" && event.shiftKey);
    return isRedo || key === "z"
      ? () => session.edit((project) => (isRedo ? project.redo() : project.undo()))
      : undefined;
  }
  const { settings, project, view } = session;
  const within = (low: number, value: number, high: number) =>
    Math.min(high, Math.max(low, Number(value.toPrecision(3))));
  const resize = (factor: number) =>
    session.adjustBrush({ radius: within(project.frame.cellSize, (settings.radius ?? 0) * factor, project.extent) });
  const strengthen = (step: number) =>
    session.adjustBrush({ strength: within(0.05, (settings.strength ?? 1) + step, 1) });
  const actions: Record<string, () => void> = {
    "[": () => resize(1 / 1.2),
    "]": () => resize(1.2),
    "-": () => strengthen(-0.05),
    "=": () => strengthen(0.05),
    "+": () => strengthen(0.05),
    f: () => view.frame("angled"),
    t: () => view.frame("above"),
  };
  // By position, as French keyboards need Shift for digits.
  const tool = tools[Number(event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1]) - 1];
  return actions[key] ?? (tool && (() => session.set({ tool })));
}

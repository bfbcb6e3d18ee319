// Keyboard shortcuts. They act only while the studio has focus, and never while the user types.

import { clamp } from "../core/frame.js";
import type { Pointer } from "./pointer.js";
import { saveProject, showRecent } from "./projects.js";
import type { Session } from "./session.js";
import { tools } from "./tools/index.js";

const TYPING = "select, textarea, input:not([type=range], [type=checkbox], [type=radio])";

export function listenToKeys(host: HTMLElement, session: Session, pointer: Pointer, signal: AbortSignal): void {
  const press = (event: KeyboardEvent) => {
    const [target] = event.composedPath();
    // The host's own shortcuts must not fire on keys that were meant for the studio.
    event.stopPropagation();
    if (!(target instanceof Element) || target.matches(TYPING) || target.closest("dialog") || event.defaultPrevented)
      return;
    const isOnView = target instanceof HTMLCanvasElement;
    if (isOnView && session.view.steer(event)) return event.preventDefault();
    if (event.code === "Space") pointer.isSpaceHeld = isOnView && event.type === "keydown";
    if (event.type === "keyup") return;
    const onView = {
      " ": () => {},
      Enter: () => (session.draft.points.length > 1 ? session.endDraft() : pointer.click()),
    }[event.key];
    const action = (isOnView && !pointer.isSculpting && onView) || actionFor(event, session, pointer);
    if (action || (isOnView && event.code === "Space")) event.preventDefault();
    action?.();
  };
  const letGo = () => Object.assign(pointer, { isSpaceHeld: false });
  host.addEventListener("keydown", press, { signal });
  host.addEventListener("keyup", press, { signal });
  host.addEventListener("focusout", letGo, { signal });
}

function actionFor(event: KeyboardEvent, session: Session, pointer: Pointer): (() => unknown) | undefined {
  const key = event.key.toLowerCase();
  if (pointer.isSculpting) return key === "escape" ? () => pointer.abandon() : undefined;
  // Windows reports AltGr, which brackets need on French and German keyboards, as Ctrl and Alt.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) {
    return {
      z: () => session.edit((project) => (event.shiftKey ? project.redo() : project.undo())),
      y: () => session.edit((project) => project.redo()),
      s: () => saveProject(session),
      o: () => showRecent(session),
      e: () => session.set({ dialog: "export" }),
    }[key];
  }
  const { settings, project, view } = session;
  const within = (low: number, value: number, high: number) => clamp(Number(value.toPrecision(3)), low, high);
  const size = "radius" in settings ? "radius" : "width";
  const resize = (factor: number) =>
    size in settings &&
    session.adjust({ [size]: within(project.frame.cellSize, Number(settings[size]) * factor, project.extent) });
  const strengthen = (step: number) =>
    "strength" in settings && session.adjust({ strength: within(0.05, Number(settings.strength) + step, 1) });
  const actions: Record<string, () => void> = {
    "[": () => resize(1 / 1.2),
    "]": () => resize(1.2),
    "-": () => strengthen(-0.05),
    "=": () => strengthen(0.05),
    "+": () => strengthen(0.05),
    "?": () => session.set({ dialog: "help" }),
    escape: () => session.set({ draft: { points: [] }, picks: undefined }),
    f: () => view.frame("angled"),
    t: () => view.frame("above"),
  };
  // By position, as French keyboards need Shift for digits.
  const tool = tools[Number(event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1]) - 1];
  return actions[key] ?? (tool && (() => session.choose(tool)));
}

// What each shortcut does.

import { clamp } from "../core/frame.js";
import { saveProject, showRecent } from "./projects.js";
import type { Session } from "./session.js";
import { tools } from "./tools/index.js";

const SIZE_FACTOR = 1.2;
const STRENGTH_STEP = 0.05;

type Action = () => unknown;

/** For a key with Ctrl or Cmd. */
export function commandFor({ key, shiftKey }: KeyboardEvent, session: Session): Action | undefined {
  return {
    z: () => session.edit((project) => (shiftKey ? project.redo() : project.undo())),
    y: () => session.edit((project) => project.redo()),
    s: () => saveProject(session),
    o: () => showRecent(session),
    e: () => session.set({ dialog: "export" }),
  }[key.toLowerCase()];
}

/** For a key by itself. */
export function shortcutFor({ key, code }: KeyboardEvent, session: Session): Action | undefined {
  const { settings, project, view } = session;
  const within = (low: number, value: number, high: number) => clamp(Number(value.toPrecision(3)), low, high);
  const size = "radius" in settings ? "radius" : "width";
  const resize = (factor: number) =>
    size in settings &&
    session.adjust({ [size]: within(project.frame.cellSize, Number(settings[size]) * factor, project.extent) });
  const strengthen = (step: number) =>
    "strength" in settings && session.adjust({ strength: within(STRENGTH_STEP, Number(settings.strength) + step, 1) });
  const actions: Record<string, Action> = {
    "[": () => resize(1 / SIZE_FACTOR),
    "]": () => resize(SIZE_FACTOR),
    "-": () => strengthen(-STRENGTH_STEP),
    "=": () => strengthen(STRENGTH_STEP),
    "+": () => strengthen(STRENGTH_STEP),
    "?": () => session.set({ dialog: "help" }),
    f: () => view.frame("angled"),
    t: () => view.frame("above"),
  };
  // By position, as French keyboards need Shift for digits.
  const tool = tools[Number(code.match(/^(?:Digit|Numpad)(\d)$/)?.[1]) - 1];
  return actions[key.toLowerCase()] ?? (tool && (() => session.choose(tool)));
}

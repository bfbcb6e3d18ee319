// What each shortcut does.

import { clamp } from "../../core/frame.js";
import type { NumberInfo } from "../../library/index.js";
import type { View } from "../../view/view.js";
import type { ProjectFiles } from "../files/project-files.js";
import type { RecentProjects } from "../files/recent-projects.js";
import type { Dialogs } from "../state/dialogs.js";
import type { DraftLine } from "../state/draft-line.js";
import type { Editor } from "../state/editor.js";
import { tools } from "../tools/index.js";
import type { Toolbox } from "../tools/toolbox.js";

const SIZE_FACTOR = 1.2;
const STRENGTH_STEP = 0.05;

export interface ShortcutParts {
  dialogs: Dialogs;
  draft: DraftLine;
  editor: Editor;
  projectFiles: ProjectFiles;
  recentProjects: RecentProjects;
  toolbox: Toolbox;
  view: View;
}

type Action = () => unknown;

/** For a key with Ctrl or Cmd. */
export function commandFor({ key, shiftKey }: KeyboardEvent, parts: ShortcutParts): Action | undefined {
  const { dialogs, draft, editor, projectFiles, recentProjects } = parts;
  return {
    z: () => editor.edit((project) => (shiftKey ? project.redo() : draft.takeBack() || project.undo())),
    y: () => editor.edit((project) => project.redo()),
    s: () => projectFiles.save(),
    o: () => recentProjects.show(),
    e: () => dialogs.open("export"),
  }[key.toLowerCase()];
}

/** For a key by itself. */
export function shortcutFor({ key, code }: KeyboardEvent, parts: ShortcutParts): Action | undefined {
  const { dialogs, editor, toolbox, view } = parts;
  const { project } = editor;
  const settings = toolbox.settings.values;
  const within = (low: number, value: number, high: number) => clamp(Number(value.toPrecision(3)), low, high);
  const size = "radius" in settings ? "radius" : "width";
  // A host's tool has ranges of its own, and may mean something else by these names.
  const hosted = toolbox.tool.hostName ? toolbox.tool.parameters : undefined;
  const adjust = (name: string, value: number, isMeant: (own: NumberInfo) => boolean) => {
    const own = hosted?.find((parameter) => parameter.name === name);
    if (!own) return name in settings && toolbox.settings.adjust({ [name]: value });
    if (own.kind !== "number" || own.integer || !isMeant(own)) return;
    toolbox.settings.adjust({ [name]: clamp(value, own.min, own.max) });
  };
  const resize = (factor: number) =>
    adjust(
      size,
      within(project.frame.cellSize, Number(settings[size]) * factor, project.extent),
      ({ unit }) => unit === "m",
    );
  const strengthen = (step: number) =>
    adjust("strength", within(STRENGTH_STEP, Number(settings.strength) + step, 1), ({ max }) => max === 1);
  const actions: Record<string, Action> = {
    "[": () => resize(1 / SIZE_FACTOR),
    "]": () => resize(SIZE_FACTOR),
    "-": () => strengthen(-STRENGTH_STEP),
    "=": () => strengthen(STRENGTH_STEP),
    "+": () => strengthen(STRENGTH_STEP),
    "?": () => dialogs.open("help"),
    f: () => view.frame("angled"),
    t: () => view.frame("above"),
  };
  // By position, as French keyboards need Shift for digits.
  const tool = tools[Number(code.match(/^(?:Digit|Numpad)(\d)$/)?.[1]) - 1];
  return actions[key.toLowerCase()] ?? (tool && (() => toolbox.choose(tool)));
}

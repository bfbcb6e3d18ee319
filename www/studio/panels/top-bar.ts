// The actions on the whole project.

import { html, nothing, type TemplateResult } from "lit";
import { CircleHelp, Dices, Download, FilePlus2, FolderOpen, Link, MountainSnow, Redo2, Save, Undo2 } from "lucide";
import { randomSeed } from "../../library/index.js";
import { allLayers } from "../common/layer-tree.js";
import { button, icon, iconButton } from "../common/widgets.js";
import type { ProjectFiles } from "../files/project-files.js";
import type { RecentProjects } from "../files/recent-projects.js";
import type { DialogName, Dialogs } from "../state/dialogs.js";
import type { DraftLine } from "../state/draft-line.js";
import type { Editor } from "../state/editor.js";

export interface TopBarParts {
  dialogs: Dialogs;
  draft: DraftLine;
  editor: Editor;
  projectFiles: ProjectFiles;
  recentProjects: RecentProjects;
}

export function topBar(parts: TopBarParts, hasLinks: boolean): TemplateResult {
  const { dialogs, draft, editor, projectFiles, recentProjects } = parts;
  const { canUndo, canRedo, layers } = editor.project;
  const hasSeed = allLayers({ layers }).some(({ parameters }) => parameters?.seed !== undefined);
  const undo = () => editor.edit((project) => draft.takeBack() || project.undo());
  const redo = () => editor.edit((project) => project.redo());
  const reseed = () => editor.edit((project) => project.reseed(randomSeed()));
  const opening = (name: DialogName) => () => dialogs.open(name);
  return html`<header>
    <h1>${icon(MountainSnow)}<span>Terrasketch</span></h1>
    ${button("New", opening("new"), { icon: FilePlus2, hint: "a preset, or a blank map" })}
    ${button("Open", () => recentProjects.show(), { icon: FolderOpen, hint: "a project or a heightmap (Ctrl+O)" })}
    ${button("Save", () => projectFiles.save(), { icon: Save, hint: "the project as a file (Ctrl+S)" })}
    ${hasLinks ? button("Share", opening("share"), { icon: Link, hint: "the project as a link" }) : nothing}
    <hr />
    ${iconButton("Undo", Undo2, undo, { hint: "Ctrl+Z", isDisabled: !canUndo && !draft.isLaying })}
    ${iconButton("Redo", Redo2, redo, { hint: "Ctrl+Shift+Z", isDisabled: !canRedo })}
    <hr />
    ${button("New seed", reseed, { icon: Dices, hint: "other land of the same kind", isDisabled: !hasSeed })}
    <span class="gap"></span>
    <span class="wide-only">${iconButton("Help", CircleHelp, opening("help"), { hint: "key ?" })}</span>
    ${button("Export", opening("export"), { icon: Download, isPrimary: true, hint: "for your engine (Ctrl+E)" })}
  </header>`;
}

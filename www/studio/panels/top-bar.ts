// The actions on the whole project.

import { html, type TemplateResult } from "lit";
import { Dices, Download, FilePlus2, FolderOpen, Layers, MountainSnow, Redo2, Undo2 } from "lucide";
import { randomSeed } from "../../library/index.js";
import { chooseFile, openFile } from "../files.js";
import type { Session } from "../session.js";
import { button, icon } from "../widgets.js";

export function topBar(session: Session): TemplateResult {
  const { canUndo, canRedo, layers } = session.project;
  const hasSeed = layers.some(({ parameters }) => parameters?.seed !== undefined);
  return html`<header>
    <h1>${icon(MountainSnow)}<span>Terrasketch</span></h1>
    ${button("New", () => session.set({ dialog: "new" }), { icon: FilePlus2 })}
    ${button("Open", () => chooseFile((file) => openFile(session, file)), { icon: FolderOpen, hint: "a PNG heightmap, or drop one here" })}
    <hr />
    ${button("Undo", () => session.edit((project) => project.undo()), { icon: Undo2, isCompact: true, hint: "Ctrl+Z", isDisabled: !canUndo })}
    ${button("Redo", () => session.edit((project) => project.redo()), { icon: Redo2, isCompact: true, hint: "Ctrl+Shift+Z", isDisabled: !canRedo })}
    <hr />
    ${button("New seed", () => session.edit((project) => project.reseed(randomSeed())), { icon: Dices, hint: "other land of the same kind", isDisabled: !hasSeed })}
    <span class="gap"></span>
    <span class="narrow-only">
      ${button("Layers", () => session.set({ showsLayers: !session.showsLayers }), { icon: Layers, isPressed: session.showsLayers })}
    </span>
    ${button("Export", () => session.set({ dialog: "export" }), { icon: Download, isPrimary: true })}
  </header>`;
}

// Keeps the open project's export up to date in a folder that the user has chosen once.

import { Clash } from "../../library/folder-update.js";
import { type ExportFormat, type ExportOptions, exportFormats, type Project } from "../../library/index.js";
import { exportInto, haveNewFigures, type Round } from "../../library/live-export.js";
import { Rounds } from "../../library/rounds.js";
import type { Redraw } from "../common/widgets.js";
import type { Builds } from "../state/builds.js";
import type { Editor } from "../state/editor.js";
import type { BrowserStorage } from "../storage/browser-storage.js";
import type { FolderLink } from "../storage/database.js";
import { Folder } from "./folder.js";

/** How long the user must have stopped editing. A large map's export takes minutes, so it waits longer. */
const PAUSE_MILLISECONDS = { usual: 400, large: 3000 };
/** How soon it looks again, while a stroke or the view's build is under way. */
const WAIT_MILLISECONDS = 50;

export type LiveState =
  | { name: "waiting" | "current" | "needsPermission" }
  | { name: "exporting"; share: number }
  | { name: "clash"; names: string[] }
  | { name: "failed"; message: string };

interface Parts {
  builds: Builds;
  editor: Editor;
  redraw: Redraw;
  storage: BrowserStorage;
}

export class LiveFolder {
  link: FolderLink | undefined;
  /** That of its format. */
  title: string | undefined;
  state: LiveState = { name: "waiting" };
  /** The last that was written. */
  round: Round | undefined;
  readonly #parts: Parts;
  readonly #rounds = new Rounds((signal) => this.#export(signal));
  /** Names the open project in a folder's ledger. */
  #source = "";
  #isExporting = false;
  /** These two hold until a round has been written. */
  #firstOptions: ExportOptions = {};
  #replaceable = new Set<string>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Whether the engine has other numbers than the folder's files need. */
  get needsRetyping(): boolean {
    const typed = this.link?.typed;
    return typed !== undefined && this.round !== undefined && haveNewFigures(this.round.steps, typed);
  }

  /** Call when another project has been opened. */
  follow(): void {
    const { editor, storage } = this.#parts;
    const { project, closing: signal } = editor;
    project.addEventListener("change", (event) => event.isExport || this.#noteEdit(), { signal });
    // A stroke has no event for its start, but this one comes with its first dab.
    const yieldToStroke = () => project.isStroking && this.#isExporting && this.#noteEdit();
    project.addEventListener("surface", yieldToStroke, { signal });
    signal.addEventListener("abort", () => this.#use(undefined));
    this.#source = storage.entry?.id ?? String(Math.random());
    this.#use(storage.entry?.folderLink);
  }

  /** Of the `options`, `keep` and `refit` are for the first round. */
  start(handle: FolderLink["handle"], format: ExportFormat, { keep, refit, ...options }: ExportOptions): void {
    const isSame = handle === this.link?.handle && format === this.link.format;
    const typed = isSame ? this.link?.typed : this.#parts.editor.project.exportSteps[format];
    this.#use({ handle, format, options, typed });
    this.#firstOptions = { keep, refit };
    this.#keep(this.link);
  }

  /** The files stay. */
  stop(): void {
    this.#use(undefined);
    this.#keep(undefined);
  }

  /** Call it from a click. */
  async resume(): Promise<void> {
    if (this.link && (await new Folder(this.link.handle).isAllowed({ asks: true }))) this.#request(0);
  }

  /** Lets the next round replace these files. */
  replace(names: string[]): void {
    for (const name of names) this.#replaceable.add(name);
    this.#request(0);
  }

  /** The user has typed the last round's numbers. */
  acceptNumbers(): void {
    if (this.link) this.#keep({ ...this.link, typed: this.round?.steps });
  }

  #use(link: FolderLink | undefined): void {
    this.link = link;
    this.title = link && exportFormats().find(({ name }) => name === link.format)?.title;
    this.round = undefined;
    this.#firstOptions = {};
    this.#replaceable = new Set();
    this.#rounds.cancel();
    this.#request(0);
  }

  #keep(link: FolderLink | undefined): void {
    this.link = link;
    this.#parts.storage.keepFolderLink(link);
    this.#parts.redraw();
  }

  #noteEdit(): void {
    const milliseconds = PAUSE_MILLISECONDS[this.#parts.editor.project.levels > 0 ? "large" : "usual"];
    // Trouble stays on show until a round has shown that it is over.
    if (this.#isTroubled) this.#rounds.request(milliseconds);
    else this.#request(milliseconds);
  }

  get #isTroubled(): boolean {
    return this.link !== undefined && !["waiting", "exporting", "current"].includes(this.state.name);
  }

  #request(milliseconds: number): void {
    if (!this.link) return;
    this.#rounds.request(milliseconds);
    this.#show({ name: "waiting" });
  }

  #show(state: LiveState): void {
    this.state = state;
    this.#parts.redraw();
  }

  async #export(signal: AbortSignal): Promise<void> {
    const { link } = this;
    const { project } = this.#parts.editor;
    if (!link) return;
    // After a build that failed or was cancelled, the export builds for itself.
    if (project.isStroking || this.#parts.builds.progress !== undefined) return this.#rounds.request(WAIT_MILLISECONDS);
    this.#isExporting = true;
    try {
      const isAllowed = await new Folder(link.handle).isAllowed();
      signal.throwIfAborted();
      if (!isAllowed) return this.#show({ name: "needsPermission" });
      const round = await this.#write(project, link, signal);
      // An overtaken round is followed by another, which finds that its files are ours.
      signal.throwIfAborted();
      this.round = round;
      this.#firstOptions = {};
      this.#replaceable = new Set();
      if (!link.typed && project.exportSteps[link.format]) this.acceptNumbers();
      this.#show({ name: "current" });
    } catch (error) {
      if (signal.aborted) return;
      const { message } = error as Error;
      this.#show(error instanceof Clash ? { name: "clash", names: error.names } : { name: "failed", message });
      this.#rounds.retry();
    } finally {
      this.#isExporting = false;
    }
  }

  #write(project: Project, { handle, format, options, typed }: FolderLink, signal: AbortSignal): Promise<Round> {
    const replaceable = this.#replaceable;
    const claim = { target: format, source: this.#source, mayReplace: (name: string) => replaceable.has(name) };
    const onProgress = (share: number) =>
      signal.aborted || this.#isTroubled || this.#show({ name: "exporting", share });
    onProgress(0);
    // Given outright, or the range would shrink while a layer is hidden for a moment.
    const keep = project.exportRanges[format];
    const request = { ...options, keep, ...this.#firstOptions, previous: typed, signal, onProgress };
    return exportInto(new Folder(handle), project, format, request, claim);
  }
}

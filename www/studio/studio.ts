// The <terrain-studio> element: it lays out the panels around the view.

import { html, LitElement, nothing } from "lit";
import { init, type Project } from "../library/index.js";
import { View } from "../view/view.js";
import { openFile } from "./files.js";
import { listenToKeys } from "./keys.js";
import { dialog } from "./panels/dialog.js";
import { layerPanel } from "./panels/layer-panel.js";
import { statusLine } from "./panels/status-line.js";
import { toolPanel } from "./panels/tool-panel.js";
import { topBar } from "./panels/top-bar.js";
import { Pointer } from "./pointer.js";
import { Session } from "./session.js";
import { controlStyles } from "./styles/controls.js";
import { layoutStyles } from "./styles/layout.js";

export class TerrainStudio extends LitElement {
  static override styles = [layoutStyles, controlStyles];

  #session: Session | undefined;
  #failure: string | undefined;
  #hadFocus = false;
  #connection: AbortController | undefined;

  /** The open project. Edits made to it show in the studio. */
  get project(): Project | undefined {
    return this.#session?.project;
  }

  /** Resolves when nothing is being built, uploaded or drawn. */
  async idle(): Promise<void> {
    do {
      await new Promise(requestAnimationFrame);
      if (this.#failure) throw new Error(this.#failure);
    } while (!this.#session?.isIdle || this.isUpdatePending);
  }

  /** Where on the screen the ground at metres east and south is drawn, in a pointer event's client coordinates. */
  locate(x: number, y: number): { x: number; y: number } | undefined {
    const [session, box] = [this.#session, this.#canvas?.getBoundingClientRect()];
    const height = session?.project.surface?.probe(x, y).height;
    if (!session || !box || height === undefined) return undefined;
    const pixel = session.view.camera.project([x, height, y]);
    return { x: box.left + pixel.x, y: box.top + pixel.y };
  }

  get #canvas(): HTMLCanvasElement | null {
    return this.renderRoot.querySelector("canvas.view");
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.#connection) return;
    this.#connection = new AbortController();
    this.#start(this.#connection.signal).catch((error) => {
      this.#failure = error.message;
      this.requestUpdate();
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // An element that is only being moved keeps its work.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#connection?.abort();
      this.#session?.dispose();
      this.#session = this.#connection = undefined;
      this.#canvas?.remove();
    });
  }

  async #start(signal: AbortSignal): Promise<void> {
    await Promise.all([init(), this.updateComplete]);
    if (signal.aborted) return;
    const canvas = Object.assign(document.createElement("canvas"), {
      className: "view",
      tabIndex: 0,
      ariaLabel: "Terrain",
    });
    this.renderRoot.querySelector("main")?.prepend(canvas);
    const session = new Session(new View(canvas), () => this.requestUpdate());
    this.#session = session;
    listenToKeys(this, session, new Pointer(canvas, session, signal), signal);
    this.addEventListener("dragover", (event) => event.preventDefault(), { signal });
    const drop = (event: DragEvent) => {
      event.preventDefault();
      openFile(session, event.dataTransfer?.files[0]);
    };
    this.addEventListener("drop", drop, { signal });
    const warn = (event: Event) => session.hasUnsavedWork && event.preventDefault();
    window.addEventListener("beforeunload", warn, { signal });
    if (this.autofocus) canvas.focus();
  }

  override updated(): void {
    // A dialog or button that had the focus has gone, and the shortcuts would go with it.
    if (this.#hadFocus && !this.matches(":focus-within")) this.#canvas?.focus();
  }

  override willUpdate(): void {
    this.#hadFocus = this.matches(":focus-within");
  }

  override render() {
    const session = this.#session;
    return html`
      <div class="frame">
        ${session ? topBar(session) : html`<header></header>`}
        <main>
          ${session ? toolPanel(session) : html`<p class="notice" role="status">${this.#failure ?? "Loading…"}</p>`}
        </main>
        ${session ? [layerPanel(session), statusLine(session), dialog(session)] : nothing}
      </div>
    `;
  }
}

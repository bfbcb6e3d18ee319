// The buttons in the view's corner, and the cards that they open.

import { html, nothing, type TemplateResult } from "lit";
import { Camera, Compass, Footprints, Globe, type IconNode, Map as MapIcon, Rotate3d, Sun } from "lucide";
import type { CameraMode } from "../../view/camera.js";
import type { View } from "../../view/view.js";
import { download } from "../common/browser.js";
import { icon, iconButton } from "../common/widgets.js";
import type { ControlParts } from "../controls/control.js";
import { lightCard, modeCard } from "./cards.js";
import { legend } from "./legend.js";

const CAMERAS: [mode: CameraMode, name: string, shape: IconNode, hint: string][] = [
  ["orbit", "Orbit", Rotate3d, "frame the whole map (F)"],
  ["top", "Top view", Compass, "north is up (T)"],
  ["walk", "Walk", Footprints, "stand on the ground, to judge its scale"],
  ["globe", "Globe", Globe, "wrap the map on a sphere"],
];
const CARDS = [
  { name: "Map mode", shape: MapIcon, content: modeCard },
  { name: "Light and quality", shape: Sun, content: lightCard },
];
const CAMERA_HINTS: Partial<Record<CameraMode, string>> = {
  walk: "Arrows, W A S D or a pinch to walk. Shift runs. Drag the sky to look around.",
  globe: "Add a Spherical layer to close the seam and the poles. Tools work in the other views.",
};

type ViewCard = (typeof CARDS)[number];

interface Parts extends ControlParts {
  view: View;
}

export class ViewBar {
  readonly #parts: Parts;
  #card: ViewCard | undefined;
  #isSaving = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Goes inside the positioned element that holds the canvas. */
  render(): TemplateResult {
    const { editor, view } = this.#parts;
    const card = this.#card;
    const failure = view.failure && `The view has stopped, but your work is safe: ${view.failure}`;
    const hint = failure ?? (this.#isSaving ? "Drawing the picture…" : CAMERA_HINTS[view.camera.mode]);
    return html`<div class="view-corner" @keydown=${(event: KeyboardEvent) => this.#closeOnEscape(event)}>
      <div class="view-bar" role="group" aria-label="View">
        ${CAMERAS.map((camera) => cameraButton(view, camera))}
        <hr />
        ${iconButton("Save a picture", Camera, () => this.#save(), { isDisabled: this.#isSaving })}
        ${CARDS.map((each) => this.#cardButton(each))}
      </div>
      <div class="view-cards">
        ${card ? html`<div role="group" aria-label=${card.name}>${card.content(this.#parts)}</div>` : nothing}
        ${legend(view, editor.project)}
        <p role="status">${hint ? html`<span>${hint}</span>` : nothing}</p>
      </div>
    </div>`;
  }

  #cardButton(card: ViewCard): TemplateResult {
    const isOpen = this.#card === card;
    return html`<button type="button" aria-label=${card.name} title=${card.name} aria-expanded=${isOpen}
      @click=${() => this.#show(this.#card === card ? undefined : card)}>${icon(card.shape)}</button>`;
  }

  #show(card: ViewCard | undefined): void {
    this.#card = card;
    this.#parts.redraw();
  }

  #closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !this.#card) return;
    event.stopPropagation();
    (event.currentTarget as Element).querySelector<HTMLElement>("[aria-expanded=true]")?.focus();
    this.#show(undefined);
  }

  #save(): void {
    const { activity, view } = this.#parts;
    activity.attempt(async () => {
      this.#setSaving(true);
      const picture = await view.picture().finally(() => this.#setSaving(false));
      download({ name: "terrain-view.png", bytes: new Uint8Array(await picture.arrayBuffer()) });
    });
  }

  #setSaving(isSaving: boolean): void {
    this.#isSaving = isSaving;
    this.#parts.redraw();
  }
}

function cameraButton(view: View, [mode, name, shape, hint]: (typeof CAMERAS)[number]): TemplateResult {
  const choose = (event: MouseEvent) => {
    view.setCamera(mode);
    if (mode === "walk" || event.detail > 0) view.focus();
  };
  return iconButton(name, shape, choose, { hint, isPressed: view.camera.mode === mode });
}

// The buttons in the view's corner, and the cards that they open.

import { html, nothing, type TemplateResult } from "lit";
import { Camera, Compass, Footprints, Globe, type IconNode, Map as MapIcon, Rotate3d, Sun } from "lucide";
import type { CameraMode } from "../../view/camera.js";
import type { View } from "../../view/view.js";
import { pause } from "../../worker/pause.js";
import { download } from "../files/index.js";
import type { Session } from "../session.js";
import { button, icon } from "../widgets.js";
import { lightCard, modeCard } from "./cards.js";
import { legend } from "./legend.js";

const CAMERAS: [CameraMode, string, IconNode, string][] = [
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

interface State {
  card?: (typeof CARDS)[number];
  isSaving?: boolean;
}

const states = new WeakMap<View, State>();

function stateOf(session: Session): State {
  const state = states.get(session.view) ?? {};
  // The panels are drawn in a task of their own, as the view's frame has used up its time.
  if (!states.has(session.view)) session.view.addEventListener("change", () => session.attempt(pause));
  states.set(session.view, state);
  return state;
}

/** Goes inside the positioned element that holds the canvas. */
export function viewControls(session: Session): TemplateResult {
  const { view } = session;
  const state = stateOf(session);
  const change = (changes: State) => {
    Object.assign(state, changes);
    session.changed();
  };
  const chooseCamera = (mode: CameraMode, event: MouseEvent) => {
    view.setCamera(mode);
    if (mode === "walk" || event.detail > 0) view.focus();
  };
  const save = () =>
    session.attempt(async () => {
      change({ isSaving: true });
      const picture = await view.picture().finally(() => change({ isSaving: false }));
      download({ name: "terrain-view.png", bytes: new Uint8Array(await picture.arrayBuffer()) });
    });
  const closeOnEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || !state.card) return;
    event.stopPropagation();
    (event.currentTarget as Element).querySelector<HTMLElement>("[aria-expanded=true]")?.focus();
    change({ card: undefined });
  };
  const failure = view.failure && `The view has stopped, but your work is safe: ${view.failure}`;
  const hint = failure ?? (state.isSaving ? "Drawing the picture…" : CAMERA_HINTS[view.camera.mode]);
  return html`<div class="view-corner" @keydown=${closeOnEscape}>
    <div class="view-bar" role="group" aria-label="View">
      ${CAMERAS.map(([mode, name, icon, hint]) =>
        button(name, (event) => chooseCamera(mode, event), {
          icon,
          hint,
          isCompact: true,
          isPressed: view.camera.mode === mode,
        }),
      )}
      <hr />
      ${button("Save a picture", save, { icon: Camera, isCompact: true, isDisabled: state.isSaving })}
      ${CARDS.map(
        (card) => html`<button
          type="button"
          aria-label=${card.name}
          title=${card.name}
          aria-expanded=${state.card === card}
          @click=${() => change({ card: state.card === card ? undefined : card })}
        >${icon(card.shape)}</button>`,
      )}
    </div>
    <div class="view-cards">
      ${state.card ? html`<div role="group" aria-label=${state.card.name}>${state.card.content(session)}</div>` : nothing}
      ${legend(session)}
      <p role="status">${hint ? html`<span>${hint}</span>` : nothing}</p>
    </div>
  </div>`;
}

// Finds a real place, and frames it on a shaded preview.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { Minus, Plus } from "lucide";
import { landmarks } from "../../library/index.js";
import { ARROWS } from "../../view/steering.js";
import { button, iconButton } from "../common/widgets.js";
import { flagField, numberField, row, select } from "../controls/fields.js";
import type { Editor } from "../state/editor.js";
import type { Selection } from "../state/selection.js";
import { cards, creditOf, notesOf, painted, roughly } from "./pieces.js";
import type { RealPlace } from "./real-place.js";
import { ACTIONS, layerNotes, MEETING, usesFor } from "./uses.js";

export interface PlaceFormParts {
  editor: Editor;
  realPlace: RealPlace;
  selection: Selection;
}

const SIZES = [257, 513, 1025, 2049, 4097];
const SHAPES = new Map([
  [1, "Square"],
  [3 / 2, "Wide, 3 by 2"],
  [2, "Wide, 2 by 1"],
  [2 / 3, "Tall, 2 by 3"],
  [1 / 2, "Tall, 1 by 2"],
]);
const ZOOM = 1.5;
/** An arrow key moves the frame by this share of itself. */
const KEY_SHARE = 0.1;
/** A shorter drag is a click, which brings that spot to the middle. */
const DRAG_PIXELS = 4;

/** The land follows the pointer, and a new preview is fetched when that lets go. */
function drag(place: RealPlace, start: PointerEvent): void {
  const area = start.currentTarget as HTMLElement;
  const canvas = area.querySelector("canvas");
  if (!canvas || start.button !== 0 || (start.target as Element).closest("button")) return;
  const box = area.getBoundingClientRect();
  const moved = ({ clientX, clientY }: PointerEvent) => [clientX - start.clientX, clientY - start.clientY] as const;
  area.setPointerCapture(start.pointerId);
  area.onpointermove = (event) => canvas.style.setProperty("translate", moved(event).join("px ").concat("px"));
  area.onpointerup = area.onpointercancel = (event) => {
    area.onpointermove = area.onpointerup = area.onpointercancel = null;
    canvas.style.removeProperty("translate");
    if (event.type !== "pointerup") return;
    const toMiddle = [box.x + box.width / 2 - start.clientX, box.y + box.height / 2 - start.clientY] as const;
    const [right, down] = Math.hypot(...moved(event)) < DRAG_PIXELS ? toMiddle : moved(event);
    place.move((-right * place.shownExtent) / box.width, (-down * place.shownExtent) / box.width);
  };
}

function steer(place: RealPlace, event: KeyboardEvent): void {
  const arrow = ARROWS[event.key];
  if (!arrow) return;
  event.preventDefault();
  place.move(arrow[0] * KEY_SHARE * place.shape.extent, arrow[1] * KEY_SHARE * place.shape.extent);
}

/** One step at a time, as a wheel sends many events for each turn. */
function zoom(place: RealPlace, event: WheelEvent): void {
  event.preventDefault();
  if (!place.isFetching) place.zoom(ZOOM ** Math.sign(event.deltaY));
}

/** Not as a `style` attribute, which a strict content security policy refuses. */
function sized(shares: Record<string, number>): unknown {
  return ref((element) => {
    for (const [name, share] of Object.entries(shares))
      (element as HTMLElement | undefined)?.style.setProperty(`--${name}`, `${100 * share}%`);
  });
}

function framing(place: RealPlace): TemplateResult {
  const { preview, shape, shownExtent, offset } = place;
  if (!preview) {
    const waiting = place.text.trim() ? "Press Enter to see it." : "Nothing is fetched until you give a place.";
    return html`<figure class="place-preview"><div><p class="hint">${place.isFetching ? "Fetching…" : waiting}</p></div></figure>`;
  }
  const across = shape.extent * Math.min(1, shape.aspect);
  const down = shape.extent / Math.max(1, shape.aspect);
  const [low, high] = preview.range.map((metres) => roughly(10 * Math.round(metres / 10)));
  const shares = {
    side: preview.extent / shownExtent,
    east: offset[0] / shownExtent,
    south: offset[1] / shownExtent,
    across: across / shownExtent,
    down: down / shownExtent,
  };
  return html`<figure class="place-preview">
    <div tabindex="0" role="application" aria-label="Drag the land, or use the arrow keys, to frame it" ${sized(shares)}
      @pointerdown=${(event: PointerEvent) => drag(place, event)} @keydown=${(event: KeyboardEvent) => steer(place, event)}
      @wheel=${(event: WheelEvent) => zoom(place, event)}>
      ${painted(preview.picture)}<span class="chosen"></span>
      <span class="zoom">
        ${iconButton("Closer", Plus, () => place.zoom(1 / ZOOM))}${iconButton("Wider", Minus, () => place.zoom(ZOOM))}
      </span>
    </div>
    <figcaption class="hint">
      ${roughly(across / 1000)} × ${roughly(down / 1000)} km, with ${roughly(shape.extent / (shape.size - 1))} m between samples<br />
      About ${low} to ${high} m high. Drag to frame it
    </figcaption>
  </figure>`;
}

export function placeForm({ editor, realPlace: place, selection }: PlaceFormParts): TemplateResult {
  const { shape, use } = place;
  const uses = usesFor(selection).filter(({ value }) => ["project", "layer", "example"].includes(value));
  const find = () => place.text.trim() && !place.center && place.find();
  // Enter shows the place first, and opens it only once that has been seen.
  const findOnEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || (place.center && place.preview)) return;
    event.preventDefault();
    place.find();
  };
  const type = (event: InputEvent) => {
    place.type((event.target as HTMLInputElement).value);
    if (event.inputType === "insertFromPaste") find();
  };
  const choose = select(
    "Famous landscapes",
    [undefined, ...landmarks],
    place.landmark,
    (landmark) => landmark && place.choose(landmark),
    (landmark) => landmark?.name ?? "Choose one…",
  );
  const shapes = select(
    "Shape",
    [...SHAPES.keys()],
    shape.aspect,
    (aspect) => place.reshape({ aspect }),
    (aspect) => String(SHAPES.get(aspect)),
  );
  const sizes = select(
    "Size",
    SIZES,
    shape.size,
    (size) => place.reshape({ size }),
    (size) => `${size} samples`,
  );
  const layerFields = [
    flagField(MEETING, place.meetsGround, (meetsGround) => place.setMeetsGround(meetsGround)),
    notesOf(layerNotes(editor.project, shape.extent, true)),
  ];
  const action = place.preview
    ? button(ACTIONS[use], () => place.accept(), { isPrimary: true })
    : button("Show it", () => place.isFetching || place.find(), { isPrimary: true, isDisabled: !place.text.trim() });
  const resize = (kilometres?: number) => kilometres && place.reshape({ extent: 1000 * kilometres });
  return html`<div class="file-form" ${ref(place.whileShown)}>
    <div class="file-columns">
      ${framing(place)}
      <div>
        <input class="coordinates" type="text" aria-label="Coordinates" autofocus spellcheck="false"
          placeholder="45.976, 7.659, or a link to a map" .value=${live(place.text)}
          @input=${type} @change=${find} @keydown=${findOnEnter} />
        ${row({ title: "Or somewhere famous" }, choose)}
        ${numberField({ title: "Longer side", unit: "km" }, shape.extent / 1000, resize)}
        ${row({ title: "Shape" }, shapes)}${row({ title: "Size" }, sizes)}
        ${cards("Use as", uses, use, (use) => place.setUse(use))}
        <p class="hint">${uses.find(({ value }) => value === use)?.help}</p>
        ${use === "layer" ? layerFields : nothing}
      </div>
    </div>
    ${place.source?.credit ? creditOf(place.source.credit) : nothing}
    <div class="actions">${action}</div>
  </div>`;
}

// Picks a landscape from pictures, and sets a region's height.

import { html, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";
import {
  type LandscapeInfo,
  type LandscapeName,
  landscapes,
  optionParameters,
  type ParameterInfo,
  Project,
} from "../../library/index.js";
import type { Activity } from "../state/activity.js";
import { paintThumbnail } from "./thumbnails.js";

const PICTURE_SIZE = 129;
/** The share of a landscape's extent that so small a picture can show. */
const PICTURED = 0.6;
/** A picture of a coast: how deep its sea is in metres, and the share of the way east that its land reaches. */
const COAST = { depth: 25, land: 0.6 };
/** The ends of the height's slider, in shares of the landscape's usual height. */
const HEIGHTS = [0.05, 2];

export const landscapeNamed = (name: unknown) => landscapes.find((landscape) => landscape.name === name);

function sample({ name, theme, height, ...landscape }: LandscapeInfo): Project {
  const extent = PICTURED * landscape.extent;
  // Rivers would hide so small a picture's land.
  const project = new Project({ size: PICTURE_SIZE, extent, theme, rainfall: 0 });
  const isCoast = name === "seaCliffs";
  const east = isCoast ? COAST.land * extent : extent;
  if (isCoast) project.addLayer({ operation: "lift", parameters: { height: -COAST.depth } });
  const outline = [
    { x: 0, y: 0 },
    { x: east, y: 0 },
    { x: east, y: extent },
    { x: 0, y: extent },
  ];
  project.addRegion({ landscape: name, outline, height });
  return project;
}

export function landscapeGallery(
  activity: Activity,
  chosen: unknown,
  choose: (name: LandscapeName) => void,
): TemplateResult {
  const card = (landscape: LandscapeInfo) => {
    const { name, title, help } = landscape;
    const paint = (canvas?: Element) =>
      canvas && paintThumbnail(activity, canvas as HTMLCanvasElement, () => sample(landscape), name);
    return html`<button type="button" aria-label=${title} title="${title}: ${help}" aria-pressed=${name === chosen}
      @click=${() => choose(name)}><canvas ${ref(paint)}></canvas><span>${title}</span></button>`;
  };
  return html`<div class="landscapes" role="group" aria-label="Landscape">${landscapes.map(card)}</div>`;
}

/** With a slider that suits the landscape. */
export function heightParameter(landscape: unknown): ParameterInfo {
  const declared = optionParameters.NewRegion.find(({ name }) => name === "height") as ParameterInfo;
  const usual = landscapeNamed(landscape)?.height;
  return usual ? ({ ...declared, slider: HEIGHTS.map((share) => share * usual) } as ParameterInfo) : declared;
}

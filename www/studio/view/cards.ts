// The choice of map mode, and the settings of light and quality. None is saved with the project.

import { html, nothing, type TemplateResult } from "lit";
import { clamp } from "../../core/frame.js";
import type { ParameterInfo } from "../../library/index.js";
import { type MapMode, mapModes, palettes } from "../../view/charts.js";
import { type Quality, qualities } from "../../view/quality.js";
import type { Settings, View } from "../../view/view.js";
import { button } from "../common/widgets.js";
import { capitalized } from "../common/wording.js";
import { type ControlParts, controls } from "../controls/control.js";
import { row, select } from "../controls/fields.js";

export const MODE_TITLES: Record<MapMode, string> = {
  landscape: "Landscape",
  hillshade: "Hillshade",
  elevation: "Elevation",
  relief: "Shaded relief",
  slope: "Slope",
  aspect: "Aspect",
  contours: "Contours",
  wireframe: "Wireframe",
};

function slider(name: string, title: string, help: string, unit: string, min: number, max: number): ParameterInfo {
  return { kind: "number", name, title, help, unit, min, max, slider: [min, max], integer: false, advanced: false };
}

const SUN = [
  slider("azimuth", "Sun direction", "Clockwise from north.", "°", 0, 360),
  slider("altitude", "Sun height", "Above the horizon. A low sun brings out the relief.", "°", 1, 90),
];
const CLOUDS = slider("clouds", "Clouds", "From a clear sky to an overcast one.", "", 0, 1);

export function modeCard({ view }: { view: View }): TemplateResult {
  const { mode, palette } = view.settings;
  const choosePalette = select("Palette", palettes, palette, (palette) => view.adjust({ palette }));
  const choice = (each: MapMode) =>
    button(MODE_TITLES[each], () => view.adjust({ mode: each }), { isPressed: each === mode });
  return html`<div class="view-modes">
      ${mapModes.map(choice)}
    </div>
    ${mode === "elevation" || mode === "relief" ? row({ title: "Palette" }, choosePalette) : nothing}`;
}

export function lightCard(parts: ControlParts & { view: View }): TemplateResult {
  const { view } = parts;
  const isLandscape = view.settings.mode === "landscape";
  const sunName = isLandscape ? "sun" : "mapSun";
  const parameters = isLandscape ? [...SUN, CLOUDS] : SUN;
  const values = { ...view.settings[sunName], clouds: view.settings.clouds };
  const change = (changes: Readonly<Record<string, unknown>>) => {
    const next = { ...values };
    for (const parameter of parameters) {
      const value = changes[parameter.name];
      if (typeof value === "number" && parameter.kind === "number")
        next[parameter.name as keyof typeof next] = clamp(value, parameter.min, parameter.max);
    }
    const { clouds, ...sun } = next;
    view.adjust({ [sunName]: sun, clouds }, true);
  };
  const choices: Settings["quality"][] = ["auto", ...(Object.keys(qualities) as Quality[])];
  const label = (choice: string) =>
    choice === "auto" && view.settings.quality === "auto" ? `Auto (${view.quality})` : capitalized(choice);
  const quality = select("Quality", choices, view.settings.quality, (quality) => view.adjust({ quality }), label);
  return html`${controls(parts, parameters, values, change)}
  ${row({ title: "Quality", help: "Auto leaves out costly effects when frames are slow." }, quality)}`;
}

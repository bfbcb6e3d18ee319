// Says what the colors or lines of a map mode mean.

import { html, nothing, svg, type TemplateResult } from "lit";
import type { Project } from "../../library/index.js";
import { contourInterval, type Scale, scaleOf } from "../../view/charts.js";
import type { View } from "../../view/view.js";
import { metres } from "../common/widgets.js";
import { MODE_TITLES } from "./cards.js";

const BANDS = 64;
/** Heights that span fewer metres than this are labelled with more decimals. */
const LOW_RELIEF = 20;

/** The ramps side by side, each as wide as the other. */
function strip({ sea, colors }: Scale): TemplateResult {
  const ramps = sea ? [sea.colors, colors] : [colors];
  const fills = ramps.flatMap((ramp) =>
    Array.from({ length: BANDS }, (_, index) => {
      const first = 4 * Math.round((index * 255) / (BANDS - 1));
      return `rgb(${ramp.subarray(first, first + 3).join()})`;
    }),
  );
  const bands = fills.map((fill, index) => svg`<rect x=${index} width="2" height="1" fill=${fill} />`);
  return html`<svg viewBox="0 0 ${fills.length} 1" preserveAspectRatio="none" aria-hidden="true">${bands}</svg>`;
}

export function legend(view: View, project: Project): TemplateResult | typeof nothing {
  const { mode, palette, mapSun } = view.settings;
  if (mode === "landscape" || !view.shown) return nothing;
  const { bounds, seaLevel } = view.shown;
  const scale = scaleOf(mode, palette, bounds, seaLevel);
  const interval = contourInterval(bounds);
  const [low] = (scale?.sea ?? scale)?.range ?? bounds;
  const [, high] = scale?.range ?? bounds;
  const middle = scale?.sea ? seaLevel : (low + high) / 2;
  const heights = [low, middle, high].map((height) =>
    metres(height, high - low < LOW_RELIEF ? high - low : project.extent),
  );
  const sun = `Sun from ${Math.round(mapSun.azimuth)}°, ${Math.round(mapSun.altitude)}° above the horizon.`;
  const round = (value: number) =>
    `${Number(value.toPrecision(2)).toLocaleString("en", { maximumFractionDigits: 9 })} m`;
  const { labels, note }: { labels?: string[]; note?: string } = {
    hillshade: { labels: ["Shade", "Full sun"], note: sun },
    elevation: { labels: heights },
    relief: { labels: heights, note: sun },
    slope: { labels: [0, 1, 2, 3].map((third) => `${(high * third) / 3}°${third === 3 ? "+" : ""}`) },
    aspect: { labels: ["N", "E", "S", "W", "N"], note: "The way the ground faces. Grey is level." },
    contours: {
      note: `A line every ${round(interval)}, and a heavy one every ${round(5 * interval)}. Blue is below sea level.`,
    },
    wireframe: {
      note: `${view.triangles.toLocaleString("en")} triangles, finer near the eye, down to cells of ${round(project.frame.cellSize)}.`,
    },
  }[mode];
  return html`<div class="view-legend" role="group" aria-label="Legend">
    <b>${MODE_TITLES[mode]}</b>
    ${scale ? html`${strip(scale)}<div>${labels?.map((label) => html`<span>${label}</span>`)}</div>` : nothing}
    ${note ? html`<small>${note}</small>` : nothing}
  </div>`;
}

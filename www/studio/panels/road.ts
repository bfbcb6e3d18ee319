// A road's profile against the ground, its measures, and the button that routes it again.

import { html, noChange, nothing, svg, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { Route } from "lucide";
import type { Layer, Place, Project } from "../../library/index.js";
import { button, metres } from "../common/widgets.js";
import type { ControlParts } from "../controls/control.js";
import { readout } from "../tools/planning.js";
import { findAgain, ROUTING } from "../tools/routing.js";

/** The chart's own units, and the room above and below its lines. */
const CHART = { width: 260, height: 84, margin: 6 };
/** A level road is not stretched to fill the chart: that is at least so many metres high. */
const LEAST_RELIEF = 20;

function chart({ distances, road, ground, spans }: ReturnType<Project["profileOf"]>): TemplateResult {
  const { width, height, margin } = CHART;
  const all = [...road, ...ground];
  const low = all.reduce((least, own) => Math.min(least, own));
  const relief = all.reduce((most, own) => Math.max(most, own - low), LEAST_RELIEF);
  const pixelsOf = (heights: number[]) =>
    heights.map((own, index) => {
      const across = (width * (distances[index] ?? 0)) / (distances.at(-1) ?? 1);
      return `${across.toFixed(1)},${(height - margin - ((height - 2 * margin) * (own - low)) / relief).toFixed(1)}`;
    });
  const deck = pixelsOf(road);
  return html`<svg class="profile" viewBox="0 0 ${width} ${height}" role="img" aria-label="The road against the ground">
    <polygon points="0,${height} ${pixelsOf(ground).join(" ")} ${width},${height}" />
    <polyline points=${deck.join(" ")} />
    ${spans.map(({ kind, from, to }) => svg`<polyline class=${kind} points=${deck.slice(from, to + 1).join(" ")} />`)}
  </svg>`;
}

function measures(project: Project, id: number): unknown {
  const profile = project.profileOf(id);
  const { distances, spans } = profile;
  if (distances.length === 0) return nothing;
  const measurement = project.measureLayer(id);
  const depth = (title: string, value: number) => html`<dt>${title}</dt><dd>${value.toFixed(1)} m</dd>`;
  const spanned = (title: string, wanted: string) => {
    const own = spans.filter(({ kind }) => kind === wanted);
    const length = own.reduce((sum, { from, to }) => sum + (distances[to] ?? 0) - (distances[from] ?? 0), 0);
    const total = `${own.length} · ${metres(length, project.extent)}`;
    return own.length > 0 ? html`<dt class=${wanted}>${title}</dt><dd>${total}</dd>` : nothing;
  };
  const more = [
    depth("Deepest cut", measurement.deepestCut),
    depth("Highest fill", measurement.highestFill),
    spanned("Bridges", "bridge"),
    spanned("Tunnels", "tunnel"),
  ];
  return html`${chart(profile)}${readout(measurement, project.extent, more)}`;
}

/** The road must be on show. While a build runs, its measures stay as they were. */
export function roadReadout(
  { activity, editor: { project } }: ControlParts,
  { id, parameters = {} }: Layer,
): TemplateResult {
  const routeAgain = () =>
    activity.task(ROUTING, async (options) => {
      activity.say(undefined);
      const points = await findAgain(project, parameters, parameters.points as Place[], [], {
        ...options,
        without: id,
      });
      project.updateLayer(id, { parameters: { points } });
    });
  const hint = "find a new way between its ends, through any point that has its own height, width or span";
  return html`${project.isCurrent ? guard([project.layers], () => measures(project, id)) : noChange}
    <div class="buttons">${button("Route again", routeAgain, { icon: Route, hint })}</div>`;
}

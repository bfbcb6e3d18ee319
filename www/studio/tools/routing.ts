// Asks the project for a road's way, and fits that to the roads and the points that are there.

import type { Place, Project, TaskOptions } from "../../library/index.js";
import type { Values } from "../controls/control.js";
import { distance, middleOf } from "./tool.js";

/** The label of its tasks. */
export const ROUTING = "Finding a way";

/** A point lies on a road's center line within this share of its width. */
const ON_LINE = 0.35;

interface Waypoint extends Place {
  elevation?: number;
  width?: number;
  span?: string;
}

type Options = TaskOptions & { without: number | null };

/** For a road with these settings. */
export function findWay(
  project: Project,
  settings: Values,
  from: Place,
  to: Place,
  options: Options,
): Promise<Place[]> {
  const { width, maxGrade, turnRadius } = settings as Record<"width" | "maxGrade" | "turnRadius", number>;
  const ends = { from: { x: from.x, y: from.y }, to: { x: to.x, y: to.y } };
  return project.routeAsync({ ...ends, width, maxGrade, turnRadius, ...options });
}

/** Keeps a road's ends, its `stops`, and the points and spans that were set by hand, and finds the way between them. */
export async function findAgain(
  project: Project,
  settings: Values,
  points: Waypoint[],
  stops: Place[],
  options: Options,
): Promise<Waypoint[]> {
  const isSpan = (point?: Waypoint) => point?.span === "bridge" || point?.span === "tunnel";
  const isKept = (point: Waypoint, index: number) =>
    index === 0 ||
    index === points.length - 1 ||
    (point.elevation ?? point.width ?? point.span) !== undefined ||
    isSpan(points[index - 1]) ||
    stops.some((stop) => isSame(stop, point));
  const found: Waypoint[] = [];
  for (const to of points.filter(isKept)) {
    const from = found.at(-1);
    const way = from && !isSpan(from) ? await findWay(project, settings, from, to, options) : [];
    found.push(...way.slice(1, -1), to);
  }
  return found;
}

export const isSame = (one: Place | undefined, other: Place | undefined) => one && other && distance(one, other) < 1e-3;

/** Leaves out the start of a way while it runs on a road, so that it forks from that where it leaves. */
export function fromFork(project: Project, way: Place[], width: number): Place[] {
  const footOf = ({ x, y }: Place) => project.attachmentAt({ x, y, reach: width });
  let forked = way;
  for (const [index, point] of way.entries()) {
    const foot = footOf(point);
    if (!foot || !footOf(middleOf([way[index - 1] ?? point, point]))) break;
    if (index > 0 && distance(foot, point) < ON_LINE * width) forked = [foot, ...way.slice(index + 1)];
  }
  return forked;
}

// The Road tool. Between two clicks the road finds its own way, and a drag draws it by hand.

import { Route } from "lucide";
import { optionParameters, type ParameterInfo, type Place, type TaskOptions } from "../../library/index.js";
import { pointsOf } from "../common/layer-tree.js";
import type { Values } from "../controls/control.js";
import { type LineTool, layLine, lineTool, turnTo } from "./lines.js";
import { distance, SNAP_PIXELS, sized, type ToolContext } from "./tool.js";

/** Its first width, as a share of the extent. */
const WIDTH = { share: 0.0008, cells: 1.05 };
/** A leg that turns back by more than so many radians is a branch, and gets a layer of its own. */
const SHARPEST_JOINT = 1.75;

const IS_ROUTED: ParameterInfo = {
  name: "isRouted",
  title: "Find its own way",
  help: "Between two clicks, the road keeps to the land within its grade. Otherwise it runs straight from one to the next.",
  kind: "flag",
  default: true,
  advanced: false,
};

const isSame = (one: Place | undefined, other: Place | undefined) => one && other && distance(one, other) < 1e-3;

/** A road that is being laid by clicks. Its legs are found one after another, even if it is finished meanwhile. */
class RoutedRoad {
  readonly #context: ToolContext;
  readonly #identity: object;
  /** The places that were clicked. */
  readonly #stops: Place[] = [];
  #layer: number | undefined;
  #work: Promise<unknown> = Promise.resolve();
  #isStale = false;

  constructor(context: ToolContext) {
    this.#context = context;
    this.#identity = context.draft.identity;
  }

  get #isInHand(): boolean {
    return this.#context.draft.identity === this.#identity;
  }

  /** Routes the draft's last stretch. */
  extend(): void {
    const { draft, editor } = this.#context;
    const [start, to] = draft.points.slice(-2) as [Place, Place];
    this.#layer = draft.layer;
    this.#queue(async (options) => {
      const laid = () => pointsOf(editor.project, this.#layer) ?? [];
      const from = laid().at(-1) ?? (this.#isInHand ? draft.points[0] : undefined) ?? start;
      try {
        const leg = await this.#route(from, to, options);
        const before = laid();
        // It has been undone or drawn on meanwhile.
        if (before.length > 0 && !isSame(before.at(-1), from)) return;
        const isJoined = turnTo(before, leg[1] as Place) < SHARPEST_JOINT;
        this.#stops.push(from, to);
        this.#lay(isJoined ? [...before, ...leg.slice(1)] : leg, isJoined ? this.#layer : undefined);
      } finally {
        if (this.#isInHand) draft.set(this.#layer ? laid() : [from], this.#layer);
      }
    });
  }

  /** Routes every leg again. A slider's many changes make one turn in the queue. */
  renew(): void {
    if (this.#isStale) return;
    this.#isStale = true;
    this.#queue(async (options) => {
      this.#isStale = false;
      const { project } = this.#context.editor;
      const laid = pointsOf(project, this.#layer) ?? [];
      const stops = laid.filter((point) => this.#stops.some((stop) => isSame(stop, point)));
      const points = stops.slice(0, 1);
      for (const to of stops.slice(1))
        points.push(...(await this.#route(points.at(-1) as Place, to, options, this.#layer)).slice(1));
      const isUntouched = isSame(pointsOf(project, this.#layer)?.at(-1), points.at(-1));
      if (isUntouched && !this.#isStale) this.#lay(points, this.#layer);
    });
  }

  #queue(work: (options: TaskOptions) => Promise<void>): void {
    const earlier = this.#work;
    this.#work = this.#context.activity.task("Finding a way", (options) => earlier.then(() => work(options)));
  }

  #route(from: Place, to: Place, options: TaskOptions, without?: number): Promise<Place[]> {
    const { editor, settings } = this.#context;
    return editor.project.routeAsync({ ...routingOf(settings.values, from, to), without: without ?? null, ...options });
  }

  #lay(points: Place[], layer: number | undefined): void {
    const { draft, selection } = this.#context;
    this.#layer = layLine(this.#context, tool, points, layer);
    if (this.#isInHand) draft.set(points, this.#layer);
    if (this.#isInHand || draft.isEmpty) selection.selectWhileDrawing(this.#layer);
  }
}

/** What `route` is asked, for a road with these settings. */
export function routingOf({ width, maxGrade, turnRadius }: Values, from: Place, to: Place) {
  const limits = { width, maxGrade, turnRadius } as Record<"width" | "maxGrade" | "turnRadius", number>;
  return { from: { x: from.x, y: from.y }, to: { x: to.x, y: to.y }, ...limits };
}

/** By the identity of their drafts. */
const routedRoads = new WeakMap<object, RoutedRoad>();

const tool: LineTool = {
  title: "Road",
  icon: Route,
  hint: "Click two places, and the road finds its way between them. Or drag to draw it yourself.",
  operation: "path",
  shown: ["isRouted", "width", "maxGrade", "turnRadius"],
  own: [IS_ROUTED, ...optionParameters.Routing.filter(({ name }) => name === "turnRadius")],
  defaults: (project) => ({
    profile: "road",
    width: sized(project, WIDTH.share, WIDTH.cells),
    isRouted: true,
    turnRadius: 15,
  }),
  attach: ({ draft, editor, projection }, place) =>
    editor.project.attachmentAt({
      ...place,
      reach: projection.metresAcross(SNAP_PIXELS, place),
      road: draft.layer ?? null,
    }) ?? place,
  takeClick(context) {
    const { draft, settings } = context;
    if (!settings.values.isRouted) return false;
    const routed = routedRoads.get(draft.identity) ?? new RoutedRoad(context);
    routedRoads.set(draft.identity, routed);
    routed.extend();
    return true;
  },
  follow({ draft, settings }, changes) {
    if (settings.values.isRouted && !("isRouted" in changes)) routedRoads.get(draft.identity)?.renew();
  },
};

export const road = lineTool(tool);

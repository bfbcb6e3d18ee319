// The Road tool. Between two clicks the road finds its own way, and a drag draws it by hand.

import { Route } from "lucide";
import { optionParameters, type ParameterInfo, type Place, type TaskOptions } from "../../library/index.js";
import { allLayers, pointsOf } from "../common/layer-tree.js";
import { type LineTool, layLine, lineTool, turnTo } from "./lines.js";
import { findAgain, findWay, fromFork, isSame, ROUTING } from "./routing.js";
import { SNAP_PIXELS, sized, type Tool, type ToolContext } from "./tool.js";

/** Its first width, as a share of the extent. A large map has cells fine enough for a real one. */
const WIDTH = { share: 0.0008, cells: 1.05, metres: 7 };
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

/** A road that is being laid by clicks. Its legs are found one after another, even if it is finished meanwhile. */
class RoutedRoad {
  readonly #context: ToolContext;
  readonly #identity: object;
  /** The places that were clicked. */
  readonly #stops: Place[] = [];
  /** Those whose legs are still to be found. They stay on the draft, or a second click on the last would not finish it. */
  readonly #waiting = new Set<Place>();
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
    const { draft, editor, settings } = this.#context;
    const [start, to] = draft.points.slice(-2) as [Place, Place];
    this.#layer = draft.layer;
    this.#waiting.add(to);
    this.#queue(async (options) => {
      const from = this.#laid.at(-1) ?? (this.#isInHand ? draft.points[0] : undefined) ?? start;
      try {
        const leg = await findWay(editor.project, settings.values, from, to, { ...options, without: null });
        this.#waiting.delete(to);
        // It may have been undone or drawn on meanwhile.
        if (isSame(this.#laid.at(-1) ?? from, from)) this.#add(leg);
      } catch (error) {
        this.#waiting.clear();
        if (this.#isInHand) draft.set(this.#laid.length > 0 ? this.#laid : [from], this.#layer);
        // No later click could mend that.
        if (this.#isInHand && /its start/.test((error as Error).message)) draft.clear();
        throw error;
      }
    });
  }

  /** Routes every leg again. A slider's many changes make one turn in the queue. */
  renew(): void {
    const { editor, settings } = this.#context;
    if (this.#isStale) return;
    this.#isStale = true;
    this.#queue(async (options) => {
      this.#isStale = false;
      const without = this.#layer ?? null;
      const points = await findAgain(editor.project, settings.values, this.#laid, this.#stops, { ...options, without });
      if (isSame(this.#laid.at(-1), points.at(-1)) && !this.#isStale) this.#lay(points, this.#layer);
    });
  }

  get #laid(): Place[] {
    return pointsOf(this.#context.editor.project, this.#layer) ?? [];
  }

  #add(leg: Place[]): void {
    const { activity, draft, editor, settings } = this.#context;
    const forked = (way: Place[]) => fromFork(editor.project, way, Number(settings.values.width));
    const laid = this.#laid;
    const isJoined = turnTo(laid, leg[1] as Place) < SHARPEST_JOINT;
    const way = forked((isJoined ? leg : forked(leg)).toReversed()).toReversed();
    if (way.length < 2) throw new Error("a road joins these places already");
    this.#stops.push(...way.slice(-1));
    this.#lay(isJoined ? [...laid, ...way.slice(1)] : way, isJoined ? this.#layer : undefined);
    if (!isJoined && laid.length > 0) activity.say("This leg turns back, so it is a road of its own.");
    // It has run into a road that goes the rest of the way.
    if (this.#isInHand && !isSame(way.at(-1), leg.at(-1))) draft.clear();
  }

  #queue(work: (options: TaskOptions) => Promise<void>): void {
    const earlier = this.#work;
    this.#work = this.#context.activity.task(ROUTING, (options) => earlier.then(() => work(options)));
  }

  #lay(points: Place[], layer: number | undefined): void {
    const { draft, selection } = this.#context;
    this.#layer = layLine(this.#context, tool, points, layer);
    if (this.#isInHand) draft.set([...points, ...this.#waiting], this.#layer);
    if (this.#isInHand || draft.isEmpty) selection.selectWhileDrawing(this.#layer);
  }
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
    width: sized(
      project,
      project.levels > 0 ? Math.min(WIDTH.share, WIDTH.metres / project.extent) : WIDTH.share,
      WIDTH.cells,
    ),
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

export const road: Tool = {
  ...lineTool(tool),
  // The last road's end lies over the place that the next one leaves from. Elsewhere a double click is to remove a point.
  clickPoint({ draft, editor: { project } }, { x, y }) {
    const pads = allLayers(project).flatMap(({ operation, parameters }) => (operation === "pad" ? [parameters] : []));
    const places = [...project.markers, ...pads] as Place[];
    if (places.some((place) => isSame(place, { x, y }))) draft.set([{ x, y }]);
  },
  escape: ({ activity }) => activity.stopTasks(ROUTING),
};

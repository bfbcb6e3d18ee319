// The handles of layers, outlines and markers: where each lies, and what dragging it changes.

import { clamp } from "../../core/frame.js";
import type {
  EditOptions,
  Layer,
  NumberInfo,
  OperationInfo,
  ParameterInfo,
  Place,
  Project,
  RegionInfo,
} from "../../library/index.js";
import { isRoad, regionOf } from "../common/layer-tree.js";
import { capitalized } from "../common/wording.js";
import type { EditedOutline } from "../state/mask-editing.js";
import { distance, middleOf, type RampEnd } from "../tools/tool.js";

/** The least share of its height that one drag leaves a region. */
const LOWEST_REGION = 0.05;

export interface Handle extends Place {
  /** Stays the same while it is dragged. */
  key: string;
  name: string;
  kind: "point" | "insert" | "size" | "height" | "marker";
  label?: string;
  /** Whether the symmetry has made it. */
  isCopy?: boolean;
  /** The key of the handle that moving this one brings about. */
  makes?: string;
  /** `rise` is how far the pointer has gone up, in metres. */
  move(place: Place, options: EditOptions, rise: number): void;
  remove?(): void;
  /** Where it goes instead, if it is dragged to within `reach` metres of something that it can attach to. */
  attach?(place: Place, reach: number): Place | null;
}

export const isLine = (operation = "") => ["path", "valley", "cliff"].includes(operation);

export function markerHandles(project: Project): Handle[] {
  return project.markers.flatMap(({ id, name, x, y }) => {
    const own: Handle = {
      key: `marker ${id}`,
      name: `Marker ${name}`,
      kind: "marker",
      label: name,
      x,
      y,
      move: (place, options) => project.updateMarker(id, place, options),
      remove: () => project.removeMarker(id),
    };
    const copies = project.markerCopies.filter((copy) => copy.id === id);
    return [own, ...copies.map((copy, index) => copyHandle(project, own, copy, index + 1))];
  });
}

/** A copy follows the pointer, by moving its original to match. */
function copyHandle(project: Project, original: Handle, { x, y }: Place, number: number): Handle {
  const move: Handle["move"] = (place, options, rise) => {
    const misses = project.copiesOf({ x, y }).map((copy) => distance(copy, original));
    const matching = project.copiesOf(place)[misses.indexOf(Math.min(...misses))];
    if (matching) original.move(matching, options, rise);
  };
  const key = `${original.key} copy ${number}`;
  return { ...original, key, name: `${original.name}, copy ${number}`, isCopy: true, x, y, move };
}

/** One on each point of a line, and one between each two that adds a point. */
function lineHandles(
  points: readonly Place[],
  isClosed: boolean,
  change: (points: Place[], options?: EditOptions) => void,
): Handle[] {
  const noun = isClosed ? "corner" : "point";
  const least = isClosed ? 3 : 2;
  const named = (name: string) => ({ key: name, name });
  const titleOf = (index: number) => `${capitalized(noun)} ${index + 1}`;
  return points.flatMap((point, index) => {
    const own: Handle = {
      ...named(titleOf(index)),
      kind: "point",
      x: point.x,
      y: point.y,
      move: (place, options) => change(points.with(index, { ...point, ...place }), options),
    };
    if (points.length > least) own.remove = () => change(points.toSpliced(index, 1));
    const next = points[isClosed ? (index + 1) % points.length : index + 1];
    if (!next) return [own];
    const insert: Handle = {
      ...named(`Add a ${noun} after ${index + 1}`),
      kind: "insert",
      x: (point.x + next.x) / 2,
      y: (point.y + next.y) / 2,
      makes: titleOf(index + 1),
      move: (place, options) => change(points.toSpliced(index + 1, 0, place), options),
    };
    return [own, insert];
  });
}

export function outlineHandles({ points, change }: EditedOutline): Handle[] {
  return lineHandles(points, true, (points, options) => change(points, options?.amend === true));
}

function regionHandles(project: Project, { id, outline, height }: RegionInfo): Handle[] {
  if (outline.length === 0) return [];
  const top: Handle = {
    key: "Height",
    name: "Height",
    kind: "height",
    ...middleOf(outline),
    move: (_, options, rise) =>
      project.updateRegion(id, { height: Math.max(LOWEST_REGION * height, height + rise) }, options),
  };
  return [top, ...lineHandles(outline, true, (outline, options) => project.updateRegion(id, { outline }, options))];
}

/** That of the water on show at a place, or else of the ground. */
function levelOn({ surface }: Project, { x, y }: Place): number {
  const overview = surface?.survey();
  const level = Math.max(overview?.levelAt(x, y) ?? 0, surface?.probe(x, y).height ?? 0);
  overview?.dispose();
  return level;
}

/** One for each place that a host's operation declares, and one for a `radius` around the first. */
function hostedHandles(
  { parameters }: OperationInfo,
  values: Readonly<Record<string, unknown>>,
  leastRadius: number,
  change: (changes: Record<string, unknown>, options?: EditOptions) => void,
): Handle[] {
  const length = (name: string) =>
    parameters.find(
      (own): own is ParameterInfo & NumberInfo =>
        own.name === name && own.kind === "number" && own.unit === "m" && name in values,
    );
  const point = (
    key: string,
    name: string,
    { x, y }: Place,
    changes: (place: Place) => Record<string, unknown>,
  ): Handle => ({
    key,
    name,
    kind: "point",
    x,
    y,
    move: (place, options) => change(changes(place), options),
  });
  const places = parameters.flatMap(({ name, title, kind }) => {
    const own = values[name] as Place | undefined;
    return kind === "point" && own ? point(name, title, own, (place) => ({ [name]: { ...own, ...place } })) : [];
  });
  if (length("x") && length("y"))
    places.unshift(point("x", "Center", values as unknown as Place, (place) => ({ ...place })));
  const lines = parameters.flatMap(({ name, title, kind }) => {
    const points = kind === "points" ? ((values[name] ?? []) as Place[]) : [];
    const handles = lineHandles(points, false, (points, options) => change({ [name]: points }, options));
    const keyed = (key: string) => `${name} ${key}`;
    return handles.map((own) => ({
      ...own,
      key: keyed(own.key),
      name: `${title}: ${own.name}`,
      makes: own.makes && keyed(own.makes),
    }));
  });
  const [center] = places;
  const radius = length("radius");
  if (!center || !radius) return [...places, ...lines];
  const edge = { x: center.x + Number(values.radius), y: center.y };
  const resize = (place: Place) => ({
    radius: clamp(Math.max(leastRadius, distance(center, place)), radius.min, radius.max),
  });
  return [...places, { ...point("radius", radius.title, edge, resize), kind: "size" }, ...lines];
}

export function layerHandles(project: Project, layer: Layer): Handle[] {
  const { id, operation, parameters = {} } = layer;
  const region = regionOf(project, id);
  if (region) return regionHandles(project, region);
  const change = (changes: Record<string, unknown>, options?: EditOptions) =>
    project.updateLayer(id, { parameters: changes }, options);
  const handle = (
    name: string,
    kind: Handle["kind"],
    { x, y }: Place,
    changes: (place: Place, rise: number) => Record<string, unknown>,
  ): Handle => ({
    key: name,
    name,
    kind,
    x,
    y,
    move: (place, options, rise) => change(changes(place, rise), options),
  });
  const least = project.frame.cellSize;

  if (layer.declaration) return layer.isDefined ? hostedHandles(layer.declaration, parameters, least, change) : [];
  if (isLine(operation)) {
    const { points, closed = false } = parameters as { points: Place[]; closed?: boolean };
    const handles = lineHandles(points, closed, (points, options) => change({ points }, options));
    for (const end of isRoad(layer) ? ([handles[0], handles.at(-1)] as Handle[]) : [])
      end.attach = (place, reach) => project.attachmentAt({ ...place, reach, road: id });
    return handles;
  }
  if (operation === "lake") {
    const { x, y, level, outline } = parameters as unknown as Place & { level?: number; outline?: Place[] };
    const place = outline ? middleOf(outline) : { x, y };
    const surface = handle("Level", "height", place, (_, rise) => ({
      level: (level ?? levelOn(project, place)) + rise,
    }));
    if (outline) return [surface, ...lineHandles(outline, true, (outline, options) => change({ outline }, options))];
    return [handle("Place", "point", place, (place) => ({ ...place })), surface];
  }
  if (operation === "ramp") {
    const { from, to, radius } = parameters as { from: RampEnd; to: RampEnd; radius: number };
    const aside = { x: (from.y - to.y) / distance(from, to), y: (to.x - from.x) / distance(from, to) };
    const edge = { x: (from.x + to.x) / 2 + aside.x * radius, y: (from.y + to.y) / 2 + aside.y * radius };
    const endHandles = (title: string, name: string, end: RampEnd) => [
      handle(title, "point", end, (place) => ({ [name]: { ...end, ...place } })),
      handle(`${title} height`, "height", end, (_, rise) => ({ [name]: { ...end, elevation: end.elevation + rise } })),
    ];
    const width = (place: Place) => ({
      radius: Math.max(least, Math.abs((place.x - from.x) * aside.x + (place.y - from.y) * aside.y)),
    });
    return [...endHandles("Start", "from", from), ...endHandles("End", "to", to), handle("Width", "size", edge, width)];
  }
  if (typeof parameters.x !== "number") return [];

  const center = parameters as unknown as Place;
  const {
    radius,
    width,
    length = width,
    rotation = 0,
    shape,
  } = parameters as { radius?: number; width: number; length?: number; rotation?: number; shape?: string };
  const handles = [handle("Center", "point", center, (place) => ({ ...place }))];
  const toward = (degrees: number, metres: number) => ({
    x: center.x + metres * Math.cos((degrees * Math.PI) / 180),
    y: center.y + metres * Math.sin((degrees * Math.PI) / 180),
  });
  const away = (place: Place) => Math.max(least, distance(center, place));
  const bearing = (place: Place) => Math.round((Math.atan2(place.y - center.y, place.x - center.x) * 180) / Math.PI);
  if (operation === "pad") {
    handles.push(
      handle("Width and turn", "size", toward(rotation, width / 2), (place) => ({
        width: 2 * away(place),
        length,
        rotation: bearing(place),
      })),
    );
    if (shape === "rectangle")
      handles.push(
        handle("Length", "size", toward(rotation + 90, length / 2), (place) => ({ length: 2 * away(place) })),
      );
  } else if (radius) {
    const turn = (place: Place) => (operation === "stamp" || operation === "inlay" ? { rotation: bearing(place) } : {});
    handles.push(
      handle("Radius", "size", toward(rotation, radius), (place) => ({ radius: away(place), ...turn(place) })),
    );
  }
  if (operation === "inlay")
    handles.push(handle("Lift", "height", center, (_, rise) => ({ lift: Number(parameters.lift) + rise })));
  return handles;
}

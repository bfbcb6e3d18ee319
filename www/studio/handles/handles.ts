// The handles of layers and markers: where each lies, and what dragging it changes.

import type { EditOptions, Layer, Place, Project } from "../../library/index.js";
import { distance, type RampEnd } from "../tools/tool.js";

export interface Handle extends Place {
  /** Stays the same while it is dragged. */
  key: string;
  name: string;
  kind: "point" | "insert" | "size" | "height" | "marker";
  label?: string;
  /** The key of the handle that moving this one brings about. */
  makes?: string;
  /** `rise` is how far the pointer has gone up, in metres. */
  move(place: Place, options: EditOptions, rise: number): void;
  remove?(): void;
}

export function markerHandles(project: Project): Handle[] {
  return project.markers.map(({ id, name, x, y }) => ({
    key: `marker ${id}`,
    name: `Marker ${name}`,
    kind: "marker",
    label: name,
    x,
    y,
    move: (place, options) => project.updateMarker(id, place, options),
    remove: () => project.removeMarker(id),
  }));
}

export function layerHandles(project: Project, { id, operation, parameters = {} }: Layer): Handle[] {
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

  if (operation === "path") {
    const points = parameters.points as Place[];
    return points.flatMap((point, index) => {
      const next = points[index + 1];
      const own = handle(`Point ${index + 1}`, "point", point, (place) => ({
        points: points.with(index, { ...point, ...place }),
      }));
      if (points.length > 2) own.remove = () => change({ points: points.toSpliced(index, 1) });
      const middle = next && { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
      const insert = (place: Place) => ({ points: points.toSpliced(index + 1, 0, place) });
      if (!middle) return [own];
      return [
        own,
        { ...handle(`Add a point after ${index + 1}`, "insert", middle, insert), makes: `Point ${index + 2}` },
      ];
    });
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
    const turn = (place: Place) => (operation === "stamp" ? { rotation: bearing(place) } : {});
    handles.push(
      handle("Radius", "size", toward(rotation, radius), (place) => ({ radius: away(place), ...turn(place) })),
    );
  }
  return handles;
}

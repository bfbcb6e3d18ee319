// Finds layers wherever they lie among a project's groups.

import type { Layer, Place, Project, RegionInfo } from "../../library/index.js";

/** A project, or a group. */
interface Holder {
  readonly layers?: readonly Layer[];
}

/** From the bottom up, each group after its own layers. */
export function allLayers({ layers = [] }: Holder): Layer[] {
  return layers.flatMap((layer) => [...allLayers(layer), layer]);
}

/** The region whose ground is the group with `id`. */
export function regionOf({ regions }: Project, id: number | undefined): RegionInfo | undefined {
  return regions.find((region) => region.id === id);
}

/** The region that has the group with `id` as a surface. */
export function regionBeneath({ regions }: Project, id: number): RegionInfo | undefined {
  return regions.find(({ surfaces }) => surfaces.includes(id));
}

/** A layer's position, as `moveLayer` takes it, and the list that it lies in. */
export function positionOf(
  project: Holder,
  layer: Layer,
): { group: number; index: number; siblings: readonly Layer[] } {
  const group = allLayers(project).find(({ layers }) => layers?.includes(layer));
  const { layers = [] } = group ?? project;
  return { group: group?.id ?? 0, index: layers.indexOf(layer), siblings: layers };
}

/** Whether a layer is there and visible, as are the groups that hold it. */
export function isShown({ layers = [] }: Holder, id: number): boolean {
  return layers.some((layer) => layer.visible && (layer.id === id || isShown(layer, id)));
}

/** Those of a road, a river, a valley or a cliff, if the project has that layer. */
export function pointsOf(project: Project, id: number | undefined): Place[] | undefined {
  const points = allLayers(project).find((layer) => layer.id === id)?.parameters?.points;
  return points ? [...(points as Place[])] : undefined;
}

export const isRoad = ({ operation, parameters }: Layer) => operation === "path" && parameters?.profile === "road";

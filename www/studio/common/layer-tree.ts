// Finds layers wherever they lie among a project's groups.

import type { Layer } from "../../library/index.js";

/** A project, or a group. */
interface Holder {
  readonly layers?: readonly Layer[];
}

/** From the bottom up, each group after its own layers. */
export function allLayers({ layers = [] }: Holder): Layer[] {
  return layers.flatMap((layer) => [...allLayers(layer), layer]);
}

/** A layer's position, as `moveLayer` takes it, and how many lie in the same list. */
export function positionOf(project: Holder, layer: Layer): { group: number; index: number; count: number } {
  const group = allLayers(project).find(({ layers }) => layers?.includes(layer));
  const { layers = [] } = group ?? project;
  return { group: group?.id ?? 0, index: layers.indexOf(layer), count: layers.length };
}

/** Whether a layer is there and visible, as are the groups that hold it. */
export function isShown({ layers = [] }: Holder, id: number): boolean {
  return layers.some((layer) => layer.visible && (layer.id === id || isShown(layer, id)));
}

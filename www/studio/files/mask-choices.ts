// The masks of a project that the export dialog offers.

import type { ExportOptions, Project } from "../../library/index.js";

export interface MaskChoice {
  /** The same from one edit to the next. */
  key: string;
  name: string;
  title: string;
  options: Pick<ExportOptions, "mask" | "layer">;
}

type Layers = Project["layers"];

function visibleLayers(layers: Layers): Layers {
  return layers.filter(({ visible }) => visible).flatMap((layer) => [...visibleLayers(layer.layers ?? []), layer]);
}

export function maskChoices({ masks, materials, layers }: Project): MaskChoice[] {
  const choice = (kind: string, id: number | string, name: string, options: MaskChoice["options"]) => ({
    key: `${kind} ${id}`,
    name,
    title: `${kind}: ${name}`,
    options,
  });
  return [
    ...masks.map(({ id, name }) => choice("Named", id, name, { mask: { by: "mask", name } })),
    ...materials.filter(({ mask }) => mask).map(({ name, mask }) => choice("Material", name, name, { mask })),
    ...visibleLayers(layers)
      .filter(({ mask, maskStrokeCount }) => mask || maskStrokeCount > 0)
      .map(({ id, name }) => choice("Layer", id, name, { layer: id })),
  ];
}

// Asks for a heightmap or a picture of weights, for one parameter.

import { sizeOf } from "../../core/frame.js";
import type { Terrain } from "../../library/index.js";
import type { ControlParts } from "./parts.js";

/** `name` is the parameter's, or "mask" for weights. */
export function chooseGrid({ chooseTerrain, editor }: ControlParts, name: string, take: (grid: Terrain) => void): void {
  // Merging goes sample by sample.
  const onMapGrid = (terrain: Terrain) => {
    const scale = (sizeOf(editor.project.surfaceFrame) - 1) / (sizeOf(terrain) - 1);
    const side = (samples: number) => Math.max(2, Math.round((samples - 1) * scale) + 1);
    const grid = terrain.resample({ width: side(terrain.width), height: side(terrain.height) });
    take(grid);
    grid.dispose();
  };
  const use = name === "example" || name === "mask" ? name : "layer";
  chooseTerrain({ use, take: name === "a" || name === "b" ? onMapGrid : take });
}

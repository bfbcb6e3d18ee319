// Asks for a picture of heights or of weights.

import { sizeOf } from "../../core/frame.js";
import { chooseFile } from "../common/browser.js";
import { EXTENT_OVER_RELIEF, readTerrain } from "../common/reading.js";
import type { ControlParts } from "./parts.js";

/** Hands the picture over stretched to the project's grid. */
export function chooseGrid(parts: ControlParts, isMask: boolean, use: (grid: unknown) => void): void {
  const { frame, extent } = parts.editor.project;
  chooseFile((file) =>
    parts.activity.attempt(async () => {
      const { terrain } = await readTerrain(file, { min: 0, max: isMask ? 1 : extent / EXTENT_OVER_RELIEF });
      const scale = (sizeOf(frame) - 1) / (sizeOf(terrain) - 1);
      const side = (samples: number) => Math.max(2, Math.round((samples - 1) * scale) + 1);
      const grid = isMask ? terrain : terrain.resample({ width: side(terrain.width), height: side(terrain.height) });
      use(grid);
      terrain.dispose();
      grid.dispose();
    }),
  );
}

/** Hands a heightmap over at its own size. */
export function chooseExample(parts: ControlParts, use: (terrain: unknown) => void): void {
  chooseFile((file) =>
    parts.activity.attempt(async () => {
      const { terrain } = await readTerrain(file, { removeSteps: true });
      use(terrain);
      terrain.dispose();
    }),
  );
}

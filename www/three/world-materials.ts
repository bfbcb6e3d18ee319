// Fits a world's materials into the ground's shader, which has room for fewer than a mix of landscapes may have.

import type { Findings } from "../library/index.js";
import { MOST_MATERIALS } from "../view/materials.js";

type Materials = Findings["materials"];

/** Too many are merged by their detail. The ground keeps its colors, which have a map of their own. */
export function fitMaterials(all: Materials): { materials: Materials; weightsOf(splats: Uint8Array[]): Uint8Array } {
  const firstOf = (detail: string) => all.find((material) => material.detail === detail);
  const standIns = all.map((material) => (all.length > MOST_MATERIALS && firstOf(material.detail)) || material);
  const materials = [...new Set(standIns)];
  const weightsOf = (splats: Uint8Array[]) => {
    const bytes = splats[0]?.length ?? 0;
    const weights = new Uint8Array(bytes * Math.ceil(materials.length / 4));
    for (const [index, standIn] of standIns.entries()) {
      const slot = materials.indexOf(standIn);
      const from = splats[index >> 2]?.subarray(index & 3) ?? [];
      const to = weights.subarray(bytes * (slot >> 2) + (slot & 3));
      for (let at = 0; at < bytes; at += 4) to[at] = (to[at] ?? 0) + (from[at] ?? 0);
    }
    return weights;
  };
  return { materials, weightsOf };
}

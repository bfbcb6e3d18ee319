// What the page and its worker say to each other.

/** JSON for the sizes, then the heights and any erosion maps. */
export type PackedTerrain = [string, ...Float32Array[]];

export type Request =
  | { type: "start"; module: WebAssembly.Module }
  | { type: "asset"; asset: string; terrain: PackedTerrain }
  | { type: "build"; id: number; recipe: string }
  | { type: "cancel"; id: number };

export type Reply =
  | { type: "progress"; id: number; share: number }
  | { type: "built"; id: number; terrain: PackedTerrain; key: bigint }
  | { type: "failed"; id: number; message: string; isFatal: boolean };

export function buffersOf([, ...arrays]: PackedTerrain): ArrayBuffer[] {
  return arrays.map((array) => array.buffer as ArrayBuffer);
}

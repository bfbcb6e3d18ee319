// What the meshes of a project and of a world have in common.

import { Box3, BufferAttribute, type BufferGeometry, DoubleSide, type Mesh, Sphere, Vector3 } from "three";
import type { Box } from "../view/box.js";
import { patchIndices } from "../view/patches.js";

/** What lies on the ground is drawn in this order, and before anything of the host's that is see-through. */
export const ORDERS = { roads: -3, sheets: -2, inland: -1 };
/** Water is drawn this many steps of the depth buffer nearer, or the bed of a shallow would speckle it. */
const WATER_DEPTH_STEPS = 8;
const WATER_ROUGHNESS = 0.14;

/** A river's mouth is level with the sea, and lies over it. */
export const waterParameters = (isInland: boolean) => ({
  roughness: WATER_ROUGHNESS,
  transparent: true,
  side: DoubleSide,
  forceSinglePass: true,
  polygonOffset: true,
  polygonOffsetUnits: -WATER_DEPTH_STEPS * (isInland ? 2 : 1),
});

/** Without normals three.js would shade flat. These only push the look-up of shadows off the surface. */
export function faceUp(geometry: BufferGeometry, vertices: number): void {
  const normals = new Int8Array(4 * vertices);
  for (let at = 1; at < normals.length; at += 4) normals[at] = 127;
  geometry.setAttribute("normal", new BufferAttribute(normals, 4, true));
}

/** Makes a square of quads whose shader places them by their index. With any other material nothing is drawn. */
export function asLattice<Geometry extends BufferGeometry>(geometry: Geometry, quads: number): Geometry {
  const vertices = (quads + 1) ** 2;
  geometry.setIndex(patchIndices(quads));
  geometry.setAttribute("position", new BufferAttribute(new Float32Array(3 * vertices), 3));
  faceUp(geometry, vertices);
  return geometry;
}

/** three.js takes a mesh's own bounds before those of its geometry. */
export function setBounds(mesh: Mesh, { low, high }: Box): void {
  const boundingBox = new Box3(new Vector3(...low), new Vector3(...high));
  Object.assign(mesh, { boundingBox, boundingSphere: boundingBox.getBoundingSphere(new Sphere()) });
}

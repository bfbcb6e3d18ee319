// A three.js camera, as the land sees it in its own metres.

import { type Camera, Matrix4, type Object3D, type OrthographicCamera, Vector3 } from "three";
import type { Viewer } from "../view/camera.js";

/** An orthographic camera counts as a far one, which stands back by this many times the height of its view. */
const STANDING_BACK = 3;

/** The view is `pixels` high. `groundLevel` is any height near that of the ground. */
export function viewerOf(camera: Camera, land: Object3D, pixels: number, groundLevel: number): Viewer {
  const fromLand = new Matrix4().multiplyMatrices(camera.matrixWorldInverse, land.matrixWorld);
  const toLand = fromLand.clone().invert();
  const eye = new Vector3().setFromMatrixPosition(toLand);
  const zoom = camera.projectionMatrix.elements[5];
  let focalLength = (zoom * pixels) / 2;
  if ((camera as OrthographicCamera).isOrthographicCamera) {
    const metres = (2 / zoom) * new Vector3().setFromMatrixColumn(toLand, 1).length();
    const ahead = new Vector3(0, 0, -1).transformDirection(toLand);
    const toGround = ahead.y < 0 ? (groundLevel - eye.y) / ahead.y : 0;
    eye.addScaledVector(ahead, toGround - STANDING_BACK * metres);
    focalLength = STANDING_BACK * pixels;
  }
  const viewProjection = fromLand.premultiply(camera.projectionMatrix).multiply(new Matrix4().makeTranslation(eye));
  return { eye: eye.toArray(), focalLength, viewProjection: viewProjection.elements, mode: "orbit", globe: [0, 0, 0] };
}

/** It changes with the view. */
export const keyOf = (viewer?: Viewer) => [viewer?.eye, viewer?.focalLength, viewer?.viewProjection].join();
